"""The paper's method, and its meeting with posts. Numbers only, and no study."""

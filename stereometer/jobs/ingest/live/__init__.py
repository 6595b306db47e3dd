"""Live sources into a study."""

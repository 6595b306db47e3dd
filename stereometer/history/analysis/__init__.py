"""The method of Charlesworth, Caliskan and Banaji (2022), and its meeting with posts."""

"""Building the built-in scorer, and measuring any scorer."""

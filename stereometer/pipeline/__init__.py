"""Posts to statements to scores."""

"""The DuckDB file of a study. All SQL is here."""

"""study.toml: its schema, its defaults and its errors."""

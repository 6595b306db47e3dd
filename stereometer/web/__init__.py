"""The app behind `stereometer serve`. It parses requests and fills pages; `Study` does the rest."""

"""Pure functions from one platform object to records, for live sources and archives alike."""

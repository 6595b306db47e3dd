"""Live sources. Each reads from a cursor, and yields updates or raises Trouble."""

"""Live sources. Each reads from a cursor, and yields harvests or raises Trouble."""

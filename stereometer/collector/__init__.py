"""Live sources and archive readers: they yield posts and deletions."""

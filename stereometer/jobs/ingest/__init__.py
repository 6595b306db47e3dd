"""Everything that adds posts to a study, measures them again, or takes them out."""

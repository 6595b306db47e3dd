"""What the pages that set a study up have in common."""

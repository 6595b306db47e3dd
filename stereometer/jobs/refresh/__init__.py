"""What is derived from what, and the recomputing of whatever is stale."""

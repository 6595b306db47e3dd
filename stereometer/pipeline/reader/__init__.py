"""The learned model that judges a mention in its context."""

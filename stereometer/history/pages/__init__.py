"""The history page, and the "Then and now" section of a report."""

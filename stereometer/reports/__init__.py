"""HTML, charts, exports and notifications."""

"""Statements to places on the warmth and competence plane."""

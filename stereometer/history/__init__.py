"""Histories of groups from word embeddings: make one, check it, and show it."""

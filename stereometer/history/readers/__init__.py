"""Word embeddings made elsewhere, and the word lists to read them with."""

"""Word embeddings that were made elsewhere: fetch them, find their periods, and read them."""

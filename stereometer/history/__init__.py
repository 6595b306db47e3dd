"""Two centuries of books, by the method of Charlesworth, Caliskan and Banaji (2022).

`importing` and `training` each make a series of embeddings, whose results `corpora` stores.
`then_and_now` sets them beside a period's posts. Files are read in `readers`, numbers are
found in `analysis`, and `pages` shows them.
"""

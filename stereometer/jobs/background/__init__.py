"""Long work in processes of its own, and the files that it is given."""

"""Archives of any shape: bytes, to files, to chunks of lines, to posts and deletions."""

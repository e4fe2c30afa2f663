"""The rows of a study of search, and their statistics."""

"""The study of search: what variants spend on the same trials."""

"""One module for each ordering."""

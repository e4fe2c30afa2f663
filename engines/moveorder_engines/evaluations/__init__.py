"""One module for each evaluation."""

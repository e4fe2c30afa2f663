"""The analysis of experiments that count search."""

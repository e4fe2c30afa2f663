"""What chess shares with its evaluations and orderings: the board, its tables and its texts."""

"""What agents and orderings know before they search, and the files that keep it."""

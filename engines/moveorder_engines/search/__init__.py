"""The searches, their drivers and their table."""

"""Chess: its members, and future mobility as a tutor."""

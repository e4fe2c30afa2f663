"""What agents remember: tables of positions, and solved checkers endings."""

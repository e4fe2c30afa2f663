"""Positions and moves, and all that is particular to each game."""

"""Boards as text and pictures, drawn from what a game says about itself."""

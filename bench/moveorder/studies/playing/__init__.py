"""Agents at the board, for matches, learners and the page."""

"""Subjects, the searchers that are built from them, and search trees."""

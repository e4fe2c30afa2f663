"""Keyed jobs of any kind: their store, their workers, and the runner between the two."""

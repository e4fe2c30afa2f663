"""The built-in selectivities."""

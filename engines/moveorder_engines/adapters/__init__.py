"""Plain Python classes, adapted to the contracts."""

"""Users' own games, evaluations and orderings."""

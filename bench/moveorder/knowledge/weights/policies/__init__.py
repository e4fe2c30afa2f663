"""The weights that `policy` ships with. experiments/policies.toml makes them."""

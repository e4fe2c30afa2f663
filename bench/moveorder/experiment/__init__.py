"""Experiments that count search: configs, cases, variants and trials."""

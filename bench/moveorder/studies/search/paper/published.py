"""The paper's figures, and how far others are from them."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import pandas as pd

FIGURES = ["mean_nodes", "sd_nodes", "p_value", "effect_size"]
KEYS = ["table", "phase", "variant"]
TRIALS = 50


class Given(NamedTuple):
    """All that the paper says of a table's settings, beside the number of trials."""

    title: str
    game: str  # by our name
    turns: int
    lead_in: int


TABLES = {
    1: Given("Othello", "othello", 5, 10),
    2: Given("Relaxed Checkers", "relaxed-checkers", 5, 5),
    3: Given("Two-Player Focus", "focus", 3, 5),
    4: Given("the Virus Game", "virus", 10, 15),
    5: Given("Multi-Player Focus", "focus", 3, 5),
    6: Given("Chinese Checkers", "chinese-checkers", 5, 10),
}


@cache
def published() -> pd.DataFrame:
    with files(__package__).joinpath("published.csv").open() as file:
        printed = pd.read_csv(file, dtype={"p_value": str}).drop(columns=["game", "players"])
    return printed.rename(columns={"ordering": "variant"} | {n: f"paper_{n}" for n in FIGURES})


def log_errors(rows: pd.DataFrame, within: list[str]) -> pd.DataFrame:
    """For rows with our figures beside the paper's: |ln(ours / theirs)| of three measures.

    `ratio` is to the row `none` that has the same `within`, and `spread` is SD over mean.
    """
    counts = np.log(rows["mean_nodes"] / rows["paper_mean_nodes"])
    is_none = rows["variant"] == "none"
    unordered = counts.where(is_none).groupby([rows[key] for key in within]).transform("first")
    errors = {
        "ratio": (counts - unordered).mask(is_none),
        "count": counts,
        "spread": np.log(rows["sd_nodes"].where(rows["sd_nodes"] > 0) / rows["paper_sd_nodes"])
        - counts,
    }
    return pd.DataFrame(errors).abs()

import math

import pandas as pd

from moveorder.studies.learn.report import LearnReport
from moveorder.studies.learn.results import COLUMNS
from moveorder.studies.match.statistics import estimate


def verdict(**wins):
    scores = {name: estimate([1] * won + [0] * (100 - won)).score for name, won in wins.items()}
    rows = [(name, 10, *score, *[math.nan] * 3, "") for name, score in scores.items()]
    config = {"curve": {"opponent": "x", "depth": 1, "openings": 100}, "tests": {}}
    config["learners"] = {name: {"features": "f"} for name in wins}
    return LearnReport(config, pd.DataFrame(rows, columns=COLUMNS), {}, {}).blocks[0]


def test_the_best_of_many_learners_needs_a_clearer_lead():
    assert verdict(a=61).endswith("Stronger: a.")
    assert verdict(a=61, b=50, c=50, d=20).endswith("games. Weaker: d. Undecided: a, b, c.")

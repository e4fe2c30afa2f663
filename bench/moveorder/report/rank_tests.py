"""Two-sided rank tests. On small samples they are counted here, as scipy's exact tests ignore ties.

scipy.stats takes longer to load than many an experiment's searches, so it loads on first use.
"""

import math

import numpy as np
import scipy
from numpy.typing import NDArray

from moveorder.report.statistics import Floats

EXACT_PAIRS = 50
EXACT_PRODUCT = 25 * 50  # of the smaller sample's size and the size of both


def sign_test(differences: Floats) -> float:
    """Exact and two-sided, with zeros dropped. On solved or not, it is McNemar's exact test."""
    if not differences.any():
        return 1.0 if len(differences) else math.nan
    wins = int(np.count_nonzero(differences > 0))
    return float(scipy.stats.binomtest(wins, int(np.count_nonzero(differences))).pvalue)


def wilcoxon(differences: Floats) -> float:
    """The signed-rank test, with zeros dropped."""
    unequal = differences[differences != 0]
    ranks = _doubled_ranks(np.abs(unequal))
    if len(ranks) == 0:
        return 1.0 if len(differences) else math.nan
    if len(ranks) > EXACT_PAIRS:
        return float(scipy.stats.wilcoxon(unequal, method="asymptotic").pvalue)  # type: ignore[call-overload]
    ways = np.zeros(ranks.sum() + 1)  # to reach each sum of the positive ranks
    ways[0] = 1
    for rank in ranks:
        ways[rank:] += ways[:-rank].copy()
    return _exact_p(ways, ranks[unequal > 0].sum())


def mann_whitney(values: Floats, baseline: Floats) -> tuple[float, float]:
    """The p, and Cliff's delta, which is negative if `values` are smaller."""
    if len(values) == 0 or len(baseline) == 0:
        return math.nan, math.nan
    ranks, pairs = _doubled_ranks(np.concatenate([values, baseline])), len(values) * len(baseline)
    if np.ptp(ranks) == 0:
        return 1.0, 0.0
    delta = float((ranks - ranks.mean())[: len(values)].sum()) / pairs
    fewer = min(ranks[: len(values)], ranks[len(values) :], key=len)
    if len(fewer) * len(ranks) > EXACT_PRODUCT:
        return float(scipy.stats.mannwhitneyu(values, baseline, method="asymptotic").pvalue), delta
    ways = np.zeros((len(fewer) + 1, len(fewer) * ranks.max() + 1))  # by how many, and their sum
    ways[0, 0] = 1
    for rank in ranks:
        ways[1:, rank:] += ways[:-1, :-rank].copy()
    return _exact_p(ways[-1], fewer.sum()), delta


def _doubled_ranks(values: Floats) -> NDArray[np.int64]:
    """Equal values share the mean of their ranks, and twice that is whole."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(2 * counts.cumsum() - counts + 1)[places]


def _exact_p(ways: Floats, seen: int) -> float:
    return min(1.0, float(2 * min(ways[: seen + 1].sum(), ways[seen:].sum()) / ways.sum()))

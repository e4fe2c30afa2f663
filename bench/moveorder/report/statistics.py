"""Tests, effects and intervals.

The rank tests are counted here, and checked against scipy.stats in the tests: its exact ones
ignore ties, and importing it takes longer than most experiments' searches.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

ALPHA = 0.05
POWER = 0.8
EXACT_PAIRS = 50
RESAMPLES = 2000
MOST_BLOCKS = 1000  # more trials than this are resampled in blocks

Floats = NDArray[np.float64]


class Estimate(NamedTuple):
    value: float
    low: float = math.nan
    high: float = math.nan

    def exp(self) -> "Estimate":
        return Estimate(*(math.exp(min(part, 700)) for part in self))

    def named(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


def quotient(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float64)


def deviation(values: Floats) -> float:
    if len(values) < 2:
        return math.nan
    return float(values.std(ddof=1)) if np.ptp(values) else 0.0


def log_ratios(values: ArrayLike, baseline: ArrayLike) -> Floats:
    """Rounded, so that equal and reciprocal ratios tie exactly."""
    return floats(np.round(np.log(floats(values) / floats(baseline)), 12))


def mean_interval(values: Floats) -> Estimate:
    """The 95% t interval. One value has none, unless it is zero."""
    if len(values) == 0:
        return Estimate(math.nan)
    mean = float(values.mean())
    margin = (
        t_quantile(len(values) - 1) * deviation(values) / math.sqrt(len(values))
        if values.any()
        else 0
    )
    return Estimate(mean, mean - margin, mean + margin)


def difference_interval(values: Floats, baseline: Floats) -> Estimate:
    """Welch's 95% interval for the difference of two independent means."""
    difference = float(values.mean() - baseline.mean())
    parts = [
        (deviation(sample) ** 2 / len(sample), len(sample) - 1) for sample in (values, baseline)
    ]
    variance = sum(part for part, _ in parts)
    margin = variance
    if variance > 0:
        margin = t_quantile(variance**2 / sum(part**2 / df for part, df in parts)) * math.sqrt(
            variance
        )
    return Estimate(difference, difference - margin, difference + margin)


def wilcoxon(differences: Floats) -> float:
    """Two-sided, with zeros dropped: exact up to 50 pairs, and asymptotic beyond."""
    untied = differences[differences != 0]
    if len(untied) == 0:
        return 1.0 if len(differences) else math.nan
    ranks = _ranks(np.abs(untied))
    lean = abs(np.sign(untied) @ ranks)
    if len(untied) > EXACT_PAIRS:
        return float(2 * special.ndtr(-lean / math.sqrt(ranks @ ranks)))
    chances = np.ones(1)  # of each sum of the positive ranks
    for rank in range(1, len(untied) + 1):
        chances = (np.append(chances, np.zeros(rank)) + np.append(np.zeros(rank), chances)) / 2
    return min(1.0, 2 * float(chances[: math.ceil((ranks.sum() - lean) / 2) + 1].sum()))


def signed_rank_lean(differences: Floats) -> float:
    """The way that Wilcoxon's test points. An outlier can pull the mean the other way."""
    untied = differences[differences != 0]
    return float(np.sign(untied) @ _ranks(np.abs(untied))) if len(untied) else 0.0


def mann_whitney(values: Floats, baseline: Floats) -> tuple[float, float]:
    """The two-sided asymptotic p, and Cliff's delta, which is negative if `values` are smaller."""
    if len(values) == 0 or len(baseline) == 0:
        return math.nan, math.nan
    if np.ptp(np.concatenate([values, baseline])) == 0:
        return 1.0, 0.0
    ranks, pairs = _ranks(np.concatenate([values, baseline])), len(values) * len(baseline)
    excess = float((ranks - ranks.mean())[: len(values)].sum())
    z = (abs(excess) - 0.5) / math.sqrt(pairs * ranks.var() / (len(ranks) - 1))
    return min(1.0, float(2 * special.ndtr(-z))), 2 * excess / pairs


def _ranks(values: Floats) -> Floats:
    """From 1. Equal values share the mean of their ranks."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return floats(counts.cumsum() - (counts - 1) / 2)[places]


def glass_delta(values: Floats, baseline: Floats) -> float:
    """The saving, in the baseline's deviations: positive if `values` are smaller."""
    if len(values) == 0 or len(baseline) == 0:
        return math.nan
    if np.array_equal(values, baseline):
        return 0.0
    spread = deviation(baseline)
    return float(baseline.mean() - values.mean()) / spread if spread else math.nan


def holm(p_values: ArrayLike) -> Floats:
    """Holm's adjustment. A missing p stays missing, and is no test."""
    given = floats(p_values)
    order = np.argsort(given, kind="stable")[: np.count_nonzero(~np.isnan(given))]
    adjusted = np.full(len(given), np.nan)
    scaled = given[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted


def choice_widening(choices: int) -> float:
    """Bonferroni's factor for the interval of the best of several."""
    return float(special.ndtri(ALPHA / 2 / choices) / special.ndtri(ALPHA / 2))


def trials_to_detect(spread: float, ratio: float = 0.95) -> float:
    """The pairs with which a t test finds this ratio 80% of the time, given the logs' deviation."""
    if math.isnan(spread):
        return math.nan
    normal = floats(special.ndtri([1 - ALPHA / 2, POWER]))
    # Guenther's correction for estimating the deviation.
    return float(math.ceil((normal.sum() * spread / math.log(ratio)) ** 2 + normal[0] ** 2 / 2))


def overall_mean(cases: Sequence[Mapping[str, float]]) -> Estimate:
    """The mean of the cases' means, each case a value by trial.

    Its interval resamples whole trials, jointly in the cases that share any. Percentiles are too
    narrow for few trials, so each deviation is widened as a t interval is.
    """
    means = [math.fsum(case.values()) / len(case) for case in cases]
    value = math.fsum(means) / len(cases)
    if any(len(case) < 2 and any(case.values()) for case in cases):
        return Estimate(value)
    strata: list[dict[str, float]] = []  # each trial's pull on the overall mean
    for case, mean in zip(cases, means, strict=True):
        pulls = {trial: (x - mean) / (len(case) * len(cases)) for trial, x in case.items()}
        for stratum in [s for s in strata if not s.keys().isdisjoint(pulls)]:
            strata = [other for other in strata if other is not stratum]
            pulls |= {trial: pull + pulls.get(trial, 0) for trial, pull in stratum.items()}
        strata.append(pulls)
    shifts, variances = np.zeros(RESAMPLES), []
    for number, stratum in enumerate(strata):
        starts = np.unique(np.arange(MOST_BLOCKS) * len(stratum) // MOST_BLOCKS)
        blocks = np.add.reduceat(floats(list(stratum.values())), starts)
        if (size := len(blocks)) > 1:
            shifts += blocks[_picks(number, size)].sum(axis=1) * math.sqrt(size / (size - 1))
            variances.append((float(blocks.var(ddof=1)) * size, size - 1))
    if not shifts.any():
        return Estimate(value, value, value)
    freedom = sum(part for part, _ in variances) ** 2 / sum(part**2 / df for part, df in variances)
    widening = t_quantile(freedom) / special.ndtri(1 - ALPHA / 2)
    low, high = value + widening * np.quantile(shifts, [ALPHA / 2, 1 - ALPHA / 2])
    return Estimate(value, float(low), float(high))


def t_quantile(freedom: float) -> float:
    return float(special.stdtrit(freedom, 1 - ALPHA / 2)) if freedom > 0 else math.nan


@lru_cache(maxsize=4)
def _picks(stream: int, size: int) -> NDArray[np.uint64]:
    """Resamples of range(size), from SplitMix64: numpy's own generators may change."""
    bits = np.arange(RESAMPLES * size, dtype=np.uint64) + np.uint64((stream << 32) + 1)
    bits *= np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    return ((bits >> np.uint64(32)) * np.uint64(size) >> np.uint64(32)).reshape(RESAMPLES, size)

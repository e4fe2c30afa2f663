"""Effects, intervals and Holm's adjustment."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

ALPHA = 0.05
POWER = 0.8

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


def mean_interval(values: Floats, alpha: float = ALPHA) -> Estimate:
    """The t interval. One value has none, unless it is zero."""
    if len(values) == 0:
        return Estimate(math.nan)
    mean = float(values.mean())
    margin = (
        t_quantile(len(values) - 1, alpha) * deviation(values) / math.sqrt(len(values))
        if values.any()
        else 0
    )
    return Estimate(mean, mean - margin, mean + margin)


def t_test(values: Floats) -> float:
    """The two-sided p of a mean of zero."""
    if not (error := deviation(values) / math.sqrt(len(values))):
        return float(not values.any())
    return float(2 * special.stdtr(len(values) - 1, -abs(values.mean()) / error))


def difference_interval(values: Floats, baseline: Floats) -> Estimate:
    """Welch's 95% interval for the difference of two independent means."""
    difference = float(values.mean() - baseline.mean())
    error, t = _welch([(deviation(x) ** 2 / len(x), len(x) - 1) for x in (values, baseline)])
    return Estimate(difference, difference - t * error, difference + t * error)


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


def trials_to_detect(spread: float, ratio: float = 0.95) -> float:
    """The pairs with which a t test finds this ratio 80% of the time, given the logs' deviation."""
    if math.isnan(spread):
        return math.nan
    normal = floats(special.ndtri([1 - ALPHA / 2, POWER]))
    # Guenther's correction for estimating the deviation.
    return float(math.ceil((normal.sum() * spread / math.log(ratio)) ** 2 + normal[0] ** 2 / 2))


def overall_mean(cases: Sequence[Mapping[str, float]], alpha: float = ALPHA) -> Estimate:
    """The mean of the cases' means, each case a value by trial.

    Its interval is Welch's, over the sets of cases that share no trial with one another, and is
    then lengthened on the side of the longer tail.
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
    samples = [floats(list(stratum.values())) for stratum in strata if len(stratum) > 1]
    error, t = _welch([(deviation(x) ** 2 * len(x), len(x) - 1) for x in samples], alpha)
    if not error:
        return Estimate(value, value, value)
    cubes = [
        (x**3).sum() * len(x) ** 2 / (len(x) - 1) / (len(x) - 2) for x in samples if len(x) > 2
    ]
    # Cornish and Fisher's term, and half as much again: a small sample understates its skewness.
    stretch = math.fsum(cubes) / error**3 * (2 * t**2 + 1) / 4
    low, high = min(stretch, 0) - t, max(stretch, 0) + t
    return Estimate(value, value + low * error, value + high * error)


def t_quantile(freedom: float, alpha: float = ALPHA) -> float:
    return float(special.stdtrit(freedom, 1 - alpha / 2)) if freedom > 0 else math.nan


def _welch(parts: Sequence[tuple[float, int]], alpha: float = ALPHA) -> tuple[float, float]:
    """The standard error of a sum and its t quantile, from each part's variance and freedom."""
    variance = sum(part for part, _ in parts)
    if not variance > 0:
        return variance, 0
    freedom = variance**2 / sum(part**2 / df for part, df in parts)
    return math.sqrt(variance), t_quantile(freedom, alpha)

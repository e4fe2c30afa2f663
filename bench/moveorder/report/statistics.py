"""Effects, intervals and Holm's adjustment. scipy loads each of its parts on first use."""

import math
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

ALPHA = 0.05
POWER = 0.8
FEWEST = 6  # values for an interval. With fewer pairs, no exact test can reach ALPHA either

Floats = NDArray[np.float64]


class Estimate(NamedTuple):
    value: float
    low: float = math.nan
    high: float = math.nan

    def exp(self) -> "Estimate":
        return Estimate(*(math.exp(min(part, 700)) for part in self))

    def within(self, lowest: float, highest: float) -> "Estimate":
        return Estimate(*np.clip(self, lowest, highest).tolist())

    def side(self, p: float, level: float = 0) -> int:
        """The verdict: -1 or 1 if `p` is small and the interval is below or above the level."""
        return int(self.low > level) - int(self.high < level) if p < ALPHA else 0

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


def mean_interval(
    *cases: Floats,
    trials: Sequence[Iterable[Hashable]] = (),
    reach: float = 0,
    alpha: float = ALPHA,
) -> Estimate:
    """The mean of the cases' means, with Welch's interval, lengthened for ties and for skew.

    `trials` names each case's values, so that a trial which cases share counts once. `reach` is
    the most by which a value can stray, where that is known. Otherwise only the values can show
    it, so there is no interval unless enough of them are not zero.
    """
    if not all(map(len, cases)):
        return Estimate(math.nan)
    value = math.fsum(case.mean() for case in cases) / len(cases)
    if min(map(len, cases)) < FEWEST or (not reach and sum(map(np.count_nonzero, cases)) < FEWEST):
        return Estimate(value)
    strata = _strata(cases, trials, [reach or _likely_reach(case) for case in cases])
    parts = [
        (pulls.var(ddof=1) * len(pulls) + unseen**2, len(pulls) - 1) for pulls, unseen in strata
    ]
    if not (variance := math.fsum(part for part, _ in parts)):
        return Estimate(value)
    freedom = variance**2 / math.fsum(part**2 / df for part, df in parts)
    error, t = math.sqrt(variance), t_quantile(freedom, alpha)
    # Cornish and Fisher's term for skewness, several times over. The samples that miss the mean
    # lack the tail, so they understate it, and the more so the smaller they are.
    cubes = math.fsum(_third_cumulant(pulls) * (2 + 40 / len(pulls)) for pulls, _ in strata)
    stretch = cubes / error**3 * (2 * t**2 + 1) / 6
    low, high = min(stretch, 0) - t, max(stretch, 0) + t
    return Estimate(value, value + low * error, value + high * error)


def _strata(
    cases: Sequence[Floats], trials: Sequence[Iterable[Hashable]], reaches: Sequence[float]
) -> list[tuple[Floats, float]]:
    """For each set of cases that shares no trial with another: each trial's pull on the mean.

    With it comes the pull of what ties may hide: two more values, a reach to either side.
    """
    pulls = [(case - case.mean()) / (len(case) * len(cases)) for case in cases]
    unseen = [
        reach * math.sqrt(2 * _tied_share(case)) / (len(case) * len(cases))
        for case, reach in zip(cases, reaches, strict=True)
    ]
    if len(trials) < 2:
        return list(zip(pulls, unseen, strict=True))
    strata: list[tuple[dict[Hashable, float], float]] = []
    for names, own, hidden in zip(trials, pulls, unseen, strict=True):
        merged = dict(zip(names, own.tolist(), strict=True))
        for shared, more in [each for each in strata if not each[0].keys().isdisjoint(merged)]:
            strata = [each for each in strata if each[0] is not shared]
            merged |= {name: pull + merged.get(name, 0) for name, pull in shared.items()}
            hidden += more
        strata.append((merged, hidden))
    return [(floats(list(merged.values())), hidden) for merged, hidden in strata]


def _likely_reach(values: Floats) -> float:
    """How far from the median those values are that do not tie with it.

    If too few show that, it is at least 1: a ply, or a factor of e in a ratio.
    """
    strays = values - _median(values)
    size = math.sqrt(strays.dot(strays) / max(np.count_nonzero(strays), 1))
    if np.count_nonzero(values) < FEWEST:
        return max(size, 1)
    return size or abs(values[0])


def _third_cumulant(terms: Floats) -> float:
    """That of their sum."""
    return float((terms * terms).dot(terms) * len(terms) ** 2 / (len(terms) - 1) / (len(terms) - 2))


def _tied_share(values: Floats) -> float:
    """The share of the other values that equal the median."""
    return (np.count_nonzero(values == _median(values)) - 1) / (len(values) - 1)


def _median(values: Floats) -> float:
    """One of the values: if most are equal, it is theirs."""
    return float(np.sort(values)[len(values) // 2])


def level_interval(values: Floats, alpha: float = ALPHA) -> Estimate:
    """`mean_interval` for a figure, such as a depth, whose ties are not at zero."""
    middle = _median(values) if len(values) else 0
    return Estimate(*(middle + part for part in mean_interval(values - middle, alpha=alpha)))


def sides(values: Floats, baseline: Floats) -> tuple[Floats, Floats]:
    """Two independent samples whose means add up to their difference, and whose ties are at 0."""
    middle = _median(baseline)
    return values - middle, middle - baseline


def difference_interval(values: Floats, baseline: Floats) -> Estimate:
    return mean_interval(*(2 * side for side in sides(values, baseline)))


def tosses_like(shares: Floats) -> float:
    """How many tosses of a coin would give a mean that varies as much as that of these shares.

    Equal shares must not pass for certainty, so a 0 and a 1 are added, as far as they tie.
    """
    added = _tied_share(shares) if len(shares) >= FEWEST else 1
    mean, square = (
        (part.sum() + added) / (len(shares) + 2 * added) for part in (shares, shares**2)
    )
    return float(len(shares) * mean * (1 - mean) / (square - mean**2))


def share_interval(shares: Floats, alpha: float = ALPHA) -> Estimate:
    """Wilson's interval. A trial is one sample, however many searches or games it has."""
    if len(shares) == 0:
        return Estimate(math.nan)
    mean, tosses = float(shares.mean()), tosses_like(shares)
    pull = t_quantile(len(shares) + 1, alpha) ** 2 / tosses
    centre = (mean + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    low, high = centre - reach, centre + reach
    # Next to 0 and 1 it is too short, so there it goes on to the exact one-sided bound.
    yes, no = mean * tosses, (1 - mean) * tosses
    if yes < no:
        low = min(low, float(scipy.special.betaincinv(yes, no + 1, alpha))) if yes else 0
    elif no < yes:
        high = max(high, float(scipy.special.betaincinv(yes + 1, no, 1 - alpha))) if no else 1
    return Estimate(mean, low, high)


def reached_by(times: Floats, is_reached: Floats) -> tuple[Floats, Floats]:
    """Kaplan and Meier's curve: each time, and the share reached by then. The rest are censored."""
    curve = scipy.stats.ecdf(scipy.stats.CensoredData.right_censored(times, is_reached == 0)).cdf
    return floats(curve.quantiles), floats(curve.probabilities)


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
    if not spread > 0:
        return math.nan
    normal = floats(scipy.special.ndtri([1 - ALPHA / 2, POWER]))
    # Guenther's correction for estimating the deviation.
    needed = (normal.sum() * spread / math.log(ratio)) ** 2 + normal[0] ** 2 / 2
    return float(max(math.ceil(needed), FEWEST))


def t_quantile(freedom: float, alpha: float = ALPHA) -> float:
    return float(scipy.special.stdtrit(freedom, 1 - alpha / 2))

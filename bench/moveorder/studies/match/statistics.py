"""Scores, Elo and the sequential test. The sample is an opening: the mean of all its games."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from moveorder.report.statistics import Estimate, Floats, floats, mean_interval, t_quantile


class Strength(NamedTuple):
    score: Estimate
    elo: Estimate
    p: float  # two-sided, against an equal share


class Sequential(NamedTuple):
    openings: int  # how many the test used
    llr: float
    accepted: str  # "elo0", "elo1", or empty if the openings ran out first


def estimate(scores: ArrayLike, agents: int = 2) -> Strength:
    """From one agent's score for each opening, among `agents` at the table.

    The interval is Wilson's, for as many coin tosses as would vary as much as these openings do.
    """
    values = floats(scores)
    count, mean, fair = len(values), float(values.mean()), 1 / agents
    padded_means, variances = _padded_moments(values)
    tosses = float(count * padded_means[-1] * (1 - padded_means[-1]) / variances[-1])
    freedom = count + 1
    pull = t_quantile(freedom) ** 2 / tosses
    centre = (mean + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    score = Estimate(mean, centre - reach if mean > 0 else 0.0, centre + reach if mean < 1 else 1.0)
    distance = abs(mean - fair) / math.sqrt(fair * (1 - fair) / tosses)
    elo = Estimate(*(elo_of(share, agents) for share in score))
    return Strength(score, elo, float(2 * special.stdtr(freedom, -distance)))


def p_of_score(score: Estimate, openings: int) -> float:
    """The p that `estimate` gives for two agents, recovered from its interval."""
    end = score.low if score.value > 0.5 else score.high
    errors = abs(score.value - 0.5) / 0.5 / abs(score.value - end) * math.sqrt(end * (1 - end))
    return float(2 * special.stdtr(openings + 1, -errors * t_quantile(openings + 1)))


def margin_interval(margins: ArrayLike) -> Estimate:
    """The t interval; it has no ends if the margins do not vary."""
    found = mean_interval(floats(margins))
    return found if np.ptp(floats(margins)) else Estimate(found.value)


def elo_of(score: float, agents: int = 2) -> float:
    """Logistic Elo above the other agents, if each wins in proportion to its strength."""
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10((agents - 1) * score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def sequential_test(
    scores: ArrayLike, elo0: float, elo1: float, alpha: float, beta: float
) -> Sequential:
    """Wald's test on the openings in order, with a normal likelihood of estimated variance."""
    values = floats(scores)
    if not len(values):
        return Sequential(0, 0.0, "")
    low, high = score_of(elo0), score_of(elo1)
    ratios = (high - low) * np.cumsum(values - (low + high) / 2) / _padded_moments(values)[1]
    lower, upper = math.log(beta / (1 - alpha)), math.log((1 - beta) / alpha)
    for last in np.flatnonzero((ratios <= lower) | (ratios >= upper))[:1]:
        accepted = "elo1" if ratios[last] > 0 else "elo0"
        return Sequential(int(last) + 1, float(ratios[last]), accepted)
    return Sequential(len(values), float(ratios[-1]), "")


def _padded_moments(values: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of each prefix, with one lost and one won opening added.

    Without them, a run of equal scores would pass for certainty.
    """
    counts = np.arange(len(values)) + 3
    means = (np.cumsum(values) + 1) / counts
    return means, (np.cumsum(values**2) + 1) / counts - means**2

"""Scores, Elo and the sequential test. The sample is an opening: the mean of all its games."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from moveorder.report.statistics import (
    ALPHA,
    Estimate,
    Floats,
    floats,
    share_interval,
    t_quantile,
    tosses_like,
)

# A sequential test stops when its evidence is strongest. Intervals made for this rate of misses
# then have about that of ALPHA.
ALPHA_ONCE_STOPPED = 0.015


class Strength(NamedTuple):
    score: Estimate
    elo: Estimate
    p: float  # two-sided, against an equal share


class Sequential(NamedTuple):
    openings: int  # how many the test used
    llr: float
    accepted: str  # "elo0", "elo1", or empty if the openings ran out first


def estimate(scores: ArrayLike, agents: int = 2, alpha: float = ALPHA) -> Strength:
    """From one agent's score for each opening, among `agents` at the table."""
    values, fair = floats(scores), 1 / agents
    score = share_interval(values, alpha)
    distance = abs(score.value - fair) / math.sqrt(fair * (1 - fair) / tosses_like(values))
    elo = Estimate(*(elo_of(share, agents) for share in score))
    return Strength(score, elo, float(2 * special.stdtr(len(values) + 1, -distance)))


def p_of_score(score: Estimate, openings: int) -> float:
    """The p that `estimate` gives for two agents, recovered from its interval."""
    end = score.low if score.value > 0.5 else score.high
    errors = abs(score.value - 0.5) / 0.5 / abs(score.value - end) * math.sqrt(end * (1 - end))
    return float(2 * special.stdtr(openings + 1, -errors * t_quantile(openings + 1)))


def elo_of(score: float, agents: int = 2) -> float:
    """Logistic Elo above the other agents, if each wins in proportion to its strength."""
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10((agents - 1) * score / (1 - score))


def normalised_elo(pairs: ArrayLike, alpha: float = ALPHA) -> Estimate:
    """Fishtest's: the score's lead over 50%, in a game's standard deviations, times 800 / ln 10.

    `pairs` holds the mean score of each pair of games. Equal ones show no spread to divide by.
    """
    values, scale = floats(pairs), 800 / math.log(10) / math.sqrt(2)
    lead, deviation = float(values.mean()) - 0.5, float(values.std())
    if not deviation:
        return Estimate(elo_of(lead + 0.5) if abs(lead) in (0, 0.5) else math.nan)
    ratio, standard = lead / deviation, (values - values.mean()) / deviation
    # The delta method. Few pairs understate its variance, so that of normal scores is the least.
    variance = max(1 + ratio**2 / 2, float(np.var(standard - ratio * standard**2 / 2)))
    count = len(values)
    reach = t_quantile(count - 1, alpha) * math.sqrt(variance / count)
    centre = ratio * math.sqrt(1 - 1 / count) * (1 - 3 / (4 * count - 5))  # unbiased, after Hedges
    return Estimate(scale * ratio, scale * (centre - reach), scale * (centre + reach))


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
    ratios = (high - low) * np.cumsum(values - (low + high) / 2) / _padded_variances(values)
    lower, upper = math.log(beta / (1 - alpha)), math.log((1 - beta) / alpha)
    for last in np.flatnonzero((ratios <= lower) | (ratios >= upper))[:1]:
        accepted = "elo1" if ratios[last] > 0 else "elo0"
        return Sequential(int(last) + 1, float(ratios[last]), accepted)
    return Sequential(len(values), float(ratios[-1]), "")


def _padded_variances(values: Floats) -> Floats:
    """The variance of each prefix, with one lost and one won opening added.

    Without them, a run of equal scores would pass for certainty.
    """
    counts = np.arange(len(values)) + 3
    means = (np.cumsum(values) + 1) / counts
    return (np.cumsum(values**2) + 1) / counts - means**2

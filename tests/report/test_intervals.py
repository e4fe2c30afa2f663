"""How often intervals cover the truth. RandomState's streams never change.

Ratios of work and of time, growth, trends, depths, regrets and margins are all means of this kind.
Scores, Elo and what is solved are shares.
"""

import math

import numpy as np
import pytest

from moveorder.report import statistics

RUNS = 1000


def seldom(share, noise):
    """As after a small patch: most pairs tie."""
    sizes, mean = NOISE[noise]
    return lambda draw, size: sizes(draw, size) * (draw.rand(*size) < share), share * mean


NOISE = {
    "normal": (lambda draw, size: draw.normal(1, 1, size), 1),
    "exponential": (lambda draw, size: -draw.exponential(size=size), -1),
    "lognormal": (lambda draw, size: draw.lognormal(size=size), math.exp(0.5)),
    "heavy": (lambda draw, size: draw.standard_t(3, size), 0),
}
NOISE |= {"5%": seldom(0.05, "lognormal"), "10%": seldom(0.1, "normal")}


def samples(noise, sizes):
    draw = np.random.RandomState(sum(sizes))
    return zip(*(NOISE[noise][0](draw, (RUNS, size)) for size in sizes), strict=True)


def check(intervals, truth, noise=""):
    """Only the intervals that are given count, and most must be."""
    given = [low <= truth <= high for _, low, high in intervals if not math.isnan(low)]
    assert len(given) > RUNS / 3
    assert 0.92 <= np.mean(given) <= (0.98 if noise == "normal" else 1)


@pytest.mark.parametrize(
    ("noise", "sizes"),
    [
        *((noise, [n]) for noise in list(NOISE)[:4] for n in (6, 10, 50)),
        *[("5%", [100]), ("5%", [300]), ("10%", [50]), ("10%", [100])],
        *((noise, sizes) for noise in NOISE for sizes in ([300, 24], [8, 20, 100])),
    ],
    ids=str,
)
def test_means(noise, sizes):
    found = [statistics.mean_interval(*cases) for cases in samples(noise, sizes)]
    check(found, NOISE[noise][1], noise)


@pytest.mark.parametrize("noise", ["normal", "lognormal", "10%"])
def test_unpaired_differences_and_levels_whose_ties_are_not_at_zero(noise):
    drawn = [(few + 7, many + 7) for few, many in samples(noise, [12, 100])]
    check([statistics.difference_interval(*pair) for pair in drawn], 0, noise)
    check([statistics.level_interval(many) for _, many in drawn], NOISE[noise][1] + 7, noise)


def test_a_case_that_mostly_ties_beside_one_that_is_steady():
    drawn = zip(samples("5%", [24]), samples("heavy", [300]), strict=True)
    found = [statistics.mean_interval(tied, 0.05 * steady) for [tied], [steady] in drawn]
    check(found, NOISE["5%"][1] / 2)


@pytest.mark.parametrize(("share", "size"), [(0.05, 10), (0.1, 24), (0.05, 100)])
def test_bounded_differences_that_mostly_tie(share, size):
    drawn = np.random.RandomState(size).rand(RUNS, size) < share
    check([statistics.mean_interval(700.0 * row, reach=700) for row in drawn], 700 * share)


@pytest.mark.parametrize("size", [10, 24, 300])
def test_shares(size):
    draw = np.random.RandomState(size)
    for share, searches in (0.16 / size, 1), (0.3, 1), (0.9, 5):
        drawn = draw.binomial(searches, share, (RUNS, size)) / searches
        check(map(statistics.share_interval, drawn), share)
    check(map(statistics.share_interval, draw.normal(0.5, 0.1, (RUNS, size))), 0.5, "normal")
    check(map(statistics.share_interval, 0.5 + (draw.rand(RUNS, size) < 0.1) / 2), 0.55)


@pytest.mark.parametrize("values", [[1, 2, 3, 4, 5], [0] * 50, [0] * 50 + [1, 2, 3, 4, 5]])
def test_too_few_values_that_differ_have_no_interval(values):
    value, low, high = statistics.mean_interval(statistics.floats(values))
    assert value == np.mean(values) and math.isnan(low) and math.isnan(high)


def test_cases_that_share_trials_count_them_once():
    case = np.random.RandomState(1).normal(size=40)
    alone = statistics.mean_interval(case)
    shared = statistics.mean_interval(case, case[::-1], trials=[range(40), range(39, -1, -1)])
    apart = statistics.mean_interval(case, case, trials=[range(40), range(40, 80)])
    assert shared == pytest.approx(alone)
    assert apart.high - apart.low == pytest.approx((alone.high - alone.low) / 2**0.5, rel=0.1)

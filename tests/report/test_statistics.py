import math

import numpy as np
import pytest
from scipy import stats

from moveorder.report import rank_tests, statistics
from moveorder.report.statistics import floats


@pytest.mark.parametrize("size", [51, 400])
@pytest.mark.parametrize("decimals", [0, 9])
def test_large_rank_tests_are_asymptotic(size, decimals):
    draw = np.random.RandomState(size)
    x, y = (draw.normal(0.3, 2, n).round(decimals) + 0.5 for n in (size, size + 2))
    expected = stats.mannwhitneyu(x, y, method="asymptotic")
    delta = 2 * expected.statistic / (len(x) * len(y)) - 1
    assert rank_tests.mann_whitney(x, y) == pytest.approx((expected.pvalue, delta))
    assert rank_tests.wilcoxon(x) == pytest.approx(stats.wilcoxon(x, method="asymptotic").pvalue)


@pytest.mark.parametrize("seed", range(6))
def test_small_rank_tests_agree_with_scipy(seed):
    draw, every = np.random.RandomState(seed), stats.PermutationMethod(n_resamples=math.inf)
    x, y = (floats(draw.choice([-2, -1, 1, 2, 3], size)) for size in (2 + seed, 4))
    assert rank_tests.wilcoxon(x) == pytest.approx(stats.wilcoxon(x, method=every).pvalue)
    expected = stats.mannwhitneyu(x, y, method=every).pvalue
    assert rank_tests.mann_whitney(x, y)[0] == pytest.approx(expected)
    x, y = draw.normal(0.3, size=50), draw.normal(size=25)  # the largest, without ties
    assert rank_tests.wilcoxon(x) == pytest.approx(stats.wilcoxon(x, method="exact").pvalue)
    expected = stats.mannwhitneyu(x[:25], y, method="exact").pvalue
    assert rank_tests.mann_whitney(x[:25], y)[0] == pytest.approx(expected)


def test_exact_tests_allow_for_ties():
    assert rank_tests.wilcoxon(floats([-3, -3, -3, -3, -1, -1, 1])) == 0.0625
    assert rank_tests.wilcoxon(floats([-1] * 15 + [1] * 5)) == pytest.approx(0.0414, abs=1e-4)
    assert rank_tests.mann_whitney(floats([1, 1, 1]), floats([2, 2, 2])) == (0.1, -1)


def test_wilcoxon_drops_zeros_first():
    assert rank_tests.wilcoxon(floats([0] * 96 + [1] * 4)) == 0.125


def test_glass_delta_is_undefined_without_spread():
    assert math.isnan(statistics.glass_delta(floats([1, 2]), floats([5, 5])))


def test_holm():
    adjusted = statistics.holm([0.04, 0.01, math.nan, 0.03, 0.5])
    assert list(adjusted) == pytest.approx([0.09, 0.04, math.nan, 0.09, 0.5], nan_ok=True)


# Seeded simulations. RandomState's streams never change. The margins are three standard errors.
RUNS = 1000
MARGIN = 3 * math.sqrt(0.05 * 0.95 / RUNS)


def simulate(seed, trials, ratio=1.0, variants=2):
    """Node counts of very different sizes, with heavy-tailed noise."""
    draw = np.random.RandomState(seed)
    noise = 0.15 * draw.standard_t(5, (RUNS, variants, trials))
    noise[:, 1:] += math.log(ratio)
    return np.round(np.exp(draw.normal(10, 1.5, (RUNS, 1, trials)) + noise)) + 1


@pytest.mark.parametrize("trials", [20, 80])
def test_tests_keep_their_false_positive_rate(trials):
    counts = simulate(1, trials)
    paired = np.mean([rank_tests.wilcoxon(statistics.log_ratios(b, a)) < 0.05 for a, b in counts])
    unpaired = np.mean(
        [
            rank_tests.mann_whitney(b, a)[0] < 0.05
            for a, b in zip(counts[:, 0], simulate(2, trials)[:, 0], strict=True)
        ]
    )
    assert (paired, unpaired) == pytest.approx((0.05, 0.05), abs=MARGIN)


def test_holm_keeps_the_rate_among_all_pairs():
    def finds_any(counts):
        tests = [
            rank_tests.wilcoxon(statistics.log_ratios(counts[i], counts[i - 1])) for i in range(3)
        ]
        return statistics.holm(tests).min() < 0.05

    assert (
        0.02
        < np.mean([finds_any(counts) for counts in simulate(3, 20, variants=3)])
        < 0.05 + MARGIN
    )


def test_the_advised_trials_detect_five_percent():
    spread = 0.15 * math.sqrt(2 * 5 / 3)
    counts = simulate(6, int(statistics.trials_to_detect(spread)), 0.95)
    power = np.mean(
        [statistics.mean_interval(statistics.log_ratios(b, a)).high < 0 for a, b in counts]
    )
    assert power == pytest.approx(0.8, abs=0.04)

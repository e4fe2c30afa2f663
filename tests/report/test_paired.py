import numpy as np
import pytest
from scipy import stats

from moveorder.report import rank_tests, statistics
from moveorder.report.statistics import floats


def test_the_sign_test_counts_only_the_pairs_that_differ():
    assert rank_tests.sign_test(floats([1] * 11 + [0] * 87 + [-1] * 2)) == pytest.approx(
        2 * 92 / 2**13
    )
    assert rank_tests.sign_test(floats([0.5] * 60)) == pytest.approx(2 / 2**60)
    assert rank_tests.sign_test(floats([0, 0])) == rank_tests.sign_test(floats([1, -1])) == 1


def test_a_share_has_wilsons_interval():
    found = statistics.share_interval(floats(np.arange(2000) < 700))
    expected = stats.binomtest(700, 2000).proportion_ci(method="wilson")
    assert found == pytest.approx((0.35, *expected), abs=1e-4)


def test_a_censored_trial_counts_only_until_it_ends():
    times, shares = statistics.reached_by(floats([1, 2, 3, 4]), floats([1, 0, 1, 0]))
    assert dict(zip(times, shares, strict=True)) == {1: 0.25, 2: 0.25, 3: 0.625, 4: 0.625}

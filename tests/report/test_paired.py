import numpy as np
import pytest
from scipy import stats

from moveorder.report import paired
from moveorder.report.statistics import floats


def test_the_sign_test_counts_only_the_pairs_that_differ():
    assert paired.sign_test(floats([1] * 11 + [0] * 87 + [-1] * 2)) == pytest.approx(2 * 92 / 2**13)
    assert paired.sign_test(floats([0.5] * 60)) == pytest.approx(2 / 2**60)
    assert paired.sign_test(floats([0, 0])) == paired.sign_test(floats([1, -1])) == 1
    assert paired.sign_test(floats([1] * 70 + [-1] * 95)) == pytest.approx(
        stats.binomtest(70, 165).pvalue
    )


@pytest.mark.parametrize("solved", [0, 1, 13, 24])
def test_a_share_has_scipys_exact_interval(solved):
    found = paired.share_interval(floats(np.arange(24) < solved))
    assert found == pytest.approx((solved / 24, *stats.binomtest(solved, 24).proportion_ci()))


def test_pairs_that_all_tie_still_leave_room_for_a_difference():
    found = paired.padded_mean(np.zeros(24), -1, 1)
    assert found == pytest.approx((0, -0.1142, 0.1142), abs=1e-4)


def test_a_censored_trial_counts_only_until_it_ends():
    times, shares = paired.reached_by(floats([1, 2, 3, 4]), floats([1, 0, 1, 0]))
    assert dict(zip(times, shares, strict=True)) == {1: 0.25, 2: 0.25, 3: 0.625, 4: 0.625}

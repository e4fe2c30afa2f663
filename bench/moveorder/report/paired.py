"""Shares and bounded means, and pairs that often tie. scipy.stats is slow to import."""

import math

import numpy as np
from scipy import special

from moveorder.report.statistics import ALPHA, Estimate, Floats, floats, t_quantile


def sign_test(differences: Floats) -> float:
    """Exact and two-sided, with zeros dropped. On solved or not, it is McNemar's exact test."""
    if not differences.any():
        return 1.0 if len(differences) else math.nan
    fewer, more = sorted([int((differences < 0).sum()), int((differences > 0).sum())])
    return min(1.0, 2 * float(special.bdtr(fewer, fewer + more, 0.5)))


def share_interval(shares: Floats) -> Estimate:
    """Clopper and Pearson's 95% interval. A trial is one sample, however many searches it has."""
    if len(shares) == 0:
        return Estimate(math.nan)
    yes, no = float(shares.sum()), float((1 - shares).sum())
    low = special.betaincinv(yes, no + 1, ALPHA / 2) if yes else 0
    high = special.betaincinv(yes + 1, no, 1 - ALPHA / 2) if no else 1
    return Estimate(float(shares.mean()), float(low), float(high))


def padded_mean(values: Floats, lowest: float, highest: float) -> Estimate:
    """The mean, with the 95% t interval of the values and two more: `lowest` and `highest`.

    The two stand for rare extremes that the sample may lack. Bonett and Price add them to pairs
    of yes or no.
    """
    if len(values) == 0:
        return Estimate(math.nan)
    mean, padded = float(values.mean()), np.append(values, [lowest, highest])
    margin = t_quantile(len(padded) - 1) * padded.std(ddof=1) / math.sqrt(len(padded))
    ends = np.clip([padded.mean() - margin, padded.mean() + margin], padded.min(), padded.max())
    return Estimate(mean, min(mean, float(ends[0])), max(mean, float(ends[1])))


def reached_by(times: Floats, is_reached: Floats) -> tuple[Floats, Floats]:
    """Kaplan and Meier's curve: each time, and the share reached by then. The rest are censored."""
    from scipy import stats

    curve = stats.ecdf(stats.CensoredData.right_censored(times, is_reached == 0)).cdf
    return floats(curve.quantiles), floats(curve.probabilities)

"""Simulated experiments on quality: how often each test errs, and each interval covers."""

import numpy as np
import pandas as pd
import pytest

from moveorder.studies.search.analysis.pairing import CaseSamples
from moveorder.studies.search.analysis.quality import WORK, Scores, pool
from moveorder.studies.search.analysis.samples import Sample

RUNS, CAP = 300, 700
SLACK = 2 * (0.05 * 0.95 / RUNS) ** 0.5  # two standard errors


def draw_columns(measure, draw, hardness, edge, budget=1000):
    """Trials differ in hardness, which both variants feel. An `edge` makes this one better."""
    size, one = len(hardness), np.ones(len(hardness))
    noise = hardness + draw.normal(-edge, 0.7, size)
    if measure == "solved":
        return {"solved": noise < 0.8, "problems": one}
    if measure == "agreement":  # trials of five searches
        return {"agreed": draw.binomial(5, 1 / (1 + np.exp(noise))), "judged": 5 * one}
    if measure == "depth":
        return {"plies": np.round(8 - noise / 2), "searches": one}
    if measure == "regret":  # mostly none, with a long tail and some blunders
        cost = np.where(draw.rand(size) < 0.08, CAP, draw.lognormal(3.5, 1.2, size).round())
        return {"regret": np.minimum(cost, CAP) * (noise > 1), "judged": one}
    work = np.round(500 * np.exp(1.5 * noise)) + 1
    solved = {"solved": work <= budget, "problems": one, "nodes": budget * one}
    return {**solved, "work_to_solution": np.where(work <= budget, work, np.nan)}


def experiment(measure, draw, hardness, edge=0, budget=1000):
    size = len(hardness)
    shared = {"key": np.arange(size), "status": np.full(size, "node-limit")}
    shared |= {"values": np.full(size, "0"), "probes": np.zeros(size)}
    shared["quiescence_nodes"] = shared["probes"]
    columns = [draw_columns(measure, draw, hardness, *own) for own in [(0,), (edge, budget)]]
    base, mine = (
        Sample({**shared, **own, "variant": np.full(size, label)})
        for label, own in zip("ab", columns, strict=True)
    )
    scores = Scores(CaseSamples("", "", "", {"a": base, "b": mine}, True), measure, CAP)
    return scores, mine, scores.contrast(mine, base)


def covers(low, truth, high):
    """No interval claims nothing."""
    return not (truth < low or high < truth)


MEASURES = ["solved", "agreement", "regret", "depth", WORK]


@pytest.mark.parametrize("measure", MEASURES)
def test_equal_variants_are_seldom_told_apart(measure):
    """For work, one of them has four times the budget, which must not count as quicker."""
    draw = np.random.RandomState(1)
    ps = [experiment(measure, draw, draw.normal(size=80), budget=4000)[2].p for _ in range(RUNS)]
    assert 0.005 < np.mean(np.array(ps) < 0.05) < 0.05 + SLACK


@pytest.mark.parametrize("size", [20, 120])
@pytest.mark.parametrize("measure", MEASURES)
def test_intervals_cover_the_truth_and_a_real_edge_is_found(measure, size):
    draw, runs = np.random.RandomState(size), RUNS // 2
    scores, mine, whole = experiment(measure, draw, draw.normal(size=40_000), edge=0.8)
    effect = whole.differences.mean()
    effect, value = (
        (np.exp(effect), None) if measure == WORK else (effect, scores.values[mine].mean())
    )
    tally = []
    for _ in range(runs):
        scores, mine, contrast = experiment(measure, draw, draw.normal(size=size), edge=0.8)
        found = contrast.columns()
        own = value is None or covers((own := scores.estimate(mine)).low, value, own.high)
        is_found = found["p"] < 0.05 and found["wins"] > found["losses"]
        tally.append([covers(found["effect_low"], effect, found["effect_high"]), own, is_found])
    *coverage, power = np.mean(tally, axis=0)
    assert min(coverage) > 0.95 - 2 * (0.05 * 0.95 / runs) ** 0.5
    assert size < 100 or power > 0.7


def test_cases_that_share_trials_count_them_once():
    """Two cases are the same searches again, and a third has trials of its own."""
    draw, tally = np.random.RandomState(2), []
    for _ in range(RUNS // 2):
        twice, other = (experiment("regret", draw, draw.normal(size=n))[2] for n in (60, 30))
        other.differences.index = pd.RangeIndex(100, 130)
        found = pool([twice, twice, other]).columns()
        mean = (2 * twice.differences.mean() + other.differences.mean()) / 3 / CAP
        assert found["effect"] == pytest.approx(mean)
        tally.append([found["p"] < 0.05, not covers(found["effect_low"], 0, found["effect_high"])])
    assert np.mean(tally, axis=0).max() < 0.05 + SLACK


@pytest.mark.slow
@pytest.mark.parametrize(("measure", "edge"), [("solved", 0), ("solved", 0.8), ("regret", 0.8)])
def test_the_overall_interval_covers_on_cases_of_unequal_size(measure, edge):
    draw, covered = np.random.RandomState(4), []
    truth = experiment(measure, draw, draw.normal(size=40_000), edge)[2].differences.mean()
    for _ in range(RUNS):
        large, few = (experiment(measure, draw, draw.normal(size=n), edge)[2] for n in (300, 24))
        few.differences.index = pd.RangeIndex(300, 324)
        found = pool([large, few]).columns()
        unit = CAP if measure == "regret" else 1
        covered.append(covers(found["effect_low"], truth / unit, found["effect_high"]))
    assert np.mean(covered) >= 0.92


def test_cases_can_be_the_sample():
    draw = np.random.RandomState(3)
    cases = [experiment("regret", draw, draw.normal(size=99), edge=1)[2] for _ in range(6)]
    found = pool(cases, by_case=True).columns()
    assert (found["pairs"], found["wins"], found["p"]) == (6, 6, 2 / 2**6)
    assert found["effect"] == pytest.approx(pool(cases).columns()["effect"])

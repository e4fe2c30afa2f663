import numpy as np
import pandas as pd
import pytest
from scipy import stats

from moveorder.report import statistics
from moveorder.studies.search.analysis import rows
from moveorder.studies.search.analysis.summary import Analysis
from moveorder.studies.search.report.headline import cautions, verdict


def analyse(nodes, statuses=(), **config):
    table = [
        {
            "case": "c",
            "game": "g",
            "players": 2,
            "variant": label,
            "family": label,
            "ordering": "none",
        }
        | {"trial": n, "key": f"k{n}", "nodes": count, "probes": 0}
        | {"status": dict(statuses).get((label, n), "ok")}
        for label, counts in nodes.items()
        for n, count in enumerate(counts)
    ]
    return Analysis(rows.Rows(rows.completed_trials(pd.DataFrame(table)), pd.DataFrame()), config)


def test_pairing_finds_a_uniform_saving_that_mann_whitney_misses():
    sizes = [5 * 3**power for power in range(20)]
    row = analyse({"none": sizes, "mine": [size * 4 // 5 for size in sizes]}).summary.iloc[1]
    assert row["p_mann_whitney"] == pytest.approx(0.80, abs=0.005)
    assert row["p_wilcoxon"] == pytest.approx(2 / 2**20)
    assert [row["ratio"], row["ratio_low"], row["ratio_high"]] == pytest.approx([0.8] * 3)
    assert [row["wins"], row["ties"], row["losses"]] == [20, 0, 0]


@pytest.mark.parametrize("counts", [[7], [7, 7], [3, 9, 4], [5] * 60, list(range(1, 61))])
def test_an_ordering_against_itself(counts):
    row = analyse({"a": counts, "b": counts}).summary.iloc[1]
    assert [
        row[name] for name in ("p_mann_whitney", "p_wilcoxon", "ratio", "ratio_low", "ratio_high")
    ] == [1] * 5
    assert row["glass_delta"] == row["cliff_delta"] == 0


def test_effects_and_their_signs():
    row = analyse({"y": [2, 3, 4], "x": [1, 2, 3]}).summary.iloc[1]
    assert (row["cliff_delta"], row["glass_delta"]) == pytest.approx((-5 / 9, 1))
    assert (row["ratio"], row["ratio_of_totals"]) == pytest.approx((0.25 ** (1 / 3), 6 / 9))
    expected = stats.ttest_1samp(np.log([1 / 2, 2 / 3, 3 / 4]), 0).confidence_interval()
    assert (row["ratio_low"], row["ratio_high"]) == pytest.approx(tuple(np.exp(expected)))


def test_claims_follow_the_data():
    base = np.arange(100, 120)
    wobble = np.resize([1, -1], 20)
    found = analyse(
        {"none": base, "history-ads": base - 20, "history": base - 50, "killer": base + wobble}
    )
    assert dict(zip(found.verdicts["claim"], found.verdicts["verdict"], strict=True)) == {
        "history-ads beats none": "holds",
        "history beats none": "holds",
        "killer beats none": "undecided",
        "history-ads beats history": "does not hold",
        "history-ads beats killer": "holds",
    }
    assert "history, the best of 3 variants, saves search" in verdict(found)


@pytest.mark.parametrize(
    ("stopped", "bound", "ends"),
    [("a", "at most", ["ratio_high"]), ("b", "at least", ["ratio_low"]), ("ab", "undecided", [])],
)
def test_a_stopped_search_makes_a_bound_and_no_test(stopped, bound, ends):
    nodes = {"a": range(100, 110), "b": range(50, 60)}
    found = analyse(nodes, {(label, 3): "node-limit" for label in stopped}, claims=[["b", "a"]])
    row = found.summary.iloc[1]
    assert (row["pairs"], row["incomplete"], row["bound"]) == (10, 1, bound)
    tested = ["p_wilcoxon", "wins", "ties", "losses"]
    assert row[[*tested, "p_mann_whitney", "glass_delta", "cliff_delta"]].isna().all()
    assert found.pairs[[*tested, "p_holm"]].isna().all(axis=None)
    assert list(found.verdicts["verdict"]) == ["undecided"]
    for each in row, found.overall.iloc[0]:
        assert list(each[["ratio_low", "ratio_high"]].dropna().index) == ends


def test_the_best_of_ten_equal_variants_seldom_saves_search():
    draw, runs, saved = np.random.RandomState(7), 4000, 0
    for logs in draw.normal(0, 0.2, (runs, 10, 5)):
        best = dict(enumerate(logs[logs.mean(axis=1).argmin()]))
        saved += statistics.overall_mean([best], 0.05 / 10).high < 0
    assert saved / runs <= 0.025
    # Five trials with t = -4.3 clear 1 by normal quantiles (3.98), but not by Student's (5.60).
    lucky = np.round(10_000 * np.exp(0.01 * (np.arange(-2, 3) - 4.3 / 2**0.5)))
    many = {"none": [10_000] * 5, "lucky": lucky, **{f"n{n}": [10_001] * 5 for n in range(9)}}
    assert "may owe its lead to chance" in verdict(analyse(many))


def test_rows_without_an_algorithm_get_no_sentence_about_it():
    assert list(cautions(analyse({"a": [3, 4], "b": [1, 2]}))) == []


@pytest.mark.parametrize(
    ("slots", "best", "edge"),
    [([2, 3, 4], 4, "largest"), ([2, 3, 4], 2, "smallest"), ([2, 3, 4], 3, ""), ([1, 2], 1, "")],
)
def test_select_warns_at_the_edge_of_a_grid_unless_nothing_lies_beyond(slots, best, edge):
    table = [
        {"case": "c", "split": "tune", "game": "g", "players": 2, "family": "k", "slots": str(n)}
        | {"variant": f"k{n}", "ordering": f"killer(slots={n})", "key": "k", "status": "ok"}
        | {"nodes": 10 + (n != best), "probes": 0}
        for n in slots
    ]
    found = rows.Rows(rows.completed_trials(pd.DataFrame(table)), pd.DataFrame())
    warnings = [text for text in cautions(Analysis(found, {"select": True})) if "grid" in text]
    assert len(warnings) == bool(edge)
    assert all(f"the {edge} slots that was tried, {best}." in text for text in warnings)


def test_unfinished_rows_leave_their_pairs():
    found = analyse(
        {"a": [10, 20, 30], "b": [5, None, None]}, {("b", 1): "missing", ("b", 2): "error"}
    )
    assert tuple(found.summary.iloc[1][["pairs", "ratio"]]) == (1, pytest.approx(0.5))
    assert "too few trials" in verdict(found)


def test_the_best_of_many_needs_a_clearer_lead():
    base = np.full(20, 1000)
    lucky = base - 10 + np.resize([18, -18], 20)
    assert "saves search" in verdict(analyse({"none": base, "lucky": lucky}))
    many = {"none": base, "lucky": lucky, **{f"other {n}": base + 1 for n in range(14)}}
    assert "may owe its lead to chance" in verdict(analyse(many))

import numpy as np
import pandas as pd
import pytest

from moveorder.report import statistics
from moveorder.studies.search.analysis import rows
from moveorder.studies.search.analysis.summary import Analysis
from moveorder.studies.search.report.headline import advice, cautions
from moveorder.studies.search.report.sections import SearchReport


def analyse(nodes, statuses=(), columns=(), **config):
    """`columns` gives more of them, by variant: each a value, or one for every trial."""
    frames = [
        pd.DataFrame(
            {"case": "c", "game": "g", "players": 2, "variant": label, "ordering": "none"}
            | {"trial": range(len(counts)), "nodes": list(counts), "probes": 0, "searches": 1}
            | {"key": [f"k{n}" for n in range(len(counts))]}
            | {"status": [dict(statuses).get((label, n), "ok") for n in range(len(counts))]}
            | dict(columns).get(label, {})
        )
        for label, counts in nodes.items()
    ]
    trials = rows.completed_trials(pd.concat(frames, ignore_index=True))
    return Analysis(rows.Rows(trials, rows.completed_cases(trials[rows.CASE].head(1))), config)


def verdict(analysis):
    return SearchReport(analysis).blocks[0]


def test_pairing_finds_a_uniform_saving_that_mann_whitney_misses():
    sizes = [5 * 3**power for power in range(20)]
    row = analyse({"none": sizes, "mine": [size * 4 // 5 for size in sizes]}).summary.iloc[1]
    assert row["p_mann_whitney"] == pytest.approx(0.80, abs=0.005)
    assert row["p_wilcoxon"] == pytest.approx(2 / 2**20)
    assert row["ratio"] == pytest.approx(0.8)
    assert 0.77 < row["ratio_low"] < 0.8 < row["ratio_high"] < 0.83
    assert [row["wins"], row["ties"], row["losses"]] == [20, 0, 0]


@pytest.mark.parametrize("counts", [[7], [7, 7], [3, 9, 4], [5] * 60, list(range(1, 61))])
def test_an_ordering_against_itself(counts):
    row = analyse({"a": counts, "b": counts}).summary.iloc[1]
    assert [row[name] for name in ("p_mann_whitney", "p_wilcoxon", "ratio")] == [1] * 3
    assert row[["ratio_low", "ratio_high"]].isna().all()  # as after a patch that seldom matters
    assert row["glass_delta"] == row["cliff_delta"] == 0


def test_effects_and_their_signs():
    row = analyse({"y": [2, 3, 4], "x": [1, 2, 3]}).summary.iloc[1]
    assert (row["cliff_delta"], row["glass_delta"]) == pytest.approx((-5 / 9, 1))
    assert (row["ratio"], row["ratio_of_totals"]) == pytest.approx((0.25 ** (1 / 3), 6 / 9))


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
    assert "history, the best of 3 variants, saves work" in verdict(found)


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
    for logs in draw.normal(0, 0.2, (runs, 10, 6)):
        saved += statistics.mean_interval(logs[logs.mean(axis=1).argmin()], alpha=0.005).high < 0
    assert saved / runs <= 0.025
    # Seven trials with t = -4 clear 1 by normal quantiles (2.81), but not by Student's (4.32).
    lucky = np.round(10_000 * np.exp(0.01 * (np.arange(-3, 4) - 4 * (2 / 3) ** 0.5)))
    many = {"none": [10_000] * 7, "lucky": lucky, **{f"n{n}": [10_001] * 7 for n in range(9)}}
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


def test_many_small_wins_do_not_outweigh_a_few_large_losses():
    found = analyse({"a": [1000] * 40, "b": [*range(950, 986), *[2000] * 4]}, claims=[["b", "a"]])
    assert found.pairs["p_holm"].item() < 0.01 and found.pairs["ratio"].item() > 1
    assert list(found.verdicts["verdict"]) == ["undecided"]


def test_equal_counts_are_called_equal_and_equal_means_are_not():
    assert "b needs the same work as a in every" in verdict(analyse({"a": [1, 2], "b": [1, 2]}))
    assert "gets no verdict" in verdict(analyse({"a": [1, 2], "b": [2, 1]}))


def test_a_few_pairs_that_differ_give_no_verdict():
    found = analyse({"a": [100] * 50, "b": [100] * 45 + [50, 51, 52, 53, 54]})
    assert "gets no verdict" in verdict(found) and "95%" not in verdict(found)


@pytest.mark.parametrize("status", ["error", "missing"])
@pytest.mark.parametrize("sample", [None, "cases"])
def test_failing_on_the_hard_trials_is_no_saving(status, sample):
    nodes = {"old": range(100, 112), "new": range(50, 62), "whole": range(80, 92)}
    failed = {("new", n): status for n in range(8, 12)}
    found = analyse(nodes, failed, claims=[["new", "old"]], sample=sample)
    assert list(found.verdicts["verdict"]) == ["undecided"]
    assert "whole, the best of" in verdict(found)
    assert "no result for new in 4 of 12 trials" in verdict(found)
    for order in ["old", "new"], ["new", "old"]:
        assert "gets no verdict" in verdict(analyse({name: nodes[name] for name in order}, failed))


def test_a_failure_is_unsolved_and_solving_less_is_no_saving():
    nodes = {"old": range(100, 120), "new": range(50, 70)}
    columns = {label: {"problems": 1, "solved": [1] * 20} for label in nodes}
    found = analyse(nodes, {("new", n): "error" for n in range(10)}, columns, metric="solved")
    assert list(found.quality.summary["value"]) == list(found.summary["solved"]) == [1, 0.5]
    assert "new solves fewer positions than old" in verdict(found)
    columns["new"]["solved"][0] = 0
    assert "does less work, but solves fewer" in verdict(analyse(nodes, (), columns))


def test_different_programs_are_judged_by_time_and_builds_of_one_by_nodes():
    def engine(program, build, time):
        algorithm = f"uci(engine=e, program={program}, build={build})"
        return {"algorithm": algorithm, "ordering": "", "nanoseconds": time * np.arange(1, 13)}

    nodes = {"old": range(100, 112), "other": range(10, 22), "new": range(50, 62)}
    columns = {"old": engine("a", "x", 100), "other": engine("b", "y", 144)}
    columns["new"] = engine("a", "z", 200)
    two = analyse({"old": nodes["old"], "other": nodes["other"]}, (), columns)
    assert "other does worse: it needs 1.440 times the time of old" in verdict(two)
    assert list(two.pairs["better"]) == ["old"] and not list(advice(two))
    assert two.summary.iloc[1][["ratio", "p_wilcoxon", "p_mann_whitney"]].isna().all()
    three = verdict(analyse(nodes, (), columns))
    assert "new saves work" in three and "other does worse" in three


@pytest.mark.parametrize(
    ("values", "cutoffs", "is_named"),
    [("0", "40", True), ("0", "", True), ("0", "40 5", False), ([*"01"] * 10, "40", False)],
)
def test_a_constant_evaluation_is_named(values, cutoffs, is_named):
    own = {"evaluation": "playouts", "values": values, "cutoffs_by_rank": cutoffs}
    found = analyse({"a": [9] * 20, "b": [9] * 20}, (), {"b": own})
    assert ("looks perfect: playouts in c" in verdict(found)) == is_named

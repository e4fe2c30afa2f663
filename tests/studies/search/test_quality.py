"""References and budgets, from a config to the report."""

import math
import re
import shutil

import pandas as pd
import pytest

import moveorder as mo
from moveorder.config.reading import prepare
from moveorder.jobs.session import RunOptions
from moveorder.studies.search.analysis.judging import regret_of
from moveorder.studies.search.analysis.stored import Search
from moveorder.studies.search.running import SEARCH
from support.runs import run, small

JUDGED = {
    "metric": "regret",
    "trials": 12,
    "reference": {"depth": 4, "ordering": "history"},
    "variants": [{"depth": [1, 4]}, {"label": "starved", "node_limit": 2}],
    "claims": [["depth=4", "starved"]],
    "cases": [{"game": "othello", "lead_in": 10, "turns": 2, "evaluation": "othello-features"}],
}
# Mates in two for a rook and a king, which take four plies to see; a mate in one; and a free queen.
SUITE = """\
k7/8/2K5/8/8/8/8/7R w - - bm Kb6 Kc7; id "two.1";
7k/8/5K2/8/8/8/8/R7 w - - bm Kg6 Kf7; id "two.2";
6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id "one";
4k3/8/8/3q4/4P3/8/8/4K3 w - - bm exd5; id "=queen";
"""
KEYS = {"algorithm": "pvs(deepening=true, table_bits=12)", "ordering": "tt+mvv-lva"}


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    return run(JUDGED, tmp_path_factory.mktemp("judged"), figures=False)


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    folder = tmp_path_factory.mktemp("suite")
    (folder / "suite.epd").write_text(SUITE)
    variants = [{"label": "small", "node_limit": 120}, {"label": "large", "node_limit": 5000}]
    case = {"label": "suite", "game": "chess", "positions": folder / "suite.epd", **KEYS}
    config = {"metric": "solved", "variants": variants, "cases": [case]}
    return run(config, folder / "out", figures=False, reference={"depth": 6, "node_limit": 10})


@pytest.mark.parametrize(
    ("best", "chosen", "regret"),
    [
        (30, -20, 50),
        (30, 40, 0),  # as a selective reference may find
        (9997, 9991, 0),
        (-9990, -9998, 0),
        (9997, 900, math.inf),
        (-900, -9998, math.inf),
        (900, 9997, 0),
        (10_010, 10_004, 6),
        (-10_002, -10_008, 6),
    ],
)
def test_regret(best, chosen, regret):
    assert regret_of(best, chosen) == regret


def test_the_solver_as_a_reference_gives_the_discs_that_a_move_throws_away(tmp_path):
    reference = {"preset": "solver", "algorithm": "mtd(table_bits=12, finish=true)"}
    case = {"game": "othello", "lead_in": 25, "depth": 1, "regret_cap": 200}
    config = {"trials": 8, "reference": reference, "orderings": ["none"], "cases": [case]}
    results = run(config, tmp_path, figures=False)
    [path] = (tmp_path / "positions").iterdir()
    regrets = []
    for position in mo.read_positions("othello", path):
        after = position.play(mo.search(position, 1).move)
        best, chosen = mo.search(position, "end").value, -mo.search(after, "end").value
        keeps_result = (best > 0, best < 0) == (chosen > 0, chosen < 0)
        regrets.append(best - chosen if keeps_result else 200)
    assert list(results.trials["regret"]) == regrets and 0 < sorted(regrets)[4] < 200


def test_a_selectivity_whose_moves_nothing_judges_is_cautioned_against(tmp_path):
    variants = [{"selectivity": ["none", "lmr"]}]
    case = {"game": "othello", "depth": 2, "lead_in": 3}
    config = {"trials": 2, "variants": variants, "cases": [case]}
    caution = "name a reference"
    assert caution in " ".join(str(run(config, tmp_path, figures=False)).split())
    judged = " ".join(str(run(config, tmp_path, figures=False, reference={"depth": 3})).split())
    assert caution not in judged and "lmr and none have the same regrets" in judged


def test_regret_is_what_separate_searches_give(judged):
    [path] = (judged.folder / "positions").iterdir()
    keys, regrets, agreed, cap = {"evaluation": "othello-features"}, [], [], 0
    for position in mo.read_positions("othello", path):
        best = mo.search(position, 4, ordering="history", **keys)
        move = mo.search(position, 1, **keys).move
        regrets.append(best.value + mo.search(position.play(move), 3, **keys).value)
        agreed.append(move == best.move)
        cap = max(cap, abs(best.value))
    rows = dict(iter(judged.trials.groupby("variant")))
    assert list(rows["depth=1"]["regret"]) == [
        *map(sum, zip(regrets[::2], regrets[1::2], strict=True))
    ]
    assert rows["depth=1"]["agreed"].sum() == sum(agreed) < 24
    assert rows["depth=4"]["regret"].sum() == 0
    assert judged.cases["regret_cap"].item() == cap
    assert {*rows["starved"]["regret"]} == {2 * cap}  # it has no move at all
    assert judged.summary["regret"][0] == pytest.approx(sum(regrets) / 24)


def test_another_variant_changes_no_figure(judged, tmp_path):
    out = shutil.copytree(judged.folder, tmp_path / "out")
    variants = [{"depth": 4}, JUDGED["variants"][1]]
    fewer = run(JUDGED, out, figures=False, variants=variants)
    assert fewer.cases["regret_cap"].equals(judged.cases["regret_cap"])
    own, among_more = (
        each.quality.query("variant == 'starved'").filter(like="value") for each in (fewer, judged)
    )
    assert own.reset_index(drop=True).equals(among_more.reset_index(drop=True))


def test_the_metric_gives_the_headline_and_the_claims(judged):
    assert (
        "depth=4, the best of 2 variants, has less regret than depth=1" in judged.report.blocks[0]
    )
    assert list(judged.claims["verdict"]) == ["holds"]


def test_a_reference_is_stored_shared_and_charged_to_nobody(judged, tmp_path, capsys):
    out = shutil.copytree(judged.folder, tmp_path / "out")
    again = {"label": "again", "depth": 1, "ordering": "killer"}
    capped = run(JUDGED, out, figures=False, variants=[*JUDGED["variants"], again], regret_cap=3)
    assert "Computed 12 new results" in capsys.readouterr().err  # its moves were judged before
    assert capped.trials["regret"].max() == 6
    plain = run({**JUDGED, "reference": None, "metric": "nodes"}, out, figures=False)
    assert plain.trials["nodes"].equals(judged.trials["nodes"])
    assert "regret" not in plain.trials
    assert "reference" not in str(plain)


def test_select_follows_the_metric():
    variants = [{"label": "base", "depth": 1}, {"label": "d", "depth": [1, 3]}]
    config = small(metric="regret", orderings=[], variants=variants)
    assert run(config, reference={"depth": 3}, select=True).chosen()["d"] == "d, depth=3"


def test_a_solver_judges_and_only_like_searches_must_agree():
    variants = [
        {"depth": "end", "algorithm": ["alpha-beta", "mtd", "mtd(wdl=true)"]},
        {"depth": 2, "selectivity": ["none", "late-move-pruning"]},
    ]
    case = {"game": "connect-four(columns=5, rows=4)", "lead_in": 4, "lead_in_random": 1}
    results = run({"cases": [case], "variants": variants}, trials=20, reference={"depth": "end"})
    summary = results.summary
    assert list(summary["tree"]) == [
        *["minimax to the end"] * 2,
        "outcome to the end",
        "minimax",
        "",
    ]
    assert list(summary["regret"] > 0) == [False] * 3 + [True] * 2
    assert results.trials["regret"].equals(results.trials["blunders"])  # the cap is 1
    assert "Under a selectivity the value" in str(results)
    assert "Under alpha-beta" not in str(results)


def test_a_reference_without_a_verdict_is_said_to_be(suite):
    assert "no verdict on 8 searches" in str(suite)
    assert {*suite.quality["measure"]} == {"solved", "depth", "work-to-solution"}


def test_names_reach_the_rows_and_the_report(suite):
    assert list(suite.trials["position"]) == ["two.1", "two.2", "one", "=queen"] * 2
    assert "In suite, large alone solves 2 (two.1, two.2), and small alone solves 0." in (
        suite.report.blocks
    )
    assert "100.0% against 50.0%, a difference of 50.0 points" in suite.report.blocks[0]
    assert "gets no verdict" in suite.report.blocks[0]
    assert suite.quality["p"].dropna().iloc[0] == 0.5


def test_work_to_a_solution_is_that_of_the_first_depth_that_lasts(suite):
    expected = []
    for problem in mo.read_positions("chess", suite.folder.parent / "suite.epd"):
        last = mo.search(problem, node_limit=5000, **KEYS).depth
        found = [mo.search(problem, depth, **KEYS) for depth in range(last, 0, -1)]
        while found and found[0].move in problem.best_moves:
            lasting = found.pop(0)
        expected.append(lasting.nodes + lasting.probes)
    small_budget, large = (
        list(rows["work_to_solution"]) for _, rows in suite.trials.groupby("variant", sort=False)
    )
    assert large == expected
    assert small_budget[2:] == expected[2:]
    assert pd.isna(small_budget[:2]).all()


def test_a_solution_that_is_dropped_does_not_last():
    answer = {"best": ["a"], "avoid": [], "values": []}
    changes = [[5, "a", 0], [20, "b", 1], [70, "a", 2], [90, "a", 3]]
    search = Search(*[0] * 11)._replace(nodes=100)
    assert search._replace(changes=changes).work_to_solution(answer) == 70
    assert search.work_to_solution(answer) is None


def test_depth_leaves_out_the_searches_that_saw_the_end(suite):
    depths = suite.quality[suite.quality["measure"] == "depth"]
    assert list(depths["trials"]) == [3, 1]  # what the larger budget sees is nothing to the other
    assert list(depths["value"]) == [
        suite.trials["plies"][[0, 1, 3]].mean(),
        suite.trials["plies"][7],
    ]
    assert depths["pairs"].iloc[1] == 1


@pytest.mark.parametrize("name", ["judged", "suite"])
def test_the_files_alone_give_the_same_report_with_its_figures(name, request, tmp_path):
    results = request.getfixturevalue(name)
    out = shutil.copytree(results.folder, tmp_path / "out", ignore=lambda *_: ["store.sqlite"])
    loaded = mo.load(out)
    assert loaded.report.blocks == results.report.blocks
    figure = loaded.figures[{"judged": "quality-regret", "suite": "quality-solutions"}[name]]
    assert len(figure.figure().axes[0].lines) == 2
    (out / "trials.csv").unlink()
    assert list(mo.load(out).quality["value"]) == pytest.approx(
        list(results.quality["value"]), rel=1e-5, nan_ok=True
    )


def test_a_dry_run_counts_the_reference(tmp_path):
    config = prepare(small(trials=500_000, reference={"depth": 5}), [], {})
    estimate = " ".join(SEARCH.estimate(config, RunOptions(tmp_path, jobs=1)).split())
    assert re.search(r"Of that, the reference takes about [1-9]", estimate)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"metric": "regret"}, "metric: regret needs a reference"),
        ({"metric": "solved"}, "solved needs positions from a file"),
        ({"metric": "depth"}, "depth needs a budget"),
        ({"metric": "depth", "node_limit": 9, "paired": False}, "leave out paired = false"),
        ({"variants": [{"depth": "end", "extra_depth": 1}]}, "extra_depth cannot be added"),
        ({"regret_cap": 5}, "regret_cap needs a reference"),
        ({"reference": "deep"}, "reference: must be a table"),
        ({"reference": {"dept": 5}}, "reference: unknown key 'dept'"),
        ({"reference": {}}, "reference: give a depth"),
        ({"reference": {"depth": [4, 5]}}, "takes no lists"),
        ({"reference": [{"depth": 4}]}, "one reference"),
        ({"reference": {"depth": 4, "algorithm": "maxn"}}, "maxn cannot value"),
        ({"reference": {"depth": 4, "ordering": "mvv-lva"}}, "reference: "),
    ],
)
def test_a_wrong_config_is_refused(keys, message, tmp_path):
    with pytest.raises(mo.ConfigError, match=re.escape(message)):
        run(small(**keys), tmp_path / "out")
    assert not (tmp_path / "out").exists()

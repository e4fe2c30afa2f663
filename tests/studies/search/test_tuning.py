"""The tuner finds a known optimum, repeats itself, and reports on other trials."""

import math
import sys

import pytest

import moveorder as mo
from moveorder.members import registry
from moveorder.studies.search.benchmark import suite
from support.engines import SUITE, scripted

pytest.importorskip("optuna")
pytestmark = pytest.mark.slow

CASE = {"game": "othello", "depth": 3, "lead_in": 8, "trials": 8}
CONFIG = {"cases": [CASE]}
QUIET = {"jobs": 1, "progress": False, "figures": False}


class Aimed(mo.Ordering):
    """The nearer `aim` is to 0.7, the less noise spoils its order. `spare` does nothing."""

    name = "aimed"
    only_for_games = ("othello",)

    def __init__(self, aim: float = 0.0, spare: int = 1):
        self.noise = abs(aim - 0.7) * 3

    def score(self, node, move):
        return round(100 * node.features(move)["flips"] + self.noise * (move.identity * 7919 % 997))


def test_it_finds_the_optimum_and_what_each_parameter_is_worth():
    found = mo.tune("aimed(aim=0..1, spare=2..9)", CONFIG, tries=24, **QUIET)
    best = found.tries.loc[found.tries["excess_cost"].idxmin()]
    assert found.best == f"aimed(aim={best['aim']:.6g}, spare={best['spare']})"
    assert abs(best["aim"] - 0.7) < 0.06 and len(found.tries) == 24
    ratios = found.effects.set_index(["group", "variant"])
    gain = ratios.loc["", "tuned"]
    assert gain["against"] == "defaults" and gain["ratio_high"] < 1
    assert ratios.loc["", "tuned but for spare"]["ratio"] == 1
    assert ratios.loc["", "tuned but for aim"]["ratio"] == pytest.approx(1 / gain["ratio"])
    assert ratios.loc["two plies deeper", "tuned"]["ratio"] < gain["ratio"]
    assert set(found.results.summary.query("group != ''")["depth"]) == {5}
    assert "tuned, two plies deeper" in str(found)


def test_it_chooses_and_reports_as_select_does():
    config = CONFIG | {"orderings": ["killer(slots=[1, 2, 3, 4])"], "select": True}
    selected = mo.run(config, **QUIET).summary.query("split == 'test'").iloc[-1]
    found = mo.tune("killer(slots=1..4)", CONFIG, deeper=False, **QUIET)
    tuned = found.results.summary.set_index("variant").loc["tuned"]
    assert len(found.tries) == 4
    assert (found.best, tuned["mean_nodes"]) == (selected["ordering"], selected["mean_nodes"])


def test_workers_and_interruptions_change_nothing(tmp_path, capsys):
    def tries(**keys):
        text = "sum(stats(ceiling=2..500), 0..4*stats(after=1, bonus=[one, depth]))"
        return mo.tune(text, CONFIG, deeper=False, **QUIET | {"tries": 18} | keys).tries

    whole = tries(jobs=2)
    assert not whole.equals(tries(seed=2))
    assert whole[:11].equals(tries(out=tmp_path, tries=11))
    assert whole.equals(tries(out=tmp_path))
    assert whole.equals(tries(out=tmp_path, progress=True))
    assert "Computed 0 new results" in capsys.readouterr().err
    assert "<p>The best of 18 tries: sum(" in (tmp_path / "report.html").read_text()
    again = mo.run(tmp_path / "config.toml", tmp_path / "again", **QUIET)
    assert again.summary.equals(mo.load(tmp_path).summary)
    mo.run(CONFIG | {"orderings": ["none"]}, tmp_path, **QUIET)
    assert "The best of" not in (tmp_path / "report.html").read_text()


def test_a_cluster_gives_the_same():
    distributed = pytest.importorskip("distributed")
    place = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    keys = QUIET | {"tries": 9, "deeper": False}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **place) as cluster:
        there = mo.tune(
            "stats(ceiling=2..500)", CONFIG, scheduler=cluster.scheduler_address, **keys
        )
    assert there.tries.equals(mo.tune("stats(ceiling=2..500)", CONFIG, **keys).tries)


def test_without_a_config_it_keeps_to_the_tuning_half(tmp_path):
    keys = {"games": "connect-four", "tracks": "plain", "deeper": False, "out": tmp_path}
    found = mo.tune("history-ads(limit=0..1)", **keys, **QUIET)
    assert found.best == "history-ads" and found.tries["excess_cost"].max() > 0
    [listed] = (each for case, each in suite.trials_of("tune").items() if "r (plain" in str(case))
    reported = found.results.trials.query("variant == 'history-ads'")
    assert list(reported["nodes"]) == [trial.work for trial in listed[6:12]]


def test_a_long_sum_can_be_scored_as_tuning_spells_it():
    spelt = registry.spelling("ordering", "blend")
    specs = spelt, spelt.removesuffix(")") + ", stats(after=6))"
    found = mo.benchmark(*specs, quick=True, games="connect-four", tracks="plain", **QUIET)
    assert len(spelt) > 200 and found.scores["variant"].nunique() == 2


def test_a_selectivity_is_tuned_for_the_runs_metric():
    config = CONFIG | {"metric": "regret", "reference": {"depth": 3}, "orderings": ["reverse"]}
    found = mo.tune("late-move-pruning(moves=1..6, growth=0)", config, deeper=False, **QUIET)
    assert found.tries["excess_cost"].idxmax() == 0  # the harshest pruning saves the most nodes
    summary = found.results.summary.set_index("variant")
    assert set(summary["ordering"]) == {"reverse"} and summary["selectivity"]["tuned"] == found.best
    assert set(found.effects["measure"]) == {"regret"}


def test_an_engines_option_is_tuned(tmp_path):
    pytest.importorskip("chess")
    (tmp_path / "suite.epd").write_text(SUITE)
    case = {"game": "chess", "positions": str(tmp_path / "suite.epd"), "depth": 1}
    case |= scripted("info depth 1 score cp 5 nodes {Effort} pv {move}", "bestmove {move}")
    found = mo.tune("Effort=2..4", {"cases": [case]}, deeper=False, **QUIET)
    assert found.best == "Effort=2"


def test_a_setting_need_not_act_in_every_case():
    config = {"cases": [CASE, CASE | {"game": "virus(players=3)", "lead_in": 2}]}
    found = mo.tune("threat-ads(rule=[transpose, pos])", config, deeper=False, **QUIET)
    assert not found.tries["refusal"].any()


def test_a_try_that_is_refused_is_never_the_best():
    found = mo.tune("history-ads(rule=[transpose, pos], k=2..3)", CONFIG, deeper=False, **QUIET)
    assert list(found.tries["excess_cost"] == math.inf) == [False, True, False, False]
    assert "k does nothing" in found.tries["refusal"][1] and "(1 refused)" in str(found)


@pytest.mark.parametrize(
    ("text", "config", "message"),
    [
        ("killer", CONFIG, "nothing to tune"),
        ("killer(slots=1..99)", CONFIG, "slots must be from 1 to 64"),
        ("killer(slots=4..2)", CONFIG, "from a lower number"),
        ("killer(slots=1..2.5)", CONFIG, "is an integer"),
        ("killer(slot=1..4)", CONFIG, "no parameter 'slot'"),
        ("kiler(slots=1..4)", CONFIG, "unknown ordering"),
        ("history-ads(k=3..4)", CONFIG, "no try could be compared.*k does nothing"),
        ("killer(slots=1..2)", CONFIG | {"node_limit": 5}, "a limit or a failure"),
        ("killer(slots=1..4)", CONFIG | {"split": "all"}, "trials to tune on and to test on"),
        ("killer(slots=1..4)", CONFIG | {"paired": False}, "on the same trials"),
        ("killer(slots=1..4)", {"kind": "match"}, "a config of searches"),
        ("pvs(deepening=true, width=1..9)", None, "needs a config"),
    ],
)
def test_bad_input_is_named(text, config, message):
    with pytest.raises(mo.InputError, match=message):
        mo.tune(text, config, **QUIET)


def test_a_missing_extra_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    with pytest.raises(mo.MissingExtraError, match=r'pip install "moveorder\[tune\]"'):
        mo.tune("killer(slots=1..4)")

"""The standard benchmark: what is frozen, what ships, and how an entry is scored."""

import json
import math
from statistics import geometric_mean

import pytest

import moveorder as mo
from moveorder.cli import main
from moveorder.config.reading import read_config
from moveorder.games.traits import traits_of
from moveorder.members import registry
from moveorder.search.building import BuiltInSearcher
from moveorder.search.fitting import REFERENCES
from moveorder.search.subject import Subject, limits_of
from moveorder.studies.search.benchmark import suite
from moveorder.studies.search.benchmark.entries import Entry, shipped
from moveorder.studies.search.benchmark.tasks import CappedTask

TEST = suite.trials_of("test")
CASES = {str(case): case for case in TEST}


def searched(case, trial, ordering, **keys):
    """Without the benchmark's own task."""
    rules = mo.game(case.game)
    searcher = BuiltInSearcher(subject := Subject(**case.keys(ordering), **keys), rules)
    searcher.reset()
    return [searcher.search(rules.parse(text), limits_of(subject)) for text in trial.positions]


def run(*orderings, **keys):
    return mo.benchmark(*orderings, jobs=1, progress=False, **keys)


def overall(found, variant):
    return found.leaderboard.set_index(["variant", "track"]).loc[variant, "overall"]


def test_version_1_is_frozen():
    assert suite.name() == "moveorder-1-dbb9b93bc1d2"


def test_the_test_half_shares_no_position():
    def positions(name):
        return {
            (rules.name, traits_of(rules).without_history(rules.parse(text)))
            for case, trials in suite.trials_of(name).items()
            for rules in [mo.game(case.game)]
            for trial in trials
            for text in trial.positions
        }

    assert positions("test").isdisjoint(positions("tune") | positions("quick"))


def test_plain_begins_with_the_cases_of_the_paper():
    theirs = [
        (mo.game(case["game"], players=case.get("players")), case["depth"], case["turns"])
        for case in read_config("paper-natural").keys["cases"]
        for _ in case["lead_in"]
    ]
    ours = [(mo.game(case.game), case.depth, len(TEST[case][0].positions)) for case in TEST]
    assert ours[:12] == theirs


@pytest.mark.parametrize("positions", suite.SETS)
def test_the_searches_still_give_the_frozen_work_and_values(positions):
    """If not, the search has to keep its old way for this version, or another version begins."""
    for case, trials in suite.trials_of(positions).items():
        for trial in trials[0], trials[-1]:
            found = searched(case, trial, suite.SETTINGS["baseline"])
            assert tuple(each.value for each in found) == trial.values, case
            assert sum(each.work for each in found) == trial.work, case


def test_every_built_in_ordering_has_current_rows():
    names = {
        name
        for name, member in registry.members("ordering").items()
        if not (member.plugin or member.needs_argument or name in ("tt", *REFERENCES))
    }
    names |= {row["ordering"] for row in suite.read_rows("rows")}
    assert names - {entry.ordering for entry in shipped()} == set(), "run make leaderboard"


@pytest.mark.slow
def test_a_sample_of_the_shipped_rows_is_right():
    for number, entry in enumerate(shipped()):
        assert [*entry.costs] == entry.suited([*TEST]), entry.label
        for case, cost in entry.costs.items():
            by_size = sorted(range(len(cost.work)), key=cost.work.__getitem__)
            at = by_size[number % 6]
            if cost.work[at] < 200_000:
                cap = suite.CAP * TEST[case][at].work
                found = searched(case, TEST[case][at], entry.ordering, node_limit=cap)
                assert min(sum(each.work for each in found), cap) == cost.work[at], entry.label
                assert cost.is_sighted or not any(each.glances for each in found)


@pytest.mark.slow
def test_the_rows_of_another_revision_are_left_out(monkeypatch):
    known = Entry.revision
    monkeypatch.setattr(Entry, "revision", lambda e: "new" if e.label == "killer" else known(e))
    assert {"killer", "history"} & {*mo.benchmark().scores["variant"]} == {"history"}


@pytest.mark.parametrize(("kind", "name"), [("ordering", "killer"), ("algorithm", "mtd")])
def test_an_entrys_revision_follows_its_members(monkeypatch, kind, name):
    before = Entry("killer", "killer").revision()
    monkeypatch.setitem(vars(registry.find(kind, name)), "revision", lambda: "new")
    assert Entry("killer", "killer").revision() != before


def test_tracks_weigh_the_same_and_so_do_their_cases():
    found = mo.benchmark()
    [killer] = (entry for entry in shipped() if entry.label == "killer")
    by_track = {
        track: geometric_mean(
            geometric_mean(killer.costs[case].work / [trial.work for trial in TEST[case]])
            for case in TEST
            if case.track == track
        )
        for track in suite.TRACKS
    }
    rows = found.scores[found.scores["variant"] == "killer"].set_index("track")
    expected = {**by_track, "overall": geometric_mean(by_track.values())}
    assert rows["work"].to_dict() == pytest.approx(expected)
    assert (rows["work_low"].lt(rows["work"]) & rows["work"].lt(rows["work_high"])).all()
    assert overall(found, "history-ads")[["work", "work_low", "time"]].tolist() == [1, 1, 1]


def test_no_entry_beats_the_minimal_tree():
    rows = mo.benchmark().cases
    assert rows["minimal"].notna().equals(rows["track"] == "plain")
    assert rows["minimal"].min() >= 1


@pytest.mark.slow
def test_a_run_gives_the_shipped_score_and_ranks_it_on_its_own_cases():
    found, before = run("tt+mvv-lva+history-ads", tracks="plain"), mo.benchmark(games="chess")
    own = overall(found, "tt+mvv-lva+history-ads")
    known = before.scores.set_index(["variant", "track"])["work"]
    assert own["work"] == known["mvv-lva+history-ads", "plain"]
    assert overall(found, "killer")["work"] == known["killer", "plain"]
    assert own["rank"] < overall(found, "history-ads")["rank"]
    assert (own["cases"], own["only"], own["division"]) == (1, "chess, plain", "sighted")
    assert own["time"] > 0
    assert "Only 1 of the 21 cases" in str(found)
    assert {"mvv-lva+history-ads", "mobility"}.isdisjoint(found.leaderboard["variant"])


@pytest.mark.slow
def test_a_capped_trial_counts_as_its_cap():
    keys = {"half": "tune", "trials": 6, "games": "focus", "tracks": "plain", "timed": False}
    found = run("none", **keys)
    [entry] = found.entries
    capped = 0
    for case, cost in entry.costs.items():
        for trial, work in zip(suite.trials_of("tune")[case][:6], cost.work, strict=True):
            whole = sum(each.work for each in searched(case, trial, "none"))
            assert work == min(whole, suite.CAP * trial.work)
            capped += whole > work
    assert 0 < overall(found, "none")["capped"] == capped < 24
    assert math.isnan(overall(found, "none")["time"])
    assert "at least" in str(found)
    assert "no score" in str(found)


def test_a_wrong_value_ends_the_run(monkeypatch):
    case = CASES["Othello, midgame (plain)"]
    trial = TEST[case][0]
    monkeypatch.setitem(TEST, case, [trial._replace(values=(*trial.values[:-1], 999))])
    subject = Subject(**case.keys("killer"))
    task = CappedTask(
        case.game, subject, "trial", False, False, positions="test", case=str(case), company=""
    )
    with pytest.raises(mo.RunError, match="where the benchmark has 999"):
        task.start()([*map(mo.game(case.game).engine.parse, trial.positions)])


@pytest.mark.slow
def test_a_baseline_that_has_changed_ends_the_run(monkeypatch):
    trials = suite.trials_of("quick")
    [case] = (case for case in trials if str(case) == "Chess (plain)")
    monkeypatch.setitem(trials, case, [each._replace(work=each.work + 1) for each in trials[case]])
    with pytest.raises(mo.RunError, match=r"other work in Chess \(plain\)"):
        run("killer", quick=True, games="chess", tracks="plain")


@pytest.mark.slow
def test_the_counters_decide_the_division():
    class Deaf(mo.Ordering):
        def score(self, node, move):
            return 0

    class Peeping(mo.Ordering):
        only_for_games = ("othello",)

        def score(self, node, move):
            return 0 * node.features(move)["flips"]

    found = run(Deaf, Peeping(), "killer(slots=[1, 3])", "static", quick=True, games="othello")
    rows = found.scores[found.scores["track"] == "overall"].set_index("variant")
    blind = dict.fromkeys(["deaf", "killer(slots=1)", "killer(slots=3)"], "blind")
    assert rows["division"].to_dict() == {**blind, "peeping": "sighted", "static": "sighted"}
    assert rows["work"]["deaf"] == rows["work"]["peeping"]


@pytest.mark.slow
def test_the_command_leaves_a_record_and_times_each_run_afresh(tmp_path, monkeypatch, capsys):
    def command(*words):
        with pytest.raises(SystemExit) as stopped:
            main(["benchmark", "--quick", "--game", "chess", "--jobs=1", "--no-figures", *words])
        assert stopped.value.code == 0
        return capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    record = json.loads(command("killer", "--json").out)
    assert (record["benchmark"], record["is_score"]) == (suite.name(), False)
    [entry] = record["entries"]
    assert [row["track"] for row in entry["scores"]] == ["plain", "engine", "overall"]
    assert [len(row["counts"]) for row in entry["cases"]] == [6, 6]
    saved = json.loads((tmp_path / "results/benchmark-quick/benchmark.json").read_text())
    assert saved["entries"] == record["entries"]
    again = command("killer")
    assert "Computed 0 new" in again.err
    assert "no score" in again.out
    page = tmp_path / "results/benchmark-quick/report.html"
    written = page.read_text()
    assert f"killer needs {entry['scores'][-1]['work']:.3f} times" in written.split("<p>")[1]
    mo.load(page.parent).write(figures=False)
    assert page.read_text() == written
    assert "Computed 24 new" in command("history").err  # History-ADS too


@pytest.mark.slow
def test_the_leaderboard_fits_a_terminal_and_is_drawn(tmp_path):
    found = mo.benchmark()
    assert max(map(len, str(found).splitlines())) <= 100
    found.write(tmp_path)
    assert "mvv-lva (chess)" in (tmp_path / "leaderboard.tex").read_text()
    names = [label.get_text() for label in found.figure.figure().axes[0].get_yticklabels()]
    assert names.index("history-ads") < names.index("none") < names.index("mvv-lva (chess)")


@pytest.mark.parametrize(
    ("orderings", "keys", "cause"),
    [
        (["kiler"], {}, "Did you mean 'killer'"),
        (["killer(slots=0)"], {}, "slots must be"),
        ([["killer", "history"]], {}, "each ordering by itself"),
        (["oracle+killer"], {}, "does not count its work"),
        (["killer", "killer"], {}, "twice"),
        (["mobility"], {"games": "chess"}, "is for othello"),
        (["killer"], {"games": "chess", "tracks": "solve"}, "no case"),
        (["killer"], {"half": "train"}, "Choose from: test, tune"),
        (["killer"], {"trials": 6}, "a score needs all"),
        (["killer"], {"half": "tune", "trials": 2}, "from 6"),
        (["killer"], {"half": "tune", "quick": True}, "leave out the half"),
        ([], {"quick": True}, "name an ordering"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, orderings, keys, cause):
    with pytest.raises(mo.InputError, match=cause):
        run(*orderings, out=tmp_path / "out", **keys)
    assert not (tmp_path / "out").exists()

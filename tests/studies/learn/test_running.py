"""Learning runs from end to end."""

import shutil
import signal
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
import tomli_w

import moveorder as mo
from moveorder import cli
from moveorder.config.reading import prepare
from moveorder.formats import GameRecord, write_games
from moveorder.jobs.session import RunOptions, Session
from moveorder.knowledge.weights.evaluation import FEATURE_SETS, Weights
from moveorder.studies.learn.plan import Plan
from moveorder.studies.learn.records import Record, Records
from moveorder.studies.learn.running import LEARN
from support import ROOT, playout

pytestmark = pytest.mark.slow

OTHELLO = mo.game("othello")
QUIET = {"jobs": 1, "progress": False, "figures": False}
EVERYTHING = {
    "kind": "learn",
    "game": "othello",
    "records": {"games": 300, "agent": "depth=1, ties=random, evaluation=othello-features"},
    "curve": {"opponent": "strength", "depth": 1, "openings": 30},
    "learners": {
        "genetic": {"generations": 12, "openings": 4, "depth": 1, "title_openings": 10},
        "regression": {"phases": 2, "refits": 1, "refit_openings": 20, "depth": 1},
        "bayes": {},
        "reward": {"games": 250, "depth": 1},
        "moves": {"method": "prior"},
    },
    "tests": {
        "nodes": {
            "trials": 3,
            "orderings": ["none", "prior(file='learned/moves.toml')"],
            "cases": [{"game": "othello", "depth": 3, "turns": 2, "lead_in": 5}],
        }
    },
}
DUEL = {
    "kind": "match",
    "game": "othello",
    "depth": 1,
    "evaluation": "othello-features(weights='learned/bayes.toml')",
    "matches": [{"agents": ["depth=1", "random"]}],
}


def repeatable_files(folder):
    paths = [*folder.glob("learned/*"), folder / "trials.csv"]
    return {path.name: path.read_text() for path in paths}


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    return mo.run(EVERYTHING, tmp_path_factory.mktemp("learned"), **QUIET)


def test_every_learner_learns(learned):
    summary = learned.summary.set_index("learner")
    assert (summary["score_low"].drop("moves") > 0.5).all()
    assert summary["accuracy"]["moves"] > summary["baseline_accuracy"]["moves"] + 0.05
    assert (summary["accuracy"][["regression", "bayes"]] > 0.6).all()
    curves = learned.trials.groupby("learner")
    assert curves["games"].apply(list)["reward"] == [0, 100, 200, 250]
    assert curves["games"].apply(list)["regression"] == [60, 240, 280]
    assert curves["score"].first()["reward"] < 0.5


def test_what_is_learned_can_be_used_and_tested(learned):
    position = OTHELLO.start().play("f5 d6 c3")
    for name in ("genetic", "regression", "bayes", "reward"):
        plain = mo.search(position, 4, evaluation=learned.specs[name])
        ordered = mo.search(
            position, 4, evaluation=learned.specs[name], ordering=learned.specs["moves"]
        )
        assert plain.value == ordered.value
        assert plain.nodes != ordered.nodes
    assert len(learned.tests["nodes"].trials) == 6
    assert "prior" in str(learned)
    assert learned.figures["learning-curves"].figure().axes


def test_a_folder_without_its_store_loads_alike(learned, tmp_path):
    copy = shutil.copytree(
        learned.folder, tmp_path / "copy", ignore=shutil.ignore_patterns("*.sqlite")
    )
    loaded = mo.load(copy)
    assert loaded.trials.equals(learned.trials)
    assert loaded.report.blocks == learned.report.blocks


def test_after_kill_9_it_goes_on_and_ends_alike(learned, tmp_path, monkeypatch):
    config, out = tmp_path / "everything.toml", tmp_path / "out"
    config.write_text(tomli_w.dumps({**EVERYTHING, "tests": {}}))
    command = [sys.executable, "-m", "moveorder", "run", config, "--out", out, "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "generation 10," in line)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    Weights.read(out / "learned" / "genetic.toml")

    computed, usual = set(), Session.run

    def spy(session, title, work):
        before = session.computed
        usual(session, title, work)
        computed.update([title] * (session.computed - before))

    monkeypatch.setattr(Session, "run", spy)
    mo.run(config, out, **QUIET)
    assert "practice 200" in computed
    assert not computed & {f"generation {number}" for number in range(1, 11)}
    assert repeatable_files(out) == repeatable_files(learned.folder)


def random_records(game, number):
    for seed in range(number):
        positions = playout(game, seed)
        moves = [
            next(move for move in before.legal_moves() if before.play(move) == after)
            for before, after in pairwise(positions)
        ]
        yield GameRecord(game.start(), moves, positions[-1].winner)


def test_the_command_learns_from_a_file(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    game = mo.game("checkers")
    write_games("my games.pdn", [*random_records(game, 30), GameRecord(game.start())])
    arguments = ["checkers", "regression(features=samuel-features)", "--records", "my games.pdn"]
    with pytest.raises(SystemExit, match="0"):
        cli.main(["learn", *arguments, "--jobs", "1", "--no-figures"])
    shown = capsys.readouterr()
    evaluation = shown.out.split("Use it as: ")[1].strip()
    assert (
        evaluation
        == 'samuel-features(weights="results/checkers-regression/learned/regression.toml")'
    )
    assert "1 games with no result" in shown.err
    assert "regression: 24 games" in shown.err
    assert mo.search(game.parse("B:W29:B1-6"), 0, evaluation=evaluation).value > 0


def test_a_prior_is_for_any_game(tmp_path):
    game = mo.game("virus(players=3, move_limit=8)")
    results = mo.train(game, "prior", tmp_path, games=40, agent="depth=1", **QUIET)
    [row] = results.summary.to_dict("records")
    assert row["accuracy"] > row["baseline_accuracy"]
    start = game.start()
    assert mo.search(start, 3, ordering=results.specs["prior"]).value == mo.search(start, 3).value


def test_whole_games_are_held_out_and_none_twice():
    games = [Record(b"", [number % 50], 0) for number in range(100)]
    training, held_out = Records()._split(games, seed=1)
    assert (len(training), len(held_out)) == (40, 10)
    assert sorted(game.codes[0] for game in training + held_out) == list(range(50))
    assert Records()._split(games, seed=2).held_out != held_out


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"learners": {"bayse": {}}},
            "learners.bayse: unknown method 'bayse'. Did you mean 'bayes'",
        ),
        ({"learners": {"bayes": {"phase": 2}}}, "unknown key 'phase'. Did you mean 'phases'"),
        ({"learners": {"bayes": {"phases": [4, 2]}}}, "phases: .* rises from 0"),
        ({"learners": {"bayes": {"phases": 0}}}, "phases: must be from 1 to 20"),
        ({"learners": {"../x": {"method": "bayes"}}}, "a name is a letter, then"),
        ({"learners": {"bayes": {}, "Bayes": {"method": "bayes"}}}, "that name is taken"),
        ({"learners": {"genetic": {"opponent": "strenght"}}}, "Did you mean 'strength'"),
        ({"learners": {"reward": {"start": "missing.toml"}}}, "cannot read .*missing.toml"),
        ({"learners": {"reward": {"features": "samuel-features"}}}, "is for checkers"),
        ({"learners": {}}, "learners: must have at least 1"),
        ({"game": "focus"}, "bayes is for checkers, othello, relaxed-checkers, not focus"),
        ({"records": {"files": ["missing.wtb"]}}, "records: .*missing.wtb"),
        ({"records": {"files": ["a"], "agent": "random"}}, "not from both"),
        ({"records": {"agent": "time_limit=0.1"}}, "leave out time_limit"),
        ({"curve": {"opponent": "samuel-features"}}, "curve.opponent: .* not othello"),
        ({"tests": {"learned": {}}}, "tests.learned: that name is taken"),
        (
            {"tests": {"a": {"kind": "learn"}}},
            "tests.a: kind: it cannot be 'learn'. Choose from: match, search",
        ),
        ({"tests": {"a": {**DUEL, "opennings": 2}}}, "tests.a: unknown key 'opennings'"),
        ({"tests": {"a": {**DUEL, "game": "checkers"}}}, "tests.a: .* not checkers"),
        ({"learners": {"reward": {}}, "tests": {"a": DUEL}}, "tests.a: .*out/learned/bayes.toml"),
        ({"tests": EVERYTHING["tests"]}, "tests.nodes: .*out/learned/moves.toml"),
    ],
)
def test_a_wrong_config_is_refused_before_anything_is_written(tmp_path, keys, message):
    config = {"kind": "learn", "game": "othello", "learners": {"bayes": {}}, **keys}
    with pytest.raises(mo.ConfigError, match=message):
        mo.run(config, tmp_path / "out", **QUIET)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("number", "message"), [(1, "too few to train on"), (3, "needs more games")]
)
def test_too_few_records_are_refused(tmp_path, number, message):
    game = mo.game("othello")
    short = [GameRecord(game.start(), [move], 0) for move in game.start().legal_moves()]
    write_games(tmp_path / "few.jsonl", short[:number])
    with pytest.raises(mo.ConfigError, match=message):
        mo.train(game, "bayes", tmp_path / "out", records=tmp_path / "few.jsonl", **QUIET)


def test_a_file_in_the_way_is_left_untouched(learned, tmp_path):
    ours = shutil.copytree(learned.folder, tmp_path / "ours")
    for folder, message in (ours, "no weights file"), (tmp_path / "mine", "did not write"):
        path = folder / "learned" / "bayes.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("my notes")
        with pytest.raises(mo.FileError, match=message):
            mo.run(EVERYTHING, folder, **QUIET)
        assert path.read_text() == "my notes"


def test_a_folder_s_config_runs_again_from_anywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "tests" / "fixtures" / "weights-v1.toml", "products.toml")
    start = FEATURE_SETS["othello-features"].hand_set()
    Path("start.toml").write_text(start.text())
    learner = "reward(start='start.toml', opponent=strength, depth=1, rate=0.01)"
    first = mo.train("othello", learner, "a/b", games=5, curve={"openings": 2}, **QUIET)
    ended = Weights.read(first.folder / "learned" / "reward.toml")
    assert ended != start
    assert ended.terms["corners"][0] == pytest.approx(100, abs=0.05)
    monkeypatch.chdir("a")
    assert mo.run("b/config.toml", "c", **QUIET).trials.equals(first.trials)
    with pytest.raises(mo.ConfigError, match="has products, which reward cannot learn"):
        mo.train("checkers", "reward(start='../products.toml')", **QUIET)


@pytest.mark.parametrize("path", ["../mine.toml", "mine.toml", "learned/mine.toml"])
def test_a_test_may_name_files_that_no_learner_makes(tmp_path, path):
    out = tmp_path / "out"
    (out / "learned").mkdir(parents=True)
    (out / path).write_text(FEATURE_SETS["othello-features"].hand_set().text())
    test = {**DUEL, "openings": 2, "evaluation": f"othello-features(weights='{path}')"}
    learned = mo.train(
        "othello",
        "reward(depth=1)",
        out,
        games=2,
        curve={"openings": 2},
        tests={"a": test},
        **QUIET,
    )
    assert learned.tests.keys() == {"a"}


def test_a_dry_run_counts_the_games(tmp_path):
    config = prepare(
        {**EVERYTHING, "learners": {"reward": {}, "bayes": {}}}, [], {"tests": {"a": DUEL}}
    )
    assert "about 2,300 games" in LEARN.estimate(config, RunOptions(tmp_path / "out"))
    assert not (tmp_path / "out").exists()


def test_the_committed_experiment_is_that_of_the_shipped_config():
    committed = mo.load(ROOT / "results" / "learning")
    assert Plan(prepare("learning", [], {}), Path("unused")).resolved() == committed.config
    assert committed.tests.keys() == committed.config["tests"].keys()
    for name, learned in committed.specs.items():
        kind = "ordering" if name == "prior" else "evaluation"
        assert mo.search(OTHELLO.start(), 2, **{kind: learned}).move

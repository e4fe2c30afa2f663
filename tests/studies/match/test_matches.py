"""Matches as experiments: configs, the store, reports and the commands."""

import json
import shutil

import pytest

import moveorder as mo
from moveorder.cli import main
from moveorder.config.reading import prepare, read_config, shipped_names
from moveorder.formats import read_games, write_positions
from moveorder.jobs.session import RunOptions
from moveorder.knowledge.book import OpeningBook
from moveorder.knowledge.library import MoveLibrary
from moveorder.report.figures import Picture
from moveorder.studies.kinds import play_match
from moveorder.studies.match.plan import Plan
from moveorder.studies.match.report import MatchReport
from moveorder.studies.match.running import MATCH
from moveorder.studies.match.statistics import sequential_test
from moveorder.studies.playing.agent import Agent
from moveorder.studies.playing.teaching import teach

QUIET = {"progress": False, "jobs": 1}
CONFIG = """
kind = "match"
title = "A <b>test</b>"
game = "checkers(move_limit=60)"
openings = 30
depth = 2
export = true

[agents]
"=plain" = { ties = "random" }
expert = { depth = 3, endgame = "solved", ties = "random" }

[knowledge]
solved = { kind = "endgame", pieces = 3 }
short = { kind = "library", teacher = "depth=3", games = 5 }
long = { kind = "library", teacher = "depth=3", games = 40, pieces = 5 }
book = { kind = "book", teacher = "expert", games = 40, opening_plies = 2 }
memory = { kind = "memory", teacher = "depth=3", games = 40, opening_plies = 2 }

[[matches]]
opening_plies = 2
agents = [["=plain", "book=book", "memory=memory", "library=long"], "=plain"]

[[matches]]
group = "Three seats"
game = "virus(players=3, move_limit=6)"
depth = [1, 2]
openings = 4
agents = ["depth=3", "=plain", "random"]

[[matches]]
time_limit = 0.001
openings = 2
agents = ["ordering=killer", "random"]

[[matches]]
sprt = { elo1 = 40 }
openings = 5000
agents = ["depth=3", "=plain"]
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("match")
    (folder / "mine.toml").write_text(CONFIG)
    return mo.run(folder / "mine.toml", folder / "out", progress=False, jobs=2)


@pytest.fixture
def no_figures(monkeypatch):
    monkeypatch.setattr(Picture, "write", lambda *_: b"")


def rows(results, match):
    return results.summary[results.summary["match"] == match]


def repeatable(folder):
    names = "summary.csv", "trials.csv", "knowledge.csv", "tables.md", "tables.tex"
    return {name: (folder / name).read_bytes() for name in names}


def test_an_agent_against_itself_scores_half_within_its_interval(results):
    first, second = rows(results, 1).itertuples()
    assert (first.agent, second.agent) == ("=plain", "=plain (2)")
    assert first.score_low < first.score == 0.5 < first.score_high and first.wins > 0
    assert (second.wins, second.draws, second.margin) == (first.losses, first.draws, -first.margin)


def test_three_agents_share_the_points_of_every_game(results):
    table = rows(results, 6)
    assert [*table.label] == ["virus(players=3), depth=2"] * 3
    assert [*table.games] == [12] * 3 and table.score.sum() == pytest.approx(1)
    assert [*table.mean_depth.fillna(0)] == [2.9, 2, 0]  # the move limit cuts one search short


def test_knowledge_made_in_a_config_is_what_teaching_gives_and_is_used(results):
    for name, pieces, games in ("short", 3, 5), ("long", 5, 40):
        taught = MoveLibrary("checkers(move_limit=60)", pieces)
        teach(taught, "depth=3", games)
        made = MoveLibrary.load(results.folder / "knowledge" / f"{name}.knowledge")
        assert [*made.table.rows()] == [*taught.table.rows()] != []
        assert results.knowledge.set_index("name").positions[name] == len(taught)
    for match in 2, 3:
        assert [hits > 0 for hits in rows(results, match).hits] == [True, False]


def test_a_sequential_test_stops_where_its_rule_says(results):
    row = rows(results, 8).iloc[0]
    scores = results.trials.query("match == 8 and agent == 'depth=3'").score
    assert row.accepted == "elo1" and row.openings == len(scores) < 200
    assert not sequential_test(scores[:-1], 0, 40, 0.05, 0.05).accepted


def test_exported_games_replay_to_the_results_that_were_counted(results):
    games = [*read_games("checkers", results.folder / "games" / "match-8.pdn")]
    row = rows(results, 8).iloc[0]
    winners = [game.tags[("Black", "White")[game.winner]] for game in games if game.winner >= 0]
    assert (len(games), winners.count("depth=3")) == (row.games, row.wins)
    assert all(game.positions()[-1].winner == game.winner for game in games if game.winner >= 0)
    assert games[0].moves[:8] == games[1].moves[:8] != games[2].moves[:8]
    assert games[0].tags["Black"] == games[1].tags["White"]


def test_time_that_is_overrun_is_in_the_verdict(results):
    summary = results.summary[results.summary.timed]
    assert summary.time_limit.iloc[0] == 0.001
    for seconds, is_late in (0.0661964, True), (0.0501, False):
        late = summary.assign(seconds_per_move=[seconds, 1.2e-6 * is_late], time_limit=[0.05, None])
        verdict, *_, times = MatchReport(late, results.knowledge[:0], None).timings
        assert ("ordering=killer took 66 milliseconds of 50 milliseconds" in verdict) == is_late
        shown = "66 milliseconds / 1.2 microseconds" if is_late else "50 milliseconds / 0"
        assert times.rows[0][-1] == shown


def test_what_depends_on_the_clock_stays_out_of_the_tables(results):
    assert all(b"killer" not in content for content in repeatable(results.folder).values())
    assert "ordering=killer" in (results.folder / "timings.md").read_text()
    assert "<b>test" not in (results.folder / "report.html").read_text()


@pytest.mark.usefixtures("no_figures")
def test_a_longer_run_on_one_worker_goes_on_to_the_same_files(results, tmp_path, capsys):
    config, out = results.folder.parent / "mine.toml", tmp_path / "out"
    mo.run(config, out, trials=2, **QUIET)
    mo.run(config, out, **QUIET)
    assert repeatable(out) == repeatable(results.folder)
    mo.run(out / "config.toml", out)
    assert capsys.readouterr().err.startswith("Computed 0 new results")


@pytest.mark.usefixtures("no_figures")
def test_the_tables_are_rebuilt_without_the_store(results, tmp_path):
    out = shutil.copytree(results.folder, tmp_path / "out", ignore=lambda *_: ["store.sqlite"])
    loaded = mo.load(out)
    loaded.write()
    assert repeatable(out) == repeatable(results.folder)
    with pytest.raises(mo.StoreError, match="no games"):
        next(loaded.games())


def test_a_dry_run_counts_the_games_and_writes_nothing(results, tmp_path):
    source = prepare(results.folder.parent / "mine.toml", [], {"trials": 2})
    said = MATCH.estimate(source, RunOptions(tmp_path / "out"))
    assert said.startswith("8 matches of at most 36 games in all, after 120 games of teaching")
    assert not (tmp_path / "out").exists()


class Corners(mo.Evaluation):
    def evaluate(self, position, seat):
        pieces = position.pieces
        return sum(pieces.get(corner) == "XO"[seat] for corner in ("a1", "a8", "h1", "h8"))


def test_a_quick_match_takes_objects_and_positions_from_a_file(tmp_path):
    game, book = mo.game("othello"), OpeningBook("othello")
    teach(book, "depth=2, ties=random", 20, opening_plies=0)
    starts = [game.start().play(moves) for moves in ("f5", "f5 d6", "f5", "e6f4e3f6g5d6e7f5c5")]
    write_positions(tmp_path / "starts.txt", starts)
    agent = Agent(depth=1, evaluation=Corners, book=book)
    results = play_match(game, agent, "random", positions=tmp_path / "starts.txt", **QUIET)
    assert results.summary.agent[0] == "depth=1, evaluation=corners, book=OpeningBook"
    assert results.summary.hits[0] > 0
    assert [record.start for record in results.games()] == [starts[0]] * 2 + [starts[1]] * 2


def test_the_commands_teach_show_and_play(tmp_path, monkeypatch, capsys):
    def run(*words):
        with pytest.raises(SystemExit) as ended:
            main([*words])
        said = capsys.readouterr()
        return said.out if ended.value.code == 0 else (ended.value.code, said.err)

    monkeypatch.chdir(tmp_path)
    match = "match", "checkers", "depth=3", "random", "--openings", "3", "--jobs", "1"
    assert json.loads(run(*match, "--export", "games.pdn", "--json"))[0]["games"] == 6
    run("knowledge", "teach", "library", "checkers", "mine", "games.pdn", "--pieces", "12")
    before = json.loads(run("knowledge", "show", "mine", "--json", "--moves", ""))
    assert before["pieces"] == 12 and before["positions"] > 50 and before["known"]
    run("knowledge", "teach", "library", "checkers", "mine", "--teacher", "random", "--games", "2")
    assert len(MoveLibrary.load("mine")) > before["positions"]
    code, said = run("knowledge", "teach", "library", "checkers", "mine", "x", "--pieces", "3")
    assert code == 2 and "made with pieces=12" in said
    code, said = run("knowledge", "teach", "book", "checkers", "games.pdn", "games.pdn")
    assert code == 2 and "not a moveorder knowledge file" in said
    run("knowledge", "solve", "checkers", "table", "--pieces", "2")
    assert "14x23  result 1, plies 1" in run(
        "knowledge", "show", "table", "--position", "B:W18:B14"
    )


LIBRARY = {"kind": "library", "game": "checkers", "teacher": "random", "games": 1}


@pytest.mark.parametrize(
    ("match", "others", "cause"),
    [
        ({"opening": 3}, {}, "^unknown key 'opening'. Did you mean 'openings'"),
        ({"agents": ["depe", "random"]}, {"agents": {"deep": {"depth": 2}}}, "Did you mean 'deep'"),
        ({"agents": ["a", "random"]}, {"agents": {"a": {"dept": 2}}}, "agent 'a': .*'depth'"),
        ({"agents": ["random"]}, {}, "agents: must have at least 2"),
        ({"agents": ["random"] * 3}, {}, "has 2 seats"),
        ({"agents": [[], "random"]}, {}, "agents.1.: must have at least 1"),
        ({"agents": None}, {}, "'agents' is missing"),
        ({"game": None}, {}, "'game' is missing"),
        ({"depth": []}, {}, "depth: a list must have 1 to"),
        ({"depth": list(range(1, 61)), "openings": [1] * 60}, {}, "the limit is 2,000"),
        ({"agents": [["depth=1"] * 60] * 2}, {}, "at most 2,000 matches"),
        ({"opening_plies": 1}, {}, "only 4 distinct openings, not 100"),
        ({"opening_plies": 200}, {}, "no position in which the game goes on"),
        ({"sprt": {"elo1": -5}}, {}, "elo1 must be above elo0"),
        ({"positions": "none.txt"}, {}, "none.txt"),
        ({"agents": ["book=none", "random"]}, {}, "cannot read .*none"),
        ({"agents": ["book=k", "random"]}, {"knowledge": {"k": LIBRARY}}, "k is no book"),
        ({}, {"knowledge": {"../k": LIBRARY}}, "only letters"),
        ({}, {"knowledge": {"k": {**LIBRARY, "plies": 3}}}, "no setting 'plies'"),
        ({}, {"knowledge": {"k": {**LIBRARY, "games": 0}}}, "needs a number of games"),
        ({}, {"knowledge": {"k": {**LIBRARY, "techer": "a"}}}, "Did you mean 'teacher'"),
        ({}, {"knowledge": {"k": {**LIBRARY, "teacher": "random(library=k)"}}}, "stand before"),
        ({}, {"knowledge": {"k": {**LIBRARY, "kind": "memory"}}}, "cannot teach a memory"),
    ],
)
def test_a_wrong_config_is_refused_before_anything_is_written(tmp_path, match, others, cause):
    match = {"game": "othello", "depth": 1, "agents": ["ties=first", "depth=2"], **match}
    with pytest.raises(mo.ConfigError, match=cause):
        mo.run({"kind": "match", "matches": [match], **others}, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_teaching_adds_to_a_file_that_is_named_from_the_home_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HOME", str(tmp_path))
    book = OpeningBook("othello")
    teach(book, "random", 20)
    book.save("~/book")
    for words in (
        ["teach", "book", "othello", "~/book", "--teacher", "random", "--games", "1"],
        ["show", "~/book"],
    ):
        with pytest.raises(SystemExit) as ended:
            main(["knowledge", *words])
        assert ended.value.code == 0, capsys.readouterr().err
    assert len(OpeningBook.load(tmp_path / "book")) >= len(book) > 100


def test_an_error_names_its_file_and_its_match(tmp_path):
    (tmp_path / "mine.toml").write_text("kind = 'match'\n[[matches]]\nopening = 3")
    with pytest.raises(mo.ConfigError, match=r"mine.toml: matches\[1\]: unknown key 'opening'"):
        mo.run(tmp_path / "mine.toml", tmp_path / "out")


def test_an_error_in_a_command_s_arguments_blames_no_config(capsys):
    with pytest.raises(SystemExit):
        main(["match", "othello", "depth=x", "random"])
    complaint = "error: agent 'depth=x': depth must be an integer or 'end', not 'x'\n"
    assert capsys.readouterr().err == complaint


@pytest.mark.parametrize(
    "name", [name for name in shipped_names() if read_config(name).keys.get("kind") == "match"]
)
def test_a_shipped_config_is_valid(name, tmp_path):
    assert Plan(prepare(name, [], {"trials": 1}), tmp_path).matches


@pytest.mark.parametrize(
    ("export", "message"),
    [
        ("games.pdn", "error: games.pdn: PDN holds checkers"),
        ("games.wtb", "games of othello go in"),
        (".", "it is a folder"),
        ("notes/games.jsonl", "notes is no folder"),
    ],
)
def test_an_export_that_would_fail_is_refused_before_the_match(
    tmp_path, monkeypatch, capsys, export, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").touch()
    with pytest.raises(SystemExit):
        main(["match", "othello", "depth=1", "random", "--out", "out", "--export", export])
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()

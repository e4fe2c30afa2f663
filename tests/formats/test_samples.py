"""Public files, unchanged. They may not be shipped, so these tests skip without them."""

import os
from pathlib import Path

import pytest

import moveorder as mo
from moveorder.formats import format_games, parse_games, read_games, read_positions
from support import ROOT

SAMPLES = Path(os.environ.get("MOVEORDER_SAMPLES", ROOT.parent / "shared" / "samples"))

pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the public samples are absent")

COUNTS = {
    "othello/fforum-1-19.obf": 19,
    "othello/fforum-20-39.obf": 20,
    "othello/WTH_1977.wtb": 12,
    "othello/WTH_1977.pgn": 12,
    "othello/WTH_2025.wtb": 2010,
    "othello/xot-large.txt": 10784,
    "checkers/tinsley-part1.pdn": 362,
    "checkers/tricks-traps-shots.pdn": 91,
    "checkers/beginner.pdn": 58,
    "chess/bratko-kopec.epd": 24,
    "chess/wacnew.epd": 300,
    "chess/kasparov-deep-blue-1997.pgn": 6,
    "chess/utf8-bom.pgn": 2,
}


def games(name):
    return list(read_games(name.split("/")[0], SAMPLES / name))


def positions(name, **options):
    return list(read_positions(name.split("/")[0], SAMPLES / name, **options))


@pytest.mark.parametrize("name", COUNTS)
def test_counts(name):
    assert len(games(name)) == len(positions(name)) == COUNTS[name]


@pytest.mark.parametrize("name", COUNTS)
def test_games_survive_writing_and_need_no_suffix(name):
    records = games(name)[:100]
    game = records[0].start.game
    assert parse_games(game, format_games(records)) == records
    if COUNTS[name] < 100:
        assert parse_games(game, (SAMPLES / name).read_bytes()) == records


def test_wthor_has_passes_and_agrees_with_its_pgn():
    recent = games("othello/WTH_2025.wtb")
    assert sum(any(move.is_pass for move in game.moves) for game in recent) == 1279
    binary, text = (
        [
            (game.moves, game.winner, game.tags["Result"])
            for game in games(f"othello/WTH_1977.{end}")
        ]
        for end in ("wtb", "pgn")
    )
    assert binary == text


def test_openings_have_eight_moves():
    assert {len(game.moves) for game in games("othello/xot-large.txt")} == {8}


def test_problem_20():
    problem = positions("othello/fforum-20-39.obf")[0]
    assert ([str(move) for move in problem.best_moves], problem.score) == (["h5"], 6)


def test_ffo_1_to_19_solve_to_their_scores():
    for problem in positions("othello/fforum-1-19.obf"):
        found = mo.search(problem, depth=40, ordering="fewest-replies")
        assert found.value == problem.score + 10000 * ((problem.score > 0) - (problem.score < 0))
        assert problem.solved_by(found.move, found.value) is True


def test_chess_answers_and_lengths():
    suite = positions("chess/bratko-kopec.epd")
    assert (suite[4].name, [str(move) for move in suite[4].best_moves]) == (
        "BK.05",
        ["c3d5", "a2a4"],
    )
    assert all(problem.best_moves for problem in positions("chess/wacnew.epd"))
    for game in games("chess/kasparov-deep-blue-1997.pgn"):
        assert len(game.moves) == int(game.tags["PlyCount"])


def test_checkers_setups():
    start = mo.game("checkers").start()
    assert sum(game.start != start for game in games("checkers/tricks-traps-shots.pdn")) == 18
    problems = games("checkers/beginner.pdn")
    assert not any(game.moves for game in problems)
    assert problems[9].start.pieces["1"] == "w"


@pytest.mark.parametrize("skip_bad", [False, True])
def test_international_draughts_is_refused_by_name(skip_bad):
    path = SAMPLES / "checkers/international-candidate95.pdn"
    with pytest.raises(mo.FileError, match=r"line 1: .*10x10 draughts"):
        list(read_games("checkers", path, skip_bad=skip_bad))

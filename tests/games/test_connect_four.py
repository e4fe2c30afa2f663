"""Connect Four's rules against a plain reading of them, and the lines of Pons's sets."""

import os
import re
from itertools import product
from pathlib import Path

import pytest

import moveorder as mo
from moveorder.formats import format_games, parse_games
from moveorder.search.solver import Solver
from support import ROOT, playout

SAMPLES = Path(os.environ.get("MOVEORDER_SAMPLES", ROOT.parent / "shared" / "samples"))
GAME = mo.game("connect-four")
SIZES = [(7, 6), (4, 4), (5, 5), (8, 7), (9, 6), (6, 9)]


def completed(rows, letter):
    """The cells of its fours."""
    steps = (0, 1), (1, 0), (1, 1), (1, -1)
    own = {(y, x) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == letter}
    lines = (
        {(y + n * dy, x + n * dx) for n in range(4)} for (y, x), (dy, dx) in product(own, steps)
    )
    return {cell for line in lines if line <= own for cell in line}


def threats(position, letter):
    rows = str(position).split()[0].split("/")
    return {
        (y, x)
        for y, row in enumerate(rows)
        for x, mark in enumerate(row)
        if mark == "."
        and (y, x)
        in completed([*rows[:y], row[:x] + letter + row[x + 1 :], *rows[y + 1 :]], letter)
    }


def test_perft():
    assert mo.perft(GAME.start(), 7) == 823_536


@pytest.mark.parametrize(("columns", "rows"), SIZES)
def test_wins_moves_and_threats_follow_the_rules(columns, rows):
    game = mo.game("connect-four", columns=columns, rows=rows)
    for seed in range(6):
        positions = playout(game, seed)
        for position in positions:
            board = str(position).split()[0].split("/")
            free = [str(x + 1) for x, mark in enumerate(board[0]) if mark == "."]
            fours = [seat for seat in (0, 1) if completed(board, "AB"[seat])]
            assert position.winner == (fours[0] if fours else None if free else mo.DRAW)
            assert [*map(str, position.legal_moves())] == ([] if fours else free)
            assert game.parse(str(position)) == position
        position = positions[-2]
        own, enemy = (threats(position, "AB"[seat]) for seat in (position.turn, 1 - position.turn))
        for move in position.legal_moves():
            y, x = divmod(move.target, columns)
            found, fresh = (
                position.features(move),
                threats(position.play(move), "AB"[move.seat]) - own,
            )
            assert (found["wins"], found["blocks"]) == ((y, x) in own, (y, x) in enemy)
            assert found["under"] == ((y - 1, x) in own) + 2 * ((y - 1, x) in enemy)
            assert found["threats"] == len(fresh)
            assert found["own_row_threats"] == sum((rows - at) % 2 != move.seat for at, _ in fresh)


def test_impossible_boards_are_refused():
    with pytest.raises(mo.SpecError, match="9 columns can have up to 6 rows"):
        mo.game("connect-four(columns=9, rows=7)")
    small = mo.game("connect-four(columns=4, rows=4)")
    with pytest.raises(mo.PositionError, match="column 2 has a stone above an empty cell"):
        small.parse("..../..../.A../B... A")
    with pytest.raises(mo.PositionError, match="both seats"):
        small.parse("..../..../AAAA/BBBB A")


def test_columns_are_numbered_and_run_together():
    assert GAME.start().play("4453").board().splitlines()[::6] == ["1 2 3 4 5 6 7", ". . B A A . ."]
    text = format_games([mo.GameRecord(GAME.start(), "4 4 5 3")], "list")
    assert text.splitlines()[-1] == "4453"
    assert [*map(str, parse_games(GAME, text)[0].moves)] == list("4453")


def read(tmp_path, text, game=GAME):
    (tmp_path / "set").write_text(text)
    return list(mo.read_positions(game, tmp_path / "set"))


def test_a_score_counts_the_winners_stones(tmp_path):
    """The first player's fourth stone wins, which is 22 - 4, whoever is to move."""
    problems = read(tmp_path, "4455 18\n44556\t-18\n445566, +18 # named\n4 0\n4455\n")
    assert [problem.score for problem in problems] == [9_997, -9_998, 9_999, 0, None]
    assert problems[2].name == "named"
    assert [problems[0].solved_by(None, value) for value in (9_997, 9_995, 10_000, -10_000)] == [
        *(True, False, True, False)
    ]
    for problem in problems[:3]:
        assert mo.solve(problem).value == problem.score


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("4455 20", "out of reach"),
        ("4455 -20", "out of reach"),
        ("4485 1", "move 3"),
        ("4444444 1", "move 7"),
        ("1212121 -18", "game is over"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    with pytest.raises(mo.FileError, match=f"line 2: .*{message}"):
        read(tmp_path, f"4455 18\n{line}\n")


def test_a_named_line_keeps_its_score(tmp_path):
    plain, named = read(tmp_path, "4455 +18\nDouble threat: 4455 +18\n")
    assert (named.name, named.score) == ("Double threat", plain.score)
    assert plain.score


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the public samples are absent")
@pytest.mark.parametrize("name", ["Test_L3_R1", "Test_L2_R1"])
def test_the_easier_sets_are_solved(name):
    problems = list(mo.read_positions(GAME, SAMPLES / "connect-four" / name))
    solver = Solver(GAME, {})
    assert len(problems) == 1000
    assert all(solver.solve(each, line=False).value == each.score for each in problems)


@pytest.mark.parametrize("header", ["moves,score", "Position;Score", "position score"])
def test_pons_scores_are_kept_under_a_header(tmp_path, header):
    rows = re.sub(" ", re.search("[,; ]", header)[0], "4455 18\n44556 -18\n")
    (tmp_path / "set.csv").write_text(f"{header}\n{rows}")
    problems = list(mo.read_positions("connect-four", tmp_path / "set.csv"))
    assert [(len(each.pieces), each.score) for each in problems] == [(4, 9997), (5, -9998)]


@pytest.mark.slow
def test_tromps_values_of_the_smallest_boards():
    published = {4: "==-=", 5: "===", 6: "==", 7: "="}  # by rows, from 4 columns upwards
    for rows, values in published.items():
        for columns, value in enumerate(values, 4):
            start = mo.game("connect-four", columns=columns, rows=rows).start()
            found = mo.solve(start, wdl=True, line=False).value
            assert "=+-"[(found > 0) - (found < 0)] == value, (columns, rows)

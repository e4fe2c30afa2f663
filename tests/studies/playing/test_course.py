import signal
from itertools import pairwise

import pytest

import moveorder as mo
from moveorder.cli import main
from moveorder.studies.playing import course
from support import playout


def teach(kind, file, *words):
    with pytest.raises(SystemExit) as ended:
        main(["knowledge", "teach", kind, "othello", str(file), *map(str, words)])
    return ended.value.code


def interrupt_at(
    monkeypatch, owner, method, calls, then=lambda: signal.raise_signal(signal.SIGINT)
):
    """Ctrl-C arrives as each of these calls starts."""
    usual, count = getattr(owner, method), iter(range(1, 10**9))

    def interrupted(*arguments):
        if next(count) in calls:
            then()
        return usual(*arguments)

    monkeypatch.setattr(owner, method, interrupted)


@pytest.fixture
def records(tmp_path):
    start = mo.game("othello").start()
    lines = [playout(start.game, seed, 8) for seed in range(4)]
    moves = [
        [next(move for move in a.legal_moves() if a.play(move) == b) for a, b in pairwise(line)]
        for line in lines
    ]
    mo.write_games(tmp_path / "games.jsonl", [mo.GameRecord(start, line) for line in moves])
    return tmp_path / "games.jsonl"


def test_the_same_command_finishes_what_ctrl_c_stopped(tmp_path, records, monkeypatch, capsys):
    words = records, "--teacher", "depth=1, ties=random", "--games", 9, "--consult"
    assert teach("book", tmp_path / "whole", *words) == 0
    interrupt_at(monkeypatch, mo.OpeningBook, "learn_codes", (2, 7))
    for saved in 2, 7:
        assert teach("book", tmp_path / "cut", *words) == 130
        assert f"after {saved} games" in capsys.readouterr().err
    assert teach("book", tmp_path / "cut", *words) == 0
    assert "Going on after the 7 games" in capsys.readouterr().err
    assert (tmp_path / "cut").read_bytes() == (tmp_path / "whole").read_bytes()
    assert not [*tmp_path.glob("*.unfinished")]


def test_a_memory_goes_on_from_the_middle_of_a_game(tmp_path, monkeypatch):
    words = "--teacher", "depth=2", "--games", 3
    assert teach("memory", tmp_path / "whole", *words) == 0
    interrupt_at(monkeypatch, mo.PositionMemory, "remember", (70,))
    assert [teach("memory", tmp_path / "cut", *words) for _ in "12"] == [130, 0]
    rows = [
        sorted(mo.PositionMemory.load(tmp_path / name).table.rows()) for name in ("whole", "cut")
    ]
    assert rows[0] == rows[1] != []


def test_a_kill_between_the_note_and_the_file_counts_no_game_twice(tmp_path, monkeypatch):
    class KilledError(Exception):
        pass

    def kill():
        raise KilledError

    words = "--teacher", "random", "--games", 6
    assert teach("book", tmp_path / "whole", *words) == 0
    monkeypatch.setattr(course, "SAVE_SECONDS", -1)
    interrupt_at(monkeypatch, mo.OpeningBook, "save", (3,), kill)
    with pytest.raises(KilledError):
        teach("book", tmp_path / "cut", *words)
    assert teach("book", tmp_path / "cut", *words) == 0
    assert (tmp_path / "cut").read_bytes() == (tmp_path / "whole").read_bytes()


def test_a_finished_command_adds_its_games_again(tmp_path):
    for _ in "12":
        assert teach("book", tmp_path / "book", "--teacher", "random", "--games", 5) == 0
    first_moves = mo.OpeningBook.load(tmp_path / "book").moves(mo.game("othello").start())
    assert {found.games for found in first_moves.values()} == {10}

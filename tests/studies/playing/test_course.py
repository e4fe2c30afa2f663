import json
import signal
import subprocess
import sys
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


def test_teaching_again_plays_other_games_and_can_be_interrupted(tmp_path, monkeypatch):
    words, book = ("--teacher", "random", "--games", 5), mo.OpeningBook("othello")
    sizes = []
    for _ in "12":
        assert teach("book", tmp_path / "whole", *words) == 0
        mo.teach(book, "random", 5)
        assert (tmp_path / "whole").read_bytes() == bytes(book)
        sizes.append(len(book))
    assert sizes[1] > 1.5 * sizes[0]
    assert {found.games for found in book.moves(book.game.start()).values()} == {10}
    interrupt_at(monkeypatch, mo.OpeningBook, "learn_codes", (7,))
    assert [teach("book", tmp_path / "cut", *words) for _ in "123"] == [0, 130, 0]
    assert (tmp_path / "cut").read_bytes() == bytes(book)


def test_a_note_of_the_first_format_is_gone_on_from(tmp_path, monkeypatch):
    words, note = ("--teacher", "random", "--games", 5), tmp_path / "cut.unfinished"
    assert teach("book", tmp_path / "whole", *words) == 0
    interrupt_at(monkeypatch, mo.OpeningBook, "learn_codes", (2,))
    assert teach("book", tmp_path / "cut", *words) == 130
    noted = json.loads(note.read_text())
    note.write_text(json.dumps({key: dict.fromkeys(noted[key], 2) for key in noted}))
    assert teach("book", tmp_path / "cut", *words) == 0
    assert (tmp_path / "cut").read_bytes() == (tmp_path / "whole").read_bytes()


@pytest.mark.slow
def test_a_second_teacher_of_a_file_is_refused_under_any_of_its_names(tmp_path, monkeypatch):
    def second():
        command = "-m moveorder knowledge teach book othello link --teacher random --games 2"
        words = [sys.executable, *command.split()]
        ended.append(subprocess.run(words, cwd=tmp_path, capture_output=True, text=True))

    ended = []
    (tmp_path / "link").symlink_to("book")
    monkeypatch.setattr(course, "SAVE_SECONDS", -1)  # a save on the way keeps the claim
    interrupt_at(monkeypatch, mo.OpeningBook, "learn_codes", (2,), second)
    assert teach("book", tmp_path / "book", "--teacher", "random", "--games", 3) == 0
    assert (ended[0].returncode, "is being taught" in ended[0].stderr) == (2, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["book", "link"]


def test_a_save_does_not_undo_what_another_has_taught_meanwhile(tmp_path):
    mo.OpeningBook("othello").save(path := tmp_path / "book")
    first, second = mo.OpeningBook.load(path), mo.OpeningBook.load(path)
    for _ in "12":
        mo.teach(first, "random", 2)
        first.save(path)
    with pytest.raises(mo.FileError, match="has changed since"):
        second.save(path)
    assert path.read_bytes() == bytes(first)


@pytest.mark.parametrize("flag", ["--games 100", "--seed 1", "--consult", "--opening-plies 2"])
def test_a_teachers_option_is_refused_without_a_teacher(tmp_path, records, flag, capsys):
    assert teach("book", tmp_path / "book", records, *flag.split()) == 2
    assert f"{flag.split()[0]} does nothing without a --teacher" in capsys.readouterr().err


def test_other_settings_that_would_do_nothing_are_refused(tmp_path):
    assert teach("book", tmp_path / "book", "--teacher", "random", "--skip-bad") == 2
    book, teacher = mo.OpeningBook("othello"), mo.Agent(depth=1, book=mo.OpeningBook("othello"))
    with pytest.raises(mo.SpecError, match="cannot have another"):
        mo.teach(book, teacher, 1, consult=True)
    with pytest.raises(mo.SpecError, match="consult must be true or false"):
        mo.teach(book, "random", 1, consult="no")


def test_a_caller_is_told_of_each_game():
    told = []
    mo.teach(mo.OpeningBook("othello"), "random", 3, on_game=told.append)
    assert told == [1, 2, 3]

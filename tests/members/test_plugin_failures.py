"""Whatever a plug-in raises or answers wrongly, it is named, and nothing looks like success."""

import traceback

import pytest

import moveorder as mo
from moveorder.cli import main
from support.runs import run, saved, small

SOURCE = """
import sys, threading, dataclasses, typer
import moveorder as mo

class NeedsTwo(Exception):
    def __init__(self, first, second):
        super().__init__(first + second)

@dataclasses.dataclass(frozen=True)
class Frozen(Exception):
    text: str

def at(place):
    if place == {place!r}:
        {statement}

at("import")

class Faulty(mo.Ordering):
    name = "faulty"
    def __init__(self): at("ordering.__init__")
    def start_trial(self): at("ordering.start_trial")
    def start_search(self, root): at("ordering.start_search")
    def score(self, node, move): return at("ordering.score") or 0
    def update(self, node, best, cutoff): at("ordering.update")

class Judge(mo.Evaluation):
    name = "faulty"
    def __init__(self): at("evaluation.__init__")
    def evaluate(self, position, seat): return at("evaluation.evaluate") or 0

class Row(mo.Game):
    name = "faulty"
    actions = [f"{{column}}1" for column in "abcdefghijklmn"]
    def __init__(self): at("game.__init__")
    def start(self): return at("game.start") or "." * 14
    def check(self, board): at("game.check")
    def winner(self, board): at("game.winner")
    def strength(self, board, seat): return at("game.strength") or 0
    def moves(self, board, seat):
        return at("game.moves") or [a for a, mark in zip(self.actions, board) if mark == "."]
    def play(self, board, seat, move):
        cell = at("game.play") or self.actions.index(move)
        return board[:cell] + "XO"[seat] + board[cell + 1 :]
"""
COMPILED = """
from moveorder_engines.core cimport State
from moveorder_engines.evaluation cimport Evaluation

cdef class Quits(Evaluation):
    cdef int evaluate(self, const State* state, int seat) noexcept nogil:
        with gil:
            raise SystemExit(0)

class Quitter(Quits):
    name = "quitter"
"""
PLACES = {
    "ordering": "__init__ start_trial start_search score update",
    "evaluation": "__init__ evaluate",
    "game": "__init__ start check winner strength moves play",
}
AGENT = "depth=2, ordering=faulty, evaluation=faulty"
SEARCH = ["search", "faulty", "--depth", "2", "--ordering", "faulty"]


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(place, statement):
        (tmp_path / "mine.py").write_text(SOURCE.format(place=place, statement=statement))

    return write


def failure(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main([*arguments, "--plugin", "mine.py"])
    assert stopped.value.code in (1, 2)
    return capsys.readouterr().err


@pytest.mark.parametrize(
    "place", ["import", *(f"{kind}.{name}" for kind in PLACES for name in PLACES[kind].split())]
)
def test_an_exit_in_any_method_is_an_error(plugin, capsys, place):
    plugin(place, "sys.exit(0)")
    kind = place.partition(".")[0]
    judged = ["--evaluation", "faulty"] if kind == "evaluation" else []
    parsed = ["--position", "." * 14 + " A"] if place == "game.check" else []
    said = failure(capsys, *SEARCH, *judged, *parsed)
    culprit = "mine.py" if place == "import" else f"error: the {kind} faulty"
    assert f"{culprit} raised SystemExit: 0" in said
    assert "    sys.exit(0)" in said


@pytest.mark.parametrize(
    "raised",
    [
        "KeyboardInterrupt()",
        "GeneratorExit()",
        "BaseExceptionGroup('all', [SystemExit(0)])",
        "typer.Exit(0)",
        "EOFError()",
        "BrokenPipeError(32, 'mine')",
        "StopIteration()",
        "MemoryError()",
        "Frozen('cold')",
        "mo.SpecError('wrong')",
    ],
)
def test_nothing_that_is_raised_passes_for_something_else(plugin, capsys, raised):
    plugin("ordering.score", f"raise {raised}")
    assert "the ordering faulty" in failure(capsys, *SEARCH)


@pytest.mark.parametrize(
    ("place", "command"),
    [
        ("game.play", ["perft", "faulty", "--depth", "2"]),
        ("ordering.update", ["run", "experiment.toml", "--jobs", "1"]),
        ("evaluation.evaluate", ["match", "othello", AGENT, "random", "--jobs", "1"]),
        ("ordering.score", ["learn", "othello", "prior", "--agent", AGENT, "--jobs", "1"]),
        ("ordering.score", ["knowledge", "teach", "book", "othello", "b", "--teacher", AGENT]),
    ],
)
def test_an_exit_fails_every_command(plugin, capsys, tmp_path, place, command):
    plugin(place, "sys.exit(0)")
    saved(tmp_path, small(orderings=["faulty"]))
    assert f"the {place.partition('.')[0]} faulty raised SystemExit" in failure(capsys, *command)


@pytest.mark.parametrize(
    ("raised", "kind", "message"),
    [
        ("KeyboardInterrupt('mine')", mo.PluginError, "KeyboardInterrupt: mine"),
        ("OSError('mine', threading.Lock())", mo.PluginError, "OSError: .*mine"),
        ("NeedsTwo('mi', 'ne')", mo.PluginError, "NeedsTwo: mine"),
        ("KeyError('mine')", KeyError, "mine"),
    ],
)
def test_a_cause_on_a_worker_keeps_its_message_and_frames(plugin, raised, kind, message):
    plugin("ordering.score", f"raise {raised}")
    with pytest.raises(kind, match=message) as caught:
        run(small(orderings=["faulty"]), plugins=["mine.py"])
    shown = "".join(traceback.format_exception(caught.value))
    assert all(part in shown for part in ("the ordering faulty", "in score", f"raise {raised}"))


def test_an_exit_cannot_end_a_program(plugin):
    plugin("game.play", "sys.exit(0)")
    mo.load_plugins("mine.py")
    start = mo.game("faulty").start()
    for use in (
        lambda: mo.search(start, 2),
        lambda: mo.perft(start, 2),
        lambda: mo.teach(mo.OpeningBook("faulty"), "depth=1", 1),
    ):
        with pytest.raises(mo.PluginError, match="the game faulty raised SystemExit"):
            use()


@pytest.mark.slow
def test_an_exit_that_compiled_code_cannot_pass_on_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (tmp_path / "quitter.pyx").write_text(COMPILED)
    mo.load_plugins(tmp_path / "quitter.pyx")
    with pytest.raises(mo.PluginError, match=r"Quits\.evaluate raised SystemExit: 0"):
        mo.search(mo.game("othello").start(), 2, evaluation="quitter")


def test_ctrl_c_in_a_plugin_is_still_ctrl_c(plugin):
    plugin("ordering.score", "import signal; signal.raise_signal(signal.SIGINT)")
    with pytest.raises(SystemExit) as stopped:
        main([*SEARCH, "--plugin", "mine.py"])
    assert stopped.value.code == 130


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        *((name, None) for name in ("start", "moves", "play", "strength", "cells", "pieces")),
        *((name, None) for name in ("path", "actions", "marks", "move_limit", "board_style")),
        ("moves", 3),
        ("moves", [["a1"]]),
        ("winner", "X"),
        pytest.param("strength", 10**5000, id="huge"),
        ("cells", ["a1", "b1"]),
        ("cells", [("a1", "left", 0)]),
        ("pieces", [None, None]),
        ("pieces", [["X"], []]),
        ("path", ["z9"]),
    ],
)
def test_a_games_wrong_answer_is_a_plugin_error(name, answer):
    class Pair(mo.Game):
        actions = ("a1", "b1")

        def start(self):
            return ".."

        def moves(self, board, seat):
            return (move for move, mark in zip(self.actions, board, strict=True) if mark == ".")

        def play(self, board, seat, move):
            return "X" + board[1] if move == "a1" else board[0] + "X"

    def use(rules):
        start = mo.game(rules).start()
        return mo.search(start, 1).move.path, start.pieces

    assert use(Pair) == (("a1",), {})
    wrong = (lambda *_: answer) if callable(getattr(Pair, name)) else answer
    with pytest.raises(mo.PluginError, match=rf"Wrong\.{name} "):
        use(type("Wrong", (Pair,), {name: wrong}))

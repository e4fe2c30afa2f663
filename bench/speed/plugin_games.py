"""What a game pays for being a plug-in in Python: python bench/speed/plugin_games.py

Our share is too small to find by subtracting from a slow game's time. So the search is repeated in
a game that only recites the answers, and the same calls are then made bare.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from racing import Entrant, race, timed

import moveorder as mo
from moveorder.report.tables import Table, number, terminal

REPEATS = 7
METHODS = "moves", "play", "winner", "strength"
LINES = [
    [8 * (y + k * down) + x + k * right for k in range(4)]
    for y in range(6)
    for x in range(7)
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
    if y + 3 * down < 6 and 0 <= x + 3 * right < 7
]

Call = tuple[str, tuple[Any, ...], Any]  # a method, its arguments and its answer


class PlainFour(mo.Game):
    """Connect Four as one first writes it: every line is looked at for every question."""

    actions = tuple("1234567")

    def start(self) -> str:
        return "/".join(["." * 7] * 6)

    def moves(self, board: str, seat: int) -> list[str]:
        return [move for move in self.actions if board[int(move) - 1] == "."]

    def play(self, board: str, seat: int, move: str) -> str:
        at = max(at for at in range(int(move) - 1, 47, 8) if board[at] == ".")
        return board[:at] + "XO"[seat] + board[at + 1 :]

    def winner(self, board: str) -> int | None:
        lines = [board[a] + board[b] + board[c] + board[d] for a, b, c, d in LINES]
        return 0 if "XXXX" in lines else 1 if "OOOO" in lines else None

    def strength(self, board: str, seat: int) -> int:
        return sum(all(board[at] != "OX"[seat] for at in line) for line in LINES)


class QuickFour(PlainFour):
    """The same rules by slices, and an evaluation that counts the middle column."""

    def play(self, board: str, seat: int, move: str) -> str:
        column = int(move) - 1
        at = column + 8 * board[column::8].rindex(".")
        return board[:at] + "XO"[seat] + board[at + 1 :]

    def winner(self, board: str) -> int | None:
        for seat, bits in enumerate(BITS):
            own = int(board.translate(bits), 2)
            for step in 1, 7, 8, 9:
                if (pairs := own & own >> step) & pairs >> 2 * step:
                    return seat
        return None

    def strength(self, board: str, seat: int) -> int:
        return board[3::8].count("XO"[seat])


BITS = str.maketrans("XO./", "1000"), str.maketrans("XO./", "0100")


class Reciting(PlainFour):
    answers: ClassVar[list[Any]] = []  # the next one last

    def recite(self, board: str, seat: int = 0, move: str = "") -> Any:
        return self.answers.pop()

    moves = play = winner = strength = recite


def search(plugin: type[mo.Game], depth: int) -> tuple[int, float]:
    found = mo.search(mo.game(plugin).start(), depth, ordering="history-ads")
    return found.nodes, found.seconds


def calls_of(plugin: type[mo.Game], depth: int) -> list[Call]:
    calls, bare = list[Call](), plugin()

    def noting(name: str) -> Callable[..., Any]:
        def method(_: mo.Game, *arguments: Any) -> Any:
            calls.append((name, arguments, getattr(bare, name)(*arguments)))
            return calls[-1][2]

        return method

    search(type("Noting", (plugin,), {name: noting(name) for name in METHODS}), depth)
    return calls


def row(plugin: type[mo.Game], depth: int) -> list[str]:
    calls, nodes = calls_of(plugin, depth), search(plugin, depth)[0]

    def recited(entrant: Entrant) -> tuple[object, float]:
        Reciting.answers[:] = [answer for _, _, answer in reversed(calls)]
        return entrant()

    def call_bare() -> int:
        recite = Reciting().recite
        for _, arguments, _ in calls:
            recite(*arguments)
        return nodes

    entrants: dict[str, Entrant] = {
        "whole": partial(search, plugin, depth),
        "recited": partial(recited, partial(search, Reciting, depth)),
        "bare": partial(recited, timed(call_bare)),
    }
    whole, through_us, bare = race(entrants, REPEATS).values()
    each = [number(1e6 * seconds / nodes, 2) for seconds in (whole, through_us - bare)]
    return [plugin.__name__, f"{nodes / whole:,.0f}", *each, f"{(through_us - bare) / whole:.1%}"]


def main() -> None:
    heads = ["Game", "Nodes a second", "Microseconds a node", "Of those, ours", "Our share"]
    rows = [row(PlainFour, 5), row(QuickFour, 8)]
    print(terminal([Table("Connect Four in Python", heads, rows)]))


if __name__ == "__main__":
    main()

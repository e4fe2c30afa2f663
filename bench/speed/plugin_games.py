"""What a game pays for being a plug-in in Python: python bench/speed/plugin_games.py

The floor is the time of the game's own methods: the calls that a search made, repeated bare.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from racing import race, timed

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

Call = tuple[Callable[..., Any], tuple[Any, ...]]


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


def search(game: mo.Rules, depth: int) -> tuple[int, float]:
    found = mo.search(game.start().play("4 4"), depth, ordering="history-ads")
    return found.nodes, found.seconds


def calls_of(plugin: type[mo.Game], depth: int) -> list[Call]:
    calls, bare = list[Call](), plugin()

    def noting(name: str) -> Callable[..., Any]:
        def method(_: mo.Game, *arguments: Any) -> Any:
            calls.append((getattr(bare, name), arguments))
            return getattr(bare, name)(*arguments)

        return method

    search(mo.game(type("Noting", (plugin,), {name: noting(name) for name in METHODS})), depth)
    return calls


def repeat(calls: list[Call], nodes: int) -> int:
    for method, arguments in calls:
        method(*arguments)
    return nodes


def row(plugin: type[mo.Game], depth: int) -> list[str]:
    whole = partial(search, mo.game(plugin), depth)
    nodes = whole()[0]
    floor = timed(partial(repeat, calls_of(plugin, depth), nodes))
    took, own = race({"search": whole, "floor": floor}, REPEATS).values()
    each = [number(1e6 * seconds / nodes, 2) for seconds in (took, own, took - own)]
    return [plugin.__name__, f"{nodes / took:,.0f}", *each]


def main() -> None:
    heads = ["Game", "Nodes a second", "Microseconds a node", "In its own methods", "In ours"]
    print(
        terminal([Table("Connect Four in Python", heads, [row(PlainFour, 4), row(QuickFour, 8)])])
    )


if __name__ == "__main__":
    main()

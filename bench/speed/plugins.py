"""What an ordering pays for being a plug-in, on Othello: python bench/speed/plugins.py"""

import csv
import re
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from racing import race, timed

import moveorder as mo
from moveorder.cli.new import scaffold
from moveorder.report.tables import Table, number, terminal

REPEATS = 5
ROOT = Path(__file__).parents[2]
WORKLOAD = ROOT / "tests" / "reference" / "speed_workload.csv"
OTHELLO = mo.game("othello")
CONSTANT = OTHELLO.start().occupants
AROUND = [tuple((cell + step) % 64 for step in (-9, -8, -7, -1, 1, 7, 8, 9)) for cell in range(64)]

Searches = list[tuple[mo.Position, int]]


class ReadsConstant(mo.Ordering):
    def score(self, node: mo.Node, move: Any) -> Any:
        a, b, c, d, e, f, g, h = AROUND[move.target]
        total = CONSTANT[a] + CONSTANT[b] + CONSTANT[c] + CONSTANT[d]
        return 0 * (total + CONSTANT[e] + CONSTANT[f] + CONSTANT[g] + CONSTANT[h])


class ReadsBoard(mo.Ordering):
    """The sum decides nothing, so that it searches the same tree as with the constant."""

    def score(self, node: mo.Node, move: Any) -> Any:
        a, b, c, d, e, f, g, h = AROUND[move.target]
        total = node.board[a] + node.board[b] + node.board[c] + node.board[d]
        return 0 * (total + node.board[e] + node.board[f] + node.board[g] + node.board[h])


class FlipsOfEach(mo.Ordering):
    def score(self, node: mo.Node, move: mo.Move) -> int:
        return node.features(move)["flips"]


class FlipsOfAll(mo.Ordering):
    def score_all(self, node: mo.Node, moves: mo.MoveList) -> Any:
        return moves["flips"]


def workload() -> Searches:
    with WORKLOAD.open() as file:
        return [
            (OTHELLO.start().play(row["moves"]), int(row["depth"]))
            for row in csv.DictReader(file)
            if (row["game"], row["ordering"]) == ("othello", "history-ads")
        ]


def load_orderings() -> None:
    """The README's `recent` and the Cython template are both History-ADS again."""
    with tempfile.TemporaryDirectory() as folder:
        mo.load_plugins(scaffold("ordering", "in-cython", Path(folder), cython=True)[0])
        bare = scaffold("ordering", "bare", Path(folder), cython=True)[0]
        bare.write_text(re.sub(r"(?s)cdef int favourites.*?\n\n    ", "", bare.read_text()))
        mo.load_plugins(bare)
    [source] = re.findall(r"^class Recent.*?\n\n\n", (ROOT / "README.md").read_text(), re.M | re.S)
    scope: dict[str, Any] = {"mo": mo}
    exec(source, scope)
    type("Pure", (scope["Recent"],), {"name": "pure", "is_pure_at_last_ply": True})


def search(position: mo.Position, depth: int, ordering: Any) -> tuple[int, float]:
    found = mo.search(position, depth, ordering=ordering)
    return found.nodes, found.seconds


def compared(searches: Searches, orderings: dict[str, Any]) -> list[list[str]]:
    """They take turns at each search, so that the machine's drift meets them all alike."""
    nodes, seconds = 0, dict.fromkeys(orderings, 0.0)
    for position, depth in searches:
        entrants = {label: partial(search, position, depth, it) for label, it in orderings.items()}
        nodes += next(iter(entrants.values()))()[0]
        for label, took in race(entrants, REPEATS).items():
            seconds[label] += took
    first = next(iter(seconds.values()))
    return [
        [label, number(nodes / took / 1e6, 2), f"{took / first:.2f}"]
        for label, took in seconds.items()
    ]


def pieces_microseconds(searches: Searches) -> float:
    positions = [position for position, _ in searches] * 100
    read = timed(lambda: sum(len(position.pieces) for position in positions))
    return 1e6 * race({"pieces": read}, REPEATS)["pieces"] / len(positions)


def main() -> None:
    load_orderings()
    searches = workload()
    shallower = [(position, depth - 3) for position, depth in searches]
    recency = {"history-ads": "history-ads", "Cython template": "in-cython"}
    recency |= {"The same without favourites": "bare", "README's": "recent"}
    recency["README's, with is_pure_at_last_ply"] = "pure"
    cells = [
        *compared(searches, recency),
        *compared(shallower, {"8 cells of a constant": ReadsConstant, "of the board": ReadsBoard}),
        *compared(shallower, {"flips by score": FlipsOfEach, "by score_all": FlipsOfAll}),
    ]
    heads = ["Ordering", "Million nodes a second", "Time over its group's first"]
    pieces = f"position.pieces takes {pieces_microseconds(searches):.1f} microseconds."
    print(terminal([Table("Orderings as plug-ins, on Othello", heads, cells), pieces]))


if __name__ == "__main__":
    main()

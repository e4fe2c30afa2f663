"""The classes that a plug-in derives from. One that sets `name` is registered under it."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

if TYPE_CHECKING:
    from moveorder.position import Move, Position


class Node(Protocol):
    """A node of a search in progress, valid during the call that receives it."""

    ply: int  # from the root
    depth: int  # still to go
    alpha: int  # the window on entry, for the side that moves
    beta: int
    root: int  # the seat that the search is for
    seats: tuple[int, ...]  # those whose moves are listed here
    position: "Position"
    previous: tuple["Move", ...]  # from the root to here
    table_move: "Move | None"
    tried: tuple["Move", ...]  # in order; empty until `update`
    value: int | None  # for the side that moves; None until `update`

    def after(self, move: "Move") -> "Position":
        """The position after one of this node's moves. One probe."""

    def evaluate(self, move: "Move") -> int:
        """The evaluation after one of this node's moves, for the side that makes it. One probe."""


class Plugin:
    name: ClassVar[str]
    _given: tuple[tuple[object, ...], dict[str, object]]

    def __new__(cls, *arguments: object, **keywords: object) -> Self:
        plugin = super().__new__(cls)
        plugin._given = arguments, keywords  # to label an object in an experiment
        return plugin

    def __init__(self) -> None:
        pass

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if "name" in vars(cls):
            from moveorder.plugins.adapting import register

            register(cls)


class Ordering(Plugin):
    """Ranks moves. Each trial gets a new object, so its tables start empty."""

    def score(self, node: Node, move: "Move") -> int:
        """Higher scores are tried first; equal ones keep their order."""
        raise NotImplementedError(f"{type(self).__name__} has no score(self, node, move)")

    def update(self, node: Node, best: "Move", cutoff: bool) -> None:
        """Called when a node has been searched, unless its only move was a pass."""

    def start_trial(self) -> None:
        """Called before a trial's first search."""

    def start_search(self, root: int) -> None:
        """Called before each search, with the seat that it is for."""


class Evaluation(Plugin):
    """Judges the positions at the horizon."""

    def evaluate(self, position: "Position", seat: int) -> int:
        """The value for `seat`, from -9000 to 9000. It must depend on nothing else."""
        raise NotImplementedError(f"{type(self).__name__} has no evaluate(self, position, seat)")


class Game(Plugin):
    """Rules over a board that is a string without spaces, such as `X../.O./...`.

    A seat with no move passes. When no seat has a move and nobody has won, it is a draw.
    """

    players: int = 2
    actions: Sequence[str] = ()  # every move that can ever be played
    marks: str = "XOABCDEF"  # each seat's letter on the board
    board_bytes: int = 120  # the longest board
    move_limit: int = 200  # rounds
    board_style: str = "squares"  # or "chequered" or "holes"

    def start(self) -> str:
        raise NotImplementedError(f"{type(self).__name__} has no start(self)")

    def moves(self, board: str, seat: int) -> Iterable[str]:
        """The moves of any seat, whoever's turn it is, in natural order."""
        raise NotImplementedError(f"{type(self).__name__} has no moves(self, board, seat)")

    def play(self, board: str, seat: int, move: str) -> str:
        raise NotImplementedError(f"{type(self).__name__} has no play(self, board, seat, move)")

    def winner(self, board: str) -> int | None:
        """The seat that has won, `moveorder.DRAW`, or None."""
        return None

    def strength(self, board: str, seat: int) -> int:
        """How well a seat stands. The default evaluation compares these."""
        return 0

    def check(self, board: str) -> None:
        """Raise ValueError unless a user's text is a board. By default: the start's rows."""
        widths = [len(row) for row in self.start().split("/")]
        if [len(row) for row in board.split("/")] != widths:
            raise ValueError(f"expected a board like {self.start()}")

    def cells(self) -> list[tuple[str, float, float]]:
        """(name, x, y) for each cell. By default a grid from a1, with rows between slashes."""
        return [
            (f"{chr(ord('a') + x)}{y + 1}", x, y)
            for y, row in enumerate(self.start().split("/"))
            for x in range(len(row))
        ]

    def pieces(self, board: str) -> list[list[tuple[int, str]]]:
        """For each cell, its pieces from the bottom up, as (seat, letter)."""
        marks = self.marks[: self.players]
        return [
            [(marks.index(mark), mark)] if mark in marks else [] for mark in board.replace("/", "")
        ]

    def path(self, move: str) -> list[str]:
        """The cells that a move visits. By default, those that its text names."""
        names = {name for name, _, _ in self.cells()}
        return [name for name in re.findall("[a-z][0-9]+", move) if name in names]

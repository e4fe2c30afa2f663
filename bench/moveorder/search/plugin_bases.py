"""The classes that an ordering or an evaluation in Python derives from."""

from typing import Protocol

from moveorder.games.position import Move, Position
from moveorder.members.plugins.registering import Plugin


class Node(Protocol):
    """A node of a search in progress, valid during the call that receives it."""

    ply: int  # from the root
    depth: int  # still to go
    alpha: int  # the window on entry, for the side that moves
    beta: int
    root: int  # the seat that the search is for
    seats: tuple[int, ...]  # those whose moves are listed here
    position: Position
    previous: tuple[Move, ...]  # from the root to here
    table_move: Move | None
    tried: tuple[Move, ...]  # in order; empty until `update`
    value: int | None  # for the side that moves; None until `update`

    def after(self, move: Move) -> Position:
        """The position after one of this node's moves. One probe."""

    def evaluate(self, move: Move) -> int:
        """The evaluation after one of this node's moves, for the side that makes it. One probe."""


class Ordering(Plugin, base_of="ordering"):
    """Ranks moves. Each trial gets a new object, so its tables start empty."""

    def score(self, node: Node, move: Move) -> int:
        """Higher scores are tried first; equal ones keep their order."""
        raise NotImplementedError(f"{type(self).__name__} has no score(self, node, move)")

    def update(self, node: Node, best: Move, cutoff: bool) -> None:
        """Called when a node has been searched, unless its only move was a pass."""

    def start_trial(self) -> None:
        """Called before a trial's first search."""

    def start_search(self, root: int) -> None:
        """Called before each search, with the seat that it is for."""


class Evaluation(Plugin, base_of="evaluation"):
    """Judges the positions at the horizon."""

    def evaluate(self, position: Position, seat: int) -> int:
        """The value for `seat`, from -9000 to 9000. It must depend on nothing else."""
        raise NotImplementedError(f"{type(self).__name__} has no evaluate(self, position, seat)")

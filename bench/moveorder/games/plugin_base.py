"""The class that a game in Python derives from."""

import random
import re
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

from moveorder.members.plugins.registering import Plugin
from moveorder_engines.adapters.answers import board_and_turn, listed, outcome_weights

_TRIAL_GAMES = 30


class Game(Plugin, base_of="game"):
    """Derive from this class to add a game, and give the subclass a `name`.

    A board is a string without spaces, such as `X../.O./...`. A seat with no move passes. When no
    seat has a move and nobody has won, it is a draw.
    """

    players: int = 2  #: The number of seats, from 2 to 8.
    #: Whether `play` also returns who moves next, so that a seat may move again.
    has_own_turns: bool = False
    has_chance: bool = False  #: Whether it has `outcomes`. Then `play` says who is next too.
    stuck_seat_loses: bool = False  #: Whether a seat without a move has lost, and does not pass.
    actions: Sequence[str] = ()  #: Every move that can ever be played, and every outcome.
    marks: str = "XOABCDEF"  #: Each seat's letter on the board.
    board_bytes: int = 120  #: The length of the longest board.
    move_limit: int = 200  #: The rounds after which a played game is drawn.
    longest_game: int | None = None  #: In moves, if every game ends: solving then needs no limit.
    board_style: str = "squares"  #: Or "chequered", "holes" or "columns".
    #: What orderings may see of a move, each as name: (lowest, highest, meaning).
    move_feature_ranges: Mapping[str, tuple[int, int, str]] = MappingProxyType({})
    #: The same for a position.
    position_feature_ranges: Mapping[str, tuple[int, int, str]] = MappingProxyType({})

    def start(self) -> str:
        """The initial board."""
        raise NotImplementedError(f"{type(self).__name__} has no start(self)")

    def moves(self, board: str, seat: int) -> Iterable[str]:
        """The moves of any seat, whoever's turn it is, in natural order."""
        raise NotImplementedError(f"{type(self).__name__} has no moves(self, board, seat)")

    def outcomes(self, board: str, seat: int) -> Iterable[tuple[str, int]]:
        """With `has_chance`: at a roll, (move, whole weight) pairs for `play`; elsewhere none."""
        raise NotImplementedError(f"{type(self).__name__} has no outcomes(self, board, seat)")

    def play(self, board: str, seat: int, move: str) -> str | tuple[str, int]:
        """The next board; with `has_own_turns`, that and the seat that moves next."""
        raise NotImplementedError(f"{type(self).__name__} has no play(self, board, seat, move)")

    def winner(self, board: str) -> int | None:
        """The seat that has won, `moveorder.DRAW`, or None."""
        return None

    def strength(self, board: str, seat: int) -> int:
        """How well a seat stands. The default evaluation compares these."""
        return 0

    def tactical_gain(self, board: str, seat: int, move: str) -> int:
        """The points that a move captures, or 0. A game that says so has quiescence search."""
        return 0

    def move_feature_values(self, board: str, seat: int, move: str) -> Mapping[str, int]:
        """A value for each name in `move_feature_ranges`, found without playing the move."""
        raise NotImplementedError(
            f"{type(self).__name__} has no move_feature_values(self, board, seat, move)"
        )

    def position_feature_values(self, board: str, seat: int) -> Mapping[str, int]:
        """A value for each name in `position_feature_ranges`, as `seat` sees it."""
        raise NotImplementedError(
            f"{type(self).__name__} has no position_feature_values(self, board, seat)"
        )

    def check(self, board: str) -> None:
        """Raise ValueError unless a user's text is a board.

        By default it needs the start's rows, unless play is seen to change them.
        """
        if _shape(board) != _shape(self.start()) and not _changes_shape(self):
            raise ValueError(
                f"expected a board like {self.start()}. If boards can have other shapes, "
                f"give {type(self).__name__} a method check(self, board)"
            )

    def cells(self) -> list[tuple[str, float, float]]:
        """(name, x, y) for each cell. By default a grid from a1, with rows between slashes."""
        return [
            (f"{chr(ord('a') + x)}{y + 1}", x, y)
            for y, row in enumerate(self.start().split("/"))
            for x in range(len(row))
        ]

    def pieces(self, board: str) -> list[list[tuple[int, str]]]:
        """For each cell, its pieces from the bottom up, as (seat, letter).

        A board that does not fit the cells is shown as its text.
        """
        if type(self).cells is Game.cells and _shape(board) != _shape(self.start()):
            return []
        marks = self.marks[: self.players]
        return [
            [(marks.index(mark), mark)] if mark in marks else [] for mark in board.replace("/", "")
        ]

    def path(self, move: str) -> list[str]:
        """The cells that a move visits. By default, those that its text names."""
        names = {name for name, _, _ in self.cells()}
        return [name for name in re.findall("[a-z][0-9]+", move) if name in names]


def _shape(board: str) -> list[int]:
    return [len(row) for row in board.split("/")]


def _changes_shape(game: Game) -> bool:
    """Whether any of some random games, always the same ones, leaves the start's shape."""
    dice, shape = random.Random(0), _shape(game.start())
    board: Any
    for _ in range(_TRIAL_GAMES):
        board, turn = game.start(), 0
        for _ in range(min(game.move_limit, Game.move_limit) * game.players):
            if game.winner(board) is not None:
                break
            seat, turn = turn, (turn + 1) % game.players
            rolled = game.has_chance is True and outcome_weights(game.outcomes(board, seat), game)
            if moves := listed(rolled or game.moves(board, seat), game, "moves returned", "moves"):
                board = game.play(board, seat, dice.choice(moves))
                if game.has_own_turns is True or game.has_chance is True:
                    board, turn = board_and_turn(board, game, game.players)
            if _shape(board) != shape:
                return True
    return False

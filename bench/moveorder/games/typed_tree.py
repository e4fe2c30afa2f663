"""A tree typed as nested lists, made into a game so that the real engines can search it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice, product
from numbers import Real
from string import ascii_lowercase
from typing import Any, TypeAlias

from moveorder.errors import InputError, quote, shorten
from moveorder.games.plugin_base import Game
from moveorder.games.position import Position, Rules
from moveorder.members import registry
from moveorder_engines import load
from moveorder_engines.core import DEEPEST, LARGEST_EVALUATION

Nested: TypeAlias = list[Any] | tuple[Any, ...]

MOST_NODES = 10_000
_ROOT, _WAIT = "root", "wait"


class _TreeGame(Game):
    """A board is the path to a node, as `root.a.b`. Every node calls its moves a, b, c..."""

    def __init__(self, tree: Nested) -> None:
        self.nodes: dict[str, Any] = {}
        self._add(tree, _ROOT, "tree", ())
        widest = max(len(node) for node in self.nodes.values() if isinstance(node, list))
        self.actions = [*islice(_letters(), widest), _WAIT]
        self.board_bytes = max(map(len, self.nodes))

    def _add(self, given: object, board: str, place: str, above: Nested) -> Any:
        """Check a subtree, and keep a copy of it in plain lists and integers."""
        if len(self.nodes) >= MOST_NODES:
            raise InputError(f"a typed tree has at most {MOST_NODES:,} nodes")
        if len(above) > DEEPEST:
            raise InputError(f"a typed tree is at most {DEEPEST} plies deep")
        if not isinstance(given, list | tuple):
            self.nodes[board] = _leaf(given, place)
        elif not given:
            raise InputError(f"{place} is empty: a node needs a number or a list in it")
        elif any(given is ancestor for ancestor in above):
            raise InputError(f"{place} is a list that contains itself")
        else:
            self.nodes[board] = []
            for index, (child, move) in enumerate(zip(given, _letters(), strict=False)):
                kept = self._add(child, f"{board}.{move}", f"{place}[{index}]", (*above, given))
                self.nodes[board].append(kept)
        return self.nodes[board]

    def start(self) -> str:
        return _ROOT

    def moves(self, board: str, seat: int) -> Sequence[str]:
        if isinstance(node := self.nodes[board], list):
            return self.actions[: len(node)]
        # The engines evaluate only at the horizon, so a higher leaf has to be carried there. Its
        # own seat passes, which no ordering hears of, and the other waits, or it would be a draw.
        return [] if seat == board.count(".") % 2 else [_WAIT]

    def play(self, board: str, seat: int, move: str) -> str:
        return board if move == _WAIT else f"{board}.{move}"

    def strength(self, board: str, seat: int) -> int:
        node = self.nodes[board]
        return node if seat == 0 and isinstance(node, int) else 0

    def check(self, board: str) -> None:
        if board not in self.nodes:
            raise ValueError("the tree has no such node")

    def cells(self) -> list[tuple[str, float, float]]:
        return [("a1", 0, 0)]

    def pieces(self, board: str) -> list[list[tuple[int, str]]]:
        return [[]]

    def path(self, move: str) -> list[str]:
        return []


def _letters() -> Iterator[str]:
    for length in count(1):
        yield from map("".join, product(ascii_lowercase, repeat=length))


def _leaf(given: Any, place: str) -> int:
    if isinstance(given, bool) or not isinstance(given, Real):
        is_plain = isinstance(given, str | bool | None)
        found = quote(given) if is_plain else f"of type {type(given).__name__}"
        raise InputError(f"{place} is {found}: a tree holds only whole numbers and lists")
    number: Any = given
    if number < -LARGEST_EVALUATION or number > LARGEST_EVALUATION:
        raise InputError(f"{place} is outside -{LARGEST_EVALUATION} to {LARGEST_EVALUATION}")
    if number % 1 != 0:
        raise InputError(f"{place} is {number}, which is not a whole number")
    return int(number)


# It is in no registry: a typed tree is not a game that a config or the page could choose.
_MEMBER = registry.Member("game", "typed-tree", lambda: None, lambda: "1", "")


class TypedTree(Rules):
    """The game of one typed tree. MAX is seat 0, and moves first."""

    def __init__(self, tree: Nested) -> None:
        game = _TreeGame(tree)
        self._nodes = game.nodes
        self.height = max(board.count(".") for board in game.nodes)
        choice = registry.Choice(_MEMBER, {"tree": str(game.nodes[_ROOT])})
        super().__init__(choice, load("adapters.game").PythonGame(game))

    def subtree(self, position: Position) -> Any:
        """What was typed there: a list, or a leaf's value for seat 0."""
        return self._nodes[str(position).split()[0]]

    def __repr__(self) -> str:
        return f"<TypedTree {shorten(self._nodes[_ROOT], 80)}>"

    def __reduce__(self) -> tuple[Callable[..., Rules], tuple[Any]]:
        return TypedTree, (self._nodes[_ROOT],)

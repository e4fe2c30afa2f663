"""The tree of a search. Its large nodes are recorded, and the rest by searching again."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from moveorder import registry
from moveorder.drawing import search_tree as figure
from moveorder.errors import FileError, InputError, PluginError, SpecError, quote
from moveorder.files import write_file
from moveorder.plugins.adapting import label_of
from moveorder.position import Move, Position
from moveorder.searching import Searcher, SearchResult, _checked
from moveorder_engines.search.observing import Recorder

# A recording keeps the children of nodes that hold at least one part in this many of it.
DETAIL = 200

Address = tuple[int, ...]


@dataclass(eq=False, repr=False)
class TreeNode:
    """One visit of a search. Windows and values are the root seat's."""

    move: Move | None  # None at the root
    ply: int
    depth: int  # still to go
    alpha: int
    beta: int
    value: int | None  # None if a limit stopped it
    tried: int
    listed: int
    nodes: int  # in its subtree, itself included
    wasted: int  # those of them under a move that was tried before the one that cut
    ending: str  # "searched", "cutoff", "horizon", "game-over", "table" or "stopped"
    _search: "TreeSearch"
    _parent: "TreeNode | None" = None
    _number: int = 0
    _children: "tuple[TreeNode, ...]" = field(default=())  # empty until recorded
    _skipped: tuple[Move, ...] = ()

    @property
    def children(self) -> "tuple[TreeNode, ...]":
        """In the order tried. A move that was searched again appears again."""
        return self._opened()._children

    @property
    def skipped(self) -> tuple[Move, ...]:
        """The moves that a cutoff spared, in the order in which they were waiting."""
        return self._opened()._skipped

    @property
    def bound(self) -> str | None:
        """Whether `value` is "exact", or a "lower" or "upper" bound."""
        if self.value is None:
            return None
        is_leaf = self.ending == "horizon" and not self._search.has_quiescence
        if is_leaf or self.ending == "game-over" or self.alpha < self.value < self.beta:
            return "exact"
        return "lower" if self.value >= self.beta else "upper"

    @property
    def line(self) -> tuple[Move, ...]:
        """The moves from the root."""
        return (*self._parent.line, self.move) if self._parent and self.move else ()

    @cached_property
    def position(self) -> Position:
        if self._parent and self.move:
            return self._parent.position._after(self.move)
        return self._search.position

    @property
    def _address(self) -> Address:
        return (*(self._parent._address if self._parent else ()), self._number)

    def _adopt(self, children: "Iterable[TreeNode]", skipped: Iterable[Move]) -> None:
        adopted = tuple(children)
        for number, child in enumerate(adopted):
            child._parent, child._number = self, number
        self._skipped, self._children = tuple(skipped), adopted

    def _opened(self) -> "TreeNode":
        if self.nodes > 1 and not self._children:
            (again,) = self._search.record(self._address, self.nodes)
            self._adopt(again._children, again._skipped)
        return self

    def __repr__(self) -> str:
        return f"<TreeNode {' '.join(map(str, self.line)) or 'root'}: {self.nodes:,} nodes>"


@dataclass(frozen=True, repr=False)
class SearchTree:
    """What `search_tree` gives. It draws itself in a notebook."""

    label: str
    result: SearchResult  # the same as from `search`
    passes: tuple[TreeNode, ...]  # the root, once for each iteration and each window
    learned: dict[str, list[tuple[Move, int]]]  # the ordering's tables after the search

    @property
    def root(self) -> TreeNode:
        """The root in its last pass."""
        return self.passes[-1]

    @property
    def wasted(self) -> int:
        return sum(root.wasted for root in self.passes)

    def node(self, line: str | Iterable[Move | str]) -> TreeNode:
        """The last visit at the end of a line of moves, such as "d3 c5"."""
        node = self.root
        for move in line.split() if isinstance(line, str) else line:
            visits = [child for child in node.children if move in (child.move, str(child.move))]
            if not visits:
                tried = " ".join(str(child.move) for child in node.children) or "no move"
                place = " ".join(map(str, node.line)) or "the start"
                raise InputError(f"after {place} the search tried {tried}, not {quote(str(move))}")
            node = visits[-1]
        return node

    def svg(
        self, line: str | Iterable[Move | str] | None = None, *, scale: int | None = None
    ) -> str:
        """The figure, opened along `line`. Its full width stands for `scale` nodes, if more."""
        if line is None:
            opened = max(self.root.children, key=_interest, default=self.root)
        else:
            opened = self.node(line)
        return figure.draw(self, opened, max(scale or 0, self.result.nodes))

    def save(
        self,
        path: str | PathLike[str],
        line: str | Iterable[Move | str] | None = None,
        *,
        scale: int | None = None,
    ) -> None:
        """Write the figure to an .svg file."""
        if Path(path).suffix.lower() != ".svg":
            raise FileError(f"cannot write {path}: a search tree is saved as .svg")
        write_file(Path(path), self.svg(line, scale=scale))

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return f"<SearchTree {self.label}: {self.result.nodes:,} nodes, {self.wasted:,} wasted>"


def _interest(node: TreeNode) -> tuple[bool, int]:
    return node.ending == "cutoff", node.wasted


class TreeSearch:
    """A search that can be repeated exactly, and stopped from another thread."""

    def __init__(
        self, position: Position, depth: int, ordering: Any, algorithm: str, evaluation: Any
    ) -> None:
        chosen = registry.resolve("algorithm", algorithm)
        if "quiescence" not in chosen.member.parameters:
            raise SpecError(
                f"algorithm {chosen}: trees are recorded for the alpha-beta family only"
            )
        self.position = _checked(position)
        self.has_quiescence: bool = chosen.value("quiescence")
        self._depth = depth
        # Copies, as a plug-in object may learn, or be changed, between two recordings.
        self._members = deepcopy(
            {"ordering": ordering, "algorithm": algorithm, "evaluation": evaluation}
        )
        self._node_limit: int | None = None
        self.is_stopped = False
        self.searcher: Searcher | None = None  # while one is at work

    def run(self, node_limit: int | None = None, time_limit: float | None = None) -> SearchTree:
        searcher = self._new_searcher()
        result = searcher.search(
            self.position, self._depth, node_limit=node_limit, time_limit=time_limit
        )
        self._check_not_stopped()
        if result.status == "time-limit":  # where it stopped cannot be found again
            raise InputError(f"the search takes over {time_limit:g} seconds: choose a lower depth")
        self._node_limit = node_limit
        passes = self.record((), result.nodes)
        return SearchTree(label_of(self._members["ordering"]), result, passes, searcher.learned())

    def stop(self) -> None:
        self.is_stopped = True
        if searcher := self.searcher:
            searcher.stop()

    def record(self, address: Address, nodes: int) -> tuple[TreeNode, ...]:
        """The subtree at an address, which is known to have this many nodes."""
        recorder = Recorder(address, -(-nodes // DETAIL))
        searcher = self._new_searcher()
        searcher._engine.observer = recorder
        searcher.search(self.position, self._depth, node_limit=self._node_limit)
        self.searcher = None
        self._check_not_stopped()
        roots = self._assemble(recorder)
        if _total(roots) != nodes:
            raise PluginError(
                f"the search does not repeat itself ({nodes:,} nodes, then {_total(roots):,}): "
                "a plug-in depends on chance, on the clock or on something outside itself"
            )
        return roots

    def _new_searcher(self) -> Searcher:
        self.searcher = searcher = Searcher(self.position.game, **deepcopy(self._members))
        self._check_not_stopped()
        return searcher

    def _check_not_stopped(self) -> None:
        if self.is_stopped:
            raise InterruptedError("the search was stopped")

    def _assemble(self, recorder: Recorder) -> tuple[TreeNode, ...]:
        orphans: list[TreeNode] = []
        skipped: list[Move] = []
        for code, ply, depth, alpha, beta, value, *counts, ending in recorder.records():
            move = None if code is None else Move(self.position.game, code)
            if ending == "skipped" and move:
                skipped.append(move)
                continue
            tried, listed, nodes, wasted = counts
            known = None if ending == "stopped" else value
            node = TreeNode(
                move, ply, depth, alpha, beta, known, tried, listed, nodes, wasted, ending, self
            )
            first = len(orphans)
            while first and orphans[first - 1].ply > ply:
                first -= 1
            node._adopt(orphans[first:], skipped)
            orphans[first:], skipped = [node], []
        for number, root in enumerate(orphans):
            root._number = number
        return tuple(orphans)


def _total(roots: Iterable[TreeNode]) -> int:
    return sum(root.nodes for root in roots)


def search_tree(
    position: Position,
    depth: int,
    *,
    ordering: Any = "none",
    algorithm: str = "alpha-beta",
    evaluation: Any = "strength",
    node_limit: int | None = None,
) -> SearchTree:
    """The tree of the search that `search` makes with the same arguments."""
    return TreeSearch(position, depth, ordering, algorithm, evaluation).run(node_limit)

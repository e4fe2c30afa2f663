"""The record of a search. Its large nodes are kept, and the rest are found by searching again."""

from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from moveorder.errors import InputError, PluginError, SpecError
from moveorder.games.position import Move, Position
from moveorder.members.plugins.registering import label_of
from moveorder.search.building import BuiltInSearcher
from moveorder.search.fitting import fitted, refuse_chance
from moveorder.search.idle import refuse_idle
from moveorder.search.result import SearchResult
from moveorder.search.searcher import game_of
from moveorder.search.subject import Subject, algorithm_of, limits_of, selectivities_of
from moveorder_engines.search.observing import Recorder

# A recording keeps the children of nodes that hold at least one part in this many of it.
DETAIL = 200
Address = tuple[int, ...]  # the number of the pass, then of each child on the way


@dataclass(eq=False, repr=False)
class TreeNode:
    """One visit of a search. Windows and values are the root seat's."""

    move: Move | None  #: The move that leads here. It is None at the root.
    ply: int  #: The plies from the root.
    depth: int  #: The plies still to go.
    alpha: int  #: The lower end of the window on entry.
    beta: int  #: The upper end of that window.
    value: int | None  #: The value, or None if a limit stopped it.
    tried: int  #: The number of moves that it searched.
    listed: int  #: The number of moves that it had.
    nodes: int  #: The nodes in its subtree, itself included.
    wasted: int  #: Those of them under a move that was tried before the one that cut.
    ending: str  #: "searched", "cutoff", "horizon", "game-over", "table", "settled" or "stopped".
    is_trial: bool  #: Whether a selectivity searched it only to decide something.
    recording: "Recording"
    below: "list[TreeNode]"  # as far as they were kept, with the moves that were not searched
    parent: "TreeNode | None" = None  #: The node above it.

    @cached_property
    def children(self) -> "tuple[TreeNode, ...]":
        """The visits below it, in order. A move that was searched again appears again."""
        if self.nodes > 1 and not self.below:
            self.record_in_detail()
        for node in self.below:
            node.parent = self
        return tuple(node for node in self.below if node.ending not in ("skipped", "pruned"))

    @property
    def skipped(self) -> tuple[Move, ...]:
        """The moves that a cutoff spared, in the order in which they were waiting."""
        return self._unsearched("skipped")

    @property
    def pruned(self) -> tuple[Move, ...]:
        """The moves that a selectivity left out."""
        return self._unsearched("pruned")

    @property
    def extension(self) -> int:
        """The plies that a selectivity added to this move's search; below 0 if it took some."""
        is_selective = self.recording.is_selective
        return self.depth - self.parent.depth + 1 if self.parent and is_selective else 0

    @property
    def is_repeat(self) -> bool:
        """Whether its move has just been searched, less deep or in a narrower window."""
        if not self.parent or not self.address[-1] or self.is_trial:
            return False
        earlier = self.parent.children[self.address[-1] - 1]
        return earlier.move == self.move and not earlier.is_trial

    @property
    def bound(self) -> str | None:
        """Whether `value` is "exact", or a "lower" or "upper" bound."""
        if self.value is None:
            return None
        is_leaf = self.ending == "horizon" and not self.recording.algorithm.value("quiescence")
        if is_leaf or self.ending == "game-over" or self.alpha < self.value < self.beta:
            return "exact"
        return "lower" if self.value >= self.beta else "upper"

    @property
    def line(self) -> tuple[Move, ...]:
        """The moves from the root."""
        return (*self.parent.line, self.move) if self.parent and self.move else ()

    @cached_property
    def position(self) -> Position:
        """The position at this node."""
        if self.parent and self.move:
            game = self.parent.position.game
            return Position(game, game.engine.after(self.parent.position.state, self.move.code))
        return self.recording.position

    @cached_property
    def address(self) -> Address:
        if self.parent:
            return *self.parent.address, self.parent.children.index(self)
        return (self.recording.passes.index(self),)

    def record_in_detail(self) -> None:
        """One more search, in place of one for each child that is too small to have been kept."""
        self.below = self.recording.record(self.address, self.nodes)[0].below
        vars(self).pop("children", None)

    def _unsearched(self, ending: str) -> tuple[Move, ...]:
        _ = self.children  # which are recorded with them
        return tuple(node.move for node in self.below if node.move and node.ending == ending)

    def __repr__(self) -> str:
        return f"<TreeNode {' '.join(map(str, self.line)) or 'root'}: {self.nodes:,} nodes>"


class Recording:
    """A search that can be repeated exactly, and stopped from another thread."""

    label: str  #: The ordering's name.
    result: SearchResult  #: The same result as `search` gives.
    passes: tuple[TreeNode, ...] = ()  #: The root, once for each iteration and each window.
    learned: dict[str, list[tuple[Move, int]]]  #: The ordering's tables after the search.

    def __init__(self, position: Position, subject: Subject) -> None:
        refuse_chance(game_of(position), "tree", "a recorded tree")
        # A copy, as a plug-in object may learn, or be changed, between two recordings.
        self.position, self.subject = position, deepcopy(fitted(subject, position.game))
        self.label, self.algorithm = label_of(self.subject.ordering), algorithm_of(self.subject)
        if "quiescence" not in self.algorithm.member.parameters:
            raise SpecError(
                f"algorithm {self.algorithm}: trees are recorded for the alpha-beta family only"
            )
        self.is_selective = bool(selectivities_of(self.subject))
        self.is_stopped = False
        self.searcher: BuiltInSearcher | None = None  # while one is at work

    @property
    def root(self) -> TreeNode:
        """The root in its last pass."""
        return self.passes[-1]

    @property
    def wasted(self) -> int:
        """The nodes under moves that were tried before the one that cut."""
        return sum(root.wasted for root in self.passes)

    def run(self) -> Self:
        searcher, limits = self._new_searcher(), limits_of(self.subject)
        refuse_idle(self.subject, self.position.game)
        self.result = searcher.search(self.position, limits)
        self._check_not_stopped()
        if self.result.status == "time-limit":  # where it stopped cannot be found again
            raise InputError(
                f"the search takes over {limits.seconds:g} seconds: choose a lower depth"
            )
        self.passes, self.learned = tuple(self.record((), self.result.nodes)), searcher.learned()
        return self

    def stop(self) -> None:
        self.is_stopped = True
        if searcher := self.searcher:
            searcher.stop()

    def record(self, address: Address, nodes: int) -> list[TreeNode]:
        # The subtree at the address is known to have this many nodes.
        searcher = self._new_searcher()
        searcher.core.observer = recorder = Recorder(address, -(-nodes // DETAIL))
        searcher.search(self.position, limits_of(self.subject)._replace(seconds=0))
        self.searcher = None
        self._check_not_stopped()
        tops = self._assemble(recorder)
        if (total := sum(top.nodes for top in tops)) != nodes:
            raise PluginError(
                f"the search does not repeat itself ({nodes:,} nodes, then {total:,}): "
                "a plug-in depends on chance, on the clock or on something outside itself"
            )
        return tops

    def _assemble(self, recorder: Recorder) -> list[TreeNode]:
        """A node is recorded after its children, with a TreeNode's first fields in their order."""
        orphans: list[TreeNode] = []
        for code, *facts in recorder.records():
            move = None if code is None else Move(self.position.game, code)
            node = TreeNode(move, *facts, self, [])  # type: ignore[call-arg, arg-type]
            if node.ending == "stopped":
                node.value = None
            while orphans and orphans[-1].ply > node.ply:
                node.below.insert(0, orphans.pop())
            orphans.append(node)
        return orphans

    def _new_searcher(self) -> BuiltInSearcher:
        self.searcher = searcher = BuiltInSearcher(deepcopy(self.subject), self.position.game)
        self._check_not_stopped()
        return searcher

    def _check_not_stopped(self) -> None:
        if self.is_stopped:
            raise InterruptedError("the search was stopped")

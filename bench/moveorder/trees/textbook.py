"""What the textbook picture of a search shows: its nodes, their types and the principal line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from moveorder.errors import InputError, counted, shorten
from moveorder.games.position import Move, Position
from moveorder.games.typed_tree import TypedTree
from moveorder.trees.recording import Recording, TreeNode
from moveorder.trees.tree_figure import SIGNS, other_work, treatment_of
from moveorder_engines.core import WINDOW_END

ALPHA, MINUS = "\N{GREEK SMALL LETTER ALPHA}", "\N{MINUS SIGN}"
MOST_DRAWN = 300
_MOST_PRUNED = 3  # of a game's moves at one node; more are drawn as one
# SSS* and DUAL* start with a null window at one end.
_ENDS = {-WINDOW_END: "-∞", 1 - WINDOW_END: "-∞+1", WINDOW_END - 1: "∞-1", WINDOW_END: "∞"}
_NOTES = {"game-over": "end", "table": "table", "stopped": "stopped", "settled": "ended"}
_MEANINGS = {
    "again": "the move is searched a second time",
    "reduced": "the move is searched less deep",
    "extended": "the move is searched a ply deeper",
    "trial": "the selectivity searches this only to decide something",
    "ended": "the selectivity ended the node",
    "pruned": "the selectivity left it out",
    "table": "the transposition table gave the value",
    "end": "the game is over",
    "stopped": "the limit ended the search here",
}


class TooLargeError(InputError):
    def __init__(self) -> None:
        super().__init__(
            f"the textbook picture holds at most {MOST_DRAWN} nodes, pruned ones included, and "
            "this one needs more: search a smaller tree, or draw a part with textbook(line)"
        )


@dataclass(eq=False)
class Drawn:
    """A node of the picture. Without a visit, the search never came to it."""

    name: str  # of the move that leads here
    shape: str  # "max", "min" or "leaf"; "rest" stands for several pruned moves
    visit: TreeNode | None = None
    value: int | None = None
    bound: str | None = "exact"
    notes: list[str] = field(default_factory=list)
    children: "list[Drawn]" = field(default_factory=list)
    rank: int | None = None  # among its siblings, unless they were visited from left to right
    is_cut_off: bool = False  # the top of a pruned branch
    is_principal: bool = False

    @property
    def kind(self) -> str | None:
        """Knuth and Moore's type, by how the visit came out."""
        if self.is_box or not self.visit or self.visit.ending not in ("searched", "cutoff"):
            return None
        if self.bound == "exact":
            return "PV"
        return "cut" if self.visit.ending == "cutoff" else "all"

    @property
    def is_box(self) -> bool:
        return self.shape in ("leaf", "rest")

    @property
    def value_text(self) -> str:
        if self.shape == "rest":
            return "…"
        if self.value is None or self.bound is None:
            return "?" if self.visit else ""
        is_plain = self.bound == "exact" and not self.children
        return ("" if is_plain else SIGNS[self.bound]) + _number(self.value)

    @property
    def labels(self) -> list[str]:
        if not self.visit:
            return self.notes
        alpha, beta = _number(self.visit.alpha), _number(self.visit.beta)
        if self.is_box:
            return [f"{ALPHA} {alpha}", f"β {beta}", *self.notes]
        return [*filter(None, [self.kind]), f"({alpha}, {beta})", *self.notes]

    def walk(self) -> "Iterator[Drawn]":
        yield self
        for child in self.children:
            yield from child.walk()


def drawn_trees(tree: Recording, tops: Sequence[TreeNode]) -> list[Drawn]:
    """One tree for each of `tops`, which are visits of one position."""
    reader = _Reader(tree)
    # Before any node is opened, as that may mean searching again.
    if not reader.typed and sum(top.nodes for top in tops) > MOST_DRAWN:
        raise TooLargeError
    roots = [reader.visited(top) for top in tops]
    for depth in {top.depth for top in tops}:
        passes = [root for root, top in zip(roots, tops, strict=True) if top.depth == depth]
        _mark_principal_line(passes, tree.result.move if depth == tree.result.depth else None)
    return roots


class _Reader:
    def __init__(self, tree: Recording) -> None:
        start, opponents = tree.position, tree.algorithm.value("opponents")
        self.typed = start.game if isinstance(start.game, TypedTree) else None
        self._seat, self._game = start.turn, start.game
        self._has_layers = opponents == "best-reply" and start.game.players > 2
        self._numbers = count(1)

    def visited(self, node: TreeNode) -> Drawn:
        drawn = self._new(node.move, node.position, node.ply)
        drawn.visit, drawn.value, drawn.bound = node, node.value, node.bound
        if drawn.shape == "leaf":  # a typed one: what carries it to the horizon is left out
            drawn.bound = node.bound and "exact"
            return drawn
        if node.ending in _NOTES:
            drawn.notes.append(_NOTES[node.ending])
        if node.ending == "game-over" or (node.ending == "horizon" and not self.typed):
            drawn.shape = "leaf"
        elif node.ending not in ("horizon", "table"):
            drawn.children = [self.visited(child) for child in node.children]
            for child, visit in zip(drawn.children, node.children, strict=True):
                if treatment := "again" if visit.is_repeat else treatment_of(visit):
                    child.notes.append(treatment)
            if self.typed:
                drawn.children = self._as_typed(node, drawn.children)
            else:
                drawn.children += self._unsearched(node, node.pruned, ["pruned"])
                drawn.children += self._unsearched(node, node.skipped, [])
            for child in drawn.children:
                is_spared = not child.visit and "pruned" not in child.notes
                child.is_cut_off = node.ending == "cutoff" and is_spared
        return drawn

    def _as_typed(self, node: TreeNode, visits: list[Drawn]) -> list[Drawn]:
        """All the children, in the order in which they were typed."""
        children: list[Drawn] = []
        for move in node.position.legal_moves():
            made = [visit for visit in visits if visit.visit and visit.visit.move == move]
            children += made or self._unsearched(node, [move], ["pruned"] * (move in node.pruned))
        children += [visit for visit in visits if visit not in children]  # a selectivity's pass
        if children[: len(visits)] != visits:
            for rank, visit in enumerate(visits, start=1):
                visit.rank = rank
        return children

    def _unsearched(self, node: TreeNode, moves: Sequence[Move], notes: list[str]) -> list[Drawn]:
        if len(moves) > _MOST_PRUNED:
            return [self._counted(Drawn("", "rest", notes=[f"{len(moves)} moves", *notes]))]
        ply, depth = node.ply + 1, node.depth - 1
        found = [self._unvisited(move, node.position, ply, depth) for move in moves]
        return [replace(drawn, notes=drawn.notes + notes) for drawn in found]

    def _unvisited(self, move: Move, before: Position, ply: int, depth: int) -> Drawn:
        position = Position(self._game, self._game.engine.after(before.state, move.code))
        drawn = self._new(move, position, ply)
        if not self.typed:
            drawn.shape = drawn.shape if depth > 0 else "leaf"
        elif drawn.shape == "leaf":
            drawn.value = self.typed.subtree(position) * (-1 if self._seat else 1)
        elif depth > 0:
            drawn.children = [
                self._unvisited(reply, position, ply + 1, depth - 1)
                for reply in position.legal_moves()
            ]
        return drawn

    def _new(self, move: Move | None, position: Position, ply: int) -> Drawn:
        is_max = ply % 2 == 0 if self._has_layers else position.turn == self._seat
        drawn = Drawn(str(move or ""), "max" if is_max else "min")
        if self.typed and not isinstance(self.typed.subtree(position), list):
            drawn.shape = "leaf"
        if move and move.seat != self._seat and self._game.players > 2:
            drawn.notes.append(f"by {self._game.engine.seat_names()[move.seat]}")
        return self._counted(drawn)

    def _counted(self, drawn: Drawn) -> Drawn:
        if next(self._numbers) > MOST_DRAWN:
            raise TooLargeError
        return drawn


def _mark_principal_line(passes: list[Drawn], chosen: Move | None) -> None:
    """In the last pass, follow the root's value for as long as the search has proved it.

    Null windows prove a value by two bounds that meet, so every visit of a line has its say.
    """
    lower: dict[tuple[Move, ...], int] = defaultdict(lambda: -WINDOW_END)
    upper: dict[tuple[Move, ...], int] = defaultdict(lambda: WINDOW_END)
    for drawn in (drawn for root in passes for drawn in root.walk()):
        if drawn.visit and drawn.value is not None:
            line = drawn.visit.line
            if drawn.bound != "upper":
                lower[line] = max(lower[line], drawn.value)
            if drawn.bound != "lower":
                upper[line] = min(upper[line], drawn.value)
    candidates, value = passes[-1:], passes[-1].value
    while True:
        in_order = sorted(candidates, key=lambda drawn: drawn.rank or 0)
        latest = {drawn.visit.line: drawn for drawn in in_order if drawn.visit}
        proved = [line for line in latest if lower[line] == value == upper[line]]
        if not proved:
            return
        best = latest[next((line for line in proved if line == (chosen,)), proved[0])]
        best.is_principal, candidates = True, best.children


def summary_of(tree: Recording, roots: Sequence[Drawn]) -> str:
    result, shown = tree.result, [drawn for root in roots for drawn in root.walk()]
    if result.status != "ok" or result.value is None:
        facts = [f"stopped at the {result.status.replace('-', ' ')}"]
    else:
        facts = [f"best move {result.move}"] if result.move else []
        facts.append(f"value {_number(result.value)}")
    visits = sum(drawn.visit is not None for drawn in shown)
    if tuple(root.visit for root in roots) != tree.passes:
        return " · ".join([*facts, f"{visits} of {counted(result.nodes, 'node')} shown"])
    leaves = [drawn for drawn in shown if drawn.shape == "leaf"]
    searched = sum(drawn.visit is not None and drawn.value is not None for drawn in leaves)
    is_once = len(roots) == 1 and not any("again" in drawn.notes for drawn in shown)
    if is_once and isinstance(tree.position.game, TypedTree):
        facts.append(f"{searched} of {counted(len(leaves), 'leaf', 'leaves')} searched")
    else:
        facts.append(f"{counted(searched, 'leaf', 'leaves')} searched")
    facts.append(counted(result.nodes, "node"))
    if visits < result.nodes:
        facts[-1] = f"{counted(visits, 'node')}, and {result.nodes - visits:,} below early leaves"
    return " · ".join([*facts, *other_work(tree)])


def heading_of(tree: Recording, root: Drawn) -> str:
    assert root.visit
    if root.visit.line:
        return f"After {shorten(' '.join(map(str, root.visit.line)), 80)}"
    if len(tree.passes) == 1:
        return ""
    number = tree.passes.index(root.visit) + 1
    return f"Pass {number} of {len(tree.passes)}, to depth {root.visit.depth}"


def remarks_on(tree: Recording, shown: list[Drawn]) -> Iterator[str]:
    if not isinstance(tree.position.game, TypedTree):
        yield "Moves stand in the order of visit."
    elif any(each.visit and each.visit.ending == "horizon" and not each.is_box for each in shown):
        yield "Where a pass stops above the leaves, no value was typed, so it takes 0."
    if tree.position.game.players > 2:
        yield "“by” names the opponent whose move leads to a node."
    for note, meaning in _MEANINGS.items():
        if any(note in drawn.notes for drawn in shown):
            yield f"“{note}”: {meaning}."


def _number(value: int) -> str:
    return _ENDS.get(value, str(value)).replace("-", MINUS)

"""The built-in selectivities. A margin is in pieces: the game's `piece_worth` makes it points."""

from typing import Annotated, Any, Literal

from moveorder.members.orderings import Depth
from moveorder.members.parameters import Between, Needs
from moveorder.members.registry import built_in
from moveorder_engines import load

_SOME_DEPTH = Needs(lambda it: it.min_depth <= it.max_depth, "while min_depth is above max_depth")
_CHECKS = Needs(lambda it: it.checks, "with checks=false")
_EITHER = Needs(lambda it: it.checks, "but turn off the last thing that it extends")

Bound = Annotated[Depth, _SOME_DEPTH]
Count = Annotated[int, Between(1, 10_000)]
Plies = Annotated[int, Between(0, 64)]
Shift = Annotated[float, Between(-8, 8)]
Share = Annotated[float, Between(0, 1)]
Margin = Annotated[float, Between(0, 10_000)]


@built_in("selectivity", "none", revision=1)
def none() -> Any:
    """Full width: every move is searched to the same depth. The default."""
    return load("selectivities.stacked").FullWidth()


@built_in("selectivity", "lmr", revision=1)
def lmr(
    min_depth: Depth = 3,
    full_moves: Count = 2,
    base: Shift = 0.75,
    scale: Annotated[float, Between(0, 8)] = 0.45,
    step: Annotated[int, Between(1, 8)] = 1,
    in_open_window: Shift = -1.0,
    when_worse: Shift = 0.0,
    keep: Plies = 1,
) -> Any:
    """Late quiet moves are searched less deep, and again if they surprise. Unsound where a move
    that the ordering puts late pays off only at full depth."""
    return load("selectivities.late_moves").LateMoveReductions().set_up(**locals())


@built_in("selectivity", "late-move-pruning", revision=1)
def late_move_pruning(
    min_depth: Bound = 1,
    max_depth: Bound = 4,
    moves: Count = 3,
    growth: Annotated[float, Between(0, 1000)] = 2.0,
    when_worse: Share = 0.5,
) -> Any:
    """Near the horizon, late quiet moves are not searched. Unsound where the ordering puts the
    only good move late."""
    return load("selectivities.late_moves").LateMovePruning().set_up(**locals())


@built_in("selectivity", "null-move", revision=1)
def null_move(
    min_depth: Depth = 2,
    reduction: Plies = 2,
    per_depth: Share = 0.25,
    verify_depth: Plies = 0,
    when_cramped: bool = False,
) -> Any:
    """A node ends if even a pass reaches beta in a shallower search. Unsound in zugzwang, and
    where a threat needs the full depth to show."""
    return load("selectivities.margins").NullMove().set_up(**locals())


@built_in("selectivity", "futility", revision=1)
def futility(
    min_depth: Bound = 1,
    max_depth: Bound = 6,
    base: Margin = 0.5,
    margin: Margin = 1.0,
    reverse: Margin = 1.0,
    exchange: Margin = 1.0,
    quiescence: Margin = 1.0,
) -> Any:
    """Near the horizon, an evaluation far above beta ends a node, and one far below alpha prunes
    its moves. Unsound where the value swings by more than the margin, as after a sacrifice."""
    return load("selectivities.margins").Futility().set_up(**locals())


@built_in("selectivity", "probcut", revision=1)
def probcut(
    min_depth: Depth = 5,
    reduction: Depth = 4,
    margin: Margin = 2.0,
    moves: Literal["all", "gains"] = "all",
    both_ways: bool = True,
) -> Any:
    """A node ends if a shallow search lies a margin outside its window. Unsound where shallow
    values predict deep ones badly."""
    probcut = load("selectivities.margins").ProbCut()
    probcut.only_gains, probcut.both_ways = moves == "gains", both_ways
    return probcut.set_up(min_depth, reduction=reduction, margin=margin)


@built_in("selectivity", "singular", revision=1)
def singular(min_depth: Depth = 6, margin: Margin = 0.5, staleness: Plies = 3) -> Any:
    """The table's move gains a ply if at half the depth no other comes near it. Unsound in that
    the value then depends on what the table holds."""
    return load("selectivities.extensions").Singular().set_up(**locals())


@built_in("selectivity", "forcing", revision=1)
def forcing(
    checks: bool = True,
    sacrifices: Annotated[bool, _CHECKS] = False,
    lone_replies: Annotated[bool, _EITHER] = True,
) -> Any:
    """A move that forces an answer, such as a check, gains a ply, and so does a lone reply. It
    overlooks nothing, but is unsound in comparing lines of unequal length."""
    return load("selectivities.extensions").Forcing().set_up(**locals())

"""The built-in orderings. With `seats=false`, a move's identity leaves out who plays it."""

from typing import Annotated, Any, Literal

from moveorder.errors import SpecError
from moveorder.members.parameters import Between, Needs
from moveorder.members.registry import alias, built_in
from moveorder_engines import load

_BY_PLACES = Needs(lambda it: it.rule in ("move-ahead", "pos"), "unless rule is move-ahead or pos")
_LOOKAHEAD = Needs(lambda it: it.lookahead, "without lookahead")

Depth = Annotated[int, Between(1, 64)]
Places = Annotated[int, Between(1, 100_000), _BY_PLACES]
Rule = Literal["move-to-front", "transpose", "move-ahead", "pos"]
Credit = Literal["best", "cutoffs"]


@built_in("ordering", "none", revision=1)
def none() -> Any:
    """Natural order: by origin, then by destination."""
    return load("orderings.fixed").Natural()


@built_in("ordering", "history-ads", revision=1)
def history_ads(
    rule: Rule = "move-to-front",
    k: Places = 2,
    limit: Annotated[int, Between(0, 100_000)] = 0,
    lists: Literal["one", "side", "ply"] = "one",
    seats: bool = True,
) -> Any:
    """Moves that have cut, in a self-organising list; `limit=0` lets it grow freely."""
    if rule == "pos" and 0 < limit < k:
        raise SpecError(f"ordering history-ads: no move can enter place k={k} of limit={limit}")
    return load("orderings.history_ads").HistoryADS(rule, k, limit, lists, seats)


@built_in("ordering", "history", revision=1)
def history(
    weight: Literal["exponential", "square", "one"] = "exponential",
    credit: Credit = "best",
    ageing: Annotated[int, Between(0, 62)] = 0,
    seats: bool = True,
) -> Any:
    """Moves by their credit as best moves, which each search first halves `ageing` times."""
    return load("orderings.history").History(weight, credit == "cutoffs", ageing, seats)


@built_in("ordering", "killer", revision=1)
def killer(slots: Annotated[int, Between(1, 64)] = 2, seats: bool = True) -> Any:
    """Each ply's latest cutoff moves, newest first."""
    return load("orderings.killer").Killer(slots, seats)


@built_in("ordering", "threat-ads", revision=1)
def threat_ads(rule: Rule = "move-to-front", k: Places = 2) -> Any:
    """In a Best-Reply layer, opponents by a self-organising list of those who have cut."""
    return load("orderings.threat_ads").ThreatADS(rule, k)


@built_in("ordering", "countermove", revision=1)
def countermove() -> Any:
    """The move that last refuted the previous move."""
    return load("orderings.countermove").Countermove()


@built_in("ordering", "tt", revision=1)
def table_move() -> Any:
    """The transposition table's move. It needs an algorithm with a table."""
    return load("orderings.fixed").TableMove()


@built_in("ordering", "refutation", revision=1)
def refutation() -> Any:
    """The line that answered each root move in the last iteration. It needs deepening."""
    return load("orderings.refutation").Refutation()


@built_in("ordering", "static", revision=1)
def static(min_depth: Depth = 2) -> Any:
    """Moves by the evaluation after them. One probe each."""
    return load("orderings.probing").Static(min_depth)


@built_in("ordering", "fewest-replies", revision=1)
def fewest_replies(min_depth: Depth = 2) -> Any:
    """Moves by how few replies they leave. One probe each."""
    return load("orderings.probing").FewestReplies(min_depth)


@built_in("ordering", "shallow", revision=1)
def shallow(depth: Depth = 2, min_depth: Depth = 4) -> Any:
    """Moves by a search of `depth` plies, their own included. Its nodes are probes."""
    return load("orderings.searching").Shallow(*_inner_search(), depth, min_depth)


@built_in("ordering", "random", revision=1)
def random(seed: Annotated[int, Between(0, 2**63)] = 0, fixed: bool = False) -> Any:
    """A seeded shuffle for each position; with `fixed=true`, one for the whole game."""
    return load("orderings.fixed").Shuffled(seed, by_position=not fixed)


@built_in("ordering", "reverse", revision=1)
def reverse() -> Any:
    """Natural order, backwards."""
    return load("orderings.fixed").Reverse()


@built_in("ordering", "minimal", revision=1)
def minimal() -> Any:
    """The least tree that any order gives plain alpha-beta. Its own work is not counted."""
    return load("orderings.minimal").Minimal(*_inner_search())


@built_in("ordering", "oracle", revision=2)
def oracle() -> Any:
    """A true best move first. Its own work is not counted: a reference, not a rival."""
    return load("orderings.searching").Oracle(*_inner_search())


@built_in("ordering", "worst", revision=2)
def worst() -> Any:
    """Moves from the truly worst to the best. Like `oracle`, it is a reference and not counted."""
    return load("orderings.searching").Worst(*_inner_search())


@built_in("ordering", "probe-recall", revision=3)
def probe_recall(
    lookahead: bool = True,
    min_moves: Annotated[int, Between(2, 10_000), _LOOKAHEAD] = 16,
    probe_depth: Depth = 4,
    mobility: Annotated[int, Between(0, 10_000)] = 8,
    by_ply: bool = True,
    exact: bool = True,
) -> Any:
    """Looks ahead on the first line, probes near the root, and recalls good moves elsewhere."""
    ranking = load("orderings.probe_recall").ProbeRecall(probe_depth, mobility, by_ply, exact)
    if not lookahead:
        return ranking
    inner = load("search.alpha_beta").AlphaBeta()
    return load("orderings.searching").Lookahead(inner, ranking, 2, min_moves)


alias("ordering", "best", "probe-recall")


def _inner_search() -> tuple[Any, Any]:
    return load("search.alpha_beta").AlphaBeta(), history_ads()

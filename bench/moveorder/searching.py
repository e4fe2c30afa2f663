"""Searches and perft from Python."""

import math
import numbers
from dataclasses import dataclass
from typing import Any

from moveorder import registry
from moveorder.errors import InputError, SpecError, quote
from moveorder.plugins import bases
from moveorder.plugins.adapting import adapt_ordering, as_spec, build_evaluation, build_ordering
from moveorder.position import Move, Position, Rules
from moveorder_engines import load
from moveorder_engines.core import DEEPEST
from moveorder_engines.search.base import Search

MAX_NODE_LIMIT = 10**18


@dataclass(frozen=True)
class Diagnostics:
    """Why an ordering did as it did. The counts cover all iterations and re-searches."""

    nodes_by_ply: tuple[int, ...]
    cutoffs_by_rank: tuple[int, ...]  # from the first move tried; the 32nd includes all later

    @property
    def first_move_cutoff_rate(self) -> float | None:
        """The share of cutoffs that the first move made."""
        return self.cutoffs_by_rank[0] / sum(self.cutoffs_by_rank) if self.cutoffs_by_rank else None


@dataclass(frozen=True)
class SearchResult:
    """After a limit, `value`, `move` and `depth` are those of the last whole iteration, if any."""

    value: int | None  # for the seat to move
    move: Move | None
    nodes: int
    probes: int
    seconds: float  # of CPU
    depth: int | None
    researches: int
    status: str  # "ok", "node-limit", "time-limit" or "stopped"
    quiescence_nodes: int = 0
    diagnostics: Diagnostics | None = None

    @property
    def branching_factor(self) -> float | None:
        """The effective branching factor: the depth-th root of the nodes."""
        return self.nodes ** (1 / self.depth) if self.depth else None


class Searcher:
    """Searches that share their tables, as those of a trial do. Use it on one thread at a time."""

    def __init__(
        self,
        game: Rules,
        *,
        ordering: Any = "none",
        algorithm: str = "alpha-beta",
        evaluation: Any = "strength",
        diagnostics: bool = False,
    ) -> None:
        if not isinstance(game, Rules):
            raise InputError(f"expected a game from moveorder.game, not {quote(game)}")
        self.game = game
        if isinstance(ordering, bases.Ordering):  # the object itself, so its owner can look inside
            ranker = adapt_ordering(ordering, lambda: ordering, game)
        else:
            choices = registry.resolve_stack("ordering", as_spec("ordering", ordering))
            ranker = build_ordering(choices, game)
        judge = build_evaluation(
            registry.resolve("evaluation", as_spec("evaluation", evaluation)), game
        )
        self._algorithm = registry.resolve("algorithm", algorithm).build()
        if getattr(self._algorithm, "quiescence", False) and not game._engine.has_forcing_moves:
            raise SpecError(f"algorithm {algorithm}: {game.name} has no quiescence search")
        self._engine: Search = self._algorithm.engine()
        self._engine.attach(game._engine, judge, ranker, diagnostics)
        self._running = False

    def search(
        self,
        position: Position,
        depth: int | None = None,
        *,
        node_limit: int | None = None,
        time_limit: float | None = None,
    ) -> SearchResult:
        """Search to `depth`, within `node_limit` nodes + probes and `time_limit` seconds."""
        if _checked(position).game != self.game:
            raise InputError(f"this searcher plays {self.game}, not {position.game}")
        if depth is None and not (self._algorithm.deepening and (node_limit or time_limit)):
            raise InputError("give a depth, or else a limit and an algorithm with deepening=true")
        plies = DEEPEST if depth is None else _whole_number("depth", depth, 0, DEEPEST)
        if node_limit is not None:
            node_limit = _whole_number("node_limit", node_limit, 1, MAX_NODE_LIMIT)
        if time_limit is not None and not (
            isinstance(time_limit, int | float) and 0 < time_limit < math.inf
        ):
            raise InputError(f"time_limit must be above 0 seconds, not {quote(time_limit)}")
        engine = self._idle_engine()
        self._running = True
        try:
            status, seconds = engine.run(position._state, plies, node_limit or 0, time_limit or 0)
        finally:
            self._running = False
        value, code = engine.outcome()
        counts = engine.diagnosis()
        return SearchResult(
            value=value,
            move=None if code is None else Move(self.game, code),
            nodes=engine.nodes,
            probes=engine.probes,
            seconds=seconds,
            depth=None if value is None else engine.completed_depth,
            researches=engine.researches,
            status=status,
            quiescence_nodes=engine.quiescence_nodes,
            diagnostics=None if counts is None else Diagnostics(*map(tuple, counts)),
        )

    def reset(self) -> None:
        """Empty the tables, as at the start of a trial."""
        self._idle_engine().start_trial()

    def stop(self) -> None:
        """From another thread: end the search in progress, or else the next one."""
        self._engine.stop()

    def learned(self) -> dict[str, list[tuple[Move, int]]]:
        """The ordering's tables by title, each a list of (move, score) with the best first."""
        return {
            title: [(Move(self.game, code), score) for code, score in entries]
            for title, entries in self._idle_engine().ordering.learned().items()
        }

    def _idle_engine(self) -> Search:
        if self._running:
            raise RuntimeError("this Searcher is in the middle of a search")
        return self._engine


def search(
    position: Position,
    depth: int | None = None,
    *,
    ordering: Any = "none",
    algorithm: str = "alpha-beta",
    evaluation: Any = "strength",
    node_limit: int | None = None,
    time_limit: float | None = None,
    diagnostics: bool = False,
) -> SearchResult:
    """One search, from empty tables."""
    searcher = Searcher(
        _checked(position).game,
        ordering=ordering,
        algorithm=algorithm,
        evaluation=evaluation,
        diagnostics=diagnostics,
    )
    return searcher.search(position, depth, node_limit=node_limit, time_limit=time_limit)


def perft(position: Position, depth: int) -> int:
    """The number of leaves `depth` plies down, in the real turn order."""
    plies = _whole_number("depth", depth, 0, DEEPEST)
    return int(load("search.perft").perft(_checked(position).game._engine, position._state, plies))


def _checked(position: Position) -> Position:
    if not isinstance(position, Position):
        raise InputError(f"expected a position, as from game.start(), not {quote(position)}")
    return position


def _whole_number(name: str, given: Any, lowest: int, highest: int) -> int:
    whole = isinstance(given, numbers.Integral) or (isinstance(given, float) and given.is_integer())
    if isinstance(given, bool) or not whole or not lowest <= int(given) <= highest:
        raise InputError(
            f"{name} must be an integer from {lowest} to {highest:,}, not {quote(given)}"
        )
    return int(given)

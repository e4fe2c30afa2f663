"""One variant's searches of a trial."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from moveorder.jobs.tasks import Spec, Task
from moveorder.position import Move, game
from moveorder.registry import KINDS
from moveorder.searching import Searcher
from moveorder_engines.core import DEEPEST


@dataclass(frozen=True)
class SearchTask(Task):
    """From a trial's positions to a row for each search, as `analysis.searches.rows` reads it."""

    game: str
    ordering: str
    algorithm: str
    evaluation: str
    depth: int | None
    node_limit: int | None
    time_limit: float | None
    reset: str
    diagnostics: bool
    leaders: bool

    def specs(self) -> Iterable[Spec]:
        return [(kind, getattr(self, kind)) for kind in KINDS]

    def start(self) -> Callable[[Sequence[bytes]], Any]:
        searcher = Searcher(
            game(self.game),
            ordering=self.ordering,
            algorithm=self.algorithm,
            evaluation=self.evaluation,
            diagnostics=self.diagnostics,
        )
        return partial(self._search, searcher)

    def _search(self, searcher: Searcher, states: Sequence[bytes]) -> list[list[Any]]:
        engine, rows = searcher._engine, []
        engine.warm_up()
        budget = self.depth or DEEPEST, self.node_limit or 0, self.time_limit or 0
        for turn, state in enumerate(states):
            if turn == 0 or self.reset == "turn":
                engine.start_trial()
            status, seconds = engine.run(state, *budget)
            value, code = engine.outcome()
            rows.append(
                [
                    status,
                    engine.nodes,
                    engine.probes,
                    engine.quiescence_nodes,
                    engine.researches,
                    round(seconds * 1e9),
                    max(engine.completed_depth, 0),
                    value,
                    None if code is None else str(Move(searcher.game, code)),
                    engine.diagnosis(),
                    _leader(searcher, state) if self.leaders else None,
                ]
            )
        return rows


def _leader(searcher: Searcher, state: bytes) -> tuple[str, int, int] | None:
    """The root seat's top move in the ordering's only table, its score, and the runner-up's."""
    tables = list(searcher.learned().values())
    seat = searcher.game._engine.turn(state)
    own = [entry for table in tables for entry in table if entry[0].seat == seat]
    if len(tables) != 1 or len(own) < 2:
        return None
    return "-".join(own[0][0].path), own[0][1], own[1][1]

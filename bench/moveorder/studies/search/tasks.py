"""One variant's searches of a trial, and a reference's of a single move."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

from moveorder.games.position import Position, Rules, game
from moveorder.jobs.tasks import Task
from moveorder.search.building import AnySearcher, build_searcher
from moveorder.search.result import SearchResult
from moveorder.search.subject import Limits, Subject, limits_of, settings_of
from moveorder.studies.search.analysis.stored import Search

BUDGETS_FOR_A_MOVE = 4  # so that a poor move nearly always reaches the depth of the whole search
# Stores of the first format name these even where they are not set.
_ALWAYS_NAMED = ("depth", "node_limit", "time_limit")


@dataclass(frozen=True)
class SearchTask(Task):
    """From a trial's positions to a `Search` for each."""

    game: str
    subject: Subject  # with its specs in their one spelling
    reset: str
    diagnostics: bool
    leaders: bool
    shortcuts: bool = True

    def subjects(self) -> list[Subject]:
        return [self.subject]

    def settings(self, repeat: int) -> dict[str, Any]:
        """The key of its series in a store."""
        own = {key: value for key, value in vars(self).items() if key != "subject"}
        subject = dict.fromkeys(_ALWAYS_NAMED) | dict(self.specs()) | settings_of(self.subject)
        subject.pop("engine_timeout", None)  # it changes no result
        if self.shortcuts:  # as stores without this key have it
            del own["shortcuts"]
        return {"searches": 1, "repeat": repeat, **own, **subject}

    def start(self) -> Callable[[Sequence[bytes]], Any]:
        rules = game(self.game)
        searcher = build_searcher(
            self.subject, rules, diagnostics=self.diagnostics, shortcuts=self.shortcuts
        )
        return partial(self._search, rules, searcher)

    def _search(self, rules: Rules, searcher: AnySearcher, states: Sequence[bytes]) -> list[Any]:
        rows, limits = [], limits_of(self.subject)
        searcher.warm_up()
        for turn, state in enumerate(states):
            if turn == 0 or self.reset == "turn":
                searcher.reset()
            found = searcher.search(position := Position(rules, state), limits)
            leader = _leader(searcher, position.turn) if self.leaders else None
            rows.append(_stored(found, leader))
        return rows


@dataclass(frozen=True)
class MoveTask(SearchTask):
    """From (position, move, depth) to the value of that move, from empty tables."""

    def settings(self, repeat: int) -> dict[str, Any]:
        return {**super().settings(repeat), "budgets_for_a_move": BUDGETS_FOR_A_MOVE}

    def _search(self, rules: Rules, searcher: AnySearcher, job: Sequence[Any]) -> list[Any]:
        state, move, depth = job
        position, whole = Position(rules, state), limits_of(self.subject)
        limits = Limits(depth, whole.nodes * BUDGETS_FOR_A_MOVE, whole.seconds * BUDGETS_FOR_A_MOVE)
        searcher.reset()
        return [searcher.value_of(position, position.move(move), limits)]


def _stored(found: SearchResult, leader: Sequence[Any] | None) -> Search:
    counts = found.diagnostics
    derived: dict[str, Any] = {
        "nanoseconds": round(found.seconds * 1e9),
        "plies": found.depth or 0,
        "move": found.move and str(found.move),
        "diagnosis": counts and tuple(vars(counts).values()),
        "leader": leader,
        "changes": _changes(found),
    }
    return Search._make(map((vars(found) | derived).__getitem__, Search._fields))


def _changes(found: SearchResult) -> list[tuple[int, str | None, int | None]]:
    """The work, move and value of each iteration that answers otherwise than the one before."""
    if len(found.iterations) == 1 and found.status == "ok":  # the rest of the row says it all
        return []
    runs = groupby(found.iterations, key=lambda each: (each.move, each.value))
    return [(next(run).work, *answer) for answer, run in runs]


def _leader(searcher: AnySearcher, seat: int) -> tuple[str, int, int] | None:
    """The root seat's top move in the ordering's only table, its score, and the runner-up's."""
    tables = list(searcher.learned().values())
    own = [entry for table in tables for entry in table if entry[0].seat == seat]
    if len(tables) != 1 or len(own) < 2:
        return None
    return "-".join(own[0][0].path), own[0][1], own[1][1]

"""A search as a store holds it, and whether it solves its position."""

from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

from moveorder.jobs.store import Store


class Search(NamedTuple):
    """To store another counter of `SearchResult`, and sum it in trials.csv, add it at the end.

    A store keeps the values alone, so older records get the defaults.
    """

    status: str
    nodes: int
    probes: int
    quiescence_nodes: int
    researches: int
    nanoseconds: int
    plies: int
    value: int | None
    move: str | None
    diagnosis: Sequence[Sequence[int]] | None  # the fields of `Diagnostics`
    leader: Sequence[Any] | None  # the ordering's top move, its score, and the runner-up's
    leaves: int | None = None
    changes: Sequence[Any] | None = None  # the work, move and value of each new answer
    glances: int | None = None
    shortcuts: Sequence[str] | None = None

    def solves(self, answer: dict[str, Any]) -> bool:
        return _solves(answer, self.move, self.value)

    def work_to_solution(self, answer: dict[str, Any]) -> int | None:
        """Of a search that solved it: the work after which every iteration did."""
        if self.changes is None:
            return None
        lasting = self.nodes + self.probes + self.quiescence_nodes
        for work, move, value in reversed(self.changes):
            if not _solves(answer, move, value):
                break
            lasting = work
        return lasting


_UNSUMMED = "status", "value", "move", "diagnosis", "leader", "changes", "shortcuts"
COUNTERS = [name for name in Search._fields if name not in _UNSUMMED]


def searches(
    store: Store, series: int, only: Container[int] | None = None
) -> Iterator[tuple[int, list[Search]]]:
    """Each finished trial's key, with its searches."""
    for key, rows in store.records(series, only):
        yield key, [Search(*row) for row in rows]


def _solves(answer: dict[str, Any], move: str | None, value: int | None) -> bool:
    if answer["best"] or answer["avoid"]:
        return move in (answer["best"] or [move]) and move not in [*answer["avoid"], None]
    return value in answer["values"]

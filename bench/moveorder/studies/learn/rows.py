"""What a policy learns from: for some nodes, a row for each move."""

import base64
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from moveorder.games.position import Rules, game
from moveorder.jobs.tasks import Spec, Task
from moveorder.search.building import BuiltInSearcher
from moveorder.search.parts import build_ordering
from moveorder.search.subject import Limits, Subject
from moveorder.studies.draws import stable_hash
from moveorder.studies.learn.records import Record
from moveorder.studies.learn.samples import Floats
from moveorder.studies.search.candidates import CandidateTask
from moveorder_engines.orderings.policy_inputs import inputs_of
from moveorder_engines.orderings.policy_rows import Recorder

LABELS = ("node", "depth", "cuts", "cost")


@dataclass(frozen=True)
class Rows:
    """A node's rows follow one another. Their columns are the labels, then the inputs."""

    table: NDArray[np.int32]
    inputs: dict[str, tuple[int, int]]

    @classmethod
    def of(cls, parts: Iterable[bytes], rules: Rules) -> Self:
        """From what some recorders wrote. Each numbers its nodes from 0."""
        inputs = inputs_of(rules.engine)
        width = len(LABELS) + len(inputs)
        tables = [np.frombuffer(part, "<i4").reshape(-1, width) for part in [b"", *parts]]
        table = np.concatenate(tables)
        table[:, 0] = np.concatenate([np.diff(one[:, 0], prepend=-1) for one in tables]).cumsum()
        return cls(table, inputs)

    def __getitem__(self, name: str) -> NDArray[np.int32]:
        return self.table[:, self.names.index(name)]

    @property
    def names(self) -> list[str]:
        return [*LABELS, *self.inputs]

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        return np.flatnonzero(np.diff(self["node"], prepend=-1))

    @cached_property
    def lengths(self) -> NDArray[np.intp]:
        return np.diff(self.starts, append=len(self.table))

    def where(self, chosen: NDArray[np.bool_]) -> Self:
        return type(self)(self.table[chosen], self.inputs)

    def by_node(self, operation: np.ufunc, values: NDArray[Any]) -> Floats:
        return operation.reduceat(values, self.starts)

    def in_node(self, operation: np.ufunc, values: NDArray[Any]) -> Floats:
        """The same, repeated for each of the node's rows."""
        return self.by_node(operation, values).repeat(self.lengths)

    def varies_in_a_node(self, name: str) -> bool:
        return bool(np.diff(self[name])[np.diff(self["node"]) == 0].any())

    def ranks(self, scores: Floats) -> NDArray[np.intp]:
        """Each move's place in its node's order, from 0."""
        ranks = np.empty(len(scores), np.intp)
        places = np.arange(len(scores)) - self.starts.repeat(self.lengths)
        ranks[np.lexsort((-scores, self["node"]))] = places
        return ranks


@dataclass(frozen=True)
class SearchRows(Task):
    """From a trial's number to its searches' rows, packed as text."""

    sources: tuple[CandidateTask, ...]  # they take turns
    evaluation: str
    depth: int
    quota: int

    def specs(self) -> Iterable[Spec]:
        orderings: list[Spec] = [("ordering", "policy"), ("ordering", "minimal")]
        return [*self.sources[0].specs(), ("evaluation", self.evaluation), *orderings]

    def start(self) -> Callable[[int], str]:
        return partial(self._search, [source.start() for source in self.sources])

    def _search(self, sources: Sequence[Callable[[int], Any]], number: int) -> str:
        rules, seed = game(self.sources[0].game), stable_hash(self.sources[0].seed, number)
        recorder, searcher = _recording(rules, self.evaluation, self.quota, seed)
        for text, _ in sources[number % len(sources)](number) or ():
            searcher.search(rules.parse(text), Limits(self.depth, 0, 0))
        return base64.b64encode(zlib.compress(_written(recorder), 1)).decode()


def unpacked(text: str) -> bytes:
    return zlib.decompress(base64.b64decode(text))


def played_rows(records: Iterable[Record], rules: Rules, evaluation: str, most: int) -> bytes:
    """Up to `most` turns, spread over the games. The move that was played counts as the cut."""
    recorder, searcher = _recording(rules, evaluation, 0, 0)
    turns = [turn for record in records for turn in record.turns(rules)]
    for index in np.random.default_rng(0).permutation(len(turns))[:most]:
        state, recorder.played = turns[index]
        searcher.core.run(state, 1)
    return _written(recorder)


def _recording(
    rules: Rules, evaluation: str, quota: int, seed: int
) -> tuple[Recorder, BuiltInSearcher]:
    recorder = Recorder(build_ordering("minimal", rules), quota, seed % 2**64)
    subject = Subject(evaluation=evaluation)
    return recorder, BuiltInSearcher(subject, rules, around_ordering=lambda _: recorder)


def _written(recorder: Recorder) -> bytes:
    return np.asarray(recorder.rows, "<i4").tobytes()

"""A trial of the benchmark: its work is capped, and its values are checked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from moveorder.errors import RunError
from moveorder.games.position import Position, Rules, game
from moveorder.search.building import BuiltInSearcher
from moveorder.search.result import SearchResult
from moveorder.search.subject import Limits
from moveorder.studies.search.benchmark import suite
from moveorder.studies.search.tasks import SearchTask


@dataclass(frozen=True, kw_only=True)
class CappedTask(SearchTask):
    positions: str  # their set
    case: str
    company: str  # a digest of the run's entries, so that no time is compared with another run's

    def start(self) -> Callable[[Sequence[bytes]], Any]:
        rules, cases = game(self.game), suite.trials_of(self.positions)
        [trials] = (cases[case] for case in cases if str(case) == self.case)
        known = {tuple(map(rules.engine.parse, trial.positions)): trial for trial in trials}
        searcher = _Checking(self, rules)

        def search(states: Sequence[bytes]) -> list[Any]:
            searcher.expect(known[tuple(states)])
            return self._search(rules, searcher, states)

        return search


class _Checking(BuiltInSearcher):
    def __init__(self, task: CappedTask, rules: Rules) -> None:
        super().__init__(task.subject, rules, diagnostics=task.diagnostics)
        self._title = f"{task.subject.ordering} in {task.case}"

    def expect(self, trial: suite.Trial) -> None:
        self._values, self._left = iter(trial.values), suite.CAP * trial.work

    def search(self, position: Position, limits: Limits) -> SearchResult:
        found = super().search(position, limits._replace(nodes=max(self._left, 1)))
        self._left -= found.work
        if (value := next(self._values)) != found.value and found.status == "ok":
            raise RunError(
                f"{self._title} found the value {found.value}, where the benchmark has {value}, "
                f"for {position}. No ordering may change a value, so there is no score"
            )
        return found

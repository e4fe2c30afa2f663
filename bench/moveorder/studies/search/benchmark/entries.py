"""An entry: an ordering, what it cost in the cases that it suits, and its score. Some ship."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from moveorder.config.sweeps import as_text, expand, shown
from moveorder.errors import FileError, SpecError, quote
from moveorder.games.position import game
from moveorder.jobs.tasks import choices_of, revisions_of
from moveorder.members import registry
from moveorder.members.digests import digest
from moveorder.report.statistics import Estimate, Floats, floats, log_ratios, mean_interval
from moveorder.report.tables import Row
from moveorder.search.building import BuiltInSearcher
from moveorder.search.fitting import REFERENCES
from moveorder.search.subject import Subject, specs_of
from moveorder.studies.search.benchmark import suite
from moveorder.studies.search.benchmark.suite import Case

BASELINE = "history-ads"
OVERALL = "overall"
_LONGEST_LABEL = 200

Work = Mapping[Case, Floats]


class Cost(NamedTuple):
    """Of an entry in one case."""

    work: Floats  # of each trial, up to its cap
    time: float  # the geometric mean of its ratios to the baseline's
    is_sighted: bool


@dataclass
class Entry:
    label: str
    ordering: str  # in its one spelling
    costs: dict[Case, Cost] = field(default_factory=dict)
    objection: str = ""  # to the first case that it does not suit

    @property
    def division(self) -> str:
        return "sighted" if any(cost.is_sighted for cost in self.costs.values()) else "blind"

    def revision(self) -> str:
        """Of all that its counts depend on."""
        specs = []
        for case in suite.cases_of("test"):
            specs += [("game", case.game), *specs_of(Subject(**case.keys(self.ordering)))]
        revisions = revisions_of(choices_of(specs))
        return digest(suite.name(), *(f"{key} {revisions[key]}" for key in sorted(revisions)))

    def suited(self, cases: Sequence[Case]) -> list[Case]:
        found, objections = [], []
        for case in cases:
            try:
                BuiltInSearcher(Subject(**case.keys(self.ordering)), game(case.game))
                found.append(case)
            except (SpecError, FileError) as error:
                objections.append(error)
        if not found:
            raise objections[0]
        self.objection = str(objections[0]) if objections else ""
        return found

    def ratio_to(self, other: Work, cases: Sequence[Case]) -> Estimate:
        """Its work over the other's, trial by trial."""
        own = {case: self.costs[case].work for case in cases}
        return _mean({case: log_ratios(own[case], other[case][: len(own[case])]) for case in own})

    def score(self, cases: Sequence[Case], positions: str) -> Row:
        baseline, costs = _baseline_work(positions), {case: self.costs[case] for case in cases}
        work = Estimate(1, 1, 1) if self.ordering == BASELINE else self.ratio_to(baseline, cases)
        is_bounded = positions == "test" and all(case in _minimal_work() for case in cases)
        capped = [c.work >= suite.CAP * baseline[case][: len(c.work)] for case, c in costs.items()]
        return {
            **work.named("work"),
            "time": _mean({case: np.log([cost.time]) for case, cost in costs.items()}).value,
            "division": self.division,
            "minimal": self.ratio_to(_minimal_work(), cases).value if is_bounded else math.nan,
            "trials": sum(map(len, capped)),
            "capped": int(sum(map(np.count_nonzero, capped))),
        }

    def scores(self, cases: Sequence[Case], positions: str) -> Iterator[Row]:
        """A row for each track and for all together, on those of the cases that it has."""
        for track in *suite.TRACKS, OVERALL:
            wanted = [case for case in suite.cases_of(positions) if track in (case.track, OVERALL)]
            if own := [case for case in wanted if case in cases and case in self.costs]:
                row = {"variant": self.label, "track": track, **self.score(own, positions)}
                yield row | {"cases": len(own), "only": suite.scope(own, wanted)}


def _mean(logs: Work) -> Estimate:
    """Each track weighs the same, and so does each of its cases."""
    sizes = Counter(case.track for case in logs)
    weighted = (own * len(logs) / len(sizes) / sizes[case.track] for case, own in logs.items())
    return mean_interval(*weighted).exp()


@cache
def _baseline_work(positions: str) -> Work:
    cases = suite.trials_of(positions)
    return {case: floats([trial.work for trial in cases[case]]) for case in cases}


@cache
def _minimal_work() -> Work:
    """In the test half of `plain`."""
    rows, cases = suite.read_rows("minimal"), suite.cases_of("test")
    plain = (case for case in cases if case.track == "plain")
    return {case: floats([r["nodes"] for r in rows if r["case"] == case.label]) for case in plain}


def entries_of(orderings: Iterable[Any]) -> list[Entry]:
    """From specs and plug-ins. A list in a spec stands for each of its values."""
    entries: dict[str, Entry] = {}
    for given in orderings:
        if not isinstance(text := as_text("ordering", given), str):
            raise SpecError(f"give each ordering by itself, not as {quote(given)}")
        for single, _ in expand({"ordering": text}):
            stack = registry.resolve_stack("ordering", single["ordering"])
            for name in (part.member.name for part in stack if part.member.name in REFERENCES):
                raise SpecError(f"the ordering {name} does not count its work, so it has no score")
            # Where there is a table, its move goes first anyway.
            own = "+".join(str(part) for part in stack if part.member.name != "tt")
            if len(label := shown(single["ordering"])) > _LONGEST_LABEL:  # as a sum may be
                label = f"{label[: _LONGEST_LABEL - 20]}... {digest(label)}"
            if label in entries:
                raise SpecError(f"the ordering {quote(label)} is given twice")
            entries[label] = Entry(label, own or "none")
    return list(entries.values())


def shipped() -> list[Entry]:
    """Those whose rows are of the revisions that are installed."""
    cases = {(case.track, case.label): case for case in suite.cases_of("test")}
    found: dict[tuple[str, str], Entry] = {}
    for row in suite.read_rows("rows"):
        entry = found.setdefault(
            (row["ordering"], row["revision"]), Entry(row["label"], row["ordering"])
        )
        cost = Cost(floats(row["work"].split()), float(row["time"]), row["division"] == "sighted")
        entry.costs[cases[row["track"], row["case"]]] = cost
    return [entry for (_, revision), entry in found.items() if _is_at(entry, revision)]


def _is_at(entry: Entry, revision: str) -> bool:
    try:
        return entry.revision() == revision
    except SpecError:  # it has gone
        return False

"""One variant's measurements in one case, and the comparison of two: there, and across cases."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import scipy
from numpy.typing import NDArray

from moveorder.report import rank_tests, statistics
from moveorder.report.statistics import ALPHA, Estimate, Floats, quotient
from moveorder.report.tables import Row
from moveorder.studies.search.analysis.rows import UNFINISHED, program_of

_METRICS = {
    "nodes+probes": ["nodes", "probes", "quiescence_nodes"],
    "nodes": ["nodes"],
    "seconds": ["nanoseconds"],
}
# By whether the variant and the baseline were stopped by a limit.
_BOUNDS = {
    (False, False): "",
    (True, False): "at least",
    (False, True): "at most",
    (True, True): "undecided",
}

Columns = dict[str, NDArray[Any]]  # much quicker than a small frame


class Sample:
    def __init__(self, columns: Columns) -> None:
        self.facts = {name: column[0] for name, column in columns.items()}
        self.label: str = self.facts["variant"]
        # Each program has its own way to count nodes and plies.
        self.program = program_of(self.facts.get("algorithm", ""))
        self.failed = columns["key"][columns["status"] == "error"]
        self.planned = len(columns["key"])
        is_finished = ~np.isin(columns["status"], UNFINISHED)
        self.rows = columns if is_finished.all() else taken(columns, is_finished)
        self.keys = pd.Index(self.rows["key"], dtype=object)
        self.stopped = self.rows["status"] != "ok"
        self.is_whole = bool(is_finished.all() and not self.stopped.any())  # so its cost is known

    def __len__(self) -> int:
        return len(self.keys)

    def column(self, name: str) -> Floats:
        return statistics.floats(self.rows[name])

    def mean(self, name: str) -> float:
        return quotient(self.column(name).sum(), len(self))

    def total(self, name: str) -> float:
        return float(np.nansum(self.column(name)))

    def work(self, metric: str) -> Floats:
        parts = [self.column(name) for name in _METRICS[metric]]
        return statistics.floats(np.maximum(np.nansum(parts, axis=0), 1))

    def evaluations(self) -> Floats:
        """The leaves, probes and quiescence nodes; all nodes, where leaves were not counted."""
        inner = np.nan_to_num(self.column("nodes") - self.column("leaves"))
        return statistics.floats(np.maximum(self.work("nodes+probes") - inner, 1))

    def summed_lists(self, name: str) -> Floats:
        """The total of a column whose cells list counts, by ply or by rank."""
        by_length: dict[int, list[str]] = {}
        for text in filter(None, self.rows[name]):
            by_length.setdefault(text.count(" ") + 1, []).append(text)
        total = np.zeros(max(by_length, default=0))
        for length, texts in by_length.items():
            total[:length] += np.loadtxt(texts, ndmin=2).sum(axis=0)
        return total


def taken(columns: Columns, rows: Any) -> Columns:
    return {name: column[rows] for name, column in columns.items()}


def _bounded(ratio: Estimate, bound: str) -> Estimate:
    """Of a bound's interval, only the end on its own side says anything."""
    low = ratio.low if bound in ("", "at least") else math.nan
    return Estimate(ratio.value, low, ratio.high if bound in ("", "at most") else math.nan)


class Comparison:
    """`sample` against `baseline`, on the trials that both have finished if they are paired."""

    def __init__(self, sample: Sample, baseline: Sample, metric: str, is_paired: bool) -> None:
        self.sample, self.baseline, self.is_paired = sample, baseline, is_paired
        own, other = np.arange(len(sample)), np.arange(len(baseline))
        if is_paired:
            other = baseline.keys.get_indexer(sample.keys)
            own, other = own[other >= 0], other[other >= 0]
        self.own, self.other, self.keys = own, other, sample.keys[own]
        self.values, self.base_values = sample.work(metric)[own], baseline.work(metric)[other]
        is_alike = metric == "seconds" or sample.program == baseline.program
        self.is_empty = not (len(own) and len(other) and is_alike)
        # The trials for which the sample alone has no result, and those for the baseline alone.
        self.unfinished = (
            (len(baseline) - len(own), len(sample) - len(own))
            if is_paired
            else (sample.planned - len(sample), baseline.planned - len(baseline))
        )
        stopped = sample.stopped[own], baseline.stopped[other]
        self.were_stopped = bool(stopped[0].any()), bool(stopped[1].any())
        self.bound = "" if sample is baseline else _BOUNDS[self.were_stopped]
        self.incomplete = int((stopped[0] | stopped[1]).sum() if is_paired else stopped[0].sum())
        # Where a limit stopped a search, a test would be of the limit.
        self.is_testable = is_alike and not any(self.were_stopped)
        self.logs = np.zeros(0)
        if is_paired and is_alike:
            self.logs = statistics.log_ratios(self.values, self.base_values)

    @cached_property
    def ratio(self) -> Estimate:
        if self.is_empty:
            return Estimate(math.nan)
        if self.sample is self.baseline:
            return Estimate(1, 1, 1)
        return _bounded(_mean_ratio([self]), self.bound)

    @cached_property
    def p_wilcoxon(self) -> float:
        return rank_tests.wilcoxon(self.logs) if self.is_testable else math.nan

    @cached_property
    def mann_whitney(self) -> tuple[float, float]:
        if not self.is_testable:
            return math.nan, math.nan
        return rank_tests.mann_whitney(self.values, self.base_values)

    @property
    def p(self) -> float:
        return self.p_wilcoxon if self.is_paired else self.mann_whitney[0]

    def side(self, p: float) -> int:
        return self.ratio.side(p, 1)

    def columns(self) -> dict[str, Any]:
        logs = self.logs
        totals = math.nan if self.is_empty else self.values.mean() / self.base_values.mean()
        is_tallied = self.is_paired and self.is_testable
        tallies = {"wins": logs < 0, "ties": logs == 0, "losses": logs > 0}
        return {
            "pairs": len(logs) if self.is_paired else None,
            **self.ratio.named("ratio"),
            "bound": self.bound,
            "incomplete": self.incomplete,
            "ratio_of_totals": totals,
            **{name: int(n.sum()) if is_tallied else None for name, n in tallies.items()},
            "p_wilcoxon": self.p_wilcoxon,
        }


class Pooled:
    """A pair's comparisons in several cases, by their labels."""

    def __init__(self, every: Mapping[str, Comparison], samples_cases: bool) -> None:
        self.known = {label: each for label, each in every.items() if not each.is_empty}
        self.unfinished = np.sum([each.unfinished for each in every.values()], axis=0).tolist()
        stopped = np.any([(False, False), *(e.were_stopped for e in self.known.values())], axis=0)
        self.bound, self._samples_cases = _BOUNDS[*stopped], samples_cases

    @property
    def is_tie(self) -> bool:
        return all(it.is_paired and not it.logs.any() for it in self.known.values())

    def ratio(self, alpha: float = ALPHA) -> Estimate:
        if self._samples_cases:  # so the interval speaks of other cases like these
            logs = np.log([each.ratio.value for each in self.known.values()])
            return statistics.mean_interval(logs.round(12), alpha=alpha).exp()
        return _mean_ratio([*self.known.values()], alpha)

    @cached_property
    def columns(self) -> Row:
        ratios = {label: each.ratio.value for label, each in self.known.items()}
        below = {"cases_below_1": sum(ratio < 1 for ratio in ratios.values())}
        return {
            "cases": len(ratios),
            **_bounded(self.ratio(), self.bound).named("ratio"),
            "bound": self.bound,
            "lowest": min(ratios.values()),
            "highest": max(ratios.values()),
            "highest_in": max(ratios, key=ratios.__getitem__),
            "unfinished": self.unfinished[0],
            "against_unfinished": self.unfinished[1],
        } | (below if self._samples_cases else {})

    def break_even(self) -> float:
        """The seconds to add to each evaluation for a time ratio of 1, if slower turns faster."""
        sides = []
        for each in self.known.values():
            sides.append((1, each.values / 1e9, each.sample.evaluations()[each.own]))
            sides.append((-1, each.base_values / 1e9, each.baseline.evaluations()[each.other]))

        def log_ratio(power: float) -> float:
            return float(sum(sign * np.log(t + 10**power * n).mean() for sign, t, n in sides))

        if not log_ratio(-15) > 0 > log_ratio(3) + 1e-6:
            return math.nan
        return float(10 ** scipy.optimize.brentq(log_ratio, -15, 3))


def _mean_ratio(cases: Sequence[Comparison], alpha: float = ALPHA) -> Estimate:
    """The geometric mean of the cases' ratios."""
    terms, trials = [], []
    for each in cases:
        if each.is_paired:
            terms.append(each.logs)
            trials.append(each.keys)
        else:
            terms += statistics.sides(np.log(each.values), np.log(each.base_values))
            trials += [each.keys, each.baseline.keys]
    scaled = [term * (len(terms) / len(cases)) for term in terms]
    return statistics.mean_interval(*scaled, trials=trials, alpha=alpha).exp()

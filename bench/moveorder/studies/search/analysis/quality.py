"""What searches achieved, as against what they cost: by variant, by pair, and overall."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from moveorder.report import rank_tests, statistics
from moveorder.report.statistics import Estimate, Floats, floats
from moveorder.report.tables import Row
from moveorder.studies.search.analysis.pairing import PAIR, CaseSamples, across, winner
from moveorder.studies.search.analysis.rows import CASE, TO_THE_END
from moveorder.studies.search.analysis.samples import Sample
from moveorder_engines.core import DEEPEST, LARGEST_EVALUATION

WORK = "work-to-solution"


class Measure(NamedTuple):
    sign: int  # 1 if more is better
    total: str  # the column that is summed over a trial's searches
    searches: str  # and the column that counts them
    is_share: bool = False


# In the order in which they speak for an experiment whose metric is none of them.
MEASURES = {
    "solved": Measure(1, "solved", "problems", is_share=True),
    "regret": Measure(-1, "regret", "judged"),
    "agreement": Measure(1, "agreed", "judged", is_share=True),
    "depth": Measure(1, "plies", "searches"),
    WORK: Measure(-1, "solved", "problems"),
}

_TALLIES = ["wins", "ties", "losses"]
_COMPARED = ["pairs", *Estimate(0).named("effect"), *_TALLIES, "p"]


@dataclass(frozen=True)
class Contrast:
    """One variant minus another, by trial, in each case. For work these are log ratios."""

    measure: str
    cases: "Sequence[pd.Series[float]]"
    reach: float  # the largest difference that there can be, or 0 if there is no bound
    unfinished: Sequence[int]  # the trials for which only the first has no result, and the second

    @cached_property
    def differences(self) -> "pd.Series[float]":
        """A trial that cases share is one sample, and each case weighs the same."""
        if len(self.cases) == 1:
            return self.cases[0]
        summed = pd.concat([case / len(case) for case in self.cases]).groupby(level=0, sort=False)
        return summed.sum() * len(summed) / len(self.cases)

    def in_reaches(self) -> "pd.Series[float]":
        """Games have units of their own, so across cases a regret is a share of its cap."""
        return self.differences / (self.reach or 1)

    @cached_property
    def p(self) -> float:
        is_share = MEASURES[self.measure].is_share
        return (rank_tests.sign_test if is_share else rank_tests.wilcoxon)(self.gains)

    @cached_property
    def effect(self) -> Estimate:
        cases = (floats(case).round(10) for case in self.cases)
        trials = [case.index for case in self.cases]
        effect = statistics.mean_interval(*cases, trials=trials, reach=self.reach)
        return effect.within(-self.reach, self.reach) if self.reach else effect

    def side(self, p: float) -> int:
        """As of a cost, it is -1 if the first is better."""
        return -self.effect.side(p) * MEASURES[self.measure].sign

    @cached_property
    def gains(self) -> Floats:
        """Rounded, so that equal ones tie."""
        return floats(self.differences).round(10) * MEASURES[self.measure].sign

    def columns(self) -> dict[str, Any]:
        gains, effect = self.gains, self.effect
        tallies = {"wins": gains > 0, "ties": gains == 0, "losses": gains < 0}
        return {
            "pairs": len(gains),
            **(effect.exp() if self.measure == WORK else effect).named("effect"),
            **{name: int(found.sum()) for name, found in tallies.items()},
            "p": self.p,
        }


class Scores:
    """One measure of every variant of a case. Work is infinite where a trial is unsolved."""

    def __init__(self, case: CaseSamples, measure: str, regret_cap: float) -> None:
        self.case, self.measure = case, measure
        self.reach = regret_cap if measure == "regret" else float(MEASURES[measure].is_share)
        self.values = {sample: self._read(sample) for sample in case.samples.values()}
        if measure == "solved" and any(map(len, self.values.values())):
            for sample, own in self.values.items():  # a failure is unsolved
                self.values[sample] = own.reindex([*own.index, *sample.failed], fill_value=0.0)

    def _read(self, sample: Sample) -> "pd.Series[float]":
        measure = MEASURES[self.measure]
        counts = sample.column(measure.searches)
        values = sample.column(measure.total) / np.where(counts > 0, counts, np.nan)
        if self.measure == WORK:
            values = np.where(values < 1, np.inf, np.maximum(sample.column("work_to_solution"), 1))
        found = pd.Series(values, sample.keys).dropna()
        return (
            found.drop([*_saw_the_end(sample)], errors="ignore")
            if self.measure == "depth"
            else found
        )

    def estimate(self, sample: Sample) -> Estimate:
        values = floats(self.values[sample])
        if MEASURES[self.measure].is_share:
            return statistics.share_interval(values)
        if self.measure == "regret":
            return statistics.mean_interval(values, reach=self.reach).within(0, self.reach)
        if self.measure == "depth":
            return statistics.level_interval(values)
        work, solved = self.curve(sample) if len(values) else (values, values)
        return Estimate(next(iter(work[solved.round(10) >= 0.5]), math.nan))

    def curve(self, sample: Sample) -> tuple[Floats, Floats]:
        """The share that is solved for good, by work."""
        work = self.values[sample]
        censored = np.minimum(floats(work), _horizon(sample, work.index))
        return statistics.reached_by(censored, floats(np.isfinite(work)))

    def contrast(self, sample: Sample, baseline: Sample) -> Contrast:
        keys = self.values[sample].index.intersection(self.values[baseline].index, sort=False)
        if self.measure in ("depth", WORK) and sample.program != baseline.program:
            keys = keys[:0]  # each program has its own plies and nodes
        own, other = (floats(self.values[each].reindex(keys)) for each in (sample, baseline))
        differences = floats(own - other) if self.measure != WORK else own
        if self.measure == WORK:
            # Both are cut off where the first of them is, so that a larger budget gains nothing.
            end = np.minimum(_horizon(sample, keys), _horizon(baseline, keys))
            differences = statistics.log_ratios(np.minimum(own, end), np.minimum(other, end))
        unfinished = [
            int((~other.keys.isin(each.keys) & ~other.keys.isin(self.values[each].index)).sum())
            for each, other in [(sample, baseline), (baseline, sample)]
        ]
        return Contrast(self.measure, [pd.Series(differences, keys)], self.reach, unfinished)


def _horizon(sample: Sample, keys: "pd.Index[str]") -> Floats:
    """The work beyond which each of these trials was not seen."""
    is_cut = sample.stopped | (sample.column("solved") < sample.column("problems"))
    return np.where(is_cut, sample.work("nodes+probes"), np.inf)[sample.keys.get_indexer(keys)]


def _saw_the_end(sample: Sample) -> Iterator[str]:
    """Once a search sees how the game ends, further plies cost it next to nothing."""
    is_deepest = sample.column("plies") >= DEEPEST * sample.column("searches")
    for key, values, deepest in zip(sample.keys, sample.rows["values"], is_deepest, strict=True):
        if deepest or any(abs(int(v)) > LARGEST_EVALUATION for v in values.split() if v != "?"):
            yield key


class Quality:
    def __init__(
        self, cases: Sequence[CaseSamples], described: pd.DataFrame, goal: str, samples_cases: bool
    ) -> None:
        self._goal, self._samples_cases = goal, samples_cases
        given = described.reindex(columns=[*CASE, "regret_cap"]).dropna(subset="regret_cap")
        caps = {tuple(row[:3]): float(row[3]) for row in given.to_numpy()}
        self.scores: dict[str, dict[CaseSamples, Scores]] = {}  # by measure, the goal first
        for measure in sorted(MEASURES, key=lambda name: name != goal):
            for case in (case for case in cases if measure == goal or _applies(measure, case)):
                scores = Scores(case, measure, caps.get(case.key) or _largest_regret(case.baseline))
                if any(map(len, scores.values.values())):
                    self.scores.setdefault(measure, {})[case] = scores

    @cached_property
    def summary(self) -> pd.DataFrame:
        rows = []
        for measure, cases in self.scores.items():
            for case, scores in cases.items():
                for sample, values in scores.values.items():
                    row: Row = {**case.names, "measure": measure, "variant": sample.label}
                    row |= {"trials": len(values), **scores.estimate(sample).named("value")}
                    if case.is_paired and sample is not case.baseline:
                        row |= scores.contrast(sample, case.baseline).columns()
                    rows.append(row)
        columns = [*CASE, "measure", "variant", "trials", *Estimate(0).named("value"), *_COMPARED]
        return _frame(rows, columns)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        rows = [
            row | {"measure": measure}
            for measure, cases in self.scores.items()
            for case, scores in cases.items()
            if case.is_paired
            for row in case.pair_rows(scores.contrast)
        ]
        return _frame(rows, [*CASE, "measure", *PAIR[2:], *_COMPARED, "p_holm", "better"])

    @cached_property
    def overall(self) -> pd.DataFrame:
        rows = [row | {"measure": name} for name in self.scores for row in self._pooled(name)]
        names = ["group", "split", "measure", "variant", "against"]
        return _frame(rows, [*names, "cases", "first_case", *_COMPARED, "better"])

    def _pooled(self, measure: str) -> Iterator[Row]:
        cases = {case: scores for case, scores in self.scores[measure].items() if case.is_paired}
        for key, found in across(cases, lambda case, a, b: cases[case].contrast(a, b)).items():
            if known := [label for label, contrast in found.items() if len(contrast.differences)]:
                pooled = pool([*found.values()], by_case=self._samples_cases)
                better = winner(pooled.side(pooled.p), pooled.unfinished, *key[2:])
                row = {**dict(zip(PAIR, key, strict=True)), **pooled.columns()}
                yield row | {"cases": len(known), "first_case": known[0], "better": better}

    def cost(self, case: CaseSamples, sample: Sample) -> float:
        """For choosing among variants by the goal: the lower, the better."""
        if not (scores := self.scores.get(self._goal, {}).get(case)):
            return 0
        contrast = scores.contrast(sample, case.baseline)
        if len(sample) < sample.planned or contrast.differences.empty:
            return math.inf
        return -MEASURES[self._goal].sign * contrast.in_reaches().mean()


def pool(contrasts: Sequence[Contrast], *, by_case: bool = False) -> Contrast:
    """With `by_case`, each case is one observation."""
    known = [contrast for contrast in contrasts if len(contrast.differences)]
    unfinished = np.sum([contrast.unfinished for contrast in contrasts], axis=0).tolist()
    pooled = replace(known[0], unfinished=unfinished)
    if len(known) > 1:
        pooled = replace(pooled, cases=[c.in_reaches() for c in known], reach=min(pooled.reach, 1))
    means = pd.Series([case.mean() for case in pooled.cases])
    return replace(pooled, cases=[means]) if by_case else pooled


def _applies(measure: str, case: CaseSamples) -> bool:
    """Depth and work say something new only where a budget, and no depth, ends the searches."""
    samples = case.samples.values()
    if measure in ("depth", WORK) and not any(
        pd.isna(s.facts["depth"]) and not s.facts["tree"].endswith(TO_THE_END) and s.stopped.any()
        for s in samples
    ):
        return False
    return any((sample.column(MEASURES[measure].searches) > 0).any() for sample in samples)


def _largest_regret(baseline: Sample) -> float:
    """In place of the cap, if cases.csv is lost."""
    regrets = baseline.column("regret") / np.maximum(baseline.column("judged"), 1)
    return float(np.nanmax(regrets, initial=1))


def _frame(rows: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    frame = pd.DataFrame(rows, columns=columns)
    return frame.astype(dict.fromkeys(["pairs", *_TALLIES], "Int64"))

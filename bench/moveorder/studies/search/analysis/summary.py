"""The statistics of an experiment: by variant, by pair, and overall."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from moveorder.report import statistics
from moveorder.report.statistics import ALPHA, Estimate, quotient
from moveorder.studies.search.analysis.rows import CASE, CASE_FACTS, VARIANT, Rows
from moveorder.studies.search.analysis.samples import (
    BOUNDS,
    CaseSamples,
    Comparison,
    Sample,
    by_case,
)

ALL_PAIRS_UP_TO = 16  # variants; beyond, only pairs with the baseline or in a claim are tested
PAPER_CLAIMS = [
    ("history-ads", "none"),
    ("history", "none"),
    ("killer", "none"),
    ("history-ads", "history"),
    ("history-ads", "killer"),
]
HOLDS, FAILS, UNDECIDED = "holds", "does not hold", "undecided"

_WHOLE = ["depth", "lead_in", "pairs", "wins", "ties", "losses", "trials_for_5_percent"]


class Analysis:
    def __init__(self, rows: Rows, config: Mapping[str, Any]) -> None:
        claims = config.get("claims")
        self.rows, self.selects = rows, bool(config.get("select"))
        self.metric: str = config.get("metric", "nodes+probes")
        self.cases = by_case(rows.trials)
        self.claims_are_papers = claims is None
        self.claims = [(a, b) for a, b in (PAPER_CLAIMS if claims is None else claims)]
        self._comparisons: dict[tuple[Sample, Sample, str], Comparison] = {}

    def compare(
        self, case: CaseSamples, sample: Sample, baseline: Sample | None = None, metric: str = ""
    ) -> Comparison:
        key = sample, case.baseline if baseline is None else baseline, metric or self.metric
        if key not in self._comparisons:
            self._comparisons[key] = Comparison(*key, case.is_paired)
        return self._comparisons[key]

    @cached_property
    def summary(self) -> pd.DataFrame:
        named = [*CASE, *CASE_FACTS, *VARIANT, *self.rows.parameters]
        rows = [
            {**{key: sample.facts[key] for key in named}, **self._summarise(case, sample)}
            for case in self.cases
            for sample in case.samples.values()
        ]
        types = {name: self.rows.trials[name].dtype for name in self.rows.parameters}
        return _frame(rows).astype(types)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        rows = []
        for case in self.cases:
            compared = [self.compare(case, *pair) for pair in self._pairs_of(case)]
            adjusted = statistics.holm([comparison.p for comparison in compared])
            for comparison, p in zip(compared, adjusted, strict=True):
                labels = {"variant": comparison.sample.label, "against": comparison.baseline.label}
                tested = {"p_holm": p, "better": _better(comparison, p)}
                rows.append({**case.names, **labels, **comparison.columns(), **tested})
        return _frame(rows, [*CASE, "variant", "against", "ratio", "p_holm", "better"])

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        columns = [*CASE, "variant", "against", "better"]
        better = {(*row[:3], frozenset(row[3:5])): row[5] for row in self.pairs[columns].to_numpy()}
        rows = []
        for case in self.cases:
            for claim, first, second in self._claims_in(case):
                winner = better[*case.key, frozenset((first.label, second.label))]
                verdict = {first.label: HOLDS, second.label: FAILS}.get(winner, UNDECIDED)
                rows.append({**case.names, "claim": " beats ".join(claim), "verdict": verdict})
        return _frame(rows, [*CASE, "claim", "verdict"])

    @cached_property
    def overall(self) -> pd.DataFrame:
        return self.overall_by(self.metric)

    def overall_by(self, metric: str) -> pd.DataFrame:
        """Across the cases of each group: every variant against its baseline, and every claim."""
        gathered: dict[tuple[str, ...], list[tuple[CaseSamples, Comparison]]] = {}
        for case in self.cases:
            pairs = [(sample, case.baseline) for sample in case.samples.values()][1:]
            if not self.claims_are_papers:
                pairs += [(first, second) for _, first, second in self._claims_in(case)]
            for sample, baseline in dict.fromkeys(pairs):
                comparison = self.compare(case, sample, baseline, metric)
                if not comparison.is_empty:
                    key = case.group, case.split, sample.label, baseline.label
                    gathered.setdefault(key, []).append((case, comparison))
        names = ["group", "split", "variant", "against"]
        rows = [
            {**dict(zip(names, key, strict=True)), **_overall(found)}
            for key, found in gathered.items()
        ]
        return _frame(rows, [*names, "cases", "ratio", "ratio_low", "ratio_high", "bound"])

    @cached_property
    def chosen(self) -> dict[str, str]:
        """Each family's best on `tune`, by the geometric mean over the cases that all ran."""
        costs: dict[str, dict[str, dict[str, float]]] = {}
        for case in (case for case in self.cases if case.split == "tune"):
            for sample in case.samples.values():
                # A variant that a limit stopped, or that crashed, has an unknown cost.
                is_known = len(sample) == sample.planned and not sample.stopped.any()
                cost = float(np.log(sample.work(self.metric)).mean()) if is_known else math.inf
                family = costs.setdefault(sample.facts["family"], {})
                family.setdefault(sample.label, {})[case.title] = cost
        chosen = {}
        for name, family in costs.items():
            shared = set.intersection(*map(set, family.values()))
            totals = {label: math.fsum(own[t] for t in shared) for label, own in family.items()}
            chosen[name] = min(totals, key=totals.__getitem__)
        return chosen

    def _summarise(self, case: CaseSamples, sample: Sample) -> dict[str, Any]:
        against, by_nodes = self.compare(case, sample), self.compare(case, sample, metric="nodes")
        nodes, ranks = sample.column("nodes"), sample.summed_lists("cutoffs_by_rank")
        plies, searches = (sample.column(name).sum() for name in ("plies", "searches"))
        solved, problems = (np.nansum(sample.column(name)) for name in ("solved", "problems"))
        means = ["probes", "quiescence_nodes", "researches"]
        has_advice = sample is not case.baseline and not against.bound
        spread = statistics.deviation(against.logs) if has_advice else math.nan
        return {
            "trials": len(sample),
            "mean_nodes": quotient(nodes.sum(), len(sample)),
            "sd_nodes": statistics.deviation(nodes),
            **{f"mean_{name}": quotient(sample.column(name).sum(), len(sample)) for name in means},
            "p_mann_whitney": by_nodes.mann_whitney[0],
            "glass_delta": statistics.glass_delta(by_nodes.values, by_nodes.base_values),
            "cliff_delta": by_nodes.mann_whitney[1],
            **against.columns(),
            "trials_for_5_percent": statistics.trials_to_detect(spread),
            "mean_depth": quotient(plies, searches),
            "branching_factor": quotient(nodes.sum(), searches) ** quotient(searches, plies),
            "first_move_cutoffs": quotient(ranks[:1].sum(), ranks.sum()),
            "mean_cutoff_rank": quotient(ranks.dot(np.arange(1, len(ranks) + 1)), ranks.sum()),
            "solved": quotient(solved, problems),
        }

    def _claims_in(self, case: CaseSamples) -> list[tuple[tuple[str, str], Sample, Sample]]:
        """A claim names variants, or families that have one variant here."""
        named = {sample.facts["family"]: sample for sample in case.samples.values()}
        sizes = Counter(sample.facts["family"] for sample in case.samples.values())
        named = {family: s for family, s in named.items() if sizes[family] == 1} | case.samples
        return [
            ((a, b), named[a], named[b])
            for a, b in self.claims
            if {a, b} <= named.keys() and named[a] is not named[b]
        ]

    def _pairs_of(self, case: CaseSamples) -> list[tuple[Sample, Sample]]:
        claimed = [{first, second} for _, first, second in self._claims_in(case)]
        return [
            (later, earlier)
            for earlier, later in combinations(case.samples.values(), 2)
            if len(case.samples) <= ALL_PAIRS_UP_TO
            or earlier is case.baseline
            or {earlier, later} in claimed
        ]


def reported(rows: pd.DataFrame) -> pd.DataFrame:
    """Without the rows of `tune`, unless there are no others."""
    return rows if (rows["split"] == "tune").all() else rows[rows["split"] != "tune"]


def _better(comparison: Comparison, p: float) -> str:
    """A side that a limit stopped has its work understated, so it cannot win."""
    if not p < ALPHA:
        return ""
    if comparison.lean < 0:
        return comparison.sample.label if comparison.bound in ("", "at most") else ""
    return comparison.baseline.label if comparison.bound in ("", "at least") else ""


def _overall(found: list[tuple[CaseSamples, Comparison]]) -> dict[str, Any]:
    ratios = [comparison.ratio.value for _, comparison in found]
    bounds = {comparison.bound for _, comparison in found}
    stopped = (bool(bounds & {side, "undecided"}) for side in ("at least", "at most"))
    return {
        "cases": len(found),
        **_mean_log(found).exp().named("ratio"),
        "bound": BOUNDS[next(stopped), next(stopped)],
        "lowest": min(ratios),
        "highest": max(ratios),
        "highest_in": found[ratios.index(max(ratios))][0].label,
    }


def _mean_log(found: list[tuple[CaseSamples, Comparison]]) -> Estimate:
    if len(found) == 1:
        return Estimate(*map(math.log, found[0][1].ratio))
    terms: list[dict[str, float]] = []
    for _, each in found:
        sides = [(each.keys, np.log(each.values)), (each.baseline.keys, -np.log(each.base_values))]
        for keys, logs in [(each.keys, each.logs)] if each.is_paired else sides:
            terms.append(dict(zip(keys.tolist(), logs.tolist(), strict=True)))
    return Estimate(*(part * len(terms) / len(found) for part in statistics.overall_mean(terms)))


def _frame(rows: list[dict[str, Any]], columns: Sequence[str] = ()) -> pd.DataFrame:
    """`columns` are those of a frame without rows."""
    frame = pd.DataFrame(rows) if rows else pd.DataFrame(columns=list(columns))
    for name in frame.columns.intersection(_WHOLE):
        frame[name] = frame[name].astype("Int64")
        if not frame[name].isna().any():
            frame[name] = frame[name].astype("int64")
    return frame

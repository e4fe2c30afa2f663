"""The statistics of an experiment: by variant, by pair, and overall."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from moveorder.members import registry, spec
from moveorder.report import rank_tests, statistics
from moveorder.report.statistics import quotient
from moveorder.report.tables import Row
from moveorder.studies.search.analysis.depths import depth_rows, find_sweeps, growth_rows
from moveorder.studies.search.analysis.pairing import PAIR, CaseSamples, across, by_case, winner
from moveorder.studies.search.analysis.quality import MEASURES, Quality
from moveorder.studies.search.analysis.rows import CASE, CASE_FACTS, VARIANT, Rows, is_engine
from moveorder.studies.search.analysis.samples import Comparison, Pooled, Sample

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
        self.rows, self.config = rows, config
        metric: str = config.get("metric", "nodes+probes")
        # Ratios are always of a cost. Where the config asks about quality, that is the goal.
        self.goal = metric if metric in MEASURES else ""
        self.metric = "nodes+probes" if self.goal else metric
        self.selects = bool(config.get("select"))
        self.samples_cases = config.get("sample") == "cases"
        self.is_foreign = bool((rows.trials["game"] == "").all())  # a plain table of counts
        self.is_timed = bool(rows.trials["nanoseconds"].notna().any())
        self.claims_are_papers = config.get("claims") is None
        usual = PAPER_CLAIMS if self.claims_are_papers and not self.goal else []  # about cost
        self.cases = by_case(rows.trials, config.get("claims") or usual, not self.claims_are_papers)
        self._by_key = {case.key: case for case in self.cases}
        self._specs = {(c.get("group", ""), c["label"]): c["game"] for c in config.get("cases", [])}
        self.mixes_programs = any(_are_mixed(case.samples.values()) for case in self.cases)
        self.judges_time = self.metric == "seconds" or self.mixes_programs
        self.sweeps = find_sweeps(self.cases)
        self._pooled = cache(self._pool)

    def sample_of(self, row: Mapping[str, Any]) -> Sample:
        return self._by_key[tuple(row[name] for name in CASE)].samples[row["variant"]]

    def game_of(self, row: Mapping[str, Any]) -> str:
        """The spec, which only the config has."""
        return str(self._specs.get((row["group"], row["case"]), row["game"]))

    def variants_using(self, *orderings: str) -> list[str]:
        built_in = {name for name in orderings if registry.is_built_in("ordering", name)}

        def uses(ordering: str) -> bool:
            return bool(ordering) and any(call.name in built_in for call in spec.parse(ordering))

        return list(self.summary["variant"][self.summary["ordering"].map(uses)].unique())

    def name_of(self, metric: str = "") -> str:
        """Only our own searches are known to be timed by the CPU's clock."""
        time = "time" if self.is_foreign or is_engine(self.summary).any() else "CPU time"
        names = {"nodes+probes": "nodes + probes", "nodes": "nodes", "seconds": time}
        return names[metric or self.metric]

    @cached_property
    def shows_costs(self) -> bool:
        """Not where quality is the goal, and every variant spent its budget: no ratio is known."""
        return not self.goal or {*self.pairs.get("bound", [])} != {"undecided"}

    @cached_property
    def quality(self) -> Quality:
        return Quality(self.cases, self.rows.cases, self.goal, self.samples_cases)

    @cached_property
    def summary(self) -> pd.DataFrame:
        named = [*CASE, *CASE_FACTS, *VARIANT, *self.rows.parameters]
        rows = [
            {**{key: sample.facts[key] for key in named}, **_summarise(case, sample, self.metric)}
            for case in self.cases
            for sample in case.samples.values()
        ]
        types = {name: self.rows.trials[name].dtype for name in self.rows.parameters}
        return _frame(rows).astype(types)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        rows = []
        for case in self.cases:
            decided = case.pair_rows(partial(self._decisive, case))
            for pair, row in zip(case.tested, decided, strict=True):
                by_metric = (
                    case.compare(*pair, self.metric).columns() if self.mixes_programs else {}
                )
                rows.append(row | by_metric)
        return _frame(rows, [*CASE, "variant", "against", "ratio", "p_holm", "better"])

    def _decisive(self, case: CaseSamples, first: Sample, second: Sample) -> Comparison:
        """The comparison that decides between the two."""
        metric = "seconds" if _are_mixed([first, second]) else self.metric
        return case.compare(first, second, metric)

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        pairs = self.pairs
        if self.goal:
            pairs = self.quality.pairs[self.quality.pairs["measure"] == self.goal]
        columns = [*CASE, "variant", "against", "better"]
        better = {(*row[:3], frozenset(row[3:5])): row[5] for row in pairs[columns].to_numpy()}
        rows = []
        for case in self.cases:
            for claim, (first, second) in case.claims.items():
                label = better.get((*case.key, frozenset((first.label, second.label))), "")
                verdict = {first.label: HOLDS, second.label: FAILS}.get(label, UNDECIDED)
                rows.append({**case.names, "claim": claim, "verdict": verdict})
        return _frame(rows, [*CASE, "claim", "verdict"])

    @cached_property
    def verdicts_over_cases(self) -> pd.DataFrame:
        """With each case as one observation."""
        gathered: dict[tuple[str, str, str], list[Comparison]] = {}
        for case in self.cases:
            for claim, pair in case.claims.items():
                key = case.group, case.split, claim
                gathered.setdefault(key, []).append(self._decisive(case, *pair))
        logs = [
            np.log([each.ratio.value for each in found if not (each.is_empty or each.bound)])
            for found in gathered.values()
        ]
        adjusted, rows = statistics.holm([*map(rank_tests.wilcoxon, logs)]), []
        for (key, found), own, p in zip(gathered.items(), logs, adjusted, strict=True):
            unfinished = np.sum([each.unfinished for each in found], axis=0)
            verdict = winner(statistics.mean_interval(own).side(p), unfinished, HOLDS, FAILS)
            rows.append([*key, len(own), p, verdict or UNDECIDED])
        return pd.DataFrame(rows, columns=["group", "split", "claim", "cases", "p_holm", "verdict"])

    @cached_property
    def overall(self) -> pd.DataFrame:
        return self.overall_by(self.metric)

    def overall_by(self, metric: str) -> pd.DataFrame:
        pooled = self._pooled(metric)
        rows = [dict(zip(PAIR, key, strict=True)) | pooled[key].columns for key in pooled]
        figures = ["cases", "ratio", "ratio_low", "ratio_high", "bound"]
        return _frame(rows, [*PAIR, *figures, "unfinished", "against_unfinished"])

    def pooled(self, row: Row, metric: str) -> Pooled | None:
        """The pair of a row of `overall`, by this metric. None where that was not measured."""
        is_measured = self.is_timed or metric != "seconds"
        return self._pooled(metric).get(tuple(row[name] for name in PAIR)) if is_measured else None

    def break_even(self, row: Row) -> float:
        """Only a pair that clearly saves work has one."""
        work, time = self.pooled(row, "nodes+probes"), self.pooled(row, "seconds")
        saves = work and work.columns["ratio_high"] < 1 and not work.bound
        return time.break_even() if time and saves else math.nan

    def _pool(self, metric: str) -> dict[tuple[str, ...], Pooled]:
        gathered = across(self.cases, partial(CaseSamples.compare, metric=metric))
        pooled = {key: Pooled(found, self.samples_cases) for key, found in gathered.items()}
        return {key: found for key, found in pooled.items() if found.known}

    @cached_property
    def depths(self) -> pd.DataFrame:
        return depth_rows(self.sweeps, self.metric)

    @cached_property
    def growth(self) -> pd.DataFrame:
        return growth_rows(self.sweeps, self.metric)

    @cached_property
    def chosen(self) -> dict[str, str]:
        """Each family's best on `tune`, by the mean over the cases that all ran."""
        costs: dict[str, dict[str, dict[str, float]]] = {}
        programs = {(s.facts["family"], s.program) for c in self.cases for s in c.samples.values()}
        mixed = {name for name, count in Counter(name for name, _ in programs).items() if count > 1}
        for case in (case for case in self.cases if case.split == "tune"):
            for sample in case.samples.values():
                metric = "seconds" if sample.facts["family"] in mixed else self.metric
                cost = float(np.log(sample.work(metric)).mean()) if sample.is_whole else math.inf
                if self.goal:
                    cost = self.quality.cost(case, sample)
                family = costs.setdefault(sample.facts["family"], {})
                family.setdefault(sample.label, {})[case.title] = cost
        chosen = {}
        for name, family in costs.items():
            shared = set.intersection(*map(set, family.values()))
            totals = {label: math.fsum(own[t] for t in shared) for label, own in family.items()}
            chosen[name] = min(totals, key=totals.__getitem__)
        return chosen


def _summarise(case: CaseSamples, sample: Sample, metric: str) -> Row:
    against, by_nodes = (case.compare(sample, case.baseline, by) for by in (metric, "nodes"))
    nodes, ranks = sample.column("nodes"), sample.summed_lists("cutoffs_by_rank")
    plies, searches = (sample.column(name).sum() for name in ("plies", "searches"))
    problems, judged = sample.total("problems"), sample.total("judged")
    means = ["probes", "quiescence_nodes", "researches", "glances"]
    effect = statistics.glass_delta(by_nodes.values, by_nodes.base_values)
    has_advice = sample is not case.baseline and not against.bound
    spread = statistics.deviation(against.logs) if has_advice else math.nan
    return {
        "trials": len(sample),
        "mean_nodes": sample.mean("nodes"),
        "sd_nodes": statistics.deviation(nodes),
        **{f"mean_{name}": sample.mean(name) for name in means},
        "p_mann_whitney": by_nodes.mann_whitney[0],
        "glass_delta": effect if by_nodes.is_testable else math.nan,
        "cliff_delta": by_nodes.mann_whitney[1],
        **against.columns(),
        "trials_for_5_percent": statistics.trials_to_detect(spread),
        "mean_depth": quotient(plies, searches),
        "branching_factor": quotient(nodes.sum(), searches) ** quotient(searches, plies),
        "first_move_cutoffs": quotient(ranks[:1].sum(), ranks.sum()),
        "mean_cutoff_rank": quotient(ranks.dot(np.arange(1, len(ranks) + 1)), ranks.sum()),
        "solved": quotient(sample.total("solved"), problems and problems + len(sample.failed)),
        "agreement": quotient(sample.total("agreed"), judged),
        "regret": quotient(sample.total("regret"), judged),
    }


def reported(rows: pd.DataFrame) -> pd.DataFrame:
    """Without the rows of `tune`, unless there are no others."""
    return rows if (rows["split"] == "tune").all() else rows[rows["split"] != "tune"]


def _are_mixed(samples: Iterable[Sample]) -> bool:
    return len({sample.program for sample in samples}) > 1


def _frame(rows: list[dict[str, Any]], columns: Sequence[str] = ()) -> pd.DataFrame:
    """`columns` are those of a frame without rows."""
    frame = pd.DataFrame(rows) if rows else pd.DataFrame(columns=list(columns))
    for name in frame.columns.intersection(_WHOLE):
        frame[name] = frame[name].astype("Int64")
        if not frame[name].isna().any():
            frame[name] = frame[name].astype("int64")
    return frame

"""Two runs compared trial by trial: the check after changing an engine."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from moveorder.errors import InputError
from moveorder.report.results import Results
from moveorder.report.statistics import Estimate
from moveorder.report.tables import Block, Table, interval, number, p_value, records, terminal
from moveorder.studies.search.analysis.pairing import CaseSamples
from moveorder.studies.search.analysis.samples import Comparison, Sample
from moveorder.studies.search.report.blocks import ratio_text
from moveorder.studies.search.results import SavedResults, SearchResults

_COUNTED = {"pairs": "Pairs", "changed": "Counts differ", "values_changed": "Values differ"}


@dataclass(frozen=True)
class Differences:
    frame: pd.DataFrame  # a row for each case and variant that both runs have
    unmatched: list[str]

    def __str__(self) -> str:
        rows = [
            {
                "Case": row["case"],
                "Variant": row["variant"],
                **{heading: number(row[name]) for name, heading in _COUNTED.items()},
                "Mean difference": number(row["mean_difference"], 1),
                "Ratio [95% interval]": ratio_text(row),
                "Wilcoxon p": p_value(row["p_wilcoxon"]),
                "CPU time ratio": interval(row, "time", 2),
            }
            for row in records(self.frame)
        ]
        pairs, changed, values = (int(self.frame[name].sum()) for name in _COUNTED)
        verdict = f"All {pairs:,} shared trials have the same counts and values."
        if changed or values:
            verdict = (
                f"Of {pairs:,} shared trials, {changed:,} differ in counts, {values:,} in values."
            )
        if failed := int(self.frame["failed"].sum()):
            verdict += f" Another {failed:,} failed, in one run or both."
        title = "The second run against the first, in nodes + probes"
        blocks: list[Block] = [Table.of(title, rows, 2)]
        if self.unmatched:
            more = f"; and {len(self.unmatched) - 10:,} more" * (len(self.unmatched) > 10)
            blocks.append(f"Without a partner: {'; '.join(self.unmatched[:10])}{more}.")
        return terminal([*blocks, verdict])


def differences(first: Results, second: Results) -> Differences:
    """Variants pair up by label, and trials by their positions, whatever the cases are called."""
    before, after = _samples(first), _samples(second)
    rows, matched = [], set()
    for case, sample in after:
        alike = [
            (where.title != case.title, old.facts["depth"] != sample.facts["depth"], old)
            for where, old in before
            if old.label == sample.label and old.keys.isin(sample.keys).any()
        ]
        if alike:
            *_, old = min(alike, key=lambda found: found[:2])
            matched |= {old, sample}
            rows.append({"case": case.title, "variant": sample.label, **_difference(sample, old)})
    if not rows:
        raise InputError(
            f"{first.folder} and {second.folder} share no trial of any variant: runs are paired by "
            "their variants' labels and their trials' positions"
        )
    unmatched = [
        f"{sample.label} in {case.title} ({name})"
        for name, samples in (("first", before), ("second", after))
        for case, sample in samples
        if sample not in matched
    ]
    return Differences(pd.DataFrame(rows), unmatched)


def _samples(results: Results) -> list[tuple[CaseSamples, Sample]]:
    if not isinstance(results, SearchResults):
        raise InputError(f"{results.folder} is not an experiment that counts search")
    if isinstance(results, SavedResults):
        raise InputError(f"{results.folder} has no trials to compare: run its config first")
    return [(case, s) for case in results.report.analysis.cases for s in case.samples.values()]


def _difference(new: Sample, old: Sample) -> dict[str, Any]:
    work = Comparison(new, old, "nodes+probes", is_paired=True)
    counts = ["nodes", "probes", "quiescence_nodes"]
    ours, theirs = (
        np.nan_to_num([sample.column(name)[at] for name in counts])
        for sample, at in ((new, work.own), (old, work.other))
    )
    is_timed = not np.isnan([*new.column("nanoseconds"), *old.column("nanoseconds")]).any()
    time = Comparison(new, old, "seconds", is_paired=True).ratio if is_timed else Estimate(math.nan)
    return {
        **work.columns(),
        "failed": len({*new.failed, *old.failed}),
        "changed": int((ours != theirs).any(axis=0).sum()),
        "values_changed": int(
            (new.rows["values"][work.own] != old.rows["values"][work.other]).sum()
        ),
        "mean_difference": float((work.values - work.base_values).mean()),
        **time.named("time"),
    }

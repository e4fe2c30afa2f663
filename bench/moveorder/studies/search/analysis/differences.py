"""Two runs compared trial by trial: the check after changing an engine."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd

from moveorder.errors import InputError
from moveorder.report import tables
from moveorder.report.results import Results
from moveorder.report.tables import MISSING, Block, Table, interval, number, p_value
from moveorder.studies.search.analysis.samples import CaseSamples, Comparison, Sample
from moveorder.studies.search.report.blocks import ratio_text, records
from moveorder.studies.search.results import SearchResults


@dataclass(frozen=True)
class Differences:
    frame: pd.DataFrame  # a row for each case and variant that both runs have
    unmatched: list[str]

    def __str__(self) -> str:
        rows = records(self.frame)
        cells = [
            [
                *(
                    row["case"],
                    row["variant"],
                    *(number(row[n]) for n in ("pairs", "changed", "values_changed")),
                ),
                *(number(row["mean_difference"], 1), ratio_text(row), p_value(row["p_wilcoxon"])),
                MISSING
                if math.isnan(row["time"])
                else interval(row["time"], row["time_low"], row["time_high"], 2),
            ]
            for row in rows
        ]
        columns = ["Case", "Variant", "Pairs", "Counts differ", "Values differ", "Mean difference"]
        columns += ["Ratio [95% interval]", "Wilcoxon p", "CPU time ratio"]
        pairs, changed, values = (
            int(self.frame[n].sum()) for n in ("pairs", "changed", "values_changed")
        )
        verdict = f"All {pairs:,} shared trials have the same counts and values."
        if changed or values:
            verdict = (
                f"Of {pairs:,} shared trials, {changed:,} differ in counts, {values:,} in values."
            )
        blocks: list[Block] = [
            Table("The second run against the first, in nodes + probes", columns, cells, 2)
        ]
        if self.unmatched:
            more = f"; and {len(self.unmatched) - 10:,} more" * (len(self.unmatched) > 10)
            blocks.append(f"Without a partner: {'; '.join(self.unmatched[:10])}{more}.")
        return tables.terminal([*blocks, verdict])


def differences(first: Results, second: Results) -> Differences:
    """Variants pair up by label, and trials by their positions, whatever the cases are called."""
    before, after = _samples(first), _samples(second)
    rows, matched = [], set()
    for case, sample in after:
        alike = [
            (c, s) for c, s in before if s.label == sample.label and s.keys.isin(sample.keys).any()
        ]
        alike.sort(
            key=lambda old: (
                old[0].title != case.title,
                old[1].facts["depth"] != sample.facts["depth"],
            )
        )
        for _, old in alike[:1]:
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
    return [(case, sample) for case in results._analysis.cases for sample in case.samples.values()]


def _difference(new: Sample, old: Sample) -> dict[str, Any]:
    work = Comparison(new, old, "nodes+probes", is_paired=True)
    ours, theirs = (sample.rows.set_index("key").loc[work.keys] for sample in (new, old))
    counts = ["nodes", "probes", "quiescence_nodes"]
    is_timed = ours["nanoseconds"].notna().all() and theirs["nanoseconds"].notna().all()
    time = Comparison(new, old, "seconds", is_paired=True).ratio if is_timed else [math.nan] * 3
    return {
        **work.columns(),
        "changed": int((ours[counts].fillna(0) != theirs[counts].fillna(0)).any(axis=1).sum()),
        "values_changed": int((ours["values"] != theirs["values"]).sum()),
        "mean_difference": float((work.values - work.base_values).mean()),
        **dict(zip(("time", "time_low", "time_high"), time, strict=True)),
    }

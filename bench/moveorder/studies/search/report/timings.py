"""CPU time. It depends on the machine, so it stays out of the other tables."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from moveorder.report.tables import Table
from moveorder.studies.search.analysis.summary import Analysis
from moveorder.studies.search.report.blocks import overall_tables


def timings(analysis: Analysis) -> pd.DataFrame:
    """A row for each case and variant; none without a store."""
    rows = []
    for case in analysis.cases if _is_timed(analysis) else []:
        for sample in filter(len, case.samples.values()):
            work, seconds = sample.work("nodes+probes"), sample.work("seconds") / 1e9
            ratio = analysis.compare(case, sample, metric="seconds").ratio
            rows.append(
                {
                    **case.names,
                    "variant": sample.label,
                    "mean_work": work.mean(),
                    "mean_seconds": seconds.mean(),
                    "million_per_second": work.sum() / seconds.sum() / 1e6,
                    "work_ratio": analysis.compare(case, sample, metric="nodes+probes").ratio.value,
                    **dict(
                        zip(("time_ratio", "time_ratio_low", "time_ratio_high"), ratio, strict=True)
                    ),
                }
            )
    return pd.DataFrame(rows)


def timing_tables(analysis: Analysis) -> Iterator[Table]:
    if _is_timed(analysis) and analysis.metric != "seconds":
        overall = analysis.overall_by("seconds")
        if (overall["split"] != "tune").any():
            overall = overall[overall["split"] != "tune"]
        note = "Each search is timed by its thread's CPU clock; with repeats, the median counts."
        yield from (replace(table, note=note) for table in overall_tables(overall, "seconds"))


def _is_timed(analysis: Analysis) -> bool:
    return bool(analysis.rows.trials["nanoseconds"].notna().any())

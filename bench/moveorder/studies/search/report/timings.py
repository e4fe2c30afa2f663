"""Time. It depends on the machine, so it stays out of the other tables."""

import math
from collections.abc import Iterable, Iterator
from functools import partial

import pandas as pd

from moveorder.report.statistics import quotient
from moveorder.report.tables import MISSING, OVERRUN, Table, duration, records
from moveorder.studies.search.analysis.rows import CASE, is_engine
from moveorder.studies.search.analysis.summary import Analysis, reported
from moveorder.studies.search.report.blocks import Cells, named, ratio_text

_SHORTCUTS = (
    "Shortcuts save time and change no count, so unequal ones tilt the times: shortcuts = false "
    "turns them off for all."
)
_PAYS = "A saving that is slower breaks even if each evaluation costs so much more than here."


def timings(analysis: Analysis) -> pd.DataFrame:
    """A row for each case and variant; none without a store."""
    rows = []
    for case in analysis.cases if analysis.is_timed else []:
        for sample in filter(len, case.samples.values()):
            work, seconds = sample.work("nodes+probes"), sample.work("seconds") / 1e9
            compare = partial(case.compare, sample, case.baseline)
            row = {
                "variant": sample.label,
                "mean_work": work.mean(),
                "mean_seconds": seconds.mean(),
                "million_per_second": work.sum() / seconds.sum() / 1e6,
                "work_ratio": compare("nodes+probes").ratio.value,
                **compare("seconds").ratio.named("time_ratio"),
                "shortcuts": _shortcuts(sample.rows["shortcuts"]),
                "bound": compare(analysis.metric).bound,
            }
            rows.append(case.names | row)
    return pd.DataFrame(rows)


def timing_tables(analysis: Analysis) -> Iterator[Table]:
    if not (analysis.is_timed and analysis.shows_costs):
        return
    trials = analysis.rows.trials
    taken = trials.groupby(["group", "variant"])["shortcuts"].agg(_shortcuts)
    were_noted = bool(trials["shortcuts"][~is_engine(trials)].any())
    cells: dict[tuple[str, ...], Cells] = {}
    for row in records(reported(analysis.overall_by("seconds"))):
        work, cost = analysis.pooled(row, "nodes+probes"), analysis.break_even(row)
        own = named(row, "variant", "against") | {
            "Shortcuts": "",
            "Work": ratio_text(work.columns | {"ratio_low": math.nan}) if work else MISSING,
            "Time [95% interval]": ratio_text(row),
            "Break-even": MISSING if math.isnan(cost) else duration(cost),
        }
        baseline = dict.fromkeys(own, "") | {"Group": row["group"], "Variant": row["against"]}
        cells.setdefault((row["group"], row["against"]), baseline)
        cells[row["group"], row["variant"], row["against"]] = own
    for key, own in cells.items() if were_noted else ():
        own["Shortcuts"] = taken[key[:2]] or "none"
    if cells:
        clock = "Each search is timed by its thread's CPU clock"
        if is_engine(analysis.summary).any():
            clock = "An outside engine is timed by the wall clock"
        note = f"{clock}; with repeats, the median counts. {_SHORTCUTS}" * (not analysis.is_foreign)
        title = f"Overall ratio of {analysis.name_of('seconds')}, beside work"
        optional = "Group", "Shortcuts", "Break-even"
        yield Table.of(title, [*cells.values()], 4, f"{note} {_PAYS}".strip(), optional)


def overruns(analysis: Analysis) -> Iterator[str]:
    for key, limit in analysis.rows.time_limits.items():
        sample = analysis.sample_of(dict(zip([*CASE, "variant"], key, strict=True)))
        taken = quotient(sample.column("nanoseconds").sum() / 1e9, sample.column("searches").sum())
        if taken > OVERRUN * limit:
            yield f"{sample.label} took {duration(taken)} a search, of {duration(limit)}"


def _shortcuts(cells: Iterable[str]) -> str:
    return " ".join(sorted({*" ".join({*cells}).split()} - {"none"}))

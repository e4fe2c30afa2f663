"""What a sweep of depth shows, in sentences and tables."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from moveorder.report.tables import MISSING, Block, Table, interval, number, p_value, records
from moveorder.studies.search.analysis.depths import GROWS, SHRINKS, UNDECIDED
from moveorder.studies.search.analysis.rows import CASE
from moveorder.studies.search.analysis.summary import Analysis, reported
from moveorder.studies.search.report.blocks import title_of

LONGEST = 400  # rows, in all the sweeps' tables together
SWEEPS_ACROSS = 6
_BOUND_MARKS = {"": "", "at least": "≥", "at most": "≤"}
_TREND = (
    "The trend is the factor by which each ply changes the ratio to the baseline: below 1, the "
    "gain grows. A verdict needs a Holm-adjusted p below 0.05 among a case's variants."
)


def depth_verdict(analysis: Analysis) -> Iterator[str]:
    if not analysis.sweeps:
        return
    growth = reported(analysis.growth)
    tested = growth.dropna(subset="p")
    if growth["growth"].isna().all():
        yield (
            "Odd and even depths grow differently, so the growth for each ply needs two depths of "
            "one parity, searched to the end on the same trials."
        )
    elif len(tested) == 1:
        [row] = records(tested)
        change = "shows no clear trend" if row["gain"] == UNDECIDED else row["gain"]
        yield (
            f"With depth, the gain of {row['variant']} over {row['against']} {change}: each ply "
            f"multiplies its ratio by {interval(row, 'trend')}."
        )
    elif len(tested):
        counts = Counter(tested["gain"])
        yield (
            f"With depth, the gain over {' or '.join(tested['against'].unique())} grows in "
            f"{counts[GROWS]} of {len(tested)} comparisons, shrinks in {counts[SHRINKS]}, and is "
            f"undecided in {counts[UNDECIDED]}."
        )


def depth_tables(analysis: Analysis) -> Iterator[Block]:
    if not analysis.sweeps:
        return
    growth = reported(analysis.growth)
    if len(growth) > LONGEST:
        yield "growth.csv and depths.csv have the sweeps of depth."
        return
    ratios = dict(iter(analysis.depths.groupby(CASE)))
    sweeps = list(growth.groupby(CASE, sort=False))
    note = (
        f"Each depth has the ratio of {analysis.name_of()}. Growth is the factor by which a "
        "ply multiplies the work, with odd and even depths fitted apart, and without those at "
        f"which a limit stopped a search. Intervals are 95%. {_TREND}"
    )
    for key, rows in sweeps:
        yield _sweep_table(rows, ratios[key], note)
    if len(sweeps) > 1:
        yield from _trend_tables(growth[growth["gain"] != ""])


def _sweep_table(growth: pd.DataFrame, ratios: pd.DataFrame, note: str) -> Table:
    blank = {f"Depth {depth}": MISSING for depth in sorted(ratios["depth"])}
    rows = {
        row["variant"]: {
            "Variant": row["variant"],
            **blank,
            "Growth": interval(row, "growth", 2),
            "Trend": interval(row, "trend"),
            "Holm p": p_value(row["p_holm"]),
            "Gain": row["gain"] or "baseline",
        }
        for row in records(growth)
    }
    for row in records(ratios):
        mark = _BOUND_MARKS.get(row["bound"])
        text = UNDECIDED if mark is None else mark + number(row["ratio"], 3)
        rows[row["variant"]][f"Depth {row['depth']}"] = text
    first = records(growth)[0]
    title = f"{title_of(first)}: against {first['against']}, by depth"
    return Table.of(title, list(rows.values()), 1, note)


def _trend_tables(growth: pd.DataFrame) -> Iterator[Table]:
    cells: dict[str, dict[str, str]] = {}
    for row in records(growth):
        verdict = "" if row["gain"] == UNDECIDED else f"{row['gain']} "
        cells.setdefault(title_of(row), {})[row["variant"]] = verdict + number(row["trend"], 3)
    for first in range(0, len(cells), SWEEPS_ACROSS):
        cases = list(cells)[first : first + SWEEPS_ACROSS]
        labels = dict.fromkeys(label for case in cases for label in cells[case])
        rows = [[label, *(cells[case].get(label, MISSING) for case in cases)] for label in labels]
        title = "Does the gain last? The trend of each ratio with depth"
        yield Table(title, ["Variant", *cases], rows, 1, _TREND)

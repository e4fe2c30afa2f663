"""An experiment's tables."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import pandas as pd

from moveorder.report.statistics import FEWEST
from moveorder.report.tables import (
    MISSING,
    Block,
    Row,
    Table,
    interval,
    number,
    p_value,
    percent,
    records,
)
from moveorder.studies.search.analysis.rows import CASE
from moveorder.studies.search.analysis.summary import FAILS, HOLDS, UNDECIDED, Analysis, reported

LONGEST_TABLE = 160  # rows; past that, the CSV files have the detail
RATIO = "Ratio [95% interval]"
_OVERALL = (
    "The geometric mean of the cases' ratios. Its interval allows for shared trials and skew."
)
_OVER_CASES = "The case is the sample: the interval is that of the cases' log ratios."
_CLAIMS_OVER_CASES = (
    "Wilcoxon's test of the cases' log ratios, adjusted among the claims. A case in which a limit "
    "stopped a search is left out."
)

Cells = dict[str, str]  # by heading


def title_of(row: Row, names: Sequence[str] = CASE) -> str:
    return ", ".join(filter(None, (row[name] for name in names)))


def ratio_text(row: Row) -> str:
    if row["bound"] == "undecided":
        return "undecided"
    if row["bound"]:
        return f"{row['bound']} {number(row['ratio'], 3)}"
    return interval(row, "ratio")


def tally(row: Row) -> str:
    return MISSING if pd.isna(row["wins"]) else "{wins}-{ties}-{losses}".format(**row)


def named(row: Row, *names: str) -> Cells:
    """Its cells for these columns, after its group."""
    return {name.title(): str(row[name]) for name in ("group", *names)}


def grouped(title: str, cells: list[Cells], note: str) -> Table:
    """Of rows that start with a group, which is shown only if there are any."""
    return Table.of(title, cells, 3, note, ["Group", "Unfinished"])


def by_case(rows: pd.DataFrame, describe: Callable[[Row], tuple[Cells, Cells]]) -> Iterator[Cells]:
    """`describe` gives a variant's own cells, and those that compare it with its baseline."""
    for row, is_baseline in zip(records(rows), ~rows.duplicated(CASE), strict=True):
        own, compared = describe(row)
        if is_baseline:
            compared = dict.fromkeys(compared, "") | {next(iter(compared)): "baseline"}
        names = {"Case": title_of(row) * is_baseline, "Variant": row["variant"]}
        yield names | {"Trials": number(row["trials"])} | own | compared


def main_tables(analysis: Analysis) -> Iterator[Block]:
    if {"tune", "test"} <= {case.split for case in analysis.cases} and analysis.selects:
        tuned = analysis.summary[analysis.summary["split"] == "tune"]
        sizes = tuned.groupby("family")["variant"].nunique()
        cells = [
            [name, best, str(sizes[name])]
            for name, best in analysis.chosen.items()
            if sizes[name] > 1
        ]
        yield Table("Each family's best on tune", ["Family", "Chosen", "Out of"], cells, 2)
    if analysis.shows_costs:
        if len(analysis.cases) > 1:
            yield from _overall_tables(analysis)
        yield _case_table(analysis)


def _overall_tables(analysis: Analysis) -> Iterator[Table]:
    samples_cases, splits = analysis.samples_cases, analysis.overall.groupby("split")
    for split, rows in sorted(splits, key=lambda part: part[0] == "tune"):
        cells = [
            {
                **named(row, "variant", "against", "cases"),
                RATIO: ratio_text(row),
                **({"Cases below 1": number(row["cases_below_1"])} if samples_cases else {}),
                "Lowest case": number(row["lowest"], 3),
                "Highest case": number(row["highest"], 3),
                "Unfinished": number(row["unfinished"]),
            }
            for row in records(rows)
        ]
        title = f"Overall ratio of {analysis.name_of()}{f', on {split!s}' * bool(split)}"
        yield grouped(title, cells, _OVER_CASES if samples_cases else _OVERALL)


def _case_table(analysis: Analysis) -> Block:
    summary = analysis.summary
    if len(summary) > LONGEST_TABLE:
        summary = summary[summary["split"] == "test"]
    if not 0 < len(summary) <= LONGEST_TABLE:
        return "summary.csv has a row for each case and variant."
    was_stopped = bool(summary["incomplete"].any())

    def describe(row: Row) -> tuple[Cells, Cells]:
        own = {
            "Mean nodes": number(row["mean_nodes"]),
            "Probes": number(row["mean_probes"]),
            "Quiescence": number(row["mean_quiescence_nodes"]),
            "Stopped": number(row["incomplete"]),
            "Solved": percent(row["solved"]),
            "Depth reached": number(row["mean_depth"], 2) * was_stopped,
        }
        return own, {
            RATIO: ratio_text(row),
            "Of totals": number(row["ratio_of_totals"], 3),
            "W-T-L": tally(row),
            "Wilcoxon p": p_value(row["p_wilcoxon"]),
            "Cliff's delta": number(row["cliff_delta"], 2),
        }

    note = (
        f"The ratio is the geometric mean of the paired ratios of {analysis.name_of()} to "
        "the baseline, and below 1 is a saving. W-T-L counts the trials won, tied and lost. "
        f"An interval needs {FEWEST} pairs that differ. "
        "Cliff's delta is of nodes alone, and is negative where they are fewer."
    )
    cells = [*by_case(summary, describe)]
    optional = "Probes", "Quiescence", "Stopped", "Solved", "Depth reached"
    return Table.of("Each variant against its baseline", cells, 2, note, optional)


def claim_tables(analysis: Analysis) -> Iterator[Table]:
    if not analysis.samples_cases or analysis.goal:
        yield from _claims_by_case(analysis)
    elif rows := records(reported(analysis.verdicts_over_cases)):
        cells = [
            named(r, "claim", "verdict", "cases") | {"Holm's p": p_value(r["p_holm"])} for r in rows
        ]
        yield grouped("Claims", cells, _CLAIMS_OVER_CASES)


def _claims_by_case(analysis: Analysis) -> Iterator[Table]:
    verdicts = reported(analysis.verdicts)
    if verdicts.empty:
        return
    cells = []
    for (group, claim), rows in verdicts.groupby(["group", "claim"], sort=False):
        counts = Counter(rows["verdict"])
        overall = HOLDS if counts[HOLDS] == len(rows) else FAILS if counts[FAILS] else UNDECIDED
        row = {"Group": str(group), "Claim": str(claim), "Wherever both ran": overall}
        cells.append(row | {k.capitalize(): str(counts[k]) for k in (HOLDS, FAILS, UNDECIDED)})
    title = "The paper's claims" if analysis.claims_are_papers else "Claims"
    note = (
        "In a case, a claim holds or does not hold at a Holm-adjusted p below 0.05 among that "
        "case's pairs, if its interval agrees. The last three columns count cases."
    )
    yield grouped(title, cells, note)
    cases: dict[str, Cells] = {}
    for row in records(verdicts):
        cases.setdefault(title_of(row), {})[row["claim"]] = row["verdict"]
    blank = dict.fromkeys(verdicts["claim"], MISSING)
    if 1 < len(cases) <= 24 and len(blank) <= 6:
        cells = [{"Case": case, **blank, **own} for case, own in cases.items()]
        yield Table.of(f"{title}, case by case", cells, 1 + len(blank))


def all_pairs(
    pairs: pd.DataFrame, title: str, file: str, effect: Callable[[Row], Cells], note: str = ""
) -> Iterator[Block]:
    """Nothing where each case has one pair, as other tables have that."""
    if len(pairs) > LONGEST_TABLE:
        yield f"{file} compares the variants of each case with one another."
    elif (is_later := pairs.duplicated(CASE)).any():
        cells = [
            {"Case": title_of(row) * is_first, "Variant": row["variant"], "Against": row["against"]}
            | {"Better": row["better"] or UNDECIDED, **effect(row)}
            | {"Holm-adjusted p": p_value(row["p_holm"])}
            for row, is_first in zip(records(pairs), ~is_later, strict=True)
        ]
        yield Table.of(f"{title} variant against every other", cells, 4, note)


def pair_tables(analysis: Analysis) -> Iterator[Block]:
    if analysis.shows_costs:
        note = "Between different programs, time decides." * analysis.mixes_programs
        yield from all_pairs(
            analysis.pairs, "Every", "pairs.csv", lambda r: {RATIO: ratio_text(r)}, note
        )

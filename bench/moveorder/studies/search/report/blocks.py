"""An experiment's verdict and tables."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from moveorder.members import spec
from moveorder.report.statistics import choice_widening
from moveorder.report.tables import MISSING, Block, Table, interval, number, p_value, percent
from moveorder.studies.search.analysis.rows import CASE
from moveorder.studies.search.analysis.summary import FAILS, HOLDS, UNDECIDED, Analysis

LONGEST_TABLE = 160  # rows; past that, the CSV files have the detail
METRICS = {"nodes+probes": "nodes + probes", "nodes": "nodes", "seconds": "CPU time"}

Row = dict[Any, Any]


def records(frame: pd.DataFrame) -> list[Row]:
    return frame.to_dict("records")


def title_of(row: Row, names: Sequence[str] = CASE) -> str:
    return ", ".join(filter(None, (row[name] for name in names)))


def is_oracle(ordering: str) -> bool:
    return bool(ordering) and any(call.name == "oracle" for call in spec.parse(ordering))


def ratio_text(row: Row) -> str:
    if row["bound"] == "undecided":
        return "undecided"
    if row["bound"]:
        return f"{row['bound']} {number(row['ratio'], 3)}"
    return interval(row["ratio"], row["ratio_low"], row["ratio_high"])


def verdict(analysis: Analysis) -> str:
    """The best real ordering of the main group, against its baseline."""
    overall, summary = analysis.overall, analysis.summary
    oracles = summary["variant"][summary["ordering"].map(is_oracle)]
    reported = (
        overall[overall["split"] != "tune"] if (overall["split"] != "tune").any() else overall
    )
    for name in "group", "against":
        reported = reported[reported[name] == reported[name].iloc[0]] if len(reported) else reported
    rivals = reported[~reported["variant"].isin(oracles)]
    rivals = rivals[
        (rivals["cases"] == rivals["cases"].max()) & rivals["bound"].isin(["", "at most"])
    ]
    if rivals.empty:
        return (
            "No variant can be ranked against a baseline here; the tables give what was measured."
        )
    best = records(rivals.sort_values("ratio", kind="stable"))[0]
    peers = sum((c.group, c.split) == (best["group"], best["split"]) for c in analysis.cases)
    scope = (
        f"Over {best['cases']} of {peers} cases" if best["cases"] < peers else f"Over {peers} cases"
    )
    if best["cases"] == 1:
        scope = f"In {best['highest_in']}{' alone' * (peers > 1)}"
    if where := title_of(best, ["group", "split"]):
        scope += f" ({where})"
    saving = f"{best['bound']} {number(best['ratio'], 3)}".strip()
    spread = "too few trials for an interval"
    if not math.isnan(best["ratio_low"]):
        spread = f"95% interval {number(best['ratio_low'], 3)} to {number(best['ratio_high'], 3)}"
    outcome = "shows no clear difference"
    # The best of many is flattered by the choice, so its interval must clear 1 by more.
    if best["ratio"] * (best["ratio_high"] / best["ratio"]) ** choice_widening(len(rivals)) < 1:
        outcome = "saves search"
    elif best["ratio_high"] < 1:
        outcome = "may owe its lead to chance"
    elif best["ratio_low"] > 1 and not best["bound"]:
        outcome = "does worse"
    rank = f", the best of {len(rivals)} variants," if len(rivals) > 1 else ""
    return (
        f"{scope}, {best['variant']}{rank} {outcome}: it needs {saving} times the "
        f"{METRICS[analysis.metric]} of {best['against']} ({spread})."
    )


def cautions(analysis: Analysis) -> Iterator[str]:
    trials, summary = analysis.rows.trials, analysis.summary
    counts = trials["status"].value_counts()
    if missing := counts.get("missing", 0):
        yield (
            f"This run is partial: {missing:,} of {len(trials):,} rows are still to be searched. "
            "Each comparison uses the trials that both sides have finished."
        )
    if errors := counts.get("error", 0):
        yield f"{errors:,} of {len(trials):,} rows are errors, and are left out of the comparisons."
    if stopped := counts.drop(["ok", "missing", "error"], errors="ignore").sum():
        yield (
            f"A limit stopped a search in {stopped:,} of {len(trials):,} rows. They are kept, so a "
            "ratio that includes one is a bound, or undecided if both sides were stopped."
        )
    if oracles := list(summary["variant"][summary["ordering"].map(is_oracle)].unique()):
        yield (
            f"The work that {', '.join(oracles)} does to find the best move is not counted: it is "
            "a reference for the room that is left, neither a rival nor a strict minimum."
        )
    if unsure := list(summary["algorithm"][summary["tree"] == ""].unique()):
        yield f"Under {', '.join(unsure)} the value depends on the ordering, so it is not checked."
    if summary["mean_quiescence_nodes"].any() and analysis.metric == "nodes+probes":
        yield "Quiescence nodes are shown apart, and count in every ratio as probes do."
    if not all(case.is_paired for case in analysis.cases):
        yield "Where trials are unpaired, intervals are Welch's and the test is Mann-Whitney's."


def main_tables(analysis: Analysis) -> Iterator[Block]:
    if {"tune", "test"} <= {case.split for case in analysis.cases} and analysis.selects:
        yield selection_table(analysis)
    if len(analysis.cases) > 1:
        yield from overall_tables(analysis.overall, analysis.metric)
    yield from case_tables(analysis)


def overall_tables(overall: pd.DataFrame, metric: str) -> Iterator[Table]:
    columns = ["Variant", "Against", "Cases", "Ratio [95% interval]", "Lowest case", "Highest case"]
    note = "The geometric mean of the cases' ratios. Its interval resamples whole trials."
    for split, rows in sorted(overall.groupby("split"), key=lambda part: part[0] == "tune"):
        grouped = bool((rows["group"] != "").any())
        cells = [
            [
                *([row["group"]] * grouped),
                *(row["variant"], row["against"], str(row["cases"]), ratio_text(row)),
                *(number(row[end], 3) for end in ("lowest", "highest")),
            ]
            for row in records(rows)
        ]
        title = f"Overall ratio of {METRICS[metric]}{f', on {split!s}' if split else ''}"
        yield Table(title, ["Group"] * grouped + columns, cells, 2 + grouped, note)


def case_tables(analysis: Analysis) -> Iterator[Block]:
    summary = analysis.summary
    if len(summary) > LONGEST_TABLE:
        summary = summary[summary["split"] == "test"]
    if not 0 < len(summary) <= LONGEST_TABLE:
        yield "summary.csv has a row for each case and variant."
        return
    optional: dict[str, tuple[str, Callable[[float], str]]] = {
        "mean_probes": ("Probes", number),
        "mean_quiescence_nodes": ("Quiescence", number),
        "incomplete": ("Stopped", number),
    }
    extras = {name: shown for name, shown in optional.items() if summary[name].fillna(0).any()}
    if summary["solved"].notna().any():
        extras["solved"] = "Solved", percent
    if summary["incomplete"].any():
        extras["mean_depth"] = "Depth reached", lambda depth: number(depth, 2)
    columns = ["Case", "Variant", "Trials", "Mean nodes", *(title for title, _ in extras.values())]
    columns += ["Ratio [95% interval]", "Of totals", "W-T-L", "Wilcoxon p", "Cliff's delta"]
    cells = []
    for row, is_baseline in zip(records(summary), ~summary.duplicated(CASE), strict=True):
        tally: str = (
            MISSING if pd.isna(row["wins"]) else f"{row['wins']}-{row['ties']}-{row['losses']}"
        )
        compared = [ratio_text(row), number(row["ratio_of_totals"], 3), tally]
        compared += [p_value(row["p_wilcoxon"]), number(row["cliff_delta"], 2)]
        cells.append(
            [
                *(title_of(row) * is_baseline, row["variant"]),
                *(number(row["trials"]), number(row["mean_nodes"])),
                *(shown(row[name]) for name, (_, shown) in extras.items()),
                *(["baseline", *[""] * 4] if is_baseline else compared),
            ]
        )
    note = (
        f"The ratio is the geometric mean of the paired ratios of {METRICS[analysis.metric]} to "
        "the baseline, and below 1 is a saving. W-T-L counts the trials won, tied and lost. "
        "Cliff's delta is of nodes alone, and is negative where they are fewer."
    )
    yield Table("Each variant against its baseline", columns, cells, 2, note)


def claim_tables(analysis: Analysis) -> Iterator[Table]:
    verdicts = analysis.verdicts
    if (verdicts["split"] != "tune").any():
        verdicts = verdicts[verdicts["split"] != "tune"]
    if verdicts.empty:
        return
    grouped = bool((verdicts["group"] != "").any())
    cells = []
    for (group, claim), rows in verdicts.groupby(["group", "claim"], sort=False):
        counts = [int((rows["verdict"] == kind).sum()) for kind in (HOLDS, FAILS, UNDECIDED)]
        overall = HOLDS if counts[0] == len(rows) else FAILS if counts[1] else UNDECIDED
        cells.append([*[str(group)] * grouped, str(claim), overall, *map(str, counts)])
    title = "The paper's claims" if analysis.claims_are_papers else "Claims"
    columns = ["Group"] * grouped + [
        "Claim",
        "Wherever both ran",
        "Holds",
        "Does not hold",
        "Undecided",
    ]
    note = (
        "In a case, a claim holds or does not hold at a Holm-adjusted p below 0.05 among that "
        "case's pairs, and is otherwise undecided. The last three columns count cases."
    )
    yield Table(title, columns, cells, 2 + grouped, note)
    claims = list(verdicts["claim"].unique())
    by_case = [
        (title_of(records(rows)[0]), dict(zip(rows["claim"], rows["verdict"], strict=True)))
        for _, rows in verdicts.groupby(CASE, sort=False)
    ]
    if 1 < len(by_case) <= 24 and len(claims) <= 6:
        cells = [
            [case, *(found.get(claim, MISSING) for claim in claims)] for case, found in by_case
        ]
        yield Table(f"{title}, case by case", ["Case", *claims], cells, 1 + len(claims))


def pair_tables(analysis: Analysis) -> Iterator[Block]:
    pairs = analysis.pairs
    if len(pairs) > LONGEST_TABLE:
        yield "pairs.csv compares the variants of each case with one another."
    elif any(len(case.samples) > 2 for case in analysis.cases):
        cells = [
            [
                *(title_of(row) * is_first, row["variant"], row["against"]),
                *(row["better"] or UNDECIDED, ratio_text(row), p_value(row["p_holm"])),
            ]
            for row, is_first in zip(records(pairs), ~pairs.duplicated(CASE), strict=True)
        ]
        columns = [
            "Case",
            "Variant",
            "Against",
            "Better",
            "Ratio [95% interval]",
            "Holm-adjusted p",
        ]
        yield Table("Every variant against every other", columns, cells, 4)


def selection_table(analysis: Analysis) -> Table:
    tuned = analysis.summary[analysis.summary["split"] == "tune"]
    sizes = tuned.groupby("family", sort=False)["variant"].nunique()
    cells = [
        [family, label, str(sizes[family])]
        for family, label in analysis.chosen.items()
        if sizes[family] > 1
    ]
    return Table("Each family's best on tune", ["Family", "Chosen", "Out of"], cells, 2)


def leader_tables(analysis: Analysis) -> Iterator[Table]:
    cells = []
    for case in analysis.cases:
        for sample in case.samples.values():
            known = sample.rows.dropna(subset="leader_changes")
            if len(known) and case.group == analysis.cases[0].group:
                lead = known["leader_score"].astype(float) / known["runner_up_score"].astype(float)
                is_list = "history-ads" in sample.facts["ordering"]  # its scores are only places
                cells.append(
                    [
                        *(case.title, sample.label),
                        percent(float((known["leader_changes"] == 0).mean()), 0),
                        number(float(known["leader_changes"].mean()), 2),
                        *(
                            MISSING if is_list else number(float(np.quantile(lead, q)), 2)
                            for q in (0.5, 1)
                        ),
                    ]
                )
    if cells:
        columns = ["Case", "Variant", "Never overtaken", "Changes", "Median lead", "Largest lead"]
        note = (
            "The leader is the searching seat's top move in the ordering's table, read after each "
            "search of a trial. The lead is its final score over the runner-up's."
        )
        yield Table("Does one move take an insurmountable lead?", columns, cells, 2, note)

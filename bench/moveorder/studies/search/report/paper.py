"""Polk and Oommen's six tables, with their published figures beside ours."""

import math
from collections.abc import Iterator

import pandas as pd

from moveorder.report.tables import MISSING, Block, Table, number, p_value
from moveorder.studies.search.analysis.rows import CASE
from moveorder.studies.search.analysis.summary import Analysis
from moveorder.studies.search.paper.published import FIGURES, KEYS, log_errors, published

GAMES = {
    1: "Othello",
    2: "Relaxed Checkers",
    3: "Two-Player Focus",
    4: "the Virus Game",
    5: "Multi-Player Focus",
    6: "Chinese Checkers",
}
TECHNIQUES = {
    "none": "None",
    "history-ads": "History-ADS",
    "history": "History Heuristic",
    "killer": "Killer Moves",
}

_PHASES: dict[object, str] = {"initial": "Initial position", "midgame": "Midgame"}

METHOD = (
    "The published figures are from Polk and Oommen, Challenging Established Move Ordering "
    "Strategies with Adaptive Data Structures. As there, NC is the node count of a trial, the "
    "p-value is Mann-Whitney's against None, and the effect size is Glass's delta. The paper gives "
    "the turns, the lead-ins and 50 trials. The depths, evaluations, natural move order, player "
    "counts, opponents and Virus rules are our reconstruction, as are reading a turn as a round "
    "and how long an ordering's tables last. So compare ratios before counts."
)
_MISPRINT = (
    " The paper's midgame rows may hold misprints: its means give an effect of 2.59 where 1.92 "
    "is printed, and three figures repeat those of Tables 4 and 5."
)


def beside_published(analysis: Analysis) -> pd.DataFrame:
    """Our rows for the cases that name a `paper_table`, each with the paper's if it has one."""
    cases = analysis.rows.cases.dropna(subset="paper_table")[[*CASE, "paper_table", "turns"]]
    ours = analysis.summary.merge(cases, on=CASE).rename(
        columns={"paper_table": "table", "p_mann_whitney": "p_value", "glass_delta": "effect_size"}
    )
    ours["phase"] = ["midgame" if rounds else "initial" for rounds in ours["lead_in"].fillna(1)]
    shown = [*KEYS, *CASE, "game", "players", "depth", "turns", "lead_in", "trials", *FIGURES]
    return ours[shown].merge(published(), on=KEYS, how="left")


def paper_tables(frame: pd.DataFrame) -> Iterator[Block]:
    headings = ["Avg. NC", "Std. Dev", "P-Value", "Effect Size"]
    columns = [
        "Midgame?",
        "Technique",
        *headings,
        "Paper: NC",
        "Std. Dev",
        "P-Value",
        "Effect Size",
    ]
    for (table, group, split), rows in frame.groupby(["table", "group", "split"], sort=False):
        index = int(str(table))
        settings = {
            "players": rows["players"],
            "depth": rows["depth"],
            "turns": rows["turns"],
            "midgame lead-in": rows["lead_in"][rows["phase"] == "midgame"],
            "trials": rows["trials"],
        }
        note = "; ".join(
            f"{name} {', '.join(map(str, values.dropna().unique()))}"
            for name, values in settings.items()
            if values.notna().any()
        )
        is_baseline = ~rows.duplicated("case")
        cells = [
            _cells(row, first) for (_, row), first in zip(rows.iterrows(), is_baseline, strict=True)
        ]
        title = ", ".join(
            filter(None, [f"Table {index}. Results in {GAMES[index]}", str(group), str(split)])
        )
        yield Table(title, columns, cells, 2, f"Our settings: {note}.{_MISPRINT * (index == 6)}")
    yield from _distances(frame)
    if len(frame):
        yield METHOD


def _distances(frame: pd.DataFrame) -> Iterator[Table]:
    known = frame.dropna(subset=["mean_nodes", "paper_mean_nodes"])
    errors, rows = log_errors(known, CASE), []
    for (group, split), own in known.groupby(["group", "split"], sort=False):
        phases = {_PHASES[phase]: part for phase, part in own.groupby("phase")}
        for name, part in (phases | ({"Both": own} if len(phases) > 1 else {})).items():
            cells = [_factor(of.loc[part.index].dropna()) for _, of in errors.items()]
            rows.append([", ".join(filter(None, [str(group), str(split), name])), *cells])
    if rows:
        note = (
            "Each cell has the factor by which our figures differ from the paper's, in either "
            "direction, as a geometric mean; then the largest, and how many figures there are."
        )
        columns = ["Rows", "Ratios to None", "Mean counts", "Std. Dev over mean"]
        yield Table("The distance from the paper", columns, rows, note=note)


def _factor(errors: "pd.Series[float]") -> str:
    if errors.empty:
        return MISSING
    return (
        f"{math.exp(errors.mean()):.2f} (at worst {math.exp(errors.max()):.2f}, of {len(errors)})"
    )


def _cells(row: "pd.Series[float]", is_baseline: bool) -> list[str]:
    effect = row["effect_size"]
    ours = [p_value(row["p_value"]), "undefined" if math.isnan(effect) else number(effect, 2)]
    return [
        "Yes" if str(row["phase"]) == "midgame" else "No",
        TECHNIQUES.get(str(row["variant"]), str(row["variant"])),
        number(row["mean_nodes"]),
        number(row["sd_nodes"]),
        *(["-", "-"] if is_baseline or not row["trials"] else ours),
        number(row["paper_mean_nodes"]),
        number(row["paper_sd_nodes"]),
        "-" if pd.isna(row["paper_p_value"]) else str(row["paper_p_value"]),
        number(row["paper_effect_size"], 2),
    ]

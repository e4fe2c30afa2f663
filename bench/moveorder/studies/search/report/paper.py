"""Polk and Oommen's six tables, with their published figures beside ours."""

import math
from collections.abc import Iterator

import pandas as pd

from moveorder.report.tables import MISSING, Block, Row, Table, number, p_value, records
from moveorder.studies.search.analysis.rows import CASE
from moveorder.studies.search.analysis.summary import FAILS, HOLDS, UNDECIDED, Analysis
from moveorder.studies.search.paper.published import (
    FIGURES,
    KEYS,
    TABLES,
    TRIALS,
    log_errors,
    published,
)
from moveorder.studies.search.report.blocks import title_of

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
    "only the turns, the lead-ins and 50 trials. All else is our reconstruction: what each table "
    "lists as ours, the opponents, the rules of Virus, reading a turn as a round, and how long an "
    "ordering's tables last."
)
MOST_NAMED = 6  # verdicts of one kind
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
    ours["game"] = [*map(analysis.game_of, records(ours))]
    ours["phase"] = ["midgame" if rounds else "initial" for rounds in ours["lead_in"].fillna(1)]
    shown = [*KEYS, *CASE, "game", "players", "depth", "evaluation", "ordering"]
    shown += ["turns", "lead_in", "trials", *FIGURES]
    return ours[shown].merge(published(), on=KEYS, how="left")


def reproduction(analysis: Analysis, frame: pd.DataFrame) -> str:
    """The reader's first question, for the cases that have the paper's figures beside them."""
    known = frame.dropna(subset=["mean_nodes", "paper_mean_nodes"])
    if known.empty or not analysis.claims_are_papers:
        return ""
    verdicts = analysis.verdicts.merge(known[CASE].drop_duplicates())
    errors = log_errors(known, CASE)
    if verdicts.empty or errors["ratio"].isna().all():
        return ""
    shares = verdicts["verdict"].value_counts(normalize=True)
    held, failed = shares.get(HOLDS, 0), shares.get(FAILS, 0)
    answer = "no" if failed else "these trials cannot tell"
    answer = "yes" if held == 1 else "mostly" if held >= 0.75 else answer
    texts = [
        f"Did the paper reproduce? In its claims, {answer}: taken case by case, "
        f"{round(held * len(verdicts))} of {len(verdicts)} hold."
    ]
    for verdict, heading in (FAILS, "Contradicted"), (UNDECIDED, "Undecided"):
        rows = records(verdicts[verdicts["verdict"] == verdict])
        named = "; ".join(f"that {row['claim']} ({row['case']})" for row in rows)
        texts += [f"{heading}: {named if len(rows) <= MOST_NAMED else len(rows)}."] * bool(rows)
    ratios, counts = (_factor(errors[name].dropna()) for name in ("ratio", "count"))
    texts.append(
        f"On average, our ratios to unordered search differ from the paper's by a factor of "
        f"{ratios}, and our node counts by {counts}."
    )
    return " ".join(texts)


def paper_tables(frame: pd.DataFrame) -> Iterator[Block]:
    headings = ["Std. Dev", "P-Value", "Effect Size"]
    columns = ["Midgame?", "Technique", "Avg. NC", *headings, "Paper: NC", *headings]
    for _, rows in frame.groupby(["table", "group", "split"], sort=False):
        listed = records(rows)
        index, where = listed[0]["table"], title_of(listed[0], ["group", "split"])
        title = f"Table {index}. Results in {TABLES[index].title}{f', {where}' * bool(where)}"
        cells = [*map(_cells, listed, ~rows.duplicated("case"))]
        yield Table(title, columns, cells, 2, _settings(index, rows) + _MISPRINT * (index == 6))
    yield from _distances(frame)
    if len(frame):
        yield METHOD


def _settings(index: int, rows: pd.DataFrame) -> str:
    """A setting is the paper's only where it has the paper's value."""
    theirs = TABLES[index]
    given = {"turns": theirs.turns, "midgame lead-in": theirs.lead_in, "trials": TRIALS}
    settings = {name: rows[name] for name in ("game", "players", "depth", "evaluation")} | {
        "orderings": rows["ordering"],
        "turns": rows["turns"],
        "midgame lead-in": rows["lead_in"][rows["phase"] == "midgame"],
        "trials": rows["trials"],
    }
    owners: dict[str, list[str]] = {"The paper's settings": [], "Our settings": []}
    for name, column in settings.items():
        if values := [*column.dropna().unique()]:
            owner = "The paper's settings" if values == [given.get(name)] else "Our settings"
            owners[owner].append(f"{name} {', '.join(map(str, values))}")
    return " ".join(f"{owner}: {'; '.join(own)}." for owner, own in owners.items() if own)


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
    mean, worst = math.exp(errors.mean()), math.exp(errors.max())
    return f"{mean:.2f} (at worst {worst:.2f}, of {len(errors)})" if len(errors) else MISSING


def _cells(row: Row, is_baseline: bool) -> list[str]:
    effect = row["effect_size"]
    ours = [p_value(row["p_value"]), "undefined" if math.isnan(effect) else number(effect, 2)]
    return [
        "Yes" if row["phase"] == "midgame" else "No",
        TECHNIQUES.get(row["variant"]) or row["variant"],
        number(row["mean_nodes"]),
        number(row["sd_nodes"]),
        *(["-", "-"] if is_baseline or not row["trials"] else ours),
        number(row["paper_mean_nodes"]),
        number(row["paper_sd_nodes"]),
        "-" if pd.isna(row["paper_p_value"]) else str(row["paper_p_value"]),
        number(row["paper_effect_size"], 2),
    ]

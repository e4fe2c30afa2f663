"""An experiment's rows, from its store or from its CSV files. Both ways give the same frames."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from pathlib import Path
from statistics import fmean, median
from typing import Any

import pandas as pd

from moveorder.errors import StoreError, quote
from moveorder.jobs.store import Store
from moveorder.members import spec
from moveorder.report.csv_files import read_csv

CASE = ["group", "case", "split"]  # these name a case
CASE_FACTS = ["game", "players", "lead_in"]
VARIANT = ["depth", "variant", "family", "algorithm", "ordering", "evaluation", "tree"]
TRIAL = ["trial", "source", "key"]
COUNTS = ["nodes", "probes", "quiescence_nodes", "researches"]
LEADERS = ["leader_changes", "leader_score", "runner_up_score"]
OUTCOME = [
    *("status", "searches", *COUNTS, "nanoseconds", "plies", "values", "problems", "solved"),
    *("nodes_by_ply", "cutoffs_by_rank", *LEADERS),
]
KNOWN = [*CASE, *CASE_FACTS, *VARIANT, *TRIAL, *OUTCOME]
TEXT = {*CASE, "game", *VARIANT[1:], "source", "key", "status", "values", "file"}
TEXT |= {"nodes_by_ply", "cutoffs_by_rank"}
UNFINISHED = ("missing", "error")

_REQUIRED = ["case", "game", "players", "variant", "trial", "key", "nodes", "probes", "status"]
_DROPPED = ["ended", "repeated", "skipped", "unused", "shared"]
_DESCRIPTION = ["turns", "paper_table", "file", "trials", "branching", *_DROPPED]


@dataclass
class Rows:
    trials: pd.DataFrame  # a row for each trial and variant
    cases: pd.DataFrame
    # The game's spec and each trial's positions, by case. Only a store has them.
    positions: dict[tuple[str, ...], tuple[str, list[list[str]]]] = field(default_factory=dict)

    @property
    def parameters(self) -> list[str]:
        return [name for name in self.trials.columns if name not in KNOWN]


def from_store(store: Store, plan: Sequence[dict[str, Any]]) -> Rows:
    frames, cases, positions = [], [], {}
    for case in plan:
        named = {key: case[key] for key in [*CASE, *CASE_FACTS]}
        numbered = [(n, trial[1], f"k{trial[0]:016x}") for n, trial in enumerate(case["trials"])]
        for variant in case["variants"]:
            share = slice(*variant["share"])
            outcomes = _outcomes(store, variant["series"], case["trials"][share])
            rows = [(*trial, *row) for trial, row in zip(numbered[share], outcomes, strict=True)]
            parameters = {
                name: value
                for name, value in variant["parameters"].items()
                if name not in VARIANT or value != variant[name]
            }
            constants = named | {key: variant[key] for key in VARIANT}
            for name, value in parameters.items():
                constants[f"parameter.{name}" if name in KNOWN else name] = _text(value)
            columns = zip([*TRIAL, *OUTCOME], zip(*rows, strict=True), strict=False)
            frames.append(pd.DataFrame({**constants, **dict(columns)}, index=range(len(rows))))
        moves = [count for trial in case["trials"] for count in trial[3]]
        described = {key: case[key] for key in ("turns", "paper_table", "file", *_DROPPED)}
        branching = round(fmean(moves), 1)
        cases.append({**named, "trials": len(numbered), "branching": branching, **described})
        positions[tuple(case[key] for key in CASE)] = case["spec"], [t[2] for t in case["trials"]]
    trials = pd.concat(frames, ignore_index=True)
    frames.clear()
    return Rows(_completed(trials), _completed_cases(pd.DataFrame(cases)), positions)


def from_files(folder: Path) -> Rows:
    path = folder / "trials.csv"
    if not path.exists():
        raise StoreError(f"{folder} has no trials to read: run its config first")
    trials = _completed(_read(path, _REQUIRED))
    cases = trials[[*CASE, *CASE_FACTS]].drop_duplicates(CASE)
    if (folder / "cases.csv").exists():
        described = _completed_cases(_read(folder / "cases.csv", ["case"]))
        cases = cases.merge(described.drop(columns=CASE_FACTS), on=CASE, how="left")
    cases = _completed_cases(cases.reset_index(drop=True))

    is_blank = trials[["nodes", "probes"]].isna().any(axis=1) | (trials["status"] == "")
    damaged = is_blank & ~trials["status"].isin(UNFINISHED)
    for line in trials.index[damaged | trials.duplicated([*CASE, "variant", "key"])] + 2:
        raise StoreError(f"{path}, line {line}: the row is repeated or incomplete")
    by_case = trials.groupby(CASE, sort=False)
    for planned, (names, rows) in zip(cases["trials"], by_case, strict=True):
        sizes = rows.groupby("variant").size()
        expected = sizes.max() if pd.isna(planned) else planned
        if not rows["key"].is_unique and (sizes != expected).any():
            raise StoreError(f"{path} has lost rows of {sizes.idxmin()} in {names[1]}")
    return Rows(trials, cases)


def _read(path: Path, required: list[str]) -> pd.DataFrame:
    """Counts must be plain digits: a spreadsheet's 1.512 may mean 1512."""
    frame = read_csv(path, read_csv(path, (), rows=0).columns)
    for name in (name for name in required if name not in frame or frame.empty):
        raise StoreError(f"{path} has no rows with a column {name!r}")
    for name in frame.columns.intersection([*KNOWN, *_DESCRIPTION]).difference(list(TEXT)):
        cells = frame[name].str.strip()
        pattern = r"([0-9]+([.,][0-9])?)?" if name == "branching" else "[0-9]{0,18}"
        for line, cell in cells[~cells.str.fullmatch(pattern)].items():
            raise StoreError(f"{path}, line {int(str(line)) + 2}: {name} cannot be {quote(cell)}")
        frame[name] = pd.to_numeric(cells.str.replace(",", "."))
    return frame


def without_blanks(frame: pd.DataFrame, kept: Iterable[str] = ()) -> pd.DataFrame:
    """Leave out the columns that this experiment has no use for."""
    always = {"lead_in", "depth", "nodes", "probes", *kept}
    return frame[[n for n in frame if n in always or (frame[n].dropna() != "").any()]]


def _outcomes(store: Store, repeats: list[int], trials: list[Any]) -> list[tuple[Any, ...]]:
    answers = {trial[0]: trial[4] for trial in trials}
    found = {k: _summed(rows, answers[k]) for k, rows in store.records(repeats[0], answers)}
    if len(repeats) > 1:
        clock = OUTCOME.index("nanoseconds")
        times = {key: [row[clock]] for key, row in found.items()}
        for key, rows in (record for series in repeats[1:] for record in store.records(series)):
            times.get(key, []).append(sum(row[5] for row in rows))
        for key, row in found.items():
            found[key] = (*row[:clock], round(median(times[key])), *row[clock + 1 :])
    failed, blank = store.failures(repeats[0]), [None] * (len(OUTCOME) - 1)
    return [found.get(key) or (UNFINISHED[key in failed], *blank) for key in answers]


def _summed(searches: list[list[Any]], answers: Sequence[Any]) -> tuple[Any, ...]:
    """One trial's row, in the order of OUTCOME."""
    statuses, *counts, values, moves, diagnoses, leaders = zip(*searches, strict=True)
    status = "ok" if statuses.count("ok") == len(statuses) else min(set(statuses) - {"ok"})
    solved: tuple[int | None, int | None] = None, None
    if answers:
        marks = [_solves(*asked) for asked in zip(answers, moves, values, strict=True) if asked[0]]
        solved = (len(marks), sum(marks)) if marks else solved
    by_ply = by_rank = ""
    if diagnoses[0]:
        by_ply, by_rank = (
            " ".join(map(str, map(sum, zip_longest(*lists, fillvalue=0))))
            for lists in zip(*diagnoses, strict=True)
        )
    lead: tuple[int | None, ...] = None, None, None
    if leaders[-1]:
        names = [leader[0] for leader in leaders if leader]
        lead = sum(old != new for old, new in pairwise(names)), *leaders[-1][1:]
    texts = " ".join(["?" if value is None else str(value) for value in values])
    # Small searches repeat these texts, and there may be a million of them.
    status, texts, by_ply, by_rank = map(sys.intern, (status, texts, by_ply, by_rank))
    return status, len(searches), *map(sum, counts), texts, *solved, by_ply, by_rank, *lead


def _solves(answer: dict[str, Any], move: str | None, value: int | None) -> bool:
    if answer["best"] or answer["avoid"]:
        return move in (answer["best"] or [move]) and move not in [*answer["avoid"], None]
    return value in answer["values"]


def _text(value: spec.Value) -> str:
    return value if isinstance(value, str) else spec.write_value(value)


def _completed(trials: pd.DataFrame) -> pd.DataFrame:
    parameters = [name for name in trials.columns if name not in KNOWN]
    order = [*CASE, *CASE_FACTS, *VARIANT, *parameters, *TRIAL, *OUTCOME]
    complete = _typed(trials.reindex(columns=order), {*TEXT, *parameters})
    complete["family"] = complete["family"].mask(complete["family"] == "", complete["variant"])
    for name in parameters:
        texts = complete[name].mask(complete[name] == "")
        if texts.dropna().str.fullmatch(r"-?[0-9]{1,18}").all():
            complete[name] = texts.astype("Int64")
        elif texts.dropna().str.fullmatch(r"-?[0-9]+\.[0-9]{1,5}").all():
            complete[name] = texts.astype(float)
    return complete


def _completed_cases(cases: pd.DataFrame) -> pd.DataFrame:
    order = [*CASE, *CASE_FACTS, *_DESCRIPTION]
    return _typed(cases.reindex(columns=order), TEXT).astype({"branching": float})


def _typed(frame: pd.DataFrame, text: set[str]) -> pd.DataFrame:
    for name in frame.columns.drop("branching", errors="ignore"):
        column = frame[name]
        if name in text:
            frame[name] = column.fillna("").astype(str) if column.notna().any() else ""
        else:
            frame[name] = column.astype("Int64" if column.isna().any() else "int64")
    return frame

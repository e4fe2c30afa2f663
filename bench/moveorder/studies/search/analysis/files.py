"""An experiment's frames from the text of its CSV files."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from moveorder.errors import StoreError, quote, shorten
from moveorder.report.csv_files import with_numbers
from moveorder.report.saved import Saved
from moveorder.studies.search.analysis import rows
from moveorder.studies.search.analysis.rows import CASE, CASE_FACTS, DESCRIPTION, KNOWN, TEXT, Rows

_REQUIRED = ["case", "variant", "trial", "key", "nodes", "probes", "status"]
# A list of counts never ends in 0, unless it was cut short.
_COUNTS = r"(([0-9]+ )*[1-9][0-9]*(\.00?)?)?"
_PATTERNS = {
    "branching": r"([0-9]+([.,][0-9]0?)?)?",
    **dict.fromkeys(["nodes_by_ply", "cutoffs_by_rank"], _COUNTS),
    "wasted_by_depth": rf"0(\.00?)?|{_COUNTS}",
    "status": "ok|[a-z]+-limit|stopped|missing|error|",
}
# Beside columns that hold only words, these are text even where they are empty or numbers.
_SUMMARY_TEXT = {*TEXT, "against", "bound", "better", "claim", "verdict", "highest_in", "gain"}
_SUMMARY_TEXT |= {"depths", "measure", "first_case"}
SUMMARIES = ["summary", "cases", "pairs", "overall", "claims", "growth"]
SUMMARIES += ["quality", "quality_pairs", "quality_overall"]


def typed_trials(table: pd.DataFrame, origin: str = "") -> pd.DataFrame:
    """From the text of a trials.csv, or of `Results.trials`."""
    origin = origin or table.attrs["origin"]
    table = _counted(table.drop(columns="seconds", errors="ignore"), origin, _REQUIRED)
    trials = rows.completed_trials(table)
    is_blank = trials[["nodes", "probes"]].isna().any(axis=1) | (trials["status"] == "")
    is_repeated = trials.duplicated([*CASE, "variant", "key"])
    for place in trials.index[is_blank & ~trials["status"].isin(rows.UNFINISHED) | is_repeated]:
        raise StoreError(f"{origin}, {table.index.name} {place}: the row is repeated or incomplete")
    return trials.reset_index(drop=True)


def cases_of(trials: pd.DataFrame) -> pd.DataFrame:
    firsts = trials.drop_duplicates(CASE, ignore_index=True)
    return rows.completed_cases(firsts[[*CASE, *CASE_FACTS]])


def read_rows(saved: Saved) -> Rows:
    trials = saved.frame("trials", typed_trials)
    cases = cases_of(trials)
    if saved.has("cases"):
        described = saved.frame(
            "cases", lambda text: _counted(text, text.attrs["origin"], ["case"])
        )
        described = rows.completed_cases(described).drop(columns=CASE_FACTS)
        cases = rows.completed_cases(cases[[*CASE, *CASE_FACTS]].merge(described, "left", CASE))
    return Rows(trials, cases)


def read_summaries(saved: Saved) -> dict[str, pd.DataFrame]:
    """The frames of a folder that has no trials.csv. That of a missing file is empty."""
    typed = partial(with_numbers, text_columns=_SUMMARY_TEXT)
    frames = {name: saved.frame(name, typed) for name in SUMMARIES}
    if "variant" not in frames["summary"] or frames["summary"].empty:
        raise StoreError(f"{saved.folder} has no trials to read: run its config first")
    return frames


def require(frame: pd.DataFrame, columns: Sequence[str], origin: str) -> None:
    if missing := [name for name in columns if name not in frame]:
        present = shorten(", ".join(map(str, frame.columns)), 300) or "none"
        raise StoreError(
            f"{origin} lacks the column{'s' * (len(missing) > 1)} {', '.join(missing)}. It needs "
            f"{', '.join(columns)}; its columns are {present}"
        )
    for name in frame.columns[frame.columns.duplicated()]:
        raise StoreError(f"{origin} has two columns called {name}")
    if frame.empty:
        raise StoreError(f"{origin} has no rows")


def _counted(frame: pd.DataFrame, origin: str, required: Sequence[str]) -> pd.DataFrame:
    """With our spelling of each heading. Counts are plain digits, as 1.512 may mean 1512."""
    usual = {old: str(old).lower().replace(" ", "_") for old in frame}
    absent = {*KNOWN, *DESCRIPTION} - {*frame}
    frame = frame.rename(columns={old: new for old, new in usual.items() if new in absent})
    require(frame, required, origin)
    known = frame.columns.intersection([*KNOWN, *DESCRIPTION])
    for name in known.difference(list(TEXT - _PATTERNS.keys())):
        cells = frame[name].str.strip()
        pattern = _PATTERNS.get(name, r"([0-9]{1,18}([.,]00?)?)?")
        for place, cell in cells[~cells.str.fullmatch(pattern)].items():
            raise StoreError(
                f"{origin}, {frame.index.name} {place}: {name} cannot be {quote(cell)}"
            )
        numbers = cells.str.replace(",", ".").astype(object)
        frame[name] = cells if name in TEXT else pd.to_numeric(numbers)
    return frame

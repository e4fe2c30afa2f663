"""An experiment's frames from its CSV files, which must agree with one another."""

from pathlib import Path

import pandas as pd

from moveorder.errors import StoreError, quote
from moveorder.report.csv_files import read_csv
from moveorder.report.saved import lost_rows
from moveorder.studies.search.analysis.rows import (
    CASE,
    CASE_FACTS,
    DESCRIPTION,
    KNOWN,
    TEXT,
    UNFINISHED,
    Rows,
    completed_cases,
    completed_trials,
)

_REQUIRED = ["case", "game", "players", "variant", "trial", "key", "nodes", "probes", "status"]
# A list of counts never ends in 0, unless it was cut short.
_COUNTS = r"(([0-9]+ )*[1-9][0-9]*(\.00?)?)?"
_PATTERNS = {
    "branching": r"([0-9]+([.,][0-9]0?)?)?",
    **dict.fromkeys(["nodes_by_ply", "cutoffs_by_rank"], _COUNTS),
    "status": "ok|[a-z]+-limit|stopped|missing|error|",
}
_SUMMARY_TEXT = {
    *TEXT,
    "against",
    "bound",
    "better",
    "claim",
    "verdict",
    "highest_in",
    "gain",
    "depths",
    "measure",
    "first_case",
}
_SUMMARIES = ["summary", "cases", "pairs", "overall", "claims", "growth"]
_SUMMARIES += ["quality", "quality_pairs", "quality_overall"]


def read_rows(folder: Path) -> Rows:
    path = folder / "trials.csv"
    trials = completed_trials(_read_counts(path, _REQUIRED))
    cases = trials[[*CASE, *CASE_FACTS]].drop_duplicates(CASE)
    if (folder / "cases.csv").exists():
        described = completed_cases(_read_counts(folder / "cases.csv", ["case"]))
        _require(path, cases, described, CASE)
        _require(folder / "cases.csv", described, cases, CASE)
        cases = cases.merge(described.drop(columns=CASE_FACTS), on=CASE, how="left")
    cases = completed_cases(cases.reset_index(drop=True))

    is_finished = ~trials["status"].isin(UNFINISHED)
    is_blank = trials[["nodes", "probes"]].isna().any(axis=1) | (trials["status"] == "")
    is_repeated = trials.duplicated([*CASE, "variant", "key"])
    for line in trials.index[is_blank & is_finished | is_repeated] + 2:
        raise StoreError(f"{path}, line {line}: the row is repeated or incomplete")
    by_case = trials.groupby(CASE, sort=False)
    for planned, (names, rows) in zip(cases["trials"], by_case, strict=True):
        sizes = rows.groupby("variant").size()
        expected = sizes.max() if pd.isna(planned) else planned
        if not rows["key"].is_unique and (sizes != expected).any():
            raise lost_rows(path, f"of {sizes.idxmin()} in {names[1]}")
    counted = trials.assign(trials=is_finished).groupby([*CASE, "variant"])["trials"].sum()
    summaries = _read_summaries(folder, ["summary", "pairs"])
    _require(path, counted.reset_index(), summaries["summary"], [*CASE, "variant", "trials"])
    _require(path, trials, summaries["pairs"], [*CASE, "variant"])
    return Rows(trials, cases)


def read_summaries(folder: Path) -> dict[str, pd.DataFrame]:
    """The frames of a folder that has no trials.csv. That of a missing file is empty."""
    frames, path = _read_summaries(folder, _SUMMARIES), folder / "summary.csv"
    summary, pairs, named = frames["summary"], frames["pairs"], [*CASE, "variant"]
    if "variant" not in summary or summary.empty:
        raise StoreError(f"{folder} has no trials to read: run its config first")
    _require(path, summary, frames["cases"], CASE)
    _require(path, summary, pairs, named)
    _require(path, summary, pairs.assign(variant=pairs.get("against")), named)
    compared = summary[_columns(summary, CASE).duplicated()]
    for name, expected, keys in ("cases", summary, CASE), ("pairs", compared, named):
        if len(frames[name].columns):
            _require(folder / f"{name}.csv", frames[name], expected, keys)
    return frames


def _read_summaries(folder: Path, names: list[str]) -> dict[str, pd.DataFrame]:
    paths = {name: folder / f"{name}.csv" for name in names}
    return {
        name: read_csv(path, _SUMMARY_TEXT) if path.exists() else pd.DataFrame()
        for name, path in paths.items()
    }


def _require(path: Path, found: pd.DataFrame, expected: pd.DataFrame, keys: list[str]) -> None:
    """Each row of `expected` must have one in `found`, which is from `path`, with the same keys."""
    present = set(_columns(found, keys).drop_duplicates().itertuples(index=False))
    for row in _columns(expected, keys).itertuples(index=False):
        if row not in present:
            raise lost_rows(
                path, f"of {f'{row.variant} in ' if 'variant' in keys else ''}{row.case}"
            )


def _columns(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    return frame.reindex(columns=names, fill_value="")


def _read_counts(path: Path, required: list[str]) -> pd.DataFrame:
    """Counts must be plain digits: a spreadsheet's 1.512 may mean 1512."""
    frame, known = read_csv(path), [*KNOWN, *DESCRIPTION]
    usual = {name: name.lower().replace(" ", "_") for name in frame.columns}
    frame = frame.rename(
        columns={old: new for old, new in usual.items() if new in known and new not in frame}
    )
    for name in (name for name in required if name not in frame or frame.empty):
        raise StoreError(f"{path} has no rows with a column {name!r}")
    for name in frame.columns.intersection(known).difference(list(TEXT - _PATTERNS.keys())):
        cells = frame[name].str.strip()
        pattern = _PATTERNS.get(name, r"([0-9]{1,18}([.,]00?)?)?")
        for line, cell in cells[~cells.str.fullmatch(pattern)].items():
            raise StoreError(f"{path}, line {int(str(line)) + 2}: {name} cannot be {quote(cell)}")
        frame[name] = cells if name in TEXT else pd.to_numeric(cells.str.replace(",", "."))
    return frame

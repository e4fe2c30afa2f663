"""An experiment's frames from its CSV files, which must agree with one another."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from moveorder.errors import StoreError, quote, shorten
from moveorder.report.csv_files import read_csv
from moveorder.report.saved import lost_rows
from moveorder.studies.search.analysis.plain_table import NEEDED, OPTIONAL, as_trials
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

_REQUIRED = ["case", "variant", "trial", "key", "nodes", "probes", "status"]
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


def read_trials(
    source: Path | pd.DataFrame, case: str, also_needed: Sequence[str] = ()
) -> tuple[pd.DataFrame, list[str]]:
    """From our trials.csv, or a plain table of anyone's counts. Also the columns left unused."""
    if isinstance(source, Path):
        origin, table = str(source), read_csv(source, headings=NEEDED)
    else:
        origin, table = "the DataFrame", source.reset_index(drop=not any(source.index.names))
        table = table.reset_index(drop=True).astype("string").fillna("").rename_axis("row")
    table, unused = _headed(table, origin), []
    if "key" in table and {"status", "probes"} & {*table}:
        _require_columns(table, origin, _REQUIRED)
        table = table.drop(columns="seconds", errors="ignore")  # as in `Results.trials`
    else:
        _require_columns(table, origin, [*NEEDED, *also_needed])
        unused = [str(name) for name in table if name not in (*NEEDED, *OPTIONAL)]
        table = as_trials(table, origin, case)
    trials = completed_trials(_counted(table, origin))
    is_blank = trials[["nodes", "probes"]].isna().any(axis=1) | (trials["status"] == "")
    is_repeated = trials.duplicated([*CASE, "variant", "key"])
    for place in trials.index[is_blank & ~trials["status"].isin(UNFINISHED) | is_repeated]:
        raise StoreError(f"{origin}, {table.index.name} {place}: the row is repeated or incomplete")
    return trials.reset_index(drop=True), unused


def cases_of(trials: pd.DataFrame) -> pd.DataFrame:
    return completed_cases(trials[[*CASE, *CASE_FACTS]].drop_duplicates(CASE, ignore_index=True))


def read_rows(folder: Path) -> Rows:
    path = folder / "trials.csv"
    trials, _ = read_trials(path, folder.resolve().name)
    cases = cases_of(trials)[[*CASE, *CASE_FACTS]]
    if (folder / "cases.csv").exists():
        origin = str(folder / "cases.csv")
        table = _headed(read_csv(folder / "cases.csv", headings=["case"]), origin)
        _require_columns(table, origin, ["case"])
        described = completed_cases(_counted(table, origin))
        _require(path, cases, described, CASE)
        _require(folder / "cases.csv", described, cases, CASE)
        cases = cases.merge(described.drop(columns=CASE_FACTS), on=CASE, how="left")
    cases = completed_cases(cases.reset_index(drop=True))

    is_finished = ~trials["status"].isin(UNFINISHED)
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


def _headed(frame: pd.DataFrame, origin: str) -> pd.DataFrame:
    """With our spelling of each heading that we know."""
    known = {*KNOWN, *DESCRIPTION, *OPTIONAL}
    usual = [str(name).strip().lower().replace(" ", "_") for name in frame.columns]
    # Pandas tells a repeated heading apart as nodes.1.
    stems = [name.removesuffix(".1") for name in usual]
    for name in (name for name in (*NEEDED, *OPTIONAL) if stems.count(name) > 1):
        raise StoreError(f"{origin} has two columns called {name}")
    names = zip(frame.columns, usual, strict=True)
    return frame.rename(
        columns={old: new for old, new in names if new in known and new not in frame}
    )


def _require_columns(frame: pd.DataFrame, origin: str, required: Sequence[str]) -> None:
    if missing := [name for name in required if name not in frame]:
        present = shorten(", ".join(map(str, frame.columns)), 300) or "none"
        raise StoreError(
            f"{origin} lacks the column{'s' * (len(missing) > 1)} {', '.join(missing)}. It needs "
            f"{', '.join(required)}; its columns are {present}"
        )
    if frame.empty:
        raise StoreError(f"{origin} has no rows")


def _counted(frame: pd.DataFrame, origin: str) -> pd.DataFrame:
    """Counts must be plain digits: a spreadsheet's 1.512 may mean 1512."""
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

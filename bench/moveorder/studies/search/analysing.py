"""Our statistics and report, for counts from anywhere."""

import os
import re
from pathlib import Path
from typing import Any

import pandas as pd

from moveorder.errors import InputError, StoreError, one_of, quote, shorten
from moveorder.formats.files import expanded
from moveorder.jobs import folder as folders
from moveorder.studies.search.analysis import files, plain_table
from moveorder.studies.search.analysis.plain_names import without_totals
from moveorder.studies.search.analysis.rows import CASE, Rows, completed_trials
from moveorder.studies.search.results import SearchResults

_COLUMNS = {"nodes": "nodes", "seconds": "nanoseconds", "solved": "solved"}  # by metric
_UNUSED = "Unless they tell of a failure, these columns are not used"
_TOTALS = "These rows are passed over, as they sum up the others"
_GUESSED = (
    "These are taken as cut off, since they are unsolved and share a highest time or count. If "
    "they finished, write ok in a column called status"
)

Notes = dict[str, list[str]]  # names, by what is said of them


class AnalysedResults(SearchResults):
    """Its rows come from a table outside its folder."""

    def write(self, folder: str | Path | None = None, *, figures: bool = True) -> None:
        out = expanded(Path(folder or self.folder))
        with folders.claimed(out):
            if folders.holds_a_run(out) and "analysed" not in folders.stored_config(out):
                raise StoreError(f"{out} holds the results of a run; use another --out")
            folders.write_config(out, self.config)
            for path in [*out.glob("timings.*"), *out.glob("figures/timings.*")]:
                path.unlink()
            self._write(out, figures)


def analyse(
    table: "str | os.PathLike[str] | pd.DataFrame",
    out: "str | os.PathLike[str] | None" = None,
    *,
    metric: str = "nodes",
    baseline: str | None = None,
    title: str | None = None,
    figures: bool = True,
) -> SearchResults:
    """The statistics and report for a CSV file or a DataFrame of anyone's counts.

    It needs the columns `variant`, `trial` and `nodes`, and may have `case`, `seconds` and
    `solved`. The `metric` is one of `nodes`, `seconds` and `solved`, and the `baseline` is by
    default the first variant. `out` is results/NAME by default; a DataFrame's results are written
    only if it is given.
    """
    if not isinstance(table, str | os.PathLike | pd.DataFrame):
        raise InputError(f"give the path of a CSV file, or a DataFrame, not {quote(table)}")
    one_of(_COLUMNS, metric, "metric cannot be")
    source = table if isinstance(table, pd.DataFrame) else Path(table)
    name = source.stem if isinstance(source, Path) else "counts"
    trials, notes = _read(source, name, metric)
    if trials[_COLUMNS[metric]].isna().all():
        raise InputError(f"the column {metric} is empty, or no search has finished")
    if baseline is not None:
        trials = _starting_with(trials, str(baseline))
    config: dict[str, Any] = {"title": str(title or name), "metric": metric, "analysed": name}
    notes |= _without_a_pair(trials)
    if told := [f"{what}: {shorten(', '.join(n), 300)}." for what, n in notes.items() if n]:
        config["note"] = " ".join(told)
    folder = Path(out or Path("results", re.sub(r"^\.*$", "counts", name)))
    results = AnalysedResults(expanded(folder), config, Rows(trials, files.cases_of(trials)))
    if out is not None or isinstance(source, Path):
        results.write(figures=figures)
    return results


def _read(source: Path | pd.DataFrame, case: str, metric: str) -> tuple[pd.DataFrame, Notes]:
    if isinstance(source, Path):
        origin, table = str(source), plain_table.read_table(source)
    else:
        origin, table = "the DataFrame", source.reset_index(drop=not any(source.index.names))
        table = table.reset_index(drop=True).astype("string").fillna("").astype(str)
        table = table.rename(columns=str).rename_axis("row")
    if {"key", "probes", "status"} <= {name.lower() for name in table.columns}:  # one of ours
        trials = files.typed_trials(table, origin)
        if "seconds" in table and "nanoseconds" not in table:  # as in `Results.trials`
            seconds = pd.to_numeric(table["seconds"], errors="coerce").to_numpy()
            trials["nanoseconds"] = pd.Series(seconds * 1e9).round().astype("Int64")
        return trials, {}
    table, totals = without_totals(plain_table.headed(table, origin, [metric]), origin)
    files.require(table, (), origin)
    rows = plain_table.as_trials(table, origin, case, metric)
    is_guessed = rows.pop(plain_table.GUESSED) == "True"
    trials = completed_trials(rows.mask(rows == ""))
    unused = table.columns.difference([*plain_table.NEEDED, *plain_table.OPTIONAL], sort=False)
    return trials, {_UNUSED: [*unused], _TOTALS: totals, _GUESSED: [*_names(trials)[is_guessed]]}


def _without_a_pair(trials: pd.DataFrame) -> Notes:
    is_alone = trials.groupby(CASE)["variant"].transform("nunique") == 1
    kinds = {
        "These failed, or were cut off": trials["status"].isin(["error", "stopped"]),
        "These have no count": trials["status"] == "missing",
        "No other variant has the case of these": is_alone & (trials["variant"].nunique() > 1),
    }
    names = _names(trials)
    return {what: [*names[is_so]] for what, is_so in kinds.items()}


def _names(trials: pd.DataFrame) -> "pd.Series[str]":
    """Rows by name, so that one which was mistyped can be found."""
    positions = trials["position"].mask(trials["position"] == "", trials["trial"].astype(str))
    names = trials["variant"] + " on " + positions
    return names + " in " + trials["case"] if trials["case"].nunique() > 1 else names


def _starting_with(trials: pd.DataFrame, baseline: str) -> pd.DataFrame:
    one_of(set(trials["variant"]), baseline, "no variant is called")
    places = 2 * trials.groupby(CASE, sort=False).ngroup() + (trials["variant"] != baseline)
    return trials.iloc[places.argsort(kind="stable")].reset_index(drop=True)

"""The results of an experiment that counts search."""

import re
from collections.abc import Mapping
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any

import pandas as pd

from moveorder.formats.files import replacing
from moveorder.jobs.store import Store
from moveorder.report.page import Report, Section
from moveorder.report.results import Results
from moveorder.report.saved import Saved
from moveorder.studies.search.analysis import files, rows
from moveorder.studies.search.analysis.rows import Rows, without_blanks
from moveorder.studies.search.analysis.summary import Analysis
from moveorder.studies.search.report import headline, timings
from moveorder.studies.search.report.sections import SearchReport

_STATISTICS = ["sd_nodes", "p_mann_whitney", "glass_delta", "ratio", "ratio_low", "ratio_high"]
_STATISTICS += ["mean_nodes", "p_wilcoxon"]
_SAVED = (
    "These tables are as the last run wrote them. The folder has neither its store nor trials.csv: "
    "run its config for the trials and the figures."
)


def _frame(path: str, about: str) -> "cached_property[pd.DataFrame]":
    """A frame of the analysis, which is made when it is first asked for."""
    frame = cached_property(lambda results: _named(attrgetter(f"_analysis.{path}")(results)))
    frame.__doc__ = about
    return frame


class SearchResults(Results):
    """Its frames are those of the folder's CSV files, such as `trials`, `pairs` and `quality`."""

    _document = "plan"

    def __init__(self, folder: Path, config: Mapping[str, Any], found: Rows) -> None:
        super().__init__(folder, config)
        self._rows = rows.without_uncounted(found, config.get("metric", "nodes"))
        self._analysis = Analysis(self._rows, config)

    @classmethod
    def _from_store(cls, folder: Path, store: Store, document: Any) -> "SearchResults":
        return SearchResults(folder, store.get("config"), rows.from_store(store, document))

    @classmethod
    def _from_files(cls, config: Mapping[str, Any], saved: Saved) -> "SearchResults":
        if not saved.has("trials"):
            return SavedResults(config, saved)
        return SearchResults(saved.folder, config, files.read_rows(saved))

    @cached_property
    def trials(self) -> pd.DataFrame:  # type: ignore[override]
        """A row for each trial and variant. `seconds` is known only with a store."""
        seconds = self._rows.trials["nanoseconds"].astype(float) / 1e9
        return without_blanks(self._trial_rows().assign(seconds=seconds))

    @cached_property
    def summary(self) -> pd.DataFrame:  # type: ignore[override]
        """A row for each case and variant."""
        return without_blanks(self._without_families(self._analysis.summary), _STATISTICS)

    pairs = _frame("pairs", "Every variant against every other, in each case.")
    overall = _frame("overall", "Each variant's ratio across the cases.")
    claims = _frame("verdicts", "The verdict on each claim in each case.")
    growth = _frame("growth", "In each sweep of depth, the growth by a ply and the gain's trend.")
    quality = _frame("quality.summary", "What each variant achieved, by case and measure.")
    quality_pairs = _frame("quality.pairs", "Each variant against every other, by measure.")
    quality_overall = _frame("quality.overall", "Each against its baseline across the cases.")

    @cached_property
    def cases(self) -> pd.DataFrame:
        """What each case's positions are like, and how many were dropped."""
        return without_blanks(self._rows.cases)

    @cached_property
    def report(self) -> SearchReport:  # type: ignore[override]
        return SearchReport(self._analysis)

    def chosen(self) -> dict[str, str]:
        """The label of each family's best variant on `tune`."""
        return dict(self._analysis.chosen)

    def disagreement(self) -> str | None:
        """A message if two searches of one tree found different values, which is a fault."""
        return headline.disagreement(self._analysis)

    def write(self, folder: str | Path | None = None, *, figures: bool = True) -> None:
        super().write(folder, figures=figures)
        taken: dict[str, int] = {}
        for names, (game, trials) in self._rows.positions.items():
            stem = re.sub("[^a-z0-9]+", "-", " ".join(names).lower()).strip("-")[:100] or "case"
            taken[stem] = taken.get(stem, 0) + 1
            name = stem if taken[stem] == 1 else f"{stem}.{taken[stem]}"
            path = Path(folder or self.folder, "positions", f"{name}.txt")
            with replacing(path) as temporary, temporary.open("w", encoding="utf-8") as file:
                file.write(f"# Trials of {game}, one position a line\n")
                file.writelines("\n".join(["", *trial, ""]) for trial in trials)

    def _frames(self) -> dict[str, pd.DataFrame]:
        frames = {
            "trials": without_blanks(self._trial_rows()),
            **{name: getattr(self, name) for name in files.SUMMARIES},
            "depths": _named(self._analysis.depths),
            "paper": without_blanks(self.report.paper),
            "theory": without_blanks(self.report.theory),
            "timings": without_blanks(timings.timings(self._analysis)),
        }
        return {name: frame for name, frame in frames.items() if len(frame)}

    def _trial_rows(self) -> pd.DataFrame:
        """The clock stays out of the file, unless it is the metric or came with the counts."""
        trials = self._without_families(self._rows.trials)
        is_kept = self._analysis.judges_time or "analysed" in self.config
        return trials if is_kept else trials.drop(columns=["nanoseconds", "shortcuts"])

    def _without_families(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame.drop(columns="family") if frame["family"].equals(frame["variant"]) else frame


class SavedResults(SearchResults):
    """Of a folder with summaries and tables, but without the trials to make them again."""

    def __init__(self, config: Mapping[str, Any], saved: Saved) -> None:
        Results.__init__(self, saved.folder, config)
        frames = self._summaries = files.read_summaries(saved)
        self._rows, report = Rows(pd.DataFrame(), frames["cases"]), Report()
        report.blocks, report.timings = saved.manifest.tables, saved.manifest.timings
        report.brief = [*report.blocks, *report.timings, _SAVED]
        report.sections = [Section("", report.brief)]
        vars(self).update(frames, trials=self._rows.trials, report=report)

    def chosen(self) -> dict[str, str]:
        """Those that `select` went on to test. The baseline is there too, and comes first."""
        if not self.config.get("select"):
            return {}
        rows = self.summary.assign(family=self.summary.get("family", self.summary["variant"]))
        tested = rows[rows.get("split") == "test"]
        tested = tested[tested["family"].isin(rows["family"][rows["split"] == "tune"])]
        return dict(zip(tested["family"], tested["variant"], strict=True))

    def disagreement(self) -> None:
        return None

    def _frames(self) -> dict[str, pd.DataFrame]:
        return {name: frame for name, frame in self._summaries.items() if len(frame)}

    def _write_tables(self, out: Path, saved: Saved | None) -> None:
        if not saved:
            super()._write_tables(out, saved)


def _named(frame: pd.DataFrame) -> pd.DataFrame:
    return without_blanks(frame, frame.columns.difference(["group", "split"]))

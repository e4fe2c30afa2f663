"""The results of a run of any kind, and the files that are made from them."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from moveorder.errors import FileError
from moveorder.formats.files import write_file
from moveorder.report import latex, tables
from moveorder.report.csv_files import write_csv
from moveorder.report.figures import Picture
from moveorder.report.page import Report, failure_note, notebook_html, page_html


class Results:
    """A run's rows and statistics. It prints as tables, and shows as tables in a notebook.

    The results of searches also have a frame for each of the folder's other CSV files, such as
    `overall`, `pairs`, `claims` and `quality`. Those of matches have `games()`, and those of
    learners have `specs` and `tests`.
    """

    trials: pd.DataFrame  #: The rows of trials.csv.
    summary: pd.DataFrame  #: The rows of summary.csv.
    report: Report
    _rewrites_rows = False  # even without a store: the record is elsewhere

    def __init__(
        self, folder: Path, config: Mapping[str, Any], provenance: Sequence[Mapping[str, str]] = ()
    ) -> None:
        self.folder = folder  #: The result folder.
        self.config = dict(config)  #: The resolved config.
        self.provenance = list(provenance)  # of each run that the store has seen
        self.title = str(config.get("title") or "Experiment")

    @property
    def figures(self) -> dict[str, Picture]:
        """The report's figures by name. Each shows in a notebook; `.figure()` is matplotlib's."""
        parts = [part for section in self.report.sections for part in section.parts]
        return {part.name: part for part in parts if isinstance(part, Picture)}

    def write(self, folder: str | Path | None = None, *, figures: bool = True) -> None:
        """Write the CSV files, the tables, report.html and, unless told not to, the figures."""
        out = Path(folder or self.folder)
        self._write_tables(out)
        images, failures = {}, {}
        for name, picture in self.figures.items():
            picture.remove(out / "figures")
            try:
                if figures:
                    images[name] = picture.write(out / "figures")
            except FileError:
                raise
            except Exception as error:
                failures[name] = failure_note(f"The figure {name}", error)
        page = page_html(self.title, self.report, images, failures, self.config, self.provenance)
        write_file(out / "report.html", page)

    def __str__(self) -> str:
        return tables.terminal(self.report.brief)

    def __repr__(self) -> str:
        return f"<Results of {self.title!r}: {len(self.trials):,} rows>"

    def _repr_html_(self) -> str:
        return notebook_html(self.report)

    def _write_tables(self, out: Path) -> None:
        report, frames = self.report, self._frames()
        has_record = self._rewrites_rows or bool(self.provenance)
        for name, frame in frames.items():
            # Without a store, these rows are the record itself.
            if has_record or name != "trials" or out != self.folder:
                write_csv(out / f"{name}.csv", frame)
        write_file(out / "tables.md", tables.markdown(self.title, report.blocks))
        write_file(out / "tables.tex", latex.document(self.title, report.blocks))
        _write_table_files(out / "latex", latex.table_files(report.blocks))
        if timings := report.timings:
            write_file(
                out / "timings.md", tables.markdown(f"{self.title}: {report.clock}", timings)
            )
        # What an earlier config wrote, and this one has no use for, goes. The store still has it.
        for path in [*out.glob("*.csv"), *out.glob("figures/*.p*")] if has_record else []:
            if re.fullmatch(report.optional_files, path.stem) and path.stem not in frames:
                path.unlink()

    def _frames(self) -> dict[str, pd.DataFrame]:
        """The CSV files. What depends on the clock has a name that starts with `timings`."""
        return {"trials": self.trials, "summary": self.summary}


def _write_table_files(folder: Path, files: Mapping[str, str]) -> None:
    for path in folder.glob("*.tex"):
        if path.stem not in files and path.read_bytes().startswith(latex.FILE_MARK.encode()):
            path.unlink()
    for name, text in files.items():
        write_file(folder / f"{name}.tex", text)

"""The results of a run of any kind, and the files that are made from them."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import pandas as pd

from moveorder.errors import FileError, StoreError
from moveorder.formats.files import expanded, write_file
from moveorder.jobs import folder as folders
from moveorder.jobs.store import STORE_NAME, Store
from moveorder.members.digests import digest
from moveorder.report import latex, tables
from moveorder.report.csv_files import write_csv
from moveorder.report.figures import Picture
from moveorder.report.manifest import Manifest, entry
from moveorder.report.page import Report, failure_note, notebook_html, page_html
from moveorder.report.saved import Saved
from moveorder.report.screen import screen

_NAMING = ["group", "case", "game", "depth", "variant", "trials", "agent", "openings", "learner"]


class Results:
    """A run's rows and statistics. It prints as tables, and shows as tables in a notebook.

    The results of searches also have a frame for each of the folder's other CSV files, such as
    `overall`, `pairs`, `claims` and `quality`. Those of matches have `games()`, and those of
    learners have `specs` and `tests`.
    """

    trials: pd.DataFrame  #: The rows of trials.csv.
    summary: pd.DataFrame  #: The rows of summary.csv.
    report: Report
    _document = ""  # that of the store in which a run says what it has

    def __init__(self, folder: Path, config: Mapping[str, Any]) -> None:
        self.folder = folder  #: The result folder.
        self.config = dict(config)  #: The resolved config.
        self.title = str(config.get("title") or "Experiment")
        self.provenance: list[Mapping[str, str]] = []  # of each run that the store has seen
        self.computed_by: list[str] = []  #: The releases of moveorder that computed the rows.
        self.saved: Saved | None = None  # the files, where they are the record
        self.answer: list[tables.Block] = []  # to a larger question that the run served

    @classmethod
    def load(cls, folder: Path) -> Self:
        """From the store, or else from the files. Nothing here builds a member."""
        if (folder / STORE_NAME).exists():
            with Store(folder) as store:
                if (document := store.get(cls._document)) is not None:
                    results = cls._from_store(folder, store, document)
                    results.answer = [*map(tables.from_json, store.get("answer") or [])]
                    results.provenance = store.versions("provenance")
                    latest = results.provenance[-1]["moveorder"]
                    results.computed_by = sorted(store.computed_by()) or [latest]
                    return results
        results = cls._from_files(folders.stored_config(folder), saved := Saved(folder))
        results.saved, results.computed_by = saved, saved.manifest.computed_by
        return results

    @classmethod
    def _from_store(cls, folder: Path, store: Store, document: Any) -> Self:
        raise NotImplementedError

    @classmethod
    def _from_files(cls, config: Mapping[str, Any], saved: Saved) -> Self:
        raise NotImplementedError

    @property
    def figures(self) -> dict[str, Picture]:
        """The report's figures by name. Each shows in a notebook; `.figure()` is matplotlib's."""
        parts = [part for section in self.report.sections for part in section.parts]
        return {part.name: part for part in parts if isinstance(part, Picture)}

    def write(self, folder: str | Path | None = None, *, figures: bool = True) -> None:
        """Write the CSV files, the tables, report.html and, unless told not to, the figures."""
        out = expanded(Path(folder or self.folder))
        if out.resolve() == self.folder.resolve():
            return self._write(out, figures, self.saved)
        with folders.claimed(out):
            if folders.holds_a_run(out):
                raise StoreError(f"{out} holds the results of a run; write to another folder")
            return self._write(out, figures)

    def _write(self, out: Path, figures: bool, saved: Saved | None = None) -> None:
        with folders.writing(out):
            self._write_tables(out, saved)
            self._write_page(out, figures)

    def _write_page(self, out: Path, figures: bool) -> None:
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
        write_file(out / "report.html", page_html(self, images, failures))

    def __str__(self) -> str:
        return screen(self.report.brief, self.report.minor)

    def __repr__(self) -> str:
        return f"<Results of {self.title!r}: {len(self.trials):,} rows>"

    def _repr_html_(self) -> str:
        return notebook_html(self.report.brief)

    def _write_tables(self, out: Path, saved: Saved | None) -> None:
        """If the files in `out` are the record, those that were read stay as they are."""
        report, frames = self.report, self._frames()
        entries = dict(saved.manifest.files) if saved else {}
        for name in frames.keys() - (saved.used if saved else set()):
            write_csv(out / f"{name}.csv", frames[name])
            entries[name] = entry(name, frames[name])
        Manifest(self.computed_by, entries, report.blocks).write(out)
        write_file(out / "tables.md", tables.markdown(self.title, report.blocks))
        write_file(out / "tables.tex", latex.document(self.title, [report.scope, *report.blocks]))
        _write_table_files(
            out / "latex", latex.table_files(report.blocks, self._tag(), report.scope)
        )
        if timings := report.timings:
            write_file(
                out / "timings.md", tables.markdown(f"{self.title}: {report.clock}", timings)
            )
        # What an earlier config wrote, and this one has no use for, goes. The store still has it.
        for path in [*out.glob("*.csv"), *out.glob("figures/*.p*")] if not saved else []:
            if re.fullmatch(report.optional_files, path.stem) and path.stem not in frames:
                path.unlink()

    def _tag(self) -> str:
        """It tells runs apart by what they ran, and so outlasts a rerun or a new release."""
        named = self.summary.filter(_NAMING), self.trials.filter(["key"]).head(100)
        return digest(self.title, *(frame.to_csv(lineterminator="\n") for frame in named))[:6]

    def _frames(self) -> dict[str, pd.DataFrame]:
        """The CSV files. What depends on the clock has a name that starts with `timings`."""
        return {"trials": self.trials, "summary": self.summary}


def _write_table_files(folder: Path, files: Mapping[str, str]) -> None:
    for path in folder.glob("*.tex"):
        if path.stem not in files and path.read_bytes().startswith(latex.FILE_MARK.encode()):
            path.unlink()
    for name, text in files.items():
        write_file(folder / f"{name}.tex", text)

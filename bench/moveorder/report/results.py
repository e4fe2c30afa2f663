"""The results of a run of any kind, and the files that are made from them."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import tomli_w

from moveorder.formats.files import write_file
from moveorder.report import tables
from moveorder.report.csv_files import write_csv
from moveorder.report.figures import Picture
from moveorder.report.tables import Block, Table


@dataclass(frozen=True)
class Drawing:
    """An SVG of this package's own making, such as a board."""

    svg: str
    caption: str


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Block | Picture | Sequence[Drawing]]


class Results:
    """A run's rows and statistics. It prints as tables, and shows as tables in a notebook."""

    trials: pd.DataFrame
    summary: pd.DataFrame

    def __init__(
        self, folder: Path, config: Mapping[str, Any], provenance: Sequence[Mapping[str, str]] = ()
    ) -> None:
        self.folder = folder
        self.config = dict(config)
        self.provenance = list(provenance)  # of each run that the store has seen
        self.title = str(config.get("title") or "Experiment")

    @cached_property
    def figures(self) -> dict[str, Picture]:
        """The report's figures by name. Each shows in a notebook; `.figure()` is matplotlib's."""
        parts = [part for section in self._report for part in section.parts]
        return {part.name: part for part in parts if isinstance(part, Picture)}

    def write(self, folder: str | Path | None = None) -> None:
        """Write the CSV files, the tables, the figures and report.html."""
        out = Path(folder or self.folder)
        for name, frame in self._frames().items():
            # Without a store, these rows are the record itself.
            if self.provenance or name != "trials" or out != self.folder:
                write_csv(out / f"{name}.csv", frame)
        blocks = self._blocks()
        write_file(out / "tables.md", tables.markdown(self.title, blocks))
        write_file(out / "tables.tex", tables.latex(self.title, blocks))
        if timings := self._timings():
            write_file(out / "timings.md", tables.markdown(f"{self.title}: CPU time", timings))
        images = {name: picture.write(out / "figures") for name, picture in self.figures.items()}
        page = _templates().get_template("report.html")
        write_file(
            out / "report.html",
            page.render(
                title=self.title,
                sections=self._report,
                images={name: base64.b64encode(png).decode() for name, png in images.items()},
                config=tomli_w.dumps(self.config),
                provenance=self.provenance,
            ),
        )

    def __str__(self) -> str:
        return tables.terminal(self._brief())

    def __repr__(self) -> str:
        return f"<Results of {self.title!r}: {len(self.trials):,} rows>"

    def _repr_html_(self) -> str:
        return _templates().get_template("notebook.html").render(blocks=self._brief())

    @cached_property
    def _report(self) -> list[Section]:
        return self._sections()

    # Each kind of run writes these.

    def _frames(self) -> dict[str, pd.DataFrame]:
        """The CSV files. What depends on the clock has a name that starts with `timings`."""
        return {"trials": self.trials, "summary": self.summary}

    def _blocks(self) -> list[Block]:
        """The verdict, then the tables. Nothing here may depend on the machine."""
        raise NotImplementedError

    def _brief(self) -> list[Block]:
        """What a terminal or a notebook shows."""
        return [*self._blocks(), *self._timings()]

    def _timings(self) -> list[Block]:
        return []

    def _sections(self) -> list[Section]:
        """The report."""
        return [Section("", self._blocks())]


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("moveorder.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.tests["table"] = lambda part: isinstance(part, Table)
    templates.tests["picture"] = lambda part: isinstance(part, Picture)
    return templates

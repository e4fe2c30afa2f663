"""What a study has to say, and the same as HTML."""

import base64
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import jinja2
import tomli_w

from moveorder.errors import shorten
from moveorder.report.figures import Picture
from moveorder.report.tables import Block, Table


@dataclass(frozen=True)
class Drawing:
    """An SVG of this package's own making, such as a board."""

    svg: str
    caption: str


Part = Block | Picture | Sequence[Drawing]


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]


def attempted(what: str, make: Callable[[], Iterable[Part]]) -> list[Part]:
    """The parts, or a note in their place. No picture may cost the tables."""
    try:
        return list(make())
    except Exception as error:
        return [failure_note(what, error)]


def failure_note(what: str, error: Exception) -> str:
    return f"{what} could not be drawn: {type(error).__name__}: {shorten(error, 300)}"


class Report:
    """Sentences, tables and figures."""

    blocks: list[Block]  # the verdict, then the tables; nothing here depends on the machine
    timings: Sequence[Block] = ()
    clock = "CPU time"  # what they measure
    brief: list[Block]  # for a notebook; a terminal shows the first tables that fit
    minor: Sequence[str] = ()  # columns that a terminal leaves out first, and paragraphs
    scope = ""  # what was run, for captions
    sections: list[Section]  # of report.html
    optional_files = ""  # a pattern for the CSV files and figures that only some configs get


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("moveorder.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.tests["table"] = lambda part: isinstance(part, Table)
_TEMPLATES.tests["picture"] = lambda part: isinstance(part, Picture)


def page_html(results: Any, images: Mapping[str, bytes], failures: Mapping[str, str]) -> str:
    """Of `Results`. A picture without a PNG in `images` is left out, or replaced by its failure."""
    first, *others = results.report.sections
    opening = [Section("", results.answer), Section("The run", first.parts)]
    return _TEMPLATES.get_template("report.html").render(
        results=results,
        sections=[*(opening if results.answer else [first]), *others],
        images={name: base64.b64encode(png).decode() for name, png in images.items()},
        failures=failures,
        config=tomli_w.dumps(results.config),
    )


def notebook_html(blocks: Iterable[Block]) -> str:
    return _TEMPLATES.get_template("notebook.html").render(blocks=blocks)

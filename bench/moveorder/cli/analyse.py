"""`moveorder analyse`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from moveorder.cli import options
from moveorder.cli.app import app


@app.command()
def analyse(
    table: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="A CSV file with the columns variant, trial and nodes, and perhaps case, seconds "
            "and solved.",
        ),
    ],
    out: options.Out = None,
    metric: Annotated[
        str, typer.Option(metavar="nodes|seconds|solved", help="What the verdict is about.")
    ] = "nodes",
    baseline: Annotated[
        str | None,
        typer.Option(
            metavar="VARIANT", help="What the others are compared with.  [default: the first]"
        ),
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="For the report.")] = None,
    no_figures: options.NoFigures = False,
) -> None:
    """Give the statistics and the report for counts from any program."""
    from moveorder.studies.search import analysing

    results = analysing.analyse(
        table, out, metric=metric, baseline=baseline, title=title, figures=not no_figures
    )
    print(results)
    print(f"The tables and report.html are in {results.folder}", file=sys.stderr)

"""`moveorder new`."""

from pathlib import Path
from typing import Annotated

import typer

from moveorder.cli import options
from moveorder.cli.app import app
from moveorder.members.plugins.loading import load_plugins


@app.command()
def new(
    kind: Annotated[str, typer.Argument(metavar="ordering|selectivity|game")],
    name: Annotated[str, typer.Argument(metavar="NAME", help="What specs will call it.")],
    cython: Annotated[bool, typer.Option("--cython", help="Write it in Cython.")] = False,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the files.")] = Path(),
    plugins: options.Plugins = None,
) -> None:
    """Write a working plug-in to start from, with tests and a config."""
    from moveorder.cli.scaffolding import scaffold
    from moveorder.formats.files import expanded

    load_plugins(*plugins or ())
    source, tests, config = scaffold(kind, name, expanded(out), cython=cython)
    print(f"Wrote {source}.\nTest it:    pytest {tests}\nMeasure it: moveorder run {config}")

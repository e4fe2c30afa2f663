"""`moveorder run` and `moveorder report`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from moveorder.cli import options
from moveorder.cli.app import app, resumable
from moveorder.members.plugins.loading import load_plugins


@app.command()
def run(
    config: Annotated[
        str, typer.Argument(metavar="CONFIG", help="A TOML file, or a shipped experiment's name.")
    ],
    out: options.Out = None,
    jobs: options.Jobs = None,
    trials: Annotated[
        int | None,
        typer.Option(metavar="N", help="Trials in every case, whatever the config says."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only estimate the time, from a short pilot.")
    ] = False,
    scheduler: options.Scheduler = None,
    recompute: options.Recompute = False,
    no_figures: options.NoFigures = False,
    plugins: options.Plugins = None,
) -> None:
    """Run an experiment, or finish one that was interrupted."""
    from moveorder.config.reading import prepare
    from moveorder.formats.files import expanded
    from moveorder.jobs.session import RunOptions
    from moveorder.studies import kinds
    from moveorder.studies.study import study_of

    keys: dict[str, Any] = {} if trials is None else {"trials": trials}
    if dry_run:
        source = prepare(config, plugins or [], keys)
        how = RunOptions(expanded(out or kinds.default_folder(source)), jobs, scheduler, recompute)
        print(study_of(source, kinds.KINDS).estimate(source, how))
        return
    with resumable():
        results = kinds.run(
            config,
            out,
            jobs=jobs,
            scheduler=scheduler,
            recompute=recompute,
            figures=not no_figures,
            plugins=plugins or [],
            **keys,
        )
    print(results)
    print(f"The tables and report.html are in {results.folder}", file=sys.stderr)


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A result folder.")],
    no_figures: options.NoFigures = False,
    plugins: options.Plugins = None,
) -> None:
    """Rebuild a folder's tables, figures and report from its stored rows."""
    from moveorder.studies import kinds

    load_plugins(*plugins or ())
    results = kinds.load(folder)
    results.write(figures=not no_figures)
    print(results)


@app.command()
def compare(
    first: Annotated[Path, typer.Argument(metavar="DIR", help="The earlier result folder.")],
    second: Annotated[Path, typer.Argument(metavar="DIR", help="The later one.")],
    check: Annotated[
        bool, typer.Option("--check", help="Exit with 1 if any count or value differs.")
    ] = False,
    plugins: options.Plugins = None,
) -> None:
    """Compare two runs trial by trial, as after changing an engine."""
    from moveorder.studies import kinds
    from moveorder.studies.search.analysis.differences import differences

    load_plugins(*plugins or ())
    found = differences(kinds.load(first), kinds.load(second))
    print(found)
    if check and found.frame[["changed", "values_changed"]].any(axis=None):
        raise typer.Exit(1)

"""`moveorder run` and `moveorder report`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from moveorder.cli.app import Jobs, Out, Plugins, Recompute, Scheduler, app, load_plugins, resumable


@app.command()
def run(
    config: Annotated[
        str, typer.Argument(metavar="CONFIG", help="A TOML file, or a shipped experiment's name.")
    ],
    out: Out = None,
    jobs: Jobs = None,
    trials: Annotated[
        int | None,
        typer.Option(metavar="N", help="Trials in every case, whatever the config says."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only estimate the time, from a short pilot.")
    ] = False,
    scheduler: Scheduler = None,
    recompute: Recompute = False,
    plugins: Plugins = None,
) -> None:
    """Run an experiment, or finish one that was interrupted."""
    from moveorder.jobs.session import RunOptions
    from moveorder.studies import running

    keys = {} if trials is None else {"trials": trials}
    if dry_run:
        source = running.prepare(config, plugins or [], keys)
        options = RunOptions(out or running.default_folder(source), jobs, scheduler, recompute)
        print(running.estimate(source, options))
        return
    with resumable():
        results = running.run(
            config,
            out,
            jobs=jobs,
            scheduler=scheduler,
            recompute=recompute,
            progress=True,
            plugins=plugins or [],
            **keys,
        )
    print(results)
    print(f"Tables, figures and report.html are in {results.folder}", file=sys.stderr)


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A result folder.")],
    plugins: Plugins = None,
) -> None:
    """Rebuild a folder's tables, figures and report from its stored rows."""
    from moveorder.studies import running

    load_plugins(plugins)
    results = running.load(folder)
    results.write()
    print(results)


@app.command()
def compare(
    first: Annotated[Path, typer.Argument(metavar="DIR", help="The earlier result folder.")],
    second: Annotated[Path, typer.Argument(metavar="DIR", help="The later one.")],
    check: Annotated[
        bool, typer.Option("--check", help="Exit with 1 if any count or value differs.")
    ] = False,
    plugins: Plugins = None,
) -> None:
    """Compare two runs trial by trial, as after changing an engine."""
    from moveorder.studies import running
    from moveorder.studies.search.analysis.differences import differences

    load_plugins(plugins)
    found = differences(running.load(first), running.load(second))
    print(found)
    if check and found.frame[["changed", "values_changed"]].any(axis=None):
        raise typer.Exit(1)

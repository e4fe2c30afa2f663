"""The commands that fill a result folder, and those that read one."""

import json
import sys
from pathlib import Path
from typing import Any

import typer

import moveorder as mo
from moveorder.cli import options
from moveorder.cli.app import command, resumable
from moveorder.cli.options import argument, keyword, option, switch
from moveorder.formats.files import expanded

_OF_BENCHMARK = {
    "tracks": keyword(list[str], "NAME", "Only plain, engine or solve. Repeatable.", "--track"),
    "games": keyword(list[str], "NAME", "Only this game of the benchmark. Repeatable.", "--game"),
}


def _show(results: Any, *more: str) -> None:
    print(results, *more, sep="\n\n")
    print(f"The tables and report.html are in {results.folder}", file=sys.stderr)


@command(options.RUNNING)
def run(
    config: str = argument("CONFIG", "A TOML file, or a shipped experiment's name."),
    out: options.Out = None,
    trials: int | None = option("N", "Trials in every case, whatever the config says."),
    dry_run: bool = switch("--dry-run", "Only estimate the time, from a short pilot."),
    **running: Any,
) -> None:
    """Run an experiment, or finish one that was interrupted."""
    from moveorder.config.reading import prepare
    from moveorder.jobs.session import RunOptions
    from moveorder.studies import kinds
    from moveorder.studies.study import study_of

    keys: dict[str, Any] = {} if trials is None else {"trials": trials}
    if dry_run:
        source = prepare(config, running.pop("plugins", ()), keys)
        how = RunOptions(expanded(out or kinds.default_folder(source)), **running)
        print(study_of(source, kinds.KINDS).estimate(source, how))
        return
    with resumable():
        _show(mo.run(config, out, **running, **keys))


@command(_OF_BENCHMARK | options.WORKERS | options.FIGURES | options.PLUGINS)
def benchmark(
    orderings: list[str] | None = argument("[ORDERING]...", "By default, the built-in ones.", None),
    quick: bool = switch("--quick", "A few easy positions, for Python. It is no score."),
    half: str = option("test|tune", "Choose among orderings on tune.", "test"),
    as_json: options.Json = False,
    out: Path | None = option("DIR", "For the files.  [default: results/benchmark, if it runs]"),
    **keys: Any,
) -> None:
    """Score orderings on the standard benchmark, beside the built-in ones."""
    if "plugins" in keys and not orderings:
        raise mo.InputError("name the plug-in's ordering too: benchmark NAME --plugin FILE")
    if orderings and not out:
        out = Path("results", "benchmark" + "-quick" * quick + "-tune" * (half == "tune"))
    with resumable():
        found = mo.benchmark(*orderings or (), half=half, quick=quick, out=out, **keys)
    print(json.dumps(found.record()) if as_json else found)
    if out:
        print(f"The whole leaderboard and its figure are in {out}", file=sys.stderr)


@command(
    _OF_BENCHMARK | options.RUNNING,
    tries=keyword(int, "N", "The settings to try.  [default: 100]"),
    seed=keyword(int, "N", "For the choice of those.  [default: 1]"),
    trials=keyword(int, "N", "Trials in each case, to tune on and to test on."),
    deeper=options.switch_off("--no-deeper", "Do not search two plies deeper too."),
)
def tune(
    spec: str = argument("SPEC", "With ranges, such as 'killer(slots=1..8)'."),
    config: str | None = argument("[CONFIG]", "By default, the benchmark's tuning half.", None),
    out: Path = option("DIR", "The result folder.", Path("results", "tune")),
    **keys: Any,
) -> None:
    """Find the best values in a spec's ranges, and test them on other trials."""
    with resumable():
        print(mo.tune(spec, config, out=out, **keys))
    print(f"The tries, the tables and report.html are in {out}", file=sys.stderr)


@command(options.WORKERS | options.RECOMPUTE)
def fit_paper(
    out: Path = option("DIR", "The result folder.", Path("results", "fit-paper")),
    trials: int = option("N", "For each reading in the last round.", 6, min=2),
    **running: Any,
) -> None:
    """Search for the settings that come closest to the paper's tables."""
    from moveorder.jobs.folder import claimed
    from moveorder.jobs.session import RunOptions
    from moveorder.studies.search.paper.fitting import Fit

    with resumable(), claimed(out := expanded(out)):
        print(Fit(RunOptions(out, **running), trials).run())


@command(
    options.RUNNING,
    records=keyword(list[Path], "FILE", "Games to learn from, not self-play. Repeatable."),
    games=keyword(int, "N", "Games to play, or the most to read."),
    agent=keyword(str, "KEYS", "Who plays itself.  [default: hand-set weights, depth 2]"),
    seed=options.Seed,
    out=options.Out,
)
def learn(
    game: options.GameName,
    learner: str = argument(
        "LEARNER",
        "genetic, regression, bayes, reward, patterns, prior or policy, with any parameters, "
        "as in 'regression(phases=4)'.",
    ),
    players: options.Players = None,
    **keys: Any,
) -> None:
    """Learn an evaluation's weights or an ordering, or go on after an interruption."""
    mo.load_plugins(*keys.get("plugins", ()))
    with resumable():
        results = mo.train(mo.game(game, players=players), learner, **keys)
    _show(results, *(f"Use it as: {learned}" for learned in results.specs.values()))


@command(
    options.FIGURES,
    out=options.Out,
    metric=keyword(str, "nodes|seconds|solved", "What the verdict is about.  [default: nodes]"),
    baseline=keyword(str, "VARIANT", "To compare the others with.  [default: the first]"),
    title=keyword(str, "TEXT", "For the report."),
)
def analyse(
    table: Path = argument(
        "FILE", "Columns: variant, trial, nodes; perhaps case, seconds, solved."
    ),
    **keys: Any,
) -> None:
    """Give the statistics and the report for counts from any program."""
    _show(mo.analyse(table, **keys))


@command(options.FIGURES)
def report(folder: Path = argument("DIR", "A result folder."), **keys: Any) -> None:
    """Rebuild a folder's tables, figures and report from its stored rows."""
    results = mo.load(folder)
    results.write(**keys)
    print(results)


@command()
def compare(
    first: Path = argument("DIR", "The earlier result folder."),
    second: Path = argument("DIR", "The later one."),
    check: bool = switch("--check", "Exit with 1 if any count or value differs."),
) -> None:
    """Compare two runs trial by trial, as after changing an engine."""
    from moveorder.studies.search.analysis.differences import differences

    found = differences(mo.load(first), mo.load(second))
    print(found)
    if check and found.frame[["changed", "values_changed"]].any(axis=None):
        raise typer.Exit(1)

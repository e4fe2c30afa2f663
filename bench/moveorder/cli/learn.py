"""`moveorder learn`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from moveorder.cli import options
from moveorder.cli.app import app, resumable
from moveorder.games.position import game as find_game
from moveorder.members.plugins.loading import load_plugins


@app.command()
def learn(
    game: options.GameName,
    learner: Annotated[
        str,
        typer.Argument(
            metavar="LEARNER",
            help="genetic, regression, bayes, reward, prior or policy, with any parameters, "
            "as in 'regression(phases=4)'.",
        ),
    ],
    records: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Games to learn from, instead of self-play. Repeatable."),
    ] = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", help="Games to play, or the most to read.")
    ] = None,
    agent: Annotated[
        str | None,
        typer.Option(
            metavar="KEYS", help="Who plays itself.  [default: the hand-set weights at depth 2]"
        ),
    ] = None,
    seed: options.Seed = 1,
    players: options.Players = None,
    out: options.Out = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    recompute: options.Recompute = False,
    no_figures: options.NoFigures = False,
    plugins: options.Plugins = None,
) -> None:
    """Learn an evaluation's weights or an ordering, or go on after an interruption."""
    from moveorder.studies.shortcuts import train

    load_plugins(*plugins or ())
    with resumable():
        results = train(
            find_game(game, players=players),
            learner,
            out,
            records=records or (),
            games=games,
            agent=agent,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            recompute=recompute,
            figures=not no_figures,
            plugins=plugins or [],
        )
    print(results)
    for learned in results.specs.values():
        print(f"\nUse it as: {learned}")
    print(f"The learning curve and report.html are in {results.folder}", file=sys.stderr)

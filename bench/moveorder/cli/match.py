"""`moveorder match`."""

import os
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from moveorder.cli import options
from moveorder.cli.app import app, resumable
from moveorder.errors import FileError
from moveorder.formats.files import expanded
from moveorder.games.position import Rules
from moveorder.games.position import game as find_game
from moveorder.members.plugins.loading import load_plugins


@app.command()
def match(
    game: options.GameName,
    agents: Annotated[
        list[str],
        typer.Argument(metavar="AGENT...", help="'random', or keys: 'depth=4, ordering=killer'."),
    ],
    players: options.Players = None,
    openings: Annotated[
        int | None,
        typer.Option(metavar="N", help="Each is played with the seats rotated.  [default: 100]"),
    ] = None,
    opening_plies: options.OpeningPlies = None,
    positions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Open from these, not at random.")
    ] = None,
    ply: Annotated[
        int | None, typer.Option(metavar="N", help="Where that file has games, this far into each.")
    ] = None,
    seed: options.Seed = 1,
    sprt: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="ELO0 ELO1", help="Stop once either is accepted, at 5% errors."),
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the games: .pdn, .pgn or .jsonl.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the results and a report here.")
    ] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    recompute: options.Recompute = False,
    no_figures: options.NoFigures = False,
    as_json: options.Json = False,
    plugins: options.Plugins = None,
) -> None:
    """Play agents against each other, from shared openings with the seats rotated."""
    from moveorder.formats import write_games
    from moveorder.studies.shortcuts import play_match

    if export:
        load_plugins(*plugins or ())
        _check_export(export, find_game(game, players=players))
    keys: dict[str, Any] = {
        "players": players,
        "openings": openings,
        "opening_plies": opening_plies,
        "positions": positions,
        "ply": ply,
        "seed": seed,
        "sprt": sprt and {"elo0": sprt[0], "elo1": sprt[1]},
    }
    running = {
        "jobs": jobs,
        "scheduler": scheduler,
        "recompute": recompute,
        "figures": not no_figures,
    }
    with resumable() if out else nullcontext():
        results = play_match(game, *agents, out=out, plugins=plugins or [], **running, **keys)
    print(results.summary.to_json(orient="records") if as_json else results)
    if export:
        write_games(export, results.games())


def _check_export(path: Path, rules: Rules) -> None:
    """Before the match: without --out, games that cannot be written are lost."""
    from moveorder.formats import GameRecord, write_games

    target = expanded(path).absolute()
    folder = next(filter(os.path.lexists, target.parents))
    if os.path.isdir(target):  # noqa: PTH112  It never raises.
        raise FileError(f"cannot write {path}: it is a folder")
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise FileError(f"cannot write {path}: {folder} is no folder that can be written")
    start = rules.start()
    with TemporaryDirectory() as temporary:
        trial = Path(temporary, path.name)
        try:
            write_games(trial, [GameRecord(start, start.legal_moves()[:1])])
        except FileError as error:
            raise FileError(str(error).replace(str(trial), str(path))) from None

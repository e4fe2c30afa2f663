"""`moveorder explain`."""

from pathlib import Path
from typing import Annotated

import typer

from moveorder.cli import options
from moveorder.cli.app import app
from moveorder.formats.files import write_file
from moveorder.members.plugins.loading import load_plugins


@app.command()
def explain(
    game: options.GameName,
    position: options.PositionText = None,
    moves: options.Moves = "",
    square: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The piece to draw.  [default: the best and the worst]"),
    ] = None,
    evaluation: Annotated[
        str, typer.Option(metavar="SPEC", help="Future mobility with other weights.")
    ] = "future-mobility",
    svg: Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw it here.")] = None,
    plugins: options.Plugins = None,
) -> None:
    """Show a chess position's future mobility, and each piece's share of the score."""
    from moveorder.games.chess import explanation

    load_plugins(*plugins or ())
    root = options.read_position(game, None, position, moves)
    explained = explanation.explain(root, square, evaluation=evaluation)
    if svg:
        write_file(svg, explained.svg())
    print(explained)

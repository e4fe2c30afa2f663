"""`moveorder play`."""

from pathlib import Path
from typing import Annotated

import typer

from moveorder.cli import options
from moveorder.cli.app import app
from moveorder.errors import import_extra
from moveorder.members.plugins.loading import load_plugins


@app.command()
def play(
    game: Annotated[
        str | None,
        typer.Argument(
            metavar="[GAME]", help="The game of a new tab.  [default: a plug-in's, or checkers]"
        ),
    ] = None,
    players: options.Players = None,
    library: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A move library for GAME. Teaching it makes the file."),
    ] = None,
    book: Annotated[
        Path | None, typer.Option(metavar="FILE", help="An opening book for GAME.")
    ] = None,
    ordering: Annotated[
        list[str] | None,
        typer.Option(metavar="SPEC", help="Offer an ordering that reads a file. Repeatable."),
    ] = None,
    evaluation: Annotated[
        list[str] | None,
        typer.Option(metavar="SPEC", help="Offer an evaluation that reads a file. Repeatable."),
    ] = None,
    plugin: options.Plugins = None,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 8642,
    browser: Annotated[bool, typer.Option("--open", help="Open the page in your browser.")] = False,
) -> None:
    """Serve a local page on which to play every game and to watch two orderings search."""
    for module in "starlette", "uvicorn":
        import_extra(module, "web", "moveorder play")
    from moveorder.web.catalogue import Catalogue
    from moveorder.web.knowledge import Knowledge
    from moveorder.web.server import serve

    load_plugins(*plugin or ())
    catalogue = Catalogue(game, players, ordering or [], evaluation or [])
    serve(catalogue, Knowledge(catalogue.first_game, library, book), port, browser)

"""`moveorder play`."""

from pathlib import Path

from moveorder.cli.app import command
from moveorder.cli.options import Players, argument, option, switch
from moveorder.errors import import_extra


@command()
def play(
    game: str | None = argument(
        "[GAME]", "The game of a new tab.  [default: a plug-in's, or checkers]", None
    ),
    players: Players = None,
    library: Path | None = option("FILE", "A move library for GAME. Teaching it makes the file."),
    book: Path | None = option("FILE", "An opening book for GAME."),
    ordering: list[str] = option("SPEC", "Offer one that reads a file. Repeatable.", []),
    evaluation: list[str] = option("SPEC", "Offer one that reads a file. Repeatable.", []),
    port: int = option("N", "0 takes any free port.", 8642, min=0, max=65535),
    browser: bool = switch("--open", "Open the page in your browser."),
) -> None:
    """Serve a local page on which to play every game and to watch two orderings search."""
    for module in "starlette", "uvicorn":
        import_extra(module, "web", "moveorder play")
    from moveorder.web.catalogue import Catalogue
    from moveorder.web.knowledge import Knowledge
    from moveorder.web.server import serve

    catalogue = Catalogue(game, players, ordering, evaluation)
    serve(catalogue, Knowledge(catalogue.first_game, library, book), port, browser)

"""`moveorder search` and `moveorder perft`."""

import json
from dataclasses import asdict, replace
from itertools import accumulate
from typing import Annotated, Any

import typer

from moveorder.cli import options
from moveorder.cli.app import app
from moveorder.errors import InputError
from moveorder.games.position import Position
from moveorder.members.plugins.loading import load_plugins
from moveorder.search import searcher
from moveorder.search.building import build_engine
from moveorder.search.result import SearchResult
from moveorder.search.subject import Subject, limits_of


@app.command()
@options.with_subject_options
def search(
    game: options.GameName,
    *,
    players: options.Players = None,
    position: options.PositionText = None,
    moves: options.Moves = "",
    diagnostics: Annotated[
        bool, typer.Option("--diagnostics", help="Also count nodes by ply and cutoffs by rank.")
    ] = False,
    as_json: options.Json = False,
    plugins: options.Plugins = None,
    **keys: Any,
) -> None:
    """Search one position."""
    load_plugins(*plugins or ())
    root = options.read_position(game, players, position, moves)
    given = {key: value for key, value in keys.items() if value is not None}
    if given.get("engine"):
        if diagnostics:
            raise InputError("--diagnostics looks inside a search, which an engine does not show")
        found = _ask_engine(Subject(**given), options.read_position(game, players, position), moves)
    else:
        found = searcher.search(root, diagnostics=diagnostics, **given)
    if as_json:
        fields = asdict(replace(found, move=None))
        print(json.dumps({**fields, "move": found.move and str(found.move), "position": str(root)}))
        return
    print(root.board(), end="\n\n")
    for name, text in _describe(found).items():
        print(f"{name:<18}{text}")


def _ask_engine(subject: Subject, start: Position, moves: str) -> SearchResult:
    """It gets the moves too, as it needs them to see a repetition."""
    limits, words = limits_of(subject), start.game.engine.split_moves(moves)
    *earlier, root = accumulate(words, Position.play, initial=start)
    return build_engine(subject, start.game).search(root, limits, earlier)


def _describe(found: SearchResult) -> dict[str, object]:
    lines: dict[str, object] = {
        "move": found.move or "none",
        "value": "unknown" if found.value is None else found.value,
        "nodes": f"{found.nodes:,}",
        "probes": f"{found.probes:,}",
    }
    if found.quiescence_nodes:
        lines["quiescence nodes"] = f"{found.quiescence_nodes:,}"
    if found.researches:
        lines["re-searches"] = f"{found.researches:,}"
    lines["seconds"] = f"{found.seconds:.4f}"
    if found.status != "ok":
        reached = "no depth" if found.depth is None else f"depth {found.depth}"
        lines["status"] = f"{found.status}, with {reached} finished"
    if found.diagnostics:
        lines["nodes by ply"] = " ".join(map(str, found.diagnostics.nodes_by_ply))
        lines["cutoffs by rank"] = " ".join(map(str, found.diagnostics.cutoffs_by_rank))
    return lines


@app.command()
def perft(
    game: options.GameName,
    depth: Annotated[int, typer.Option(metavar="D", help="Plies to go down.")],
    players: options.Players = None,
    position: options.PositionText = None,
    moves: options.Moves = "",
    divide: Annotated[bool, typer.Option("--divide", help="Also count under each move.")] = False,
    as_json: options.Json = False,
    plugins: options.Plugins = None,
) -> None:
    """Count the leaves of the whole tree, to check a move generator."""
    load_plugins(*plugins or ())
    root = options.read_position(game, players, position, moves)
    leaves = searcher.perft(root, depth)
    divided = root.legal_moves() if divide and depth else []
    under = {str(move): searcher.perft(root.play(move), depth - 1) for move in divided}
    if as_json:
        print(json.dumps({"position": str(root), "depth": depth, "leaves": leaves, "moves": under}))
        return
    for move, count in under.items():
        print(f"{move} {count}")
    print(leaves)

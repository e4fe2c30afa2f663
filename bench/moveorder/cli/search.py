"""The commands about one position: `search`, `perft` and `explain`."""

import json
from dataclasses import asdict, replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import moveorder as mo
from moveorder.cli import options
from moveorder.cli.app import command
from moveorder.cli.options import option, switch, take_position
from moveorder.formats.files import write_file
from moveorder.search.building import build_engine
from moveorder.search.subject import Subject, limits_of


@command(options.subject_options() | options.POSITION, players=options.Players)
def search(
    game: options.GameName,
    diagnostics: bool = switch("--diagnostics", "Also count nodes by ply and cutoffs by rank."),
    as_json: options.Json = False,
    **keys: Any,
) -> None:
    """Search one position."""
    moves = keys.pop("moves", "")
    start = take_position(game, keys)
    root = start.play(moves)
    if not keys.get("engine"):
        found = mo.search(root, diagnostics=diagnostics, **keys)
    elif diagnostics:
        raise mo.InputError("--diagnostics looks inside a search, which an engine does not show")
    else:  # it gets the moves too, as it needs them to see a repetition
        subject, words = Subject(**keys), start.game.engine.split_moves(moves)
        *earlier, _ = accumulate(words, mo.Position.play, initial=start)
        found = build_engine(subject, start.game).search(root, limits_of(subject), earlier)
    if as_json:
        fields = asdict(replace(found, move=None))
        print(json.dumps({**fields, "move": found.move and str(found.move), "position": str(root)}))
        return
    print(root.board(), end="\n\n")
    ordering = {} if keys.get("engine") else {"ordering": Subject(**keys).ordering}
    for name, text in (ordering | _describe(found)).items():
        print(f"{name:<18}{text}")


def _describe(found: mo.SearchResult) -> dict[str, object]:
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


@command(options.POSITION, players=options.Players)
def perft(
    game: options.GameName,
    depth: int = option("D", "Plies to go down.", ...),
    divide: bool = switch("--divide", "Also count under each move."),
    as_json: options.Json = False,
    **keys: Any,
) -> None:
    """Count the leaves of the whole tree, to check a move generator."""
    root = take_position(game, keys)
    leaves = mo.perft(root, depth)
    divided = root.legal_moves() if divide and depth else []
    under = {str(move): mo.perft(root.play(move), depth - 1) for move in divided}
    if as_json:
        print(json.dumps({"position": str(root), "depth": depth, "leaves": leaves, "moves": under}))
        return
    for move, count in under.items():
        print(f"{move} {count}")
    print(leaves)


@command(options.POSITION)
def explain(
    game: options.GameName,
    square: str | None = option("NAME", "The piece to draw.  [default: the best and the worst]"),
    evaluation: str = option("SPEC", "Future mobility with other weights.", "future-mobility"),
    svg: Path | None = option("FILE", "Also draw it here."),
    **keys: Any,
) -> None:
    """Show a chess position's future mobility, and each piece's share of the score."""
    explained = mo.explain(take_position(game, keys), square, evaluation=evaluation)
    if svg:
        write_file(svg, explained.svg())
    print(explained)

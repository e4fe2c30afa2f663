"""Positions for the page: a picture, the cells to click, and the moves that clicks can mean."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from moveorder.games.commentary import name_in, remark
from moveorder.games.drawing import svg
from moveorder.games.drawing.pieces import PieceSet, describe
from moveorder.games.position import Move, Position
from moveorder.games.traits import traits_of
from moveorder.web import requests
from moveorder.web.catalogue import Json
from moveorder.web.lines import Line, seat_or_none

Hops = dict[str, list[str]]


def picture(position: Position, flipped: bool, **marks: Any) -> str:
    engine = position.game.engine
    return svg.draw(engine, position.state, flipped=flipped, caption=False, **marks)


def board(position: Position, flipped: bool, last: Sequence[str] = ()) -> Json:
    """`last` is the route of the move that led here."""
    rules = position.game
    colours = PieceSet(rules.engine).paints
    goals = {
        cell: f"{colours[seat].fill}60" for cell, seat in traits_of(rules).goals(rules).items()
    }
    rings = [[cell] for cell in traits_of(rules).winning_cells(position)]
    return with_cells(position, flipped, arrows=rings or [last], fills=goals)


def with_cells(position: Position, flipped: bool, **marks: Any) -> Json:
    engine, drawn = position.game.engine, picture(position, flipped, **marks)
    layout = svg.Layout(engine, flipped, position.state)
    stacks = marks.get("pieces") or engine.pieces(position.state)
    cells = [
        {"name": name, "x": x, "y": y, "holds": describe(engine, stack)}
        for (name, (x, y)), stack in zip(layout.centres.items(), stacks, strict=False)
    ]
    return {"svg": drawn, "box": layout.box(), "round": layout.round, "cells": cells}


def view(line: Line, request: requests.View) -> Json:
    at = len(line.moves) if request.at is None else min(request.at, len(line.moves))
    position, outcome = line.positions[at], line.outcome(request.claim)
    is_over = outcome is not None and at == len(line.moves)
    hops_in = traits_of(line.rules).hops
    rolls = [ply for ply, each in enumerate(line.positions) if each.outcomes()]
    moved = next((ply for ply in reversed(range(at)) if ply not in rolls), None)
    last = () if moved is None else _route(line.moves[moved], hops_in(line.positions[moved]))
    hops = hops_in(position)
    return {
        "moves": [str(move) for move in line.moves],
        "names": line.names,
        "at": at,
        "turns": [each.turn for each in line.positions],
        "turn": position.turn,
        "rolls": rolls,
        "text": str(position),
        "remarks": line.rules.engine.remarks(position.state),
        "remark": "" if is_over else remark(position),
        "scores": None if traits_of(line.rules).evaluation else position.strengths,
        "board": board(position, request.flipped, last),
        "legal": [] if is_over else _legal_moves(position, hops, request.flipped),
        "hops": hops or None,
        "is_final": position.is_over,
        "outcome": outcome and {"winner": seat_or_none(outcome.winner), "reason": outcome.reason},
        "ending": line.explain(request.claim),
    }


def _route(move: Move, hops: Hops) -> Sequence[str]:
    """The shortest by hops, or else the move's own path."""
    path = move.path
    routes = [path[:1]] if hops and path else []
    reached = set(path[:1])
    for route in routes:
        if route[-1] == path[-1]:
            return route
        routes += [(*route, cell) for cell in hops[route[-1]] if cell not in reached]
        reached.update(hops[route[-1]])
    return path


def _legal_moves(position: Position, hops: Hops, flipped: bool) -> list[Json]:
    """Moves that the same clicks could mean come with a picture that tells them apart."""
    paths = {move: move.path for move in position.legal_moves()}
    alike = defaultdict(list)
    for path in paths.values():
        alike[path[:1], path[1:][-1:]].append(path)
    listed = []
    for move, path in paths.items():
        entry: Json = {"text": str(move), "name": name_in(position, move), "path": path}
        rivals = alike[path[:1], path[1:][-1:]]
        if path and position.game.engine.board_style == "columns":
            across = {name: x for name, x, _ in position.game.engine.cells()}
            entry["column"] = [name for name, x in across.items() if x == across[path[-1]]]
        if hops:
            entry["route"] = _route(move, hops)
        if path and len(set(rivals)) > 1:
            entry["picture"] = picture(position, flipped, arrows=[path])
        elif path and len(rivals) > 1:
            entry["piece"] = _arrival(position.play(move), path[-1])
        listed.append(entry)
    return listed


def _arrival(position: Position, cell: str) -> str | None:
    engine = position.game.engine
    stack = engine.pieces(position.state)[position.game.cell_names.index(cell)]
    return svg.draw_stack(engine, stack) if stack else None

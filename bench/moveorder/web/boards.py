"""Positions for the page: a picture, the cells to click, and the moves that clicks can mean."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from moveorder.errors import InputError, PositionError
from moveorder.games.drawing import svg
from moveorder.games.drawing.pieces import Piece, describe
from moveorder.games.position import Move, Position, Rules
from moveorder.web import requests
from moveorder.web.catalogue import Json, piece_kinds
from moveorder.web.lines import Line, seat_or_none
from moveorder_engines.game import Game


def picture(position: Position, flipped: bool, **marks: Any) -> str:
    engine = position.game.engine
    return svg.draw(engine, position.state, flipped=flipped, caption=False, **marks)


def board(position: Position, flipped: bool, last: Move | None = None) -> Json:
    engine = position.game.engine
    drawn = picture(position, flipped, arrows=[last.path] if last else [])
    return _board(engine, drawn, engine.pieces(position.state), flipped)


def view(line: Line, request: requests.View) -> Json:
    at = len(line.moves) if request.at is None else min(request.at, len(line.moves))
    position, outcome = line.positions[at], line.outcome(request.claim)
    is_over = outcome is not None and at == len(line.moves)
    return {
        "moves": [str(move) for move in line.moves],
        "at": at,
        "first_turn": line.positions[0].turn,
        "turn": position.turn,
        "text": str(position),
        "remarks": line.rules.engine.remarks(position.state),
        "strengths": position.strengths,
        "board": board(position, request.flipped, line.moves[at - 1] if at else None),
        "legal": [] if is_over else _legal_moves(position, request.flipped),
        "outcome": outcome and {"winner": seat_or_none(outcome.winner), "reason": outcome.reason},
    }


def arrange(rules: Rules, request: requests.Arrange) -> Json:
    """A position being set up. Its pieces are shown even while they make no position."""
    engine, position = rules.engine, rules.parse(request.text)
    kinds = piece_kinds(engine)
    text, turn, fault = str(position), position.turn, None
    stacks, drawn = engine.pieces(position.state), picture(position, request.flipped)
    if request.stacks is not None:
        stacks, turn = _stacks(rules, request.stacks, request.turn), request.turn
        drawn = svg.draw_stacks(engine, stacks, flipped=request.flipped)
        if not (text := engine.arranged(position.state, stacks, turn) or ""):
            raise PositionError(f"a position of {rules} is set up by its text")
        try:
            engine.parse(text)
        except ValueError as error:
            fault = str(error)
    numbers = [[kinds.index(piece) for piece in stack if piece in kinds] for stack in stacks]
    shown = _board(engine, drawn, stacks, request.flipped)
    return {"text": text, "turn": turn, "stacks": numbers, "board": shown, "fault": fault}


def _stacks(rules: Rules, numbers: list[list[int]], turn: int) -> list[list[Piece]]:
    engine, kinds = rules.engine, piece_kinds(rules.engine)
    fits = (len(s) <= engine.tallest_stack and max(s, default=0) < len(kinds) for s in numbers)
    if len(numbers) != len(engine.cells()) or turn >= rules.players or not all(fits):
        raise InputError(f"these pieces do not fit the board of {rules}")
    return [[kinds[number] for number in stack] for stack in numbers]


def _board(engine: Game, drawn: str, stacks: Sequence[Sequence[Piece]], flipped: bool) -> Json:
    layout = svg.Layout(engine, flipped)
    cells = [
        {"name": name, "x": x, "y": y, "holds": describe(engine, stack)}
        for (name, (x, y)), stack in zip(layout.centres.items(), stacks, strict=False)
    ]
    return {"svg": drawn, "box": layout.box(), "round": layout.round, "cells": cells}


def _legal_moves(position: Position, flipped: bool) -> list[Json]:
    """Moves that the same clicks could mean come with a picture that tells them apart."""
    paths = {move: move.path for move in position.legal_moves()}
    alike = defaultdict(list)
    for path in paths.values():
        alike[path[:1], path[1:][-1:]].append(path)
    listed = []
    for move, path in paths.items():
        entry: Json = {"text": str(move), "path": path}
        rivals = alike[path[:1], path[1:][-1:]]
        if path and len(set(rivals)) > 1:
            entry["picture"] = picture(position, flipped, arrows=[path])
        elif path and len(rivals) > 1:
            entry["piece"] = _arrival(position.play(move), path[-1])
        listed.append(entry)
    return listed


def _arrival(position: Position, cell: str) -> str | None:
    engine = position.game.engine
    stack = engine.pieces(position.state)[[name for name, _, _ in engine.cells()].index(cell)]
    return svg.draw_stack(engine, stack) if stack else None

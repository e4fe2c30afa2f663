"""A position being set up. Its pieces are shown even while they make no position."""

import re
from contextlib import suppress

from moveorder.errors import InputError, PositionError
from moveorder.formats import parse_games
from moveorder.games.drawing.pieces import Piece
from moveorder.games.position import Position, Rules
from moveorder.games.traits import traits_of
from moveorder.web import boards, requests
from moveorder.web.catalogue import Json, piece_kinds

_FIELDS = re.compile(r"[\s:]+")


def arrange(rules: Rules, request: requests.Arrange) -> Json:
    engine = rules.engine
    position = _position(rules, request.text)
    kinds, names = piece_kinds(engine), list(traits_of(rules).hidden_fields(rules))

    def split(text: str) -> tuple[str, list[str]]:
        shown, *hidden = text.rsplit(maxsplit=len(names))
        return shown, hidden

    text, turn, fault = str(position), position.turn, None
    stacks, placed = engine.pieces(position.state), None
    if request.stacks is not None:
        stacks = placed = _stacks(rules, request.stacks, request.turn)
        turn = request.turn
        if (arranged := engine.arranged(position.state, stacks, turn)) is None:
            raise PositionError(f"a position of {rules} is set up by its text")
        hidden = split(text)[1] if request.hidden is None else _words(names, request.hidden)
        text = " ".join([split(arranged)[0], *hidden])
        try:
            text = engine.format(engine.parse(text))
        except ValueError as error:
            fault = _side_fault(rules, text) or str(error)
    return {
        "text": text,
        "turn": turn,
        "hidden": split(text)[1],
        "stacks": [[kinds.index(piece) for piece in stack if piece in kinds] for stack in stacks],
        "board": boards.with_cells(position, request.flipped, pieces=placed),
        "fault": fault,
    }


def _position(rules: Rules, text: str) -> Position:
    """Its own text, or what a file could hold in its place, such as the moves that lead to it."""
    try:
        return rules.parse(text)
    except PositionError as error:
        if fault := _side_fault(rules, text):
            raise PositionError(fault) from None
        with suppress(ValueError):
            [record] = parse_games(rules, text)
            return record.positions()[-1]
        raise error


def _side_fault(rules: Rules, text: str) -> str | None:
    """What to say of a text that would be a position, had it the right side to move."""
    engine, start = rules.engine, rules.engine.start()
    texts = [engine.arranged(start, engine.pieces(start), seat) for seat in range(rules.players)]
    fields = zip(*(_FIELDS.split(each or "") for each in texts), strict=False)
    at, sides = next(((at, each) for at, each in enumerate(fields) if each[0] != each[1]), (0, ()))
    gap, given = ":" if ":" in (texts[0] or "") else " ", _FIELDS.split(text)
    cleared = list(traits_of(rules).hidden_fields(rules).values())
    for fault, rest in ("missing", given[at:] or cleared), ("wrong", given[at + 1 :]):
        fitting = []
        for side, name in zip(sides, engine.seat_names(), strict=False):
            with suppress(ValueError):
                engine.parse(gap.join([*given[:at], side, *rest]))
                fitting.append(side if side == name else f"{side} for {name}")
        if fitting:
            return f"The side to move is {fault}: it can be {' or '.join(fitting)}"
    return None


def _words(names: list[str], given: list[str]) -> list[str]:
    words = ["".join(text.split()) for text in given]
    if len(words) != len(names) or not all(words):
        raise InputError(f"each of these needs a value: {'; '.join(names)}")
    return words


def _stacks(rules: Rules, numbers: list[list[int]], turn: int) -> list[list[Piece]]:
    engine, kinds = rules.engine, piece_kinds(rules.engine)
    fits = (len(s) <= engine.tallest_stack and max(s, default=0) < len(kinds) for s in numbers)
    if len(numbers) != len(engine.cells()) or turn >= rules.players or not all(fits):
        raise InputError(f"these pieces do not fit the board of {rules}")
    return [[kinds[number] for number in stack] for stack in numbers]

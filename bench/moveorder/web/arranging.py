"""A position being set up. Its pieces are shown even while they make no position."""

from moveorder.errors import InputError, PositionError
from moveorder.games.drawing import svg
from moveorder.games.drawing.pieces import Piece
from moveorder.games.position import Rules
from moveorder.games.traits import traits_of
from moveorder.web import boards, requests
from moveorder.web.catalogue import Json, piece_kinds


def arrange(rules: Rules, request: requests.Arrange) -> Json:
    engine, position = rules.engine, rules.parse(request.text)
    kinds, names = piece_kinds(engine), list(traits_of(rules).hidden_fields(rules))

    def split(text: str) -> tuple[str, list[str]]:
        shown, *hidden = text.rsplit(maxsplit=len(names))
        return shown, hidden

    text, turn, fault = str(position), position.turn, None
    stacks, drawn = engine.pieces(position.state), boards.picture(position, request.flipped)
    if request.stacks is not None:
        stacks, turn = _stacks(rules, request.stacks, request.turn), request.turn
        drawn = svg.draw_stacks(engine, stacks, flipped=request.flipped)
        if (arranged := engine.arranged(position.state, stacks, turn)) is None:
            raise PositionError(f"a position of {rules} is set up by its text")
        hidden = split(text)[1] if request.hidden is None else _words(names, request.hidden)
        text = " ".join([split(arranged)[0], *hidden])
        try:
            text = engine.format(engine.parse(text))
        except ValueError as error:
            fault = str(error)
    return {
        "text": text,
        "turn": turn,
        "hidden": split(text)[1],
        "stacks": [[kinds.index(piece) for piece in stack if piece in kinds] for stack in stacks],
        "board": boards.with_cells(position, drawn, stacks, request.flipped),
        "fault": fault,
    }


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

"""A board as lines of text."""

import re

from moveorder_engines.core import DRAWN
from moveorder_engines.game import Game
from moveorder_engines.rolls import roll_weights


def draw(game: Game, state: bytes) -> str:
    return "\n".join([*_grid(game, state), *game.remarks(state), status(game, state)])


def status(game: Game, state: bytes) -> str:
    names, winner = game.seat_names(), game.winner(state)
    if winner is None:
        return f"{names[game.turn(state)]} to {'roll' if roll_weights(game, state) else 'move'}"
    return "Drawn" if winner == DRAWN else f"{names[winner]} has won"


def cells_of(game: Game, state: bytes) -> list[tuple[str, float, float]]:
    """The game's cells, or none if this board does not fit them."""
    cells = game.cells()
    return cells if cells and len(cells) == len(game.pieces(state)) else []


def printout(game: Game, state: bytes) -> list[str]:
    """For a board that fits no cells: the game's own lines, or else the position's text."""
    own = getattr(game, "printed_lines", None)
    return [row for line in own(state) for row in _unfolded(line)] if own else [game.format(state)]


def _unfolded(line: str) -> list[str]:
    """A board that is printed as a FEN, in rows. Those of a chess board get their names."""
    if not (fen := re.fullmatch(r"((?:[\w+~]+/){7,}[\w+~]+)([ \[].*)", line)):
        return [line]
    ranks = re.sub(r"\d+", lambda gap: "." * int(gap[0]), fen[1]).split("/")
    rows = ["".join(f"{mark:>2}" for mark in re.findall(r"\+?[^~]", rank)) for rank in ranks]
    if len(rows) == 8:
        rows = ["   a b c d e f g h", *(f"{8 - at} {row}" for at, row in enumerate(rows))]
    return [*rows, fen[2].strip()]


def _grid(game: Game, state: bytes) -> list[str]:
    cells = cells_of(game, state)
    if not cells:
        return printout(game, state)
    marks = ["".join(letter for _, letter in stack) or "." for stack in game.pieces(state)]
    pitch = max(map(len, marks)) + 1
    rows: dict[float, list[tuple[int, str, str]]] = {}
    for (name, x, y), mark in zip(cells, marks, strict=True):
        rows.setdefault(y, []).append((round(x * pitch), name, mark))
    ordered = [sorted(rows[y]) for y in sorted(rows)]

    # Cells such as d3 get their letters above and their digits beside; others, each row's first.
    lettered = all(re.fullmatch("[a-z][0-9]+", name) for name, _, _ in cells)
    margins = [row[0][1][1:] if lettered else row[0][1] for row in ordered]
    lines = [_place([(column, mark) for column, _, mark in row]) for row in ordered]
    if game.board_style == "columns":
        return [_place([(at, str(at // pitch + 1)) for at, _, _ in ordered[0]]), *lines]
    if lettered:
        margins.insert(0, "")
        lines.insert(0, _place(sorted({(at, name[0]) for row in ordered for at, name, _ in row})))
    width = max(map(len, margins))
    return [f"{margin:>{width}}  {line}" for margin, line in zip(margins, lines, strict=True)]


def _place(marks: list[tuple[int, str]]) -> str:
    line = ""
    for column, mark in marks:
        line = line.ljust(column) + mark
    return line

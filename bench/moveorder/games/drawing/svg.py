"""A board as an SVG picture, drawn from the game's description of itself."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, groupby

from moveorder.errors import InputError, one_of, quote
from moveorder.games.drawing.markup import INK, Box, document, element, moved, points, rect, text
from moveorder.games.drawing.pieces import Piece, PieceSet, describe, is_black_and_white
from moveorder.games.drawing.text import cells_of, printout, status
from moveorder_engines.game import Game

CELL = 60
_MARGIN = 24
_LINE = 26  # of the caption
_PAPER, _MUTED = "#f3efe6", "#645d50"
_LIGHT, _DARK, _FELT = "#ecdfc4", "#ad8d66", "#4d9273"
_HEAT, _ARROW = "#d9480f", "#5b2a9d"

Point = tuple[float, float]
Stacks = Mapping[str, Sequence[Piece]]  # by the names of cells


class Layout:
    """Where a game's cells are in its picture."""

    def __init__(self, game: Game, flipped: bool, state: bytes) -> None:
        cells = cells_of(game, state)
        sign = -1 if flipped else 1
        self.drops = game.board_style == "columns"
        down = 1 if self.drops else sign  # stones fall downwards for both seats
        self.centres = {name: (sign * CELL * x, down * CELL * y) for name, x, y in cells}
        self.round = game.board_style == "holes"
        self.dark = {name for name, x, y in cells if round(x + y) % 2}
        # A game on the dark squares alone is played on a chequered board too.
        self.chequered = game.board_style == "chequered" or len(self.dark) == len(cells)
        self.lettered = all(re.fullmatch("[a-z][0-9]+", name) for name in self.centres)
        self.printout = [] if cells else printout(game, state)
        far_corner = 7 * CELL, 6 * CELL * (len(self.printout) > 1)
        xs, ys = zip(*self.centres.values() or [(0, 0), far_corner], strict=True)
        self.left, self.top = min(xs) - CELL / 2, min(ys) - CELL / 2
        self.width, self.height = max(xs) - min(xs) + CELL, max(ys) - min(ys) + CELL

    def box(self, caption_lines: int = 0) -> Box:
        height = self.height + 2 * _MARGIN + _LINE * caption_lines
        return self.left - _MARGIN, self.top - _MARGIN, self.width + 2 * _MARGIN, height

    def centre(self, name: str) -> Point:
        return self.centres[one_of(self.centres, name, "there is no cell")]

    def patch(self, name: str, fill: str, radius: float = 29, **more: object) -> str:
        x, y = self.centre(name)
        if self.round:
            return element("circle", cx=x, cy=y, r=radius, fill=fill, **more)
        return rect(x - CELL / 2, y - CELL / 2, CELL, CELL, fill, **more)


def draw(
    game: Game,
    state: bytes,
    *,
    fills: Mapping[str, str | float] | None = None,
    labels: Mapping[str, object] | None = None,
    arrows: Iterable[Sequence[str]] = (),
    size: float = 360,
    flipped: bool = False,
    caption: bool = True,
    pieces: Sequence[Sequence[Piece]] | None = None,
) -> str:
    """The picture, `size` pixels wide. Cells go by their names.

    A fill is a colour, or a strength from 0 to 1 as in a heat map. An arrow lists the cells that
    it visits; one of a single cell is a ring. The caption has the remarks and whose turn it is.
    `pieces` stand in for the position's, and need not make one.
    """
    if not (isinstance(size, int | float) and 0 < size < math.inf):
        raise InputError(f"size must be a number of pixels above 0, not {quote(size)}")
    layout = Layout(game, flipped, state)
    if not layout.centres:  # the board is shown as its text, which has no place for marks
        fills, labels, arrows = None, None, ()
    lines = [*game.remarks(state), status(game, state)] if caption else []
    stacks = dict(zip(layout.centres, pieces or game.pieces(state), strict=False))
    is_green = is_black_and_white(game) and not fills  # heat would not show on it for everyone
    drawn = PieceSet(game)
    parts = [
        rect(*layout.box(len(lines)), _PAPER, rx=10),
        *_board(layout, _FELT if is_green else _LIGHT),
        *(_fill(layout, name, fill) for name, fill in (fills or {}).items()),
        *_names(layout, stacks),
        *(moved(*layout.centre(at), drawn.stack(stack)) for at, stack in stacks.items() if stack),
        *(_arrow(layout, path, stacks) for path in arrows if path),
        *(_label(layout, name, label, stacks) for name, label in (labels or {}).items()),
    ]
    middle = layout.left + layout.width / 2
    if len(layout.printout) == 1:
        parts.append(_fitted(layout.printout[0], middle, 0, layout.width))
    elif layout.printout:
        parts += _typed(layout)
    for index, line in enumerate(lines):
        y = layout.top + layout.height + _MARGIN + _LINE * (index + 0.2)
        parts.append(_fitted(line, middle, y, layout.width))
    description = "The board" if pieces else f"{game.format(state)}. {status(game, state)}"
    return document(parts, layout.box(len(lines)), size, description)


def draw_stack(game: Game, stack: Sequence[Piece]) -> str:
    """What stands on one cell."""
    box = -CELL / 2, -CELL / 2, CELL, CELL
    return document([PieceSet(game).stack(stack)], box, CELL, describe(game, stack))


def _fitted(line: str, x: float, y: float, width: float) -> str:
    return text(line, x, y, min(max(18, width / 40), 1.7 * width / max(len(line), 1)), fill=INK)


def _typed(layout: Layout) -> Iterator[str]:
    """The printout in the middle, in letters of one width."""
    rows, columns = len(layout.printout), max(1, *map(len, layout.printout))
    size = min(layout.height / rows / 1.2, layout.width / columns / 0.6, 0.6 * CELL)
    x = layout.left + (layout.width - 0.6 * size * columns) / 2
    for row, line in enumerate(layout.printout):
        y = layout.top + layout.height / 2 + 1.2 * size * (row - (rows - 1) / 2)
        unbroken = line.replace(" ", "\N{NO-BREAK SPACE}")
        yield text(unbroken, x, y, size, "start", fill=INK, font_family="monospace")


def _board(layout: Layout, plain: str) -> Iterator[str]:
    frame = layout.left, layout.top, layout.width, layout.height
    if layout.round:
        pairs = combinations(layout.centres.values(), 2)
        links = "".join(f"M{points(pair)}" for pair in pairs if math.dist(*pair) < 1.05 * CELL)
        yield element("path", d=links, stroke="#d8ccb2", stroke_width=3)
        yield from (layout.patch(name, "#e4dac4", 18, stroke="#c5b797") for name in layout.centres)
    elif layout.drops:
        yield rect(*frame, _LIGHT, rx=8, stroke=_DARK)
        for x, y in layout.centres.values():
            yield element("circle", cx=x, cy=y, r=24, fill=_PAPER, stroke=_DARK)
    elif layout.chequered and layout.centres:
        yield rect(*frame, _LIGHT, stroke=_DARK)
        yield from (layout.patch(name, _DARK) for name in layout.centres if name in layout.dark)
    else:
        grid = "#2e6049" if plain == _FELT else _DARK
        yield from (layout.patch(name, plain, stroke=grid) for name in layout.centres)


def _names(layout: Layout, stacks: Stacks) -> Iterator[str]:
    """Cells such as d3 are named along the edges, and others in place. Columns have numbers."""
    if layout.drops:
        for x in sorted({x for x, _ in layout.centres.values()}):
            number = str(round(abs(x) / CELL) + 1)
            yield text(number, x, layout.top - _MARGIN / 2 - 1, 14, fill=_MUTED)
        return
    if layout.lettered and not layout.round:
        for x, letter in {x: name[0] for name, (x, _) in layout.centres.items()}.items():
            yield text(letter, x, layout.top - _MARGIN / 2 - 1, 14, fill=_MUTED)
        for y, digits in {y: name[1:] for name, (_, y) in layout.centres.items()}.items():
            yield text(digits, layout.left - _MARGIN / 2, y, 14, fill=_MUTED)
        return
    for name, (x, y) in layout.centres.items():
        if not layout.round:
            yield text(name, x - 28.5, y - 24, 10, "start", fill="#33291a")
        elif not stacks[name]:
            yield text(name, x, y, 14, fill=_MUTED)


def _fill(layout: Layout, name: str, fill: str | float) -> str:
    if isinstance(fill, str):
        if not re.fullmatch(r"#[0-9a-fA-F]{3,8}|[a-zA-Z]+|(rgb|hsl)a?\([0-9., %/]+\)", fill):
            raise InputError(f"the fill of {name} is no colour: {quote(fill)}")
        return layout.patch(name, fill=fill, opacity=0.7)
    if not 0 <= fill <= 1:
        raise InputError(f"the fill of {name} must be from 0 to 1, not {quote(fill)}")
    # On a white ground, so that one strength is one colour on light and dark cells alike.
    ground = layout.patch(name, "#fff", stroke=_DARK)
    return ground + layout.patch(name, _HEAT, opacity=float(0.08 + 0.8 * fill))


def _label(layout: Layout, name: str, label: object, stacks: Stacks) -> str:
    x, y = layout.centre(name)
    words = str(label)
    if not words:
        return ""
    size = min(14.0 if stacks[name] else 19.0, 76 / len(words))
    width, height = 0.64 * size * len(words) + 8, size + 5
    if stacks[name]:
        x, y = x + (CELL - width) / 2 - 1, y + (CELL - height) / 2 - 1
    plate = rect(x - width / 2, y - height / 2, width, height, "#fff", rx=5, opacity=0.88)
    return plate + text(words, x, y, size, fill=INK, font_weight=600)


def _arrow(layout: Layout, names: Sequence[str], stacks: Stacks) -> str:
    stops = [complex(*centre) for centre, _ in groupby(map(layout.centre, names))]
    if len(stops) == 1:
        x, y = layout.centre(names[0])
        return "".join(
            element("circle", cx=x, cy=y, r=26, fill="none", stroke=colour, stroke_width=width)
            for colour, width in (("#fff", 7), (_ARROW, 4))
        )
    first, last = (leg / abs(leg) for leg in (stops[1] - stops[0], stops[-1] - stops[-2]))
    tail = stops[0] + (16 if stacks[names[0]] else 0) * first
    tip = stops[-1] - (20 if stacks[names[-1]] else 7) * last  # so that a piece stays in sight
    neck = tip - 20 * last
    corners = [tail, *stops[1:-1], neck], [tip, neck + 12j * last, neck - 12j * last]
    shaft, head = (points((at.real, at.imag) for at in line) for line in corners)
    parts = [
        element("polyline", points=shaft, fill="none", stroke=_ARROW, stroke_width=8),
        element("polygon", points=head, fill=_ARROW),
    ]
    return element("g", parts, opacity=0.75, stroke_linejoin="round", stroke_linecap="round")

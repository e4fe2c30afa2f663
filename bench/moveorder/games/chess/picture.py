"""An explanation as one SVG picture: three boards for each diagram, then the pieces' shares."""

from collections.abc import Iterator, Mapping
from functools import partial

from moveorder.games.chess import text as words
from moveorder.games.chess.findings import Findings, Share
from moveorder.games.drawing import svg
from moveorder.games.drawing.markup import INK, moved, rect, sheet, text
from moveorder_engines.chess import reading
from moveorder_engines.chess.fen import SEAT_NAMES

_MARGIN, _BOARD, _GAP, _ROW = 16, 320, 12, 17
_WIDTH = 3 * _BOARD + 2 * _GAP
_BOARDS_HEIGHT = _BOARD + 62
_MUTED, _BARRED, _EXPOSED, _CHOSEN = "#645d50", "#7d8794", "#f5c518", "#5b2a9d"
_TERM_COLOURS = ("#999999", "#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00")


def draw(explained: Findings) -> str:
    parts = [text(words.headline(explained), 0, 10, 17, "start", fill=INK, font_weight=600)]
    y = 40
    for diagram in explained.diagrams:
        parts.append(moved(0, y, *_boards(explained, diagram)))
        y += _BOARDS_HEIGHT
    parts.append(text(words.LEGEND, 0, y - 10, 13, "start", fill=_MUTED))
    parts.append(moved(0, y + 26, *_bars(explained)))
    rows = max(sum(share.seat == seat for share in explained.shares) for seat in range(2))
    return sheet(parts, _WIDTH, y + 76 + _ROW * rows, _MARGIN, words.headline(explained))


def _boards(explained: Findings, diagram: reading.Paths) -> Iterator[str]:
    engine, state = explained.position.game.engine, explained.position.state
    share = explained.share(diagram.square)
    boards: dict[str, tuple[Mapping[str, str], Mapping[str, str | float]]] = {}
    for title, cells in reading.overlays(engine, state, share.square).items():
        labels = {at: label for at, (label, _) in cells.items()}
        boards[title] = labels, {at: _fill(*cell) for at, cell in cells.items()}
    enemy = 1 - share.seat
    boards[f"{SEAT_NAMES[enemy]}'s cheapest attackers"] = explained.constraints[enemy], {}
    yield text(words.summary(explained, diagram), 0, 0, 14, "start", fill=INK)
    board_of = partial(
        svg.draw, engine, state, arrows=[(share.square,)], size=_BOARD, caption=False
    )
    for column, (title, (marks, fills)) in enumerate(boards.items()):
        heading = text(title, _BOARD / 2, -12, 13, fill=_MUTED, font_weight=600)
        yield moved(column * (_BOARD + _GAP), 36, heading, board_of(fills=fills, labels=marks))


def _fill(label: str, strength: float) -> str | float:
    if label == reading.BARRED:
        return _BARRED
    return _EXPOSED if label.endswith(reading.EXPOSED) else strength


def _bars(explained: Findings) -> Iterator[str]:
    """One scale for both sides, with penalties to the left of zero."""
    half = _WIDTH / 2
    terms = [share.terms.values() for share in explained.shares]
    below = max(sum(-value for value in values if value < 0) for values in terms)
    above = max(sum(value for value in values if value > 0) for values in terms)
    scale = (half - 120) / (below + above or 1)
    chosen = {diagram.square for diagram in explained.diagrams}
    for seat in range(2):
        own = [share for share in explained.shares if share.seat == seat]
        yield text(words.extremes(explained, seat), seat * half, 0, 13, "start", fill=INK)
        for row, share in enumerate(own):
            bar = _bar(share, 96 + below * scale, scale, share.square in chosen)
            yield moved(seat * half, 48 + _ROW * row, *bar)
    for index, term in enumerate(explained.shares[0].terms):
        swatch = rect(0, -5, 10, 10, _TERM_COLOURS[index])
        yield moved(100 * index, 22, swatch, text(term, 15, 0, 12, "start", fill=_MUTED))


def _bar(share: Share, zero: float, scale: float, chosen: bool) -> Iterator[str]:
    ink, weight = (_CHOSEN, 700) if chosen else (INK, None)
    yield text(share.name, 0, 0, 12, "start", fill=ink, font_weight=weight)
    yield text(f"{share.placement:.1f}", 84, 0, 12, "end", fill=ink, font_weight=weight)
    left = right = zero
    for colour, value in zip(_TERM_COLOURS, share.terms.values(), strict=True):
        length = abs(value) * scale
        x = right if value > 0 else left - length
        left, right = min(left, x), max(right, x + length)
        if value:
            yield rect(x, -6, length, 12, colour)

"""The textbook picture as SVG. Each node is a group, with the groups of its children inside.

Nothing can overlap: each subtree has a column to itself, and each row has a band for its nodes and
their labels. Above a band, each edge ends in an upright stem, which bears the name of its move.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate

from moveorder.errors import shorten
from moveorder.games.drawing.markup import INK, MUTED, element, moved, points, sheet, text
from moveorder.trees import textbook
from moveorder.trees.recording import Recording
from moveorder.trees.textbook import ALPHA, MINUS, Drawn

TRIANGLE, BOX, STEM, LINE = 48, 30, 26, 14  # heights
VALUE_SIZE, LABEL_SIZE = 15, 12
BESIDE_STEM, BESIDE_SHAPE = 11, 4
_GAP = 7
_ROOM_IN_TRIANGLE = 0.56  # the share of its width that is left at the height of the value
_PAD, _MARGIN = 18, 46  # the margin holds MAX and MIN
_CELL, _INDENT, _LEGEND_LINE = 140, 28, 21  # the legend's grid, and the room for an icon in it
_BLUE, _GREY, _RED, _WHITE = "#0b5c8f", "#6e7781", "#b3261e", "#fff"
_UNVISITED: dict[str, object] = {"stroke": _GREY, "stroke_dasharray": "4 3"}
_PRINCIPAL: dict[str, object] = {"stroke": _BLUE, "stroke_width": 3.6}
# Each type's fill, ink and meaning. They differ in lightness as well as in hue.
_KINDS = {
    "PV": (_BLUE, _WHITE, "PV node: its value is exact"),
    "cut": ("#f2a33c", INK, "cut node: a move was good enough"),
    "all": ("#dfeaf3", INK, "all node: no move was good enough"),
}


def width_of(words: str, size: float, *, is_bold: bool = False) -> float:
    """No less than in DejaVu Sans, the widest of the fonts that are asked for."""

    def share(letter: str) -> float:
        if letter in " ,.:;'·()-fijlrt":
            return 0.42
        if letter in "mwMW%@" or not (letter.isascii() or letter in f"≥≤∞β{ALPHA}{MINUS}"):
            return 1.0
        return 0.66 if letter.islower() or letter.isdigit() else 0.85

    return size * sum(map(share, words)) * (1.14 if is_bold else 1)


class Layout:
    def __init__(self, root: Drawn) -> None:
        self.rows = [[root]]
        while below := [child for drawn in self.rows[-1] for child in drawn.children]:
            self.rows.append(below)
        values = [(drawn.is_box, width_of(drawn.value_text, VALUE_SIZE)) for drawn in root.walk()]
        self.box_width = max([BOX, *(width + 8 for is_box, width in values if is_box)])
        self.triangle_width = max(
            [60, *(width / _ROOM_IN_TRIANGLE + 6 for is_box, width in values if not is_box)]
        )
        self.offsets: dict[Drawn, float] = {}  # of each node, from its parent
        self.left, right = self._measure(root)
        self.width = self.left + right
        self.bands = [max(map(height_of, row)) for row in self.rows]
        steps = zip(self.bands, map(self._slope_above, self.rows[1:]), strict=False)
        self.tops = list(accumulate((band + slope + STEM for band, slope in steps), initial=0.0))
        self.height = self.tops[-1] + self.bands[-1]

    def _measure(self, drawn: Drawn) -> tuple[float, float]:
        """A subtree's room on either side of its top node."""
        labels = max((width_of(line, LABEL_SIZE) for line in drawn.labels), default=0)
        if drawn.is_box:
            left = right = max(self.box_width, labels) / 2
        else:
            left = self.triangle_width / 2
            right = left + BESIDE_SHAPE + labels + _GAP
        left = max(left, BESIDE_STEM + width_of(drawn.name, LABEL_SIZE))
        places, end = {}, 0.0
        for child in drawn.children:
            before, after = self._measure(child)
            places[child] = end + before
            end += before + after + _GAP
        middle = (min(places.values()) + max(places.values())) / 2 if places else 0
        self.offsets |= {child: place - middle for child, place in places.items()}
        return max(left, middle), max(right, end - middle)

    def _slope_above(self, row: list[Drawn]) -> float:
        """Wide fans get more height, so that their edges stay apart."""
        reach = max(abs(self.offsets[drawn]) for drawn in row)
        return min(max(22, reach / 5), 160)


def height_of(drawn: Drawn) -> float:
    """With its labels, which stand below a box and beside a triangle."""
    lines = LINE * len(drawn.labels)
    return BOX + BESIDE_SHAPE + lines if drawn.is_box else max(TRIANGLE, lines)


def draw(tree: Recording, roots: Sequence[Drawn]) -> str:
    title = shorten(f"{tree.subject.algorithm}, ordering {tree.label}", 80)
    summary = textbook.summary_of(tree, roots)
    layouts = [Layout(root) for root in roots]
    headings = [textbook.heading_of(tree, root) for root in roots]
    width = max(
        4 * _CELL,
        *(_MARGIN + layout.width for layout in layouts),
        width_of(title, 17, is_bold=True),
        width_of(summary, 13),
        *(width_of(heading, 13, is_bold=True) for heading in headings),
    )
    parts = [
        text(title, 0, 8, 17, "start", font_weight=600),
        text(summary, 0, 31, 13, "start", fill=MUTED),
    ]
    y = 54.0
    for layout, heading in zip(layouts, headings, strict=True):
        if heading:
            parts += [_rule(y, width), text(heading, 0, y + 18, 13, "start", font_weight=600)]
            y += 36
        subtree = _subtree(layout, layout.rows[0][0], layout.left, 0)
        parts += [
            moved(0, y, *_sides(layout)),
            moved((width + _MARGIN - layout.width) / 2, y, subtree, data_part="tree"),
        ]
        y += layout.height + 16
    legend, height = _legend(tree, [drawn for root in roots for drawn in root.walk()], width)
    parts += [_rule(y, width), moved(0, y + 20, *legend, data_part="legend")]
    return sheet(parts, width, y + height + 8, _PAD, f"{title}: {summary}")


def _rule(y: float, width: float) -> str:
    return element("line", x1=0, x2=width, y1=y, y2=y, stroke="#d1d9e0")


def _sides(layout: Layout) -> Iterator[str]:
    for row, top in zip(layout.rows, layout.tops, strict=True):
        sides = {drawn.shape.upper() for drawn in row if not drawn.is_box}
        if len(sides) == 1:
            yield text(sides.pop(), 0, top + TRIANGLE / 2, 13, "start", fill=MUTED, font_weight=600)


def _subtree(layout: Layout, drawn: Drawn, x: float, row: int) -> str:
    y = layout.tops[row]
    # Where edges share a stretch, the more important one lies on top.
    by_weight = sorted(drawn.children, key=lambda child: (bool(child.visit), child.is_principal))
    parts = []
    for child in by_weight:
        end_x, end_y = x + layout.offsets[child], layout.tops[row + 1]
        # Straight down past any taller neighbour, and only then sideways.
        way = (x, y + TRIANGLE), (x, y + layout.bands[row]), (end_x, end_y - STEM), (end_x, end_y)
        parts.append(element("polyline", points=points(way), fill="none", **_pen(child)))
    if row:
        parts += _on_stem(drawn, x, y - STEM / 2)
    parts += _node(layout, drawn, x, y)
    parts += [_subtree(layout, each, x + layout.offsets[each], row + 1) for each in drawn.children]
    return element("g", parts, data_move=drawn.name)


def _on_stem(drawn: Drawn, x: float, y: float) -> Iterator[str]:
    if drawn.is_cut_off:
        yield _cut_mark(x, y)
    if drawn.rank:
        yield _badge(drawn.rank, x, y)
    if drawn.name:
        ink = INK if drawn.visit else _GREY
        yield text(drawn.name, x - BESIDE_STEM, y, LABEL_SIZE, "end", fill=ink, font_style="italic")


def _node(layout: Layout, drawn: Drawn, x: float, y: float) -> Iterator[str]:
    fill, ink, _ = _KINDS.get(drawn.kind or "", (_WHITE, INK if drawn.visit else _GREY, ""))
    if drawn.is_box:
        width, height, middle = layout.box_width, BOX, BOX / 2
        at, first, anchor = x, y + BOX + BESIDE_SHAPE + LINE / 2, "middle"
    else:
        width, height = layout.triangle_width, TRIANGLE
        middle = TRIANGLE - 12 if drawn.shape == "max" else 12
        at, anchor = x + width / 2 + BESIDE_SHAPE, "start"
        first = y + (height_of(drawn) - LINE * (len(drawn.labels) - 1)) / 2
    yield _shape(drawn.shape, x, y, width, height, fill=fill, **_pen(drawn))
    if drawn.value_text:
        yield text(drawn.value_text, x, y + middle, VALUE_SIZE, fill=ink, data_part="value")
    for number, line in enumerate(drawn.labels):
        style = {"font_weight": 600} if line == drawn.kind else {"fill": MUTED}
        yield text(line, at, first + LINE * number, LABEL_SIZE, anchor, data_part="label", **style)


def _pen(drawn: Drawn) -> dict[str, object]:
    if not drawn.visit:
        return _UNVISITED
    return _PRINCIPAL if drawn.is_principal else {"stroke": INK, "stroke_width": 1.2}


def _shape(shape: str, x: float, y: float, width: float, height: float, **style: object) -> str:
    left, right, bottom = x - width / 2, x + width / 2, y + height
    corners = {
        "max": [(x, y), (right, bottom), (left, bottom)],
        "min": [(left, y), (right, y), (x, bottom)],
    }.get(shape, [(left, y), (right, y), (right, bottom), (left, bottom)])
    return element("polygon", points=points(corners), stroke_linejoin="round", **style)


def _cut_mark(x: float, y: float) -> str:
    path = f"M{points([(x - 7, y)])}l14,-5m-14,11l14,-5"
    return element("path", d=path, stroke=_RED, stroke_width=2.2, data_part="cut")


def _badge(rank: int, x: float, y: float) -> str:
    size = {1: 11, 2: 10}.get(len(str(rank)), 7)
    circle = element("circle", cx=x, cy=y, r=8.5, fill=_WHITE, stroke=INK)
    return circle + text(rank, x, y, size, data_part="rank")


def _legend(tree: Recording, shown: list[Drawn], room: float) -> tuple[list[str], float]:
    """The icons on a grid and the remarks below them, and the height of it all."""
    parts, x, y = [], 0, 0
    for icon, words in _icons(shown):
        width = _CELL * math.ceil((_INDENT + width_of(words, LABEL_SIZE)) / _CELL)
        if x + width > room:
            x, y = 0, y + _LEGEND_LINE
        parts.append(moved(x, y, icon, text(words, _INDENT, 0, LABEL_SIZE, "start", fill=MUTED)))
        x += width
    lines = [f"Values are MAX's, and ≥ and ≤ mark bounds. ({ALPHA}, β) is the window on entry."]
    for remark in textbook.remarks_on(tree, shown):
        if width_of(f"{lines[-1]} {remark}", LABEL_SIZE) <= room:
            lines[-1] += f" {remark}"
        else:
            lines.append(remark)
    for line in lines:
        y += _LEGEND_LINE
        parts.append(text(line, 0, y, LABEL_SIZE, "start", fill=MUTED))
    return parts, y + _LEGEND_LINE


def _icons(shown: list[Drawn]) -> Iterator[tuple[str, str]]:
    """Of what the picture has, each around (10, 0) and with its meaning."""
    for shape, words in ("max", "MAX moves"), ("min", "MIN moves"), ("leaf", "leaf"):
        if any(drawn.shape == shape for drawn in shown):
            yield _shape(shape, 10, -7, 15, 14, fill=_WHITE, stroke=INK), words
    if any(drawn.is_principal for drawn in shown):
        yield element("line", x2=20, **_PRINCIPAL), "principal line"
    if any(drawn.is_cut_off for drawn in shown):
        yield _cut_mark(10, 0), "cutoff"
    if not all(drawn.visit for drawn in shown):
        yield element("line", x2=20, **_UNVISITED), "not searched"
    if any(drawn.rank for drawn in shown):
        yield _badge(1, 10, 0), "order of visit, if not from the left"
    for kind, (fill, _, words) in _KINDS.items():
        if any(drawn.kind == kind for drawn in shown):
            yield element("circle", cx=10, r=7, fill=fill, stroke=INK), words

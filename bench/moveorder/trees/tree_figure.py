"""A search tree as SVG: a chart in which width is work, and an outline of the moves tried."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from moveorder.errors import counted
from moveorder.games.commentary import name_in
from moveorder.games.drawing import markup
from moveorder.games.drawing.markup import INK, MUTED, document, element, moved, rect, sheet, text
from moveorder.games.position import Move
from moveorder.trees.recording import Recording, TreeNode
from moveorder_engines.core import WINDOW_END

WIDTH = 560
_PAD, _ROW, _LINE = 14, 22, 21
_MOST_LINES = 8  # for one node's moves
_NARROWEST, _NARROWEST_OPENED = 0.5, 3
_GAUGE = 4
# Each role's name, fill and ink. They differ in lightness as well as in hue.
_ROLES = {
    "plain": ("searched", "#d5e3ee", INK),
    "cut": ("made the cutoff", "#0b5c8f", "#ffffff"),
    "wasted": ("wasted", "#f2a33c", INK),
}
# What a selectivity did to a move: a stripe of this colour lies along its bar.
_TREATMENTS = {
    "reduced": "#2e9e6b",
    "searched again": "#c0262d",
    "extended": "#1f2328",
    "trial": "#a371f7",
}
SIGNS = {"exact": "=", "lower": "≥", "upper": "≤"}
_ENDINGS = {
    "horizon": "leaf",
    "game-over": "game over",
    "table": "from the table",
    "settled": "ended early",
    "stopped": "stopped by the limit",
}

Bar = tuple[TreeNode, float, float]  # with its left end and its width


def role_of(node: TreeNode) -> str:
    parent = node.parent
    if parent is None:
        return "plain"
    if role_of(parent) == "wasted":
        return "wasted"
    if parent.ending != "cutoff":
        return "plain"
    return "cut" if node is parent.children[-1] else "wasted"


def treatment_of(node: TreeNode) -> str:
    if node.is_trial:
        return "trial"
    if node.is_repeat and node.recording.is_selective:
        return "searched again"
    return "reduced" if node.extension < 0 else "extended" if node.extension else ""


def note_of(node: TreeNode) -> str:
    """The same, short enough to stand beside the move."""
    plies = f"{node.extension:+}".replace("-", "\N{MINUS SIGN}") if node.extension else ""
    word = "trial" if node.is_trial else "again" if node.is_repeat else ""
    return f"{word} {plies}".strip()


def name_of(node: TreeNode) -> str:
    if node.parent and node.move:
        return name_in(node.parent.position, node.move)
    return f"depth {node.depth}"


def names_at(node: TreeNode, moves: Sequence[Move]) -> list[str]:
    return [name_in(node.position, move) for move in moves]


def line_of(node: TreeNode) -> list[str]:
    return [name_of(each) for each in _way_to(node)[1:]]


def _way_to(node: TreeNode | None) -> list[TreeNode]:
    return [*_way_to(node.parent), node] if node else []


def window_of(node: TreeNode) -> str:
    alpha = "-∞" if node.alpha <= -WINDOW_END else node.alpha
    beta = "∞" if node.beta >= WINDOW_END else node.beta
    return f"({alpha}, {beta})"


def value_of(node: TreeNode) -> str:
    return "" if node.bound is None else f"{SIGNS[node.bound]} {node.value}"


def ending_of(node: TreeNode) -> str:
    if node.ending == "cutoff":
        return f"cut by #{node.tried} of {node.listed}"
    if node.ending == "searched":
        if node.tried < node.listed:
            return f"{node.tried} of {node.listed} moves"
        return f"all {node.listed} moves" if node.listed > 1 else "one move"
    return _ENDINGS[node.ending]


def other_work(tree: Recording) -> list[str]:
    work = {"quiescence node": tree.result.quiescence_nodes, "probe": tree.result.probes}
    return [counted(number, name) for name, number in work.items() if number]


def summary_of(tree: Recording) -> str:
    result = tree.result
    facts = [counted(result.nodes, "node"), f"{tree.wasted / result.nodes:.0%} wasted"]
    facts += other_work(tree)
    if result.status != "ok":
        facts.append(f"stopped at the {result.status.replace('-', ' ')}")
    elif result.move:
        facts.append(f"best move {name_in(tree.position, result.move)}, value {result.value}")
    return " · ".join(facts)


def chart(tree: Recording, scale: int, zoom: TreeNode | None = None) -> str:
    """The chart alone. Each bar names its node in `data-address`, and `zoom`'s fills the width."""
    parts, height = _chart(tree, scale, zoom)
    return document(parts, (0, 0, WIDTH, height), WIDTH, f"{tree.label}: {summary_of(tree)}")


def draw(tree: Recording, opened: TreeNode, scale: int) -> str:
    bars, chart_height = _chart(tree, scale)
    top = 52 + chart_height + 22
    largest = max((child.nodes for child in tree.root.children), default=1)
    lines = list(_outline(tree.root, _way_to(opened), largest))
    heading = text("move", 0, 0, 11, "start"), text("nodes", 300, 0, 11, "end")
    parts = [
        text(tree.label, 0, 8, min(17, 950 / len(tree.label)), "start", font_weight=600),
        text(summary_of(tree), 0, 31, 13, "start", fill=MUTED),
        moved(0, 52, *bars),
        moved(0, top, *heading, text("value", 316, 0, 11, "start"), fill=MUTED),
        *(moved(0, top + _LINE * row, *line) for row, line in enumerate(lines, start=1)),
    ]
    height = top + _LINE * (len(lines) + 1) - _PAD
    return sheet(parts, WIDTH, height, _PAD, f"{tree.label}: {summary_of(tree)}")


def _chart(tree: Recording, scale: int, zoom: TreeNode | None = None) -> tuple[list[str], int]:
    scale, below = (zoom.nodes, zoom.children) if zoom else (scale, tree.passes)
    bars: list[Bar] = [(node, 0, WIDTH) for node in _way_to(zoom)]
    bars += _bars(below, 0, WIDTH / scale)
    rows = max([root.depth for root in tree.passes] + [node.ply for node, *_ in bars]) + 1
    parts = [rect(0, 0, WIDTH, rows * _ROW - 1, "#f6f7f8"), *(_bar(*bar) for bar in bars)]
    y = rows * _ROW + 13
    parts += _key({name: fill for name, fill, _ in _ROLES.values()}, y, 10, rx=2)
    parts.append(text("width is nodes; a row is a ply", WIDTH, y, 11, "end", fill=MUTED))
    if tree.is_selective:
        parts += _key(_TREATMENTS, y := y + 17, _GAUGE)
    return parts, y + 9


def _key(fills: dict[str, str], y: int, height: int, **more: object) -> Iterator[str]:
    x = 0
    for name, fill in fills.items():
        yield rect(x, y - height / 2, 16, height, fill, **more)
        yield text(name, x + 21, y, 11, "start", fill=MUTED)
        x += 42 + 6 * len(name)


def _bars(nodes: Sequence[TreeNode], x: float, unit: float) -> Iterator[Bar]:
    for node in nodes:
        width = node.nodes * unit
        if width >= _NARROWEST:
            yield node, x, width
        if width >= _NARROWEST_OPENED:
            yield from _bars(node.children, x + unit / 2, unit)
        x += width


def _bar(node: TreeNode, x: float, width: float) -> str:
    _, fill, ink = _ROLES[role_of(node)]
    name, y = name_of(node), node.ply * _ROW
    facts = f"{' '.join(line_of(node)) or name}: {counted(node.nodes, 'node')}, {ending_of(node)}"
    width, treatment = max(width - 1, 0.7 * width), treatment_of(node)
    parts = [
        element("title", [markup.escape(f"{facts} ({note_of(node)})" if treatment else facts)]),
        rect(x, y, width, _ROW - 1, fill),
        _gauge(node, x, y + _ROW - 1 - _GAUGE, width, _GAUGE),
    ]
    if treatment:
        parts.append(rect(x, y, width, _GAUGE - 1, _TREATMENTS[treatment]))
    if width > 7 * len(name) + 4:
        parts.append(text(name, x + width / 2, y + _ROW / 2 - 2, 11, fill=ink))
    return element("g", parts, data_address=".".join(map(str, node.address)))


def _gauge(node: TreeNode, x: float, y: float, width: float, height: float) -> str:
    """The share of a bar that is wasted further down."""
    share = width * node.wasted / node.nodes
    return rect(x, y, share, height, _ROLES["wasted"][1]) if share else ""


def _outline(node: TreeNode, way: list[TreeNode], largest: int) -> Iterator[list[str]]:
    """The lines for a node's moves, and for those of the nodes on the `way`."""
    children, indent = node.children, 14 * node.ply
    many = children[_MOST_LINES - 1 : -1] if len(children) > _MOST_LINES + 2 else ()
    for is_hidden, group in groupby(children, lambda child: child in many and child not in way):
        if is_hidden:
            sizes = [child.nodes for child in group]
            yield [
                text(f"… {len(sizes)} more", indent + 16, 0, 12, "start", fill=MUTED),
                text(f"{sum(sizes):,}", 300, 0, 12, "end", fill=MUTED),
            ]
            continue
        for child in group:
            yield _line(child, indent, largest)
            if child in way:
                yield from _outline(child, way, largest)
    for fate, unsearched in ("pruned", node.pruned), ("skipped", node.skipped):
        if unsearched:
            moves = " ".join(names_at(node, unsearched))
            moves = moves if len(moves) < 56 else f"{moves[:54].rpartition(' ')[0]} …"
            line = f"{fate} {len(unsearched)}: {moves}"
            yield [text(line, indent + 16, 0, 12, "start", fill=MUTED, font_style="italic")]


def _line(node: TreeNode, indent: int, largest: int) -> list[str]:
    role = role_of(node)
    fill, mark = _ROLES[role][1], " ✂" if role == "cut" else ""
    if note := note_of(node):
        mark = f" {note}{mark}"
    width = max(1.0, 80 * node.nodes / largest)
    return [
        rect(indent, -5, 10, 10, fill, rx=2),
        text(f"{name_of(node)}{mark}", indent + 16, 0, 13, "start"),
        rect(150, -4, width, 8, fill),
        _gauge(node, 150, -4, width, 8),
        text(f"{node.nodes:,}", 300, 0, 13, "end"),
        text(value_of(node), 316, 0, 13, "start"),
        text(ending_of(node), 396, 0, 12, "start", fill=MUTED),
    ]

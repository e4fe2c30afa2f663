"""Search trees for the page. A tree that is no longer kept is simply searched again."""

import math
import random
import re
from collections.abc import Callable
from typing import Generic, TypeVar

from moveorder.errors import InputError, one_of, quote
from moveorder.games.commentary import name_in
from moveorder.games.position import Move
from moveorder.games.traits import traits_of
from moveorder.search.searcher import search
from moveorder.search.subject import Subject
from moveorder.trees import tree_figure as figure
from moveorder.trees.recording import Recording, TreeNode
from moveorder.web import boards, limits, requests
from moveorder.web.catalogue import Catalogue, Json, tree_keys
from moveorder.web.lines import Line

NAMING_LINES = 1000
_MOVE_IN_TITLE = re.compile(r"(?<=after )(?:(\w+) )?([0-9]+)\b")  # of a table, after its seat

Request = TypeVar("Request", bound=requests.OfTree)
# The latest trees. One is taken out while it is worked on, so no two threads share it.
Forest = dict[str, Recording]


class TreeWork(Generic[Request]):
    """The answer to a question about a tree."""

    def __init__(
        self,
        answer: Callable[[Recording, Request], Json],
        request: Request,
        catalogue: Catalogue,
        forest: Forest,
    ) -> None:
        self._answer, self._request, self._forest = answer, request, forest
        self._key = request.tree.model_dump_json(exclude_unset=True)
        if (tree := forest.pop(self._key, None)) is None:
            asked = request.tree
            position = Line(catalogue.rules(asked.game), asked).positions[-1]
            tree = Recording(position, Subject(**catalogue.subject_keys(asked, tree_keys())))
        self._tree = tree

    def run(self) -> Json:
        tree = self._tree if self._tree.passes else self._tree.run()
        answer = self._answer(tree, self._request)
        if not tree.is_stopped:
            self._forest[self._key] = tree
            for oldest in [*self._forest][::-1][limits.KEPT_TREES :]:
                self._forest.pop(oldest, None)
        return answer

    def progress(self) -> Json:
        searcher = self._tree.searcher
        return {"work": searcher.core.work if searcher else 0}

    def stop(self) -> None:
        self._tree.stop()


def fitting_depth(request: requests.OfTree, catalogue: Catalogue) -> Json:
    """One with some hundred thousand leaves before pruning, or less where nodes are slow.

    Where even one ply is too slow, a `node_limit` comes with it.
    """
    rules = catalogue.rules(request.tree.game)
    positions = Line(rules, request.tree).positions
    # A check or a forced jump says little of how wide the tree will be.
    breadth = max(2, *(len(each.legal_moves()) for each in [rules.start(), *positions[-4:]]))
    usual = max(3, min(6, round(13 / math.log(breadth))))
    keys = catalogue.subject_keys(request.tree, tree_keys())
    keys["time_limit"] = min(keys["time_limit"], limits.FITTING_SECONDS)
    del keys["depth"]
    for depth in range(1, usual + 1):
        found = search(positions[-1], depth, **keys)
        if found.status == "time-limit":
            return {"depth": depth - 1} if depth > 1 else {"depth": 1, "node_limit": 4 * found.work}
    return {"depth": usual}


def overview(tree: Recording, _: requests.OfTree) -> Json:
    result, name = tree.result, _namer(tree)
    return {
        "nodes": result.nodes,
        "work": result.work,
        "complete": result.status == "ok",
        "summary": figure.summary_of(tree),
        "chart": figure.chart(tree, result.nodes),
        "passes": [_row(root) for root in tree.passes],
        "learned": [_table(title, rows, name) for title, rows in tree.learned.items() if rows],
    }


def chart(tree: Recording, request: requests.Chart) -> Json:
    zoom = _find(tree, request.zoom) if request.zoom else None
    if zoom:
        zoom.record_in_detail()
    return {"chart": figure.chart(tree, max(request.scale, tree.result.nodes), zoom)}


def _namer(tree: Recording) -> Callable[[str | None, str], str]:
    """Names a move, given its seat and text. It must be found legal, so random lines are tried."""
    root, dice = tree.position, random.Random(0)
    seats = root.game.engine.seat_names()
    has_names = any(name_in(root, move) != str(move) for move in root.legal_moves())
    lines, names = iter(range(NAMING_LINES * has_names)), {}

    def name(seat: str | None, text: str) -> str:
        key = seat or seats[root.turn], text
        while key not in names and next(lines, None) is not None:
            position, plies = root, tree.root.depth
            while plies and (legal := position.legal_moves()):
                for move in legal:
                    if (found := (seats[move.seat], str(move))) not in names:
                        names[found] = name_in(position, move)
                position, plies = position.play(dice.choice(legal)), plies - 1
        return names.get(key, text)

    return name


def _table(title: str, entries: list[tuple[Move, int]], name: Callable[..., str]) -> Json:
    """In a table of seats, a pass stands for each."""
    seats = entries[0][0].game.engine.seat_names()
    of_seats = all(move.is_pass for move, _ in entries)
    listed = [
        {
            "move": seats[move.seat] if of_seats else name(seats[move.seat], str(move)),
            "seat": move.seat,
            "score": _short(score),
        }
        for move, score in entries
    ]
    title = _MOVE_IN_TITLE.sub(lambda at: at[0].removesuffix(at[2]) + name(*at.groups()), title)
    has_cells = any(move.path for move, _ in entries)
    return {"title": title, "size": len(entries), "entries": listed, "has_cells": has_cells}


def children(tree: Recording, request: requests.Node) -> Json:
    node = _find(tree, request.address)
    return {
        "children": list(map(_row, node.children)),
        "pruned": figure.names_at(node, node.pruned),
        "skipped": figure.names_at(node, node.skipped),
    }


def board(tree: Recording, request: requests.Node) -> Json:
    node = _find(tree, request.address)
    position, engine = node.position, node.position.game.engine
    overlays = []
    if request.cell is not None and hasattr(engine, "overlays"):
        if request.cell not in position.game.cell_names:
            raise InputError(f"there is no cell {quote(request.cell)}")
        for title, marks in engine.overlays(position.state, request.cell).items():
            drawn = boards.picture(
                position,
                request.flipped,
                fills={name: strength for name, (_, strength) in marks.items()},
                labels={name: label for name, (label, _) in marks.items()},
                arrows=[[request.cell]],
            )
            legend = traits_of(position.game).legends.get(title, "")
            overlays.append({"title": title, "svg": drawn, "legend": legend})
    return _row(node) | {
        "line": figure.line_of(node),
        "window": figure.window_of(node),
        "depth": node.depth,
        "remarks": engine.remarks(position.state),
        "board": boards.board(position, request.flipped, node.move.path if node.move else ()),
        "overlays": overlays,
    }


def heat(tree: Recording, request: requests.Heat) -> Json:
    """For each seat, the highest score of a move that ends on each cell."""
    position, entries = tree.position, tree.learned[one_of(tree.learned, request.table, "no table")]
    maps = []
    for seat, name in enumerate(position.game.engine.seat_names()):
        own = [(move.path, score) for move, score in reversed(entries) if move.seat == seat]
        if scores := {path[-1]: score for path, score in own if path}:
            highest = max(1, *scores.values())
            fills = {cell: math.sqrt(max(0, score) / highest) for cell, score in scores.items()}
            labels = {cell: _short(score) for cell, score in scores.items()}
            drawn = boards.picture(position, request.flipped, fills=fills, labels=labels)
            maps.append({"title": name, "svg": drawn})
    return {"maps": maps}


def _short(score: int) -> str:
    for limit, unit, letter in (1e4, 1, ""), (1e6, 1e3, "k"), (1e9, 1e6, "M"):
        if abs(score) < limit:
            return f"{score / unit:.0f}{letter}"
    return f"{score:.0e}"


def _find(tree: Recording, address: list[int]) -> TreeNode:
    try:
        node = tree.passes[address[0]]
        for number in address[1:]:
            node = node.children[number]
    except IndexError:
        raise InputError("the tree has no such node") from None
    return node


def _row(node: TreeNode) -> Json:
    return {
        "name": figure.name_of(node),
        "seat": node.move and node.move.seat,
        "nodes": node.nodes,
        "wasted": node.wasted,
        "role": figure.role_of(node),
        "treatment": figure.treatment_of(node),
        "note": figure.note_of(node),
        "value": figure.value_of(node),
        "ending": figure.ending_of(node),
    }

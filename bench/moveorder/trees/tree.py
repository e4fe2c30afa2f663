"""The tree of a search, and its pictures."""

from collections.abc import Iterable
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from moveorder.errors import FileError, InputError, quote
from moveorder.formats.files import write_file
from moveorder.games.position import Move, Position
from moveorder.games.typed_tree import Nested, TypedTree
from moveorder.search.searcher import root_and_subject
from moveorder.search.subject import takes_subject
from moveorder.trees import textbook_figure, tree_figure
from moveorder.trees.recording import Recording, TreeNode
from moveorder.trees.textbook import TooLargeError, drawn_trees

Line = str | Iterable[Move | str]


class Picture:
    """What `SearchTree.textbook` gives. It draws itself in a notebook."""

    def __init__(self, svg: str) -> None:
        self._svg = svg

    def svg(self) -> str:
        return self._svg

    def save(self, path: str | PathLike[str]) -> None:
        """Write it to an .svg file."""
        if Path(path).suffix.lower() != ".svg":
            raise FileError(f"cannot write {path}: a search tree is saved as .svg")
        write_file(Path(path), self._svg)

    def _repr_svg_(self) -> str:
        return self._svg

    def __repr__(self) -> str:
        return "<Picture of a search tree>"


class SearchTree(Recording):
    """What `search_tree` gives. It draws itself in a notebook."""

    def node(self, line: Line) -> TreeNode:
        """The last visit at the end of a line of moves, such as "d3 c5"."""
        node = self.root
        for move in line.split() if isinstance(line, str) else line:
            visits = [child for child in node.children if move in (child.move, str(child.move))]
            if not visits:
                tried = " ".join(str(child.move) for child in node.children) or "no move"
                place = " ".join(map(str, node.line)) or "the start"
                raise InputError(f"after {place} the search tried {tried}, not {quote(str(move))}")
            node = visits[-1]
        return node

    def textbook(self, line: Line | None = None) -> Picture:
        """A small tree node by node: every pass, or only what is below `line` in the last."""
        tops = self.passes if line is None else [self.node(line)]
        return Picture(textbook_figure.draw(self, drawn_trees(self, tops)))

    def svg(self, line: Line | None = None, *, scale: int | None = None) -> str:
        """The figure, opened along `line`. Its full width stands for `scale` nodes, if more.

        A typed tree that is given neither has the textbook picture, if it is small enough.
        """
        if line is None and scale is None and isinstance(self.position.game, TypedTree):
            with suppress(TooLargeError):
                return self.textbook().svg()
        if line is None:
            opened = max(self.root.children, key=_interest, default=self.root)
        else:
            opened = self.node(line)
        return tree_figure.draw(self, opened, max(scale or 0, self.result.nodes))

    def save(
        self, path: str | PathLike[str], line: Line | None = None, *, scale: int | None = None
    ) -> None:
        """Write the figure to an .svg file."""
        Picture(self.svg(line, scale=scale)).save(path)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return f"<SearchTree {self.label}: {self.result.nodes:,} nodes, {self.wasted:,} wasted>"


def _interest(node: TreeNode) -> tuple[bool, int]:
    return node.ending == "cutoff", node.wasted


@takes_subject
def search_tree(position: Position | Nested, depth: int | None = None, **keys: Any) -> SearchTree:
    """The tree of the search that `search` makes with the same arguments.

    In place of a position and a depth, a tree may be typed as nested lists: `[[3, 5], [2, 9]]`.
    """
    return SearchTree(*root_and_subject(position, depth, keys)).run()

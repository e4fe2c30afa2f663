"""Knowledge files as orderings. With less than `min_depth` to go, all moves tie."""

from pathlib import Path
from typing import Any

from moveorder.games.position import rules_of
from moveorder.members.orderings import Depth
from moveorder.members.registry import built_in


@built_in("ordering", "library", revision=1)
def library(file: Path, min_depth: Depth = 2) -> Any:
    """The position's moves in a move library first, by rating."""
    return _known_moves("library", file, min_depth)


@built_in("ordering", "book", revision=1)
def book(file: Path, min_depth: Depth = 2) -> Any:
    """The position's moves in an opening book first, by points."""
    return _known_moves("book", file, min_depth)


@built_in("ordering", "memory", revision=1)
def memory(file: Path, min_depth: Depth = 2) -> Any:
    """The position's move in a position memory first."""
    return _known_moves("memory", file, min_depth)


def _known_moves(kind: str, file: Path, min_depth: int) -> Any:
    from moveorder.knowledge.base import shared
    from moveorder.knowledge.kinds import KINDS
    from moveorder_engines.knowledge.consulting import KnownMoves

    def open_table(engine: object) -> Any:
        found: Any = shared(KINDS[kind], file, rules_of(engine))
        return found.table

    return KnownMoves(open_table, min_depth)

"""Knowledge files as orderings. With less than `min_depth` to go, all moves tie."""

from pathlib import Path
from typing import Any

from moveorder.games.position import rules_of
from moveorder.members.orderings import Depth
from moveorder.members.registry import built_in


def _register(kind: str, summary: str) -> None:
    def build(file: Path, min_depth: Depth = 2) -> Any:
        from moveorder.knowledge.kinds import KINDS
        from moveorder_engines.knowledge.consulting import KnownMoves

        known: Any = KINDS[kind]
        return KnownMoves(lambda engine: known.shared(file, rules_of(engine)).table, min_depth)

    build.__doc__ = summary
    built_in("ordering", kind, revision=1)(build)


_register("library", "The position's moves in a move library first, by rating.")
_register("book", "The position's moves in an opening book first, by points.")
_register("memory", "The position's move in a position memory first.")

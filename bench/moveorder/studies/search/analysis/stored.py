"""A search as a store holds it, and whether it solves its position."""

from collections.abc import Sequence
from typing import Any

# New fields go at the end, and older records lack them.
STORED = [
    *("status", "nodes", "probes", "quiescence_nodes", "researches", "nanoseconds", "plies"),
    *("value", "move", "diagnosis", "leader", "leaves", "changes"),
]


def solves(answer: dict[str, Any], move: str | None, value: int | None) -> bool:
    if answer["best"] or answer["avoid"]:
        return move in (answer["best"] or [move]) and move not in [*answer["avoid"], None]
    return value in answer["values"]


def work_to_solution(answer: dict[str, Any], search: Sequence[Any]) -> int | None:
    """Of a search that solved it: the work after which every iteration did."""
    stored = dict(zip(STORED, search, strict=False))
    if "changes" not in stored:
        return None
    lasting: int = stored["nodes"] + stored["probes"] + stored["quiescence_nodes"]
    for work, move, value in reversed(stored["changes"]):
        if not solves(answer, move, value):
            break
        lasting = work
    return lasting

"""Does this move ordering save search, by how much, and how sure can we be?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from moveorder.errors import (
    ConfigError,
    FileError,
    IllegalMoveError,
    InputError,
    MalformedMoveError,
    MissingExtraError,
    PluginError,
    PositionError,
    RunError,
    SpecError,
    StoreError,
)
from moveorder.plugins.bases import Evaluation, Game, Node, Ordering
from moveorder.position import DRAW, Move, Position, Rules, game
from moveorder.searching import Diagnostics, Searcher, SearchResult, perft, search

if TYPE_CHECKING:
    from moveorder.analysis.results import Results
    from moveorder.running import load, run

# These need pandas and scipy, which a single search should not wait for.
_LAZY = {
    "Results": "analysis.results",
    "load": "running",
    "run": "running",
}

__all__ = [
    "DRAW",
    "ConfigError",
    "Diagnostics",
    "Evaluation",
    "FileError",
    "Game",
    "IllegalMoveError",
    "InputError",
    "MalformedMoveError",
    "MissingExtraError",
    "Move",
    "Node",
    "Ordering",
    "PluginError",
    "Position",
    "PositionError",
    "Results",
    "Rules",
    "RunError",
    "SearchResult",
    "Searcher",
    "SpecError",
    "StoreError",
    "game",
    "load",
    "perft",
    "run",
    "search",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'moveorder' has no attribute {name!r}")
    return getattr(import_module(f"moveorder.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__

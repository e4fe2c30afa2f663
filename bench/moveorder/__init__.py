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
    from moveorder.formats import (
        GameRecord,
        Problem,
        read_games,
        read_positions,
        write_games,
        write_positions,
    )
    from moveorder.running import load, run
    from moveorder.tree import SearchTree, TreeNode, search_tree

# A single search should not wait for these, least of all for pandas and scipy.
_LAZY = {
    "Results": "analysis.results",
    "load": "running",
    "run": "running",
    "GameRecord": "formats",
    "Problem": "formats",
    "read_games": "formats",
    "read_positions": "formats",
    "write_games": "formats",
    "write_positions": "formats",
    "SearchTree": "tree",
    "TreeNode": "tree",
    "search_tree": "tree",
}

__all__ = [
    "DRAW",
    "ConfigError",
    "Diagnostics",
    "Evaluation",
    "FileError",
    "Game",
    "GameRecord",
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
    "Problem",
    "Results",
    "Rules",
    "RunError",
    "SearchResult",
    "SearchTree",
    "Searcher",
    "SpecError",
    "StoreError",
    "TreeNode",
    "game",
    "load",
    "perft",
    "read_games",
    "read_positions",
    "run",
    "search",
    "search_tree",
    "write_games",
    "write_positions",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'moveorder' has no attribute {name!r}")
    return getattr(import_module(f"moveorder.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__

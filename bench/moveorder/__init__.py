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
from moveorder.plugins.loading import load_plugins
from moveorder.position import DRAW, Move, Position, Rules, game
from moveorder.searching import Diagnostics, Searcher, SearchResult, perft, search

if TYPE_CHECKING:
    from moveorder.analysis.results import Results
    from moveorder.chess import Explanation, explain
    from moveorder.formats import (
        GameRecord,
        Problem,
        read_games,
        read_positions,
        write_games,
        write_positions,
    )
    from moveorder.knowledge import EndgameTable, MoveLibrary, OpeningBook, PositionMemory
    from moveorder.learn.running import train
    from moveorder.match import Agent, play_match, teach
    from moveorder.running import load, run
    from moveorder.tree import SearchTree, TreeNode, search_tree

# A single search should not wait for these, least of all for pandas and scipy.
_LAZY = {
    "analysis.results": ("Results",),
    "chess": ("Explanation", "explain"),
    "formats": (
        "GameRecord",
        "Problem",
        "read_games",
        "read_positions",
        "write_games",
        "write_positions",
    ),
    "knowledge": ("EndgameTable", "MoveLibrary", "OpeningBook", "PositionMemory"),
    "learn.running": ("train",),
    "match": ("Agent", "play_match", "teach"),
    "running": ("load", "run"),
    "tree": ("SearchTree", "TreeNode", "search_tree"),
}

__all__ = [
    "DRAW",
    "Agent",
    "ConfigError",
    "Diagnostics",
    "EndgameTable",
    "Evaluation",
    "Explanation",
    "FileError",
    "Game",
    "GameRecord",
    "IllegalMoveError",
    "InputError",
    "MalformedMoveError",
    "MissingExtraError",
    "Move",
    "MoveLibrary",
    "Node",
    "OpeningBook",
    "Ordering",
    "PluginError",
    "Position",
    "PositionError",
    "PositionMemory",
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
    "explain",
    "game",
    "load",
    "load_plugins",
    "perft",
    "play_match",
    "read_games",
    "read_positions",
    "run",
    "search",
    "search_tree",
    "teach",
    "train",
    "write_games",
    "write_positions",
]


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(f"moveorder.{module}"), name)
    raise AttributeError(f"module 'moveorder' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

from .errors import (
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
from .formats import GameRecord, Problem, read_games, read_positions, write_games, write_positions
from .games.chess.explanation import Explanation, explain
from .games.plugin_base import Game
from .games.position import DRAW, Move, Position, Rules, game
from .knowledge.book import OpeningBook
from .knowledge.endgame import EndgameTable
from .knowledge.library import MoveLibrary
from .knowledge.memory import PositionMemory
from .members.plugins.loading import load_plugins
from .report.results import Results
from .search.plugin_bases import Evaluation, MoveList, Node, Ordering, Selectivity, Situation
from .search.result import Diagnostics, SearchResult
from .search.searcher import Searcher, perft, search
from .search.solver import Solution, solve
from .studies.kinds import load, play_match, run, train
from .studies.playing.agent import Agent
from .studies.playing.teaching import teach
from .studies.search.analysing import analyse
from .studies.search.benchmark.results import Benchmark
from .studies.search.benchmark.running import benchmark
from .studies.search.tuning.results import Tuning
from .studies.search.tuning.running import tune
from .trees.recording import TreeNode
from .trees.tree import SearchTree, search_tree

__all__ = [
    "DRAW",
    "Agent",
    "Benchmark",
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
    "MoveList",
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
    "Selectivity",
    "Situation",
    "Solution",
    "SpecError",
    "StoreError",
    "TreeNode",
    "Tuning",
    "analyse",
    "benchmark",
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
    "solve",
    "teach",
    "train",
    "tune",
    "write_games",
    "write_positions",
]

"""Files of positions and games: OBF, WTHOR, PDN, PGN, EPD, lists and transcripts."""

from moveorder.formats.choosing import FORMATS, suffix_for
from moveorder.formats.reading import (
    GameStream,
    PositionStream,
    parse_games,
    read_games,
    read_positions,
)
from moveorder.formats.records import GameRecord
from moveorder.formats.writing import format_games, write_games, write_positions
from moveorder.games.problem import Problem

__all__ = [
    "FORMATS",
    "GameRecord",
    "GameStream",
    "PositionStream",
    "Problem",
    "format_games",
    "parse_games",
    "read_games",
    "read_positions",
    "suffix_for",
    "write_games",
    "write_positions",
]

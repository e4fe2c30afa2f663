"""The formats, the games that each can hold, and how a file's format is found."""

import re
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from moveorder.errors import FileError, quote, suggest
from moveorder.formats import chess, othello
from moveorder.formats.lists import NOTATIONS
from moveorder.formats.portable import Dialect
from moveorder.formats.source import Source
from moveorder.games.position import Rules
from moveorder.games.position import game as find_game


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    games: tuple[str, ...] = ()  # none means all
    holds_games: bool = True


_FORMATS = {
    "epd": Format("EPD", ".epd", ("chess",), holds_games=False),
    "list": Format("a list", ".txt"),
    "obf": Format("OBF", ".obf", ("othello",), holds_games=False),
    "pdn": Format("PDN", ".pdn", ("checkers", "relaxed-checkers")),
    "pgn": Format("PGN", ".pgn", ("chess", "othello")),
    "transcript": Format("a transcript", ".jsonl"),
    "wthor": Format("WTHOR", ".wtb", ("othello",)),
}
FORMATS = tuple(_FORMATS)
_USUAL = {"checkers": "pdn", "relaxed-checkers": "pdn", "chess": "pgn"}


def rules_of(game: Any) -> Rules:
    return game if isinstance(game, Rules) else find_game(game)


def usual_format(rules: Rules) -> str:
    return _USUAL.get(rules.name, "transcript")


def suffix_for(game: Any) -> str:
    """The suffix, with its dot, of the format in which games of this kind are written."""
    return _FORMATS[usual_format(rules_of(game))].suffix


def dialect_for(rules: Rules) -> Dialect:
    return chess.Pgn(rules) if rules.name == "chess" else NOTATIONS[rules.name](rules)


def holds_games(format: str) -> bool:
    return _FORMATS[format].holds_games


def check_format(format: str, rules: Rules, name: str) -> str:
    if not isinstance(format, str) or format.lower() not in _FORMATS:
        raise FileError(f"{name}: unknown format {quote(format)}. {suggest(str(format), FORMATS)}")
    found = _FORMATS[format.lower()]
    if found.games and rules.name not in found.games:
        raise FileError(f"{name}: {found.title} holds {' or '.join(found.games)}, not {rules}")
    return format.lower()


def by_suffix(name: str) -> str | None:
    """The format that a name promises. Anything is saved as .txt, so that promises nothing."""
    suffix = PurePath(name).suffix.lower()
    return next((key for key, f in _FORMATS.items() if f.suffix == suffix != ".txt"), None)


def detect(rules: Rules, source: Source) -> str:
    named = by_suffix(source.name)
    if named == "wthor" or othello.is_wthor(source):
        return "wthor"
    first = next((line for _, line in source.lines() if line and line[0] not in "#%"), "")
    if re.match(r'\{\s*"\w+"\s*:', first):
        return "transcript"
    if named in ("pdn", "pgn") and re.match(r"[BW]:|[a-h][1-8][a-h][1-8][a-h]", first, re.I):
        check_format(named, rules, source.name)
        return "list"
    if named:
        return named
    if re.match(r'\[\s*\w+\s*"', first) or (
        rules.name in NOTATIONS and re.match(r"[{;]|1\.", first)
    ):
        return "pdn" if usual_format(rules) == "pdn" else "pgn"
    return "list"

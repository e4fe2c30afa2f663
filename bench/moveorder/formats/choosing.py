"""The formats, the games that each can hold, and how a file's format is found."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import Any, NamedTuple

from moveorder.errors import FileError, quote, suggest
from moveorder.formats import lists, portable, transcript, wthor
from moveorder.formats.records import GameRecord
from moveorder.formats.source import Entry, Source
from moveorder.games.notation import Notation
from moveorder.games.position import Rules
from moveorder.games.position import game as find_game
from moveorder.games.traits import games_where, traits_of


class Format(NamedTuple):
    title: str
    suffix: str
    read: Callable[[Notation, Source], Iterator[Entry]]
    write_game: Callable[[Notation, GameRecord], str] | None = None
    holds_games: bool = True


BY_NAME = {
    "epd": Format("EPD", ".epd", lists.read, holds_games=False),
    "list": Format("a list", ".txt", lists.read, lists.write),
    "obf": Format("OBF", ".obf", lists.read, holds_games=False),
    "pdn": Format("PDN", ".pdn", portable.read, portable.write),
    "pgn": Format("PGN", ".pgn", portable.read, portable.write),
    "transcript": Format("a transcript", ".jsonl", transcript.read, transcript.write),
    "wthor": Format("WTHOR", ".wtb", wthor.read),
}
FORMATS = tuple(BY_NAME)


def rules_of(game: Any) -> Rules:
    return game if isinstance(game, Rules) else find_game(game)


def usual_format(rules: Rules) -> str:
    return next(iter(traits_of(rules).notations))


def suffix_for(game: Any) -> str:
    """The suffix, with its dot, of the format in which games of this kind are written."""
    return BY_NAME[usual_format(rules_of(game))].suffix


def notation_for(rules: Rules, format: str) -> Notation:
    return traits_of(rules).notations[format](rules)


def check_format(format: str, rules: Rules, name: str) -> str:
    if not isinstance(format, str) or (key := format.lower()) not in BY_NAME:
        raise FileError(f"{name}: unknown format {quote(format)}. {suggest(str(format), FORMATS)}")
    if key not in traits_of(rules).notations:
        games = " or ".join(sorted(games_where(lambda traits: key in traits.notations)))
        raise FileError(f"{name}: {BY_NAME[key].title} holds {games}, not {rules}")
    return key


def by_suffix(name: str) -> str | None:
    """The format that a name promises. Anything is saved as .txt, so that promises nothing."""
    suffix = PurePath(name).suffix.lower()
    return next((key for key, f in BY_NAME.items() if f.suffix == suffix != ".txt"), None)


def detect(rules: Rules, source: Source) -> str:
    named = by_suffix(source.name)
    if named == "wthor" or wthor.is_wthor(source):
        return "wthor"
    first = next((line for _, line in source.lines() if line and line[0] not in "#%"), "")
    if re.match(r'\{\s*"\w+"\s*:', first):
        return "transcript"
    if named in ("pdn", "pgn") and re.match(r"[BW]:|[a-h][1-8][a-h][1-8][a-h]", first, re.I):
        check_format(named, rules, source.name)
        return "list"
    if named:
        return named
    notations = traits_of(rules).notations
    is_movetext = notations["list"].move_form and re.match(r"[{;]|1\.", first)
    if is_movetext or re.match(r'\[\s*\w+\s*"', first):
        return "pdn" if "pdn" in notations else "pgn"
    return "list"

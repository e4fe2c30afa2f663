"""The formats, the games that each can hold, and how a file's format is found."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import PurePath
from typing import Any, NamedTuple

from moveorder.errors import FileError, quote, suggest
from moveorder.formats import ggf, lists, portable, tables, transcript, wthor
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
    "ggf": Format("GGF", ".ggf", ggf.read),
    "list": Format("a list", ".txt", lists.read, lists.write),
    "obf": Format("OBF", ".obf", lists.read, holds_games=False),
    "pdn": Format("PDN", ".pdn", portable.read, portable.write),
    "pgn": Format("PGN", ".pgn", portable.read, portable.write),
    "table": Format("a table", ".csv", tables.read),
    "transcript": Format("a transcript", ".jsonl", transcript.read, transcript.write),
    "wthor": Format("WTHOR", ".wtb", wthor.read),
}
_SAMPLE = 50  # lines, to tell a numbered list from one game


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
        raise FileError(f"{name}: unknown format {quote(format)}. {suggest(str(format), BY_NAME)}")
    if key not in traits_of(rules).notations:
        games = " or ".join(sorted(games_where(lambda traits: key in traits.notations)))
        raise FileError(f"{name}: {BY_NAME[key].title} holds {games}, not {rules}")
    return key


def by_suffix(name: str) -> str | None:
    """The format that a name promises. Anything is saved as .txt or .csv, which promise nothing."""
    suffix = PurePath(name).suffix.lower()
    named = {format.suffix: key for key, format in BY_NAME.items() if key not in ("list", "table")}
    return named.get(suffix)


def entries(rules: Rules, source: Source, format: str) -> Iterator[Entry]:
    return BY_NAME[format].read(notation_for(rules, format), source)


def format_of(rules: Rules, source: Source, given: str | None = None) -> str:
    return check_format(_detect(rules, source) if given is None else given, rules, source.name)


def _detect(rules: Rules, source: Source) -> str:
    named = by_suffix(source.inner_name)
    if named == "wthor" or wthor.is_wthor(source):
        return "wthor"
    first = next((line for _, line in source.record_lines()), "")
    if re.match(r'\{\s*"\w+"\s*:', first):
        return "transcript"
    if named:
        check_format(named, rules, source.name)
    if named in ("pdn", "pgn"):
        is_listed = re.match(r"[BW]:|[a-h][1-8][a-h][1-8][a-h]|(\w+/){7}", first, re.I)
        return "list" if is_listed else named
    if named in ("ggf", "transcript"):
        return named
    if ggf.START.match(first):
        return "ggf"
    notation = notation_for(rules, "list")
    family = "pdn" if "pdn" in traits_of(rules).notations else "pgn"
    if re.match(r'(\[\s*\w+|/\s*FEN)\s*"', first):
        return family
    if not named and notation.move_form and re.match(r"[{;]|1\.", first):
        return "list" if _has_a_game_on_each_line(notation, source, first, family) else family
    return "table" if tables.find_header(notation, source) else named or "list"


def _has_a_game_on_each_line(notation: Notation, source: Source, first: str, family: str) -> bool:
    """In a file without tags, `2.` may number the second game, or the first one's second move."""
    lines = list(islice(lists.read(notation, source), _SAMPLE))
    games = [entry for entry in lines if not isinstance(entry, FileError)]
    records = list(islice(portable.read(notation, source), _SAMPLE))
    if not records or not isinstance(joined := records[0], GameRecord):
        return 2 * len(games) > len(lines) and lines[0] in games
    if len(games) < max(len(lines), 2):
        return False
    if any(isinstance(record, FileError) for record in records):
        return True
    if not isinstance(games[0], GameRecord) or len(joined.moves) <= len(games[0].moves):
        return False
    # The PGN family sets its moves apart, so moves that run together are a list's.
    words = re.findall(r"[^\W_]+", first)
    if any(len(notation.read_line(word)[0]) > 1 for word in words):
        return True
    raise FileError(
        f"{source.name} reads both as one game and as a game on each line: "
        f'say which with format="{family}" or format="list"'
    )

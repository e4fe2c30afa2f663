"""The Generic Game Format of game servers: `(;GM[...]BO[...]B[f5]W[d6];)`."""

import re
from collections.abc import Iterator

from moveorder.errors import InputError, quote
from moveorder.formats.records import GameRecord
from moveorder.formats.source import MAX_RECORD_LENGTH, Entry, Source
from moveorder.games.notation import Notation
from moveorder.games.position import DRAW

START = re.compile(r"(?:[0-9]+\s+)?\(\s*;(?=\s*[A-Z]+\s*\[|\s*$)")  # archives count a line's games
_VALUE = r"\[((?:[^\]\\]|\\.)*+)\]"
_PROPERTY = re.compile(rf"\s*([A-Z][A-Z0-9]*)\s*{_VALUE}", re.DOTALL)
_END = re.compile(r"\s*;?\s*\)")
_NEXT_GAME = re.compile(r"(?:(?<!\S)[0-9]{1,3}\s+)?\(\s*;(?=\s*GM\s*\[)|^(?:[0-9]+\s+)?\(\s*;")
_RESULT = re.compile(r"([-+]?[0-9]+(?:\.[0-9]*)?)(?::[a-z]?)?")
_TAGS = {"PB": "Black", "PW": "White", "PC": "Site", "DT": "Date"}
_SINGLE = ("GM", "TY", "BO", "RE")


def read(notation: Notation, source: Source) -> Iterator[Entry]:
    for number, text in _games(source):
        yield from source.entries(number, _record, notation, text)


def _games(source: Source) -> Iterator[tuple[int, str]]:
    """The text from each game's start to the next, with its first line."""
    first, text = 0, ""
    for number, line in source.record_lines():
        rest, *games = _NEXT_GAME.sub(lambda start: f"\0{start[0]}", line).split("\0")
        first = first or number
        text += f"\n{rest}"
        for game in games:
            if text.strip():
                yield first, text.strip()
            first, text = number, game
        if len(text) > MAX_RECORD_LENGTH:
            raise source.too_long(first, "record")
    if text:
        yield first, text.strip()


def _properties(text: str) -> list[tuple[str, str]]:
    if not (found := _NEXT_GAME.match(text)):
        raise InputError(f"expected a game that begins with (;GM[, found {quote(text)}")
    at, properties = found.end(), []
    while found := _PROPERTY.match(text, at):
        properties.append((found[1], re.sub(r"\\([\]\\])", r"\1", found[2]).strip()))
        at = found.end()
    if not text[at:].strip():
        raise InputError("the game seems cut short: it does not end in ;)")
    if not (end := _END.match(text, at)):
        raise InputError(f"expected a property such as B[f5], or ;), found {quote(text[at:])}")
    if rest := text[end.end() :].strip():
        raise InputError(f"{quote(rest)} follows the end of the game")
    return properties


def _record(notation: Notation, text: str) -> GameRecord:
    properties, seats = _properties(text), [name[0] for name in notation.engine.seat_names()]
    played = [(key, *value.partition("/")[::2]) for key, value in properties if key in seats]
    tags: dict[str, str] = {}
    for key, value in properties:
        if key in _SINGLE and key in tags:
            raise InputError(f"{key} is given twice")
        if "[" in value and re.search(r"(?<![A-Za-z])(?:[BW]|BO|RE|TY)\[", value):
            raise InputError(f"the ] of {key} is missing")
        if key not in seats:
            tags[key] = f"{tags[key]}; {value}" if key in tags else value
    notation.check_game({key.lower(): value for key, value in tags.items()})
    start = notation.parse(tags["BO"]) if "BO" in tags else notation.start
    reading = notation.replay(start, [word.strip() for _, word, _ in played])
    comments = {}  # a move's evaluation and time
    for index, (key, word, rest) in enumerate(played, start=1):
        seat = seats[reading.moves[reading.played[index] - 1].seat]
        if seat != key:
            raise InputError(f"move {index}: {key}[{word}] is played when {seat} is to move")
        if rest.strip("/"):
            comments[reading.played[index]] = rest
    result = tags.get("RE", "?")
    winner = notation.engine.winner(reading.state) if result in ("", "?") else _winner(result)
    kept = {_TAGS.get(key, key): value for key, value in tags.items() if key not in ("GM", "BO")}
    return GameRecord(start, reading.moves, winner, kept, comments)


def _winner(result: str) -> int:
    if not (found := _RESULT.fullmatch(result)):
        raise InputError(f"RE is the first seat's margin, as in +12.00:r, not {quote(result)}")
    margin = float(found[1])
    return DRAW if margin == 0 else int(margin < 0)

"""One position or one move list on each line. OBF and EPD are lists of positions with answers."""

import re
from collections.abc import Iterator

from moveorder.errors import InputError, PositionError, quote
from moveorder.formats import transcript
from moveorder.formats.portable import winner_of
from moveorder.formats.records import GameRecord
from moveorder.formats.source import Entry, Source
from moveorder.games.notation import Notation, WordError, split_name
from moveorder.games.problem import Problem

VERSION = 1
_HEADER = re.compile(r"# moveorder list ([0-9]+): (.*)")


def header(notation: Notation) -> str:
    """Names the game, where a position's text may look alike for 2 and 4 players."""
    return "" if notation.move_form else f"# moveorder list {VERSION}: {notation.rules}\n"


def write(notation: Notation, record: GameRecord) -> str:
    if record.start != notation.start or not record.moves:
        raise InputError("a move list needs the usual start and at least one move")
    return notation.write_line(record.moves) + "\n"


def read(notation: Notation, source: Source) -> Iterator[Entry]:
    for number, line in source.lines():
        try:
            if found := _HEADER.fullmatch(line):
                transcript.check_version("list", found[1], str(VERSION))
                transcript.check_game(notation.rules, found[2])
        except InputError as error:
            raise source.error(number, error) from None
        try:
            if entry := _entry(notation, _unquoted(line), source.place(number)):
                yield entry
        except InputError as error:
            yield source.error(number, error)


def _unquoted(line: str) -> str:
    """Spreadsheets quote a cell with commas, and people shield a leading - with an apostrophe."""
    if len(line) > 1 and line[0] == line[-1] == '"':
        return line[1:-1].replace('""', '"').strip()
    return line[1:] if line.startswith(("'-", "'@")) else line


def _entry(notation: Notation, line: str, place: str) -> Problem | GameRecord | None:
    if not line:
        return None
    if line.startswith(("#", "%")):
        # A plug-in's board may begin with a comment's mark.
        try:
            return Problem(notation.rules.parse(line), place=place)
        except PositionError:
            return None
    try:
        found = notation.read_problem(line)
        found.place = place
        return found
    except PositionError as error:
        no_position = error
    text, name = split_name(line)
    words, result = notation.read_line(text)
    if not words:
        raise InputError(f"{quote(text)} is neither a position nor a list of moves")
    try:
        reading = notation.replay(notation.start, words)
    except WordError as error:
        raise error if error.index or _is_like_move(notation, words[0]) else no_position from None
    winner = winner_of(result) if result else notation.engine.winner(reading.state)
    tags = {"Event": name} if name else {}
    return GameRecord(notation.start, reading.moves, winner, tags, place=place)


def _is_like_move(notation: Notation, word: str) -> bool:
    """Which of the two complaints about a line will help."""
    is_short = "/" not in word and len(word) <= 40
    return is_short and bool(re.fullmatch(notation.engine.move_pattern, word, re.IGNORECASE))

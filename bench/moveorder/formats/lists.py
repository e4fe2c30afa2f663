"""One position or one move list on each line. OBF and EPD are lists of positions with answers."""

import re
from collections.abc import Callable, Iterator

from moveorder.errors import InputError, PositionError, quote
from moveorder.formats import chess, othello, transcript
from moveorder.formats.checkers import Pdn
from moveorder.formats.portable import Dialect, winner_of
from moveorder.formats.records import GameRecord, Problem
from moveorder.formats.replay import Replayer, WordError
from moveorder.formats.source import Entry, Source
from moveorder.games.position import Rules

VERSION = 1
_HEADER = re.compile(r"# moveorder list ([0-9]+): (.*)")
_COMMENT = re.compile(r"\s[#%]")
# These games have notations of their own, which other programs read too.
NOTATIONS: dict[str, type[Dialect]] = {
    "othello": othello.OthelloText,
    "checkers": Pdn,
    "relaxed-checkers": Pdn,
    "chess": chess.ChessText,
}
_PROBLEMS: dict[str, Callable[[Rules, str, str], Problem]] = {
    "othello": othello.read_problem,
    "chess": chess.read_problem,
}


def header(rules: Rules) -> str:
    """Names the game, where a position's text does not: Virus looks alike for 2 and 4 players."""
    return "" if rules.name in NOTATIONS else f"# moveorder list {VERSION}: {rules}\n"


def read(rules: Rules, source: Source) -> Iterator[Entry]:
    replayer = NOTATIONS.get(rules.name, Replayer)(rules)
    for number, line in source.lines():
        try:
            if found := _HEADER.fullmatch(line):
                _check_header(rules, found[1], found[2])
        except InputError as error:
            raise source.error(number, error) from None
        try:
            if entry := _entry(replayer, _unquoted(line), source.place(number)):
                yield entry
        except InputError as error:
            yield source.error(number, error)


def _check_header(rules: Rules, version: str, game: str) -> None:
    if version != str(VERSION):
        raise InputError(
            f"this list has version {quote(version)}, and this moveorder reads version {VERSION}"
        )
    transcript.check_game(rules, game)


def _unquoted(line: str) -> str:
    """Spreadsheets quote a cell with commas, and people shield a leading - with an apostrophe."""
    if len(line) > 1 and line[0] == line[-1] == '"':
        return line[1:-1].replace('""', '"').strip()
    return line[1:] if line.startswith(("'-", "'@")) else line


def _entry(replayer: Replayer, line: str, place: str) -> Problem | GameRecord | None:
    rules = replayer.rules
    if not line:
        return None
    if line.startswith(("#", "%")):
        # A plug-in's board may begin with a comment's mark.
        try:
            return Problem(rules.parse(line), place=place)
        except PositionError:
            return None
    text, *comment = _COMMENT.split(line, maxsplit=1)
    name = "".join(comment).strip()
    try:
        if rules.name == "chess":
            return chess.read_problem(rules, line, place)
        found = _PROBLEMS.get(rules.name, _plain_problem)(rules, text, place)
        found.name = found.name or name
        return found
    except PositionError as error:
        no_position = error
    try:
        return _move_list(replayer, text, name, place)
    except WordError as error:
        raise error if error.index or _is_like_moves(replayer, text) else no_position from None


def _plain_problem(rules: Rules, text: str, place: str) -> Problem:
    return Problem(rules.parse(text.strip()), place=place)


def _split(replayer: Replayer, text: str) -> tuple[list[str], str]:
    if isinstance(replayer, Dialect):
        return replayer.read_line(text)
    return replayer.engine.split_moves(text), ""


def _move_list(replayer: Replayer, text: str, name: str, place: str) -> GameRecord:
    words, result = _split(replayer, text)
    if not words:
        raise InputError(f"{quote(text)} is neither a position nor a list of moves")
    reading = replayer.replay(replayer.start, words)
    winner = winner_of(result) if result else replayer.engine.winner(reading.state)
    tags = {"Event": name} if name else {}
    return GameRecord(replayer.start, replayer.moves(reading), winner, tags, place=place)


def _is_like_moves(replayer: Replayer, text: str) -> bool:
    """Which of the two complaints about a line will help."""
    first = _split(replayer, text)[0][0]
    if "/" in first or len(first) > 40:
        return False
    return bool(re.fullmatch(replayer.engine.move_pattern, first, re.IGNORECASE))

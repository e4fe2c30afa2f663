"""Othello's files: move text, OBF problems and the WTHOR database."""

import re
import struct
from collections.abc import Iterator

from moveorder.errors import FileError, InputError, quote
from moveorder.formats import movetext
from moveorder.formats.portable import Dialect
from moveorder.formats.records import GameRecord, Problem
from moveorder.formats.source import Entry, OtherGameError, Source
from moveorder.games.position import DRAW, Move, Rules

SQUARES = 64
_HEADER = struct.Struct("<4xIHHB3x")  # games, names, year, board size
_GAME = struct.Struct("<3H2B60s")  # tournament, players, Black's score and theoretical score, moves
_SQUARE_NAMES = {
    10 * row + column: f"{letter}{row}"
    for row in range(1, 9)
    for column, letter in enumerate("abcdefgh", start=1)
}
_ANSWER = re.compile(r"([a-z][a-z0-9]+)?\s*:?\s*([-+]?[0-9]{1,2})?", re.IGNORECASE)


class OthelloText(Dialect):
    pattern = movetext.tokens(
        r"pass|p[as]|[a-z][0-9](?![0-9])", "[0-9]{1,2}-[0-9]{1,2}", filler=r"(?<=[0-9as])-(?!-)|;"
    )

    def is_notation(self, word: str, code: int) -> bool:
        return super().is_notation(word.lower(), code)


def read_problem(rules: Rules, line: str, place: str) -> Problem:
    """A line of OBF: a position, then `move:score;` for some of its moves."""
    text, _, name = line.partition("%")
    board, *answers = (part.strip() for part in text.split(";"))
    position = rules.parse(board)
    scored: list[tuple[Move | None, int | None]] = []
    for answer in filter(None, answers):
        found = _ANSWER.fullmatch(" ".join(answer.split()))
        if not found or not (found[1] or found[2]) or abs(int(found[2] or 0)) > SQUARES:
            raise InputError(f"expected a move and its score, as in G8:+18, not {quote(answer)}")
        move = position.move(found[1]) if found[1] else None
        scored.append((move, int(found[2]) if found[2] else None))
    best = max((score for _, score in scored if score is not None), default=None)
    for move, score in scored:
        if score is None and best is not None:
            raise InputError(f"{move} has no score, though the line gives others")
    moves = dict.fromkeys(move for move, score in scored if move and score == best)
    return Problem(position, moves, score=best, name=name.strip(), place=place)


def is_wthor(source: Source) -> bool:
    head = source.head(_HEADER.size)
    return len(head) == _HEADER.size and source.size == _wthor_size(_HEADER.unpack(head)[0])


def read_wthor(rules: Rules, source: Source) -> Iterator[Entry]:
    replayer = OthelloText(rules)
    with source.open() as file:
        head = file.read(_HEADER.size)
        if len(head) < _HEADER.size:
            raise FileError(f"{source.name}: a WTHOR file has a header of {_HEADER.size} bytes")
        games, names, year, width = _HEADER.unpack(head)
        if width == 10:
            raise OtherGameError(f"{source.name} holds 10x10 Othello, not {rules}")
        if width not in (0, 8) or (names and not games):
            raise FileError(f"{source.name} is not a WTHOR file of games")
        if source.size != _wthor_size(games):
            yield FileError(
                f"{source.name}, header: {games:,} games take {_wthor_size(games):,} bytes, "
                f"but the file has {source.size:,}"
            )
        number = 0
        while len(data := file.read(_GAME.size)) == _GAME.size:
            number += 1
            place = f"{source.name}, game {number}"
            try:
                yield _wthor_game(replayer, data, year, place)
            except InputError as error:
                yield FileError(f"{place}: {error}")


def _wthor_size(games: int) -> int:
    return _HEADER.size + games * _GAME.size


def _wthor_game(replayer: OthelloText, data: bytes, year: int, place: str) -> GameRecord:
    tournament, black, white, score, theoretical, squares = _GAME.unpack(data)
    if score > SQUARES:
        raise InputError(f"Black's score is {score}, but the board has {SQUARES} squares")
    words = [_SQUARE_NAMES.get(byte) or f"byte {byte}" for byte in squares.rstrip(b"\0")]
    moves = replayer.moves(replayer.replay(replayer.start, words))
    tags = {
        "Event": f"tournament {tournament}",
        "Date": str(year),
        "Black": f"player {black}",
        "White": f"player {white}",
        "Result": f"{score}-{SQUARES - score}",
        "TheoreticalScore": str(theoretical),
    }
    winner = DRAW if 2 * score == SQUARES else int(2 * score < SQUARES)
    return GameRecord(replayer.start, moves, winner, tags, place=place)

"""Chess's files. SAN in PGN and the operations of EPD are left to python-chess."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar

from moveorder.errors import InputError, import_extra, quote
from moveorder.formats import movetext
from moveorder.formats.portable import Dialect
from moveorder.formats.records import WIN, GameRecord, Problem
from moveorder.formats.replay import Reading, WordError
from moveorder.games.position import Position, Rules

_FEN = re.compile(r"(\S+\s+\S+\s+\S+\s+[^\s;]+)((?:\s+[0-9]+){1,2}(?![^\s;]))?[\s;]*(.*)")

# An operation ends at a semicolon outside quotes, or after its quoted operands.
_OPERATION = re.compile(r'[^;"]*+(?:"(?:[^"\\]|\\.)*+"\s*)++|[^;"]++|(")')
_USED = ("bm", "am", "id", "dm", "hmvc", "fmvn")
# En passant, move numbers without a full stop, and verdicts such as +/-.
_FILLER = r"e\.p\.|(?<!\S)(?:[0-9]{1,4}|[-/]{0,2}[+=][-+=/]{0,2}|[±∓∞])(?!\S)"


def library(purpose: str) -> Any:
    return import_extra("chess", "chess", purpose)


class ChessText(Dialect):
    """Move lists, which the engine reads by itself."""

    pattern = movetext.tokens(r"[^\s,!?$]+", "1-0|0-1", _FILLER)


class Pgn(ChessText):
    roster: ClassVar = {
        "Event": "?",
        "Site": "?",
        "Date": "????.??.??",
        "Round": "?",
        "White": "?",
        "Black": "?",
        "Result": "*",
    }

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.chess = library("PGN")

    def replay(self, start: Position, words: Sequence[str]) -> Reading:
        board = self.chess.Board(str(start))
        moves = []
        for index, word in enumerate(words):
            try:
                moves.append(board.push_san(word).uci())
            except ValueError as error:
                raise WordError(index, self._cause(error, word, board.fen())) from None
            if not board.peek():
                raise WordError(index, f"{word} is a null move, which a game cannot have")
        return super().replay(start, moves)

    def _cause(self, error: ValueError, word: str, fen: str) -> str:
        if isinstance(error, self.chess.AmbiguousMoveError):
            return f"{word} is ambiguous in {fen}"
        if isinstance(error, self.chess.IllegalMoveError):
            return f"{word} is illegal in {fen}"
        return f"{quote(word)} is no chess move"

    def spell(self, record: GameRecord) -> list[str]:
        board = self.chess.Board(str(record.start))
        return [board.san_and_push(board.parse_uci(str(move))) for move in record.moves]

    def first_number(self, start: Position) -> int:
        return int(self.chess.Board(str(start)).fullmove_number)


def read_problem(rules: Rules, line: str, place: str) -> Problem:
    """A FEN, or a line of EPD. Only operations need python-chess."""
    found = _FEN.fullmatch(line)
    if not found:
        return Problem(rules.parse(line), place=place)
    fields, clocks, operations = found[1], found[2] or "", found[3]
    position = rules.parse(fields + clocks)
    if not operations or operations.startswith(("#", "%")):
        return Problem(position, name=operations[1:].strip(), place=place)
    given = _operations(position, operations)
    if not clocks and given.keys() & {"hmvc", "fmvn"}:
        position = rules.parse(f"{fields} {given.get('hmvc', 0)} {given.get('fmvn', 1)}")
    mate = given.get("dm")
    if "dm" in given and (not isinstance(mate, int) or not 0 < mate < 1000):
        raise InputError(f"dm counts the moves to mate, so it cannot be {quote(mate)}")
    best, avoid = ([position.move(m.uci()) for m in given.get(key, [])] for key in ("bm", "am"))
    score = None if mate is None else WIN - (2 * mate - 1)
    name = given.get("id")
    return Problem(position, best, avoid, score, "" if name is None else str(name), place)


def _operations(position: Position, text: str) -> dict[str, Any]:
    """The operations that we use. Suites fill the others with all kinds of text."""
    used: dict[str, str] = {}
    for found in _OPERATION.finditer(text):
        if found[1]:
            raise InputError("a quotation mark is never closed")
        opcode, *operands = found[0].split(maxsplit=1) or [""]
        operand = "".join(operands).strip()
        if opcode and not re.fullmatch("[A-Za-z][A-Za-z0-9_]*", opcode):
            raise InputError(f"expected an operation such as bm Nf3, found {quote(found[0])}")
        opcode = opcode.lower()
        if opcode in ("bm", "am"):
            operand = re.sub("[!?,]", " ", operand).strip()
            if not operand:
                raise InputError(f"{opcode} names no move")
        elif opcode == "id" and not operand.startswith('"'):
            operand = f'"{operand}"'
        if opcode in used:
            raise InputError(f"{opcode} is given twice")
        if opcode in _USED:
            used[opcode] = f"{opcode} {operand};"
    if not used:
        return {}
    fields = " ".join(str(position).split()[:4])
    try:
        return dict(library("EPD").Board().set_epd(" ".join([fields, *used.values()])))
    except ValueError as error:
        raise InputError(str(error)) from None

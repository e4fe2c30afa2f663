"""Chess's files. SAN in PGN and the operations of EPD are left to python-chess."""

import re
from collections.abc import Sequence
from typing import Any

from moveorder.errors import InputError, import_extra, quote
from moveorder.games.notation import Notation, Reading, WordError
from moveorder.games.position import Move, Position, Rules
from moveorder.games.problem import WIN, Problem

_FEN = re.compile(r"(\S+\s+\S+\s+\S+\s+[^\s;]+)((?:\s+[0-9]+){1,2}(?![^\s;]))?[\s;]*(.*)")

# An operation ends at a semicolon outside quotes, or after its quoted operands.
_OPERATION = re.compile(r'[^;"]*+(?:"(?:[^"\\]|\\.)*+"\s*)++|[^;"]++|(")')
_USED = ("bm", "am", "id", "dm", "hmvc", "fmvn")


class ChessText(Notation):
    """Move lists, which the engine reads by itself."""

    move_form = r"[^\s,!?$]+"
    result_form = "1-0|0-1"
    # En passant, move numbers without a full stop, and verdicts such as +/-.
    filler = r"e\.p\.|(?<!\S)(?:[0-9]{1,4}|[-/]{0,2}[+=][-+=/]{0,2}|[±∓∞])(?!\S)"

    def read_problem(self, line: str) -> Problem:
        """A FEN, or a line of EPD. Only operations need python-chess."""
        found = _FEN.fullmatch(line)
        if not found:
            return Problem(self.rules.parse(line))
        fields, clocks, operations = found[1], found[2] or "", found[3]
        position = self.rules.parse(fields + clocks)
        if not operations or operations.startswith(("#", "%")):
            return Problem(position, name=operations[1:].strip())
        given = _operations(position, operations)
        if not clocks and given.keys() & {"hmvc", "fmvn"}:
            clocks = f" {given.get('hmvc', 0)} {given.get('fmvn', 1)}"
            position = self.rules.parse(fields + clocks)
        mate = given.get("dm")
        if "dm" in given and (not isinstance(mate, int) or not 0 < mate < 1000):
            raise InputError(f"dm counts the moves to mate, so it cannot be {quote(mate)}")
        best, avoid = ([position.move(m.uci()) for m in given.get(key, [])] for key in ("bm", "am"))
        score = None if mate is None else WIN - (2 * mate - 1)
        name = given.get("id")
        return Problem(position, best, avoid, score, "" if name is None else str(name))


class Epd(ChessText):
    def write_problem(self, position: Position) -> str:
        fields, clock, number = str(position).rsplit(maxsplit=2)
        return fields + f" hmvc {clock}; fmvn {number};" * ((clock, number) != ("0", "1"))


class Pgn(ChessText):
    roster = dict.fromkeys(["Event", "Site", "Date", "Round", "White", "Black"], "?")
    roster |= {"Date": "????.??.??", "Result": "*"}

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.chess = import_extra("chess", "chess", "PGN")

    def replay(self, start: Position, words: Sequence[str]) -> Reading:
        board = self.chess.Board(str(start))
        moves = []
        for index, word in enumerate(words):
            try:
                moves.append(board.push_san(word).uci())
            except self.chess.AmbiguousMoveError:
                raise WordError(index, f"{word} is ambiguous in {board.fen()}") from None
            except self.chess.IllegalMoveError:
                raise WordError(index, f"{word} is illegal in {board.fen()}") from None
            except ValueError:
                raise WordError(index, f"{quote(word)} is no chess move") from None
            if not board.peek():
                raise WordError(index, f"{word} is a null move, which a game cannot have")
        return super().replay(start, moves)

    def spell(self, start: Position, moves: Sequence[Move]) -> list[str]:
        board = self.chess.Board(str(start))
        return [board.san_and_push(board.parse_uci(str(move))) for move in moves]

    def first_number(self, start: Position) -> int:
        return int(str(start).split()[-1])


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
    board = import_extra("chess", "chess", "EPD").Board()
    try:
        return dict(board.set_epd(" ".join([fields, *used.values()])))
    except ValueError as error:
        raise InputError(str(error)) from None

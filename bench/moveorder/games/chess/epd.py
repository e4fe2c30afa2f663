"""A line of EPD: a FEN, then operations, moves or notes. Only answers need python-chess."""

import re
from collections.abc import Iterator

from moveorder.errors import InputError, import_extra, quote, told_as
from moveorder.games.notation import Notation, OtherGameError, split_name
from moveorder.games.position import Move, Position
from moveorder.games.problem import WIN, Problem

_FEN = re.compile(r"(\S+\s+\S+\s+\S+\s+[^\s;]+)((?:\s+[0-9]+(?![^\s;])){0,2})\s*(.*)")
# An operation ends at a semicolon outside quotes, or after its quoted operands.
_OPERATION = re.compile(r'[^;"]*+(?:"(?:[^"\\]|\\.)*+"\s*)++|[^;"]++|(")')
_USED = re.compile(r"(bm|am|dm|id|hmvc|fmvn|moves)(?:\s*[:=]|(?![^\s\"#]))\s*(.*)", re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"')
_COMMENT = re.compile(r"[#%](?!-?[0-9]+\s*;)")
_MATE = re.compile(r"(?<!\S)[#M]([-+]?[0-9]+)(?!\S)")
# Loosely, so that a mistyped move is refused rather than kept as a note.
_MOVE = (
    r"(?:[KQRBN]?[a-h]?[0-9]?[-x]?[a-h][0-9](?:=?[QRBNqrbn])?|[A-H][1-8][A-H][1-8]"
    r"|[O0]-[O0](?:-[O0])?)[+#]?"
)
_SWALLOWED = re.compile(
    rf"(?<!\w)(?:(?i:[ab]m)[\s:=]*(?:{_MOVE}|#-?[0-9])|(?i:moves)[\s:]+(?:1\.\s*)?{_MOVE}"
    r"|(?:dm|hmvc|fmvn)\s+-?[0-9]|id\s+\S|(?:[1-8pnbrqkPNBRQK]{1,8}/){7})"
)


def read(notation: Notation, line: str) -> tuple[Problem, str]:
    """The problem, and the text of the moves that follow its position."""
    found = _FEN.fullmatch(line)
    if not found:
        return Problem(notation.parse(line)), ""
    fields, clocks, rest = found[1], found[2].split(), found[3]
    position = notation.parse(fields + found[2])
    if re.match(r"\+?[0-3]\+[0-3]\b", rest):
        raise OtherGameError(f"{quote(rest)} counts the checks of three-check chess")
    given, notes = _operations(notation, rest)
    is_note = bool(notes) and rest.startswith(notes[0])
    if len(clocks) < 2 and is_note and re.match(r"(?!1-0|0-1|1/2)[-+0-9]", rest):
        raise InputError(f"expected the move counters or an operation, found {quote(notes[0])}")
    if given.keys() & {"hmvc", "fmvn"}:
        position = notation.parse(f"{fields} {_counters(clocks, given)}")
    mates = _MATE.findall(given.get("bm", "")) + ([given["dm"]] if "dm" in given else [])
    best, avoid = (_moves(position, opcode, given.get(opcode)) for opcode in ("bm", "am"))
    if "moves" in given and (best or avoid or mates):
        raise InputError("the line has moves and an answer: which position is the answer for?")
    name = given.get("id", given.get("#", ""))
    notes += [given["#"]] if given.keys() >= {"id", "#"} else []
    problem = Problem(position, best, avoid, _score(mates), name, notes=tuple(notes))
    return problem, given.get("moves", "")


def _operations(notation: Notation, text: str) -> tuple[dict[str, str], list[str]]:
    """The operands that we use, by opcode, and the rest. Suites put all kinds of text there."""
    given: dict[str, str] = {}
    notes: list[str] = []
    for part in _parts(text):
        if _COMMENT.match(part) and text.endswith(part):
            given["#"] = part[1:].strip()
            continue
        used = _USED.fullmatch(part)
        opcode, operand = (used[1].lower(), used[2]) if used else ("", part)
        if not (opcode or given or notes) and _are_moves(notation, part):
            opcode = "moves"
        if lost := _SWALLOWED.search(_QUOTED.sub('""', operand)):
            raise InputError(f"a ; or a line break is missing before {quote(lost[0])}")
        if not opcode:
            notes.append(part)
        elif opcode in given:
            raise InputError(f"{opcode} is given twice")
        elif whole := _QUOTED.fullmatch(operand):
            given[opcode] = re.sub(r'\\(["\\])', r"\1", whole[1])
        else:
            given[opcode] = operand
    return given, notes


def _parts(text: str) -> Iterator[str]:
    """Each operation. A comment takes the rest of the line."""
    for found in _OPERATION.finditer(text):
        part = found[0].strip()
        if part.startswith(("#", "%")) and _COMMENT.match(rest := text[found.start() :].strip()):
            yield rest
            return
        if found[1]:
            raise InputError("a quotation mark is never closed")
        if part:
            yield part


def _are_moves(notation: Notation, text: str) -> bool:
    """`c4 e5` is moves, but `c4 "a comment"` and `d1 20` are operations."""
    if re.match(r"c[0189]\b|[a-h][0-9]\s+(\"|[0-9]+\Z)", text):
        return False
    words, _ = notation.read_line(split_name(text)[0])
    like_moves = [bool(re.fullmatch(_MOVE, word)) for word in words]
    if re.match(r"c[0-9]\s", text):
        return all(like_moves)
    return any(like_moves[:1]) or (any(like_moves) and not re.match(r"[A-Za-z]+\b|v[0-9]", text))


def _counters(clocks: list[str], given: dict[str, str]) -> str:
    counters = [*clocks, *["0", "1"][len(clocks) :]]
    for index, opcode in enumerate(("hmvc", "fmvn")):
        count = given.get(opcode, counters[index])
        if not re.fullmatch("[0-9]+", count):
            raise InputError(f"{opcode} is a whole number, not {quote(count)}")
        if index < len(clocks) and count != clocks[index]:
            raise InputError(f"{opcode} says {count}, but the FEN says {clocks[index]}")
        counters[index] = count
    return " ".join(counters)


def _moves(position: Position, opcode: str, operand: str | None) -> tuple[Move, ...]:
    if operand is None:
        return ()
    text = _MATE.sub(" ", operand) if opcode == "bm" else operand
    words = re.sub(r"[!?,/+]|#(?![-0-9])|e\.p\.|(?<!\S)[0-9]+\.+", " ", text).split()
    if not words and text == operand:
        raise InputError(f"{opcode} names no move")
    if not words:
        return ()
    board = import_extra("chess", "chess", "EPD").Board(str(position))
    with told_as(InputError, opcode, ValueError):
        return tuple(position.move(board.parse_san(word).uci()) for word in words)


def _score(mates: list[str]) -> int | None:
    """What a search gives a mate in so many moves. Below zero, the side to move is mated."""
    for mate in mates:
        if not re.fullmatch("[-+]?[1-9][0-9]{0,2}", mate):
            raise InputError(
                f"dm counts the moves to mate, as bm # does, so it cannot be {quote(mate)}"
            )
    counts = sorted(set(map(int, mates)))
    if len(counts) > 1:
        raise InputError(f"the line gives mates in {counts[0]} and in {counts[1]}")
    if not counts:
        return None
    return WIN - (2 * counts[0] - 1) if counts[0] > 0 else -(WIN + 2 * counts[0])

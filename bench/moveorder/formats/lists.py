"""A position, moves or both on each line. OBF and EPD are lists of positions with answers."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from moveorder.errors import InputError, PositionError, quote
from moveorder.formats import transcript
from moveorder.formats.portable import winner_of
from moveorder.formats.records import GameRecord
from moveorder.formats.sheets import unquoted
from moveorder.formats.source import Entry, Record, Source
from moveorder.games.notation import Notation, WordError, split_name
from moveorder.games.position import PASS_WORDS, QUOTES, Position
from moveorder.games.problem import Problem

VERSION = 1
_MOST_FIELDS = 70  # of a position, whose squares may stand apart
_SHORTEST_POSITION = 7
_SERIAL = re.compile(r"[0-9]{1,6}[.):]\s+")
_QUOTED = re.compile(rf"(?:[-*\u2022]\s+|[\[(])?[{QUOTES}]([^{QUOTES}]+)[{QUOTES}][\])]?[\s,;]*")
_BULLET = re.compile(r"\A(?:[-*\u2022]|[0-9]{1,6}[.)])\s+(?=\S{2})")
# What sets a name apart. In EPD and OBF, a semicolon and a space begin an operation.
_GAP = re.compile(
    r"\s*(?:[\t,|=]|;(?! )|: | [-\u2013\u2014] |  | (?=[(\"]|1\.)|//)\s*"
    r"|(?<=\w{4}) (?=[A-Z][a-z]{3})|(?<=[^\W\d]{4}) (?=[a-hA-H][1-8])"
)
_FIGURE = re.compile(r'\s*"?#?[-+]?[0-9][-0-9./]*"?\s*')
_NAME = re.compile(r"(?!.*\S{25})(?:[^/:;]|: (?=[^\W\d]{3})){1,120}")
_WORD = re.compile(r"(?:[A-E][0-9]{2}\W+)?[^\W\d_x]{3}")  # perhaps after an opening's ECO code
_BRACKET = re.compile(r"(?:\w+ ?= ?)?\[|\][,;]?")  # around a list that was copied from a program
_ITEM = r"""["']([^"']+)["']"""
_ITEMS = re.compile(rf"(?:\w+ ?= ?)?\[(?:{_ITEM}(?:, ?)?)+\];?")
_HEADER = re.compile(r"# moveorder list ([0-9]+): (.*)")


def header(notation: Notation) -> str:
    """Names the game, where a position's text may look alike for 2 and 4 players."""
    return "" if notation.move_form else f"# moveorder list {VERSION}: {notation.rules}\n"


def write(notation: Notation, record: GameRecord) -> str:
    if record.start != notation.start or not record.moves:
        raise InputError("a move list needs the usual start and at least one move")
    return notation.write_line(record.moves) + "\n"


def read(notation: Notation, source: Source) -> Iterator[Entry]:
    notation.check_lines(source.name, (line for _, line in source.lines()))
    for number, line in source.lines():
        if found := _HEADER.fullmatch(line):
            try:
                transcript.check_version("list", found[1], str(VERSION))
                transcript.check_game(notation.rules, found[2])
            except InputError as error:
                raise source.error(number, error) from None
        items = re.findall(_ITEM, line) if _ITEMS.fullmatch(line) else []
        is_one_game = not items or _is_like_move(notation, items[0])
        for text in [line] if is_one_game else items:
            yield from source.entries(number, read_typed, notation, text)


def read_typed(notation: Notation, line: str) -> Record | None:
    """As `read_entry`, for a line that may have quotes, a bullet, a name or figures around it."""
    if _BRACKET.fullmatch(line) or line.startswith("// "):
        return None
    try:
        entry = _read_named(notation, line)
    except InputError:
        _refuse_a_loose_answer(notation, line, _cell_ends(notation))
        raise
    if isinstance(entry, GameRecord):
        _refuse_a_loose_answer(notation, line, f"{_cell_ends(notation)}|;")
    return entry


def _read_named(notation: Notation, line: str) -> Record | None:
    try:
        return read_entry(notation, unquoted(line))
    except InputError as error:
        refusal = error
    line = _BULLET.sub("", line)
    for text, name, ids, scores in _readings(notation, line):
        with suppress(InputError):
            quoted = _QUOTED.fullmatch(text)
            entry = read_entry(notation, quoted[1] if quoted else text.rstrip(",; \t"))
            is_id = line.endswith(text) and (isinstance(entry, Problem) or text.startswith("1."))
            if name and not is_id and not _WORD.match(name):
                continue  # it may be a mistyped move or piece
            if isinstance(entry, Problem):
                entry.name, *others = [*filter(None, [entry.name, name, *ids])] or [""]
                entry.notes += (*others, *scores)
                return entry
            # Where each move has a cell, a figure may be a mistyped one.
            if entry and not (scores and re.search(_cell_ends(notation), text)):
                tags = {"Event": name, "Note": "; ".join(ids + scores), **entry.tags}
                return replace(entry, tags={tag: value for tag, value in tags.items() if value})
    if isinstance(refusal, PositionError) and _WORD.search(line) and _NAME.fullmatch(line):
        raise PositionError(f"{refusal}. If the line is a title, begin it with #")
    raise refusal


def _refuse_a_loose_answer(notation: Notation, line: str, ends: str) -> None:
    """In a cell of its own, a move is more often a position's answer than its sequel."""
    parts = re.split(f"({ends})", line, maxsplit=_MOST_FIELDS)
    cells = [cell.strip('" ') for cell in parts[::2]]
    for at, end in enumerate(parts[1::2]):
        position, moves, rest = [*cells[at : at + 3], ""][:3]
        if len(position) < _SHORTEST_POSITION:  # a list of moves has many cells
            continue
        try:
            start, words = notation.parse(position), notation.read_line(moves)[0]
            notation.replay(start, words)
        except InputError:
            continue
        if words and (len(words) == 1 or end in ",|") and not _has_a_move(notation, rest):
            raise InputError(
                f"is {quote(moves)} the position's best move, or is it to be played? "
                "Name the columns in a first line, with position, and best or moves"
            )


@lru_cache(maxsize=1)  # it is asked for at each line of a file
def _cell_ends(notation: Notation) -> str:
    return r"[\t|]|;(?! )" + "|," * ("," not in str(notation.start))


def _readings(notation: Notation, line: str) -> Iterator[tuple[str, str, list[str], list[str]]]:
    """A figure may be the record's own score or result, so figures are set aside last."""
    for text, name in _without_name(notation, line):
        if _without_figures(notation, name)[0] == name:
            yield text, name, [], []
    rest, ids, scores = _without_figures(notation, line)
    if rest != line and not (scores and notation.reads_scores):
        yield from ((text, name, ids, scores) for text, name in _without_name(notation, rest))


def _without_figures(notation: Notation, line: str) -> tuple[str, list[str], list[str]]:
    """Scores and counts in cells at either end, or a signed score, or a number like 007."""
    ends = rf"({_cell_ends(notation)}| (?=[-+][0-9])|(?<=\A0[0-9]{{2}}) )"
    parts = re.split(ends, line, maxsplit=_MOST_FIELDS)
    before, after = list[str](), list[str]()
    for figures, end, cut in (before, 0, slice(2)), (after, -1, slice(-2, None)):
        while parts[1:] and _FIGURE.fullmatch(parts[end]) and not _has_a_move(notation, parts[end]):
            figures.append(parts[end].strip('" '))
            del parts[cut]
    return "".join(parts).strip(), before, after[::-1]


def _without_name(notation: Notation, line: str) -> Iterator[tuple[str, str]]:
    yield line, ""
    for gap in islice(_GAP.finditer(line), _MOST_FIELDS):
        before, after = line[: gap.start()], line[gap.end() :]
        for text, name in (before, after), (after, before):
            name = name.strip(f"{QUOTES}(),; ")
            if _NAME.fullmatch(name) and not _has_a_move(notation, name):
                yield text, name


def _has_a_move(notation: Notation, name: str) -> bool:
    """A number may follow a word, as in `Line 2`."""
    words = re.findall(rf"[^\s,(){QUOTES}]+", re.sub(r"(?<=[^\W\d]{3}) [0-9]+\Z", "", name.lower()))
    moves = re.compile(f"(?:{notation.engine.move_pattern})++", re.IGNORECASE)
    return any(word in PASS_WORDS or moves.fullmatch(word) for word in words)


def read_entry(notation: Notation, line: str) -> Record | None:
    """What a line holds, or None for a blank or a comment."""
    if not line:
        return None
    # A plug-in's board may begin with a comment's mark.
    is_marked = line[0] in "#%"
    is_like_board = is_marked and str(notation.start)[0] == line[0] and line[1:2].strip()
    try:
        problem, moves = notation.read_problem(line)
    except PositionError as error:
        if is_marked and not is_like_board:
            return None
        return _with_moves(notation, line, error)
    if not moves:
        return problem
    moves, name = split_name(moves)
    tags = {"Event": problem.name or name, "Note": "; ".join(problem.notes)}
    return read_game(notation, problem.position, moves, tags)


def read_game(notation: Notation, start: Position, moves: str, tags: dict[str, str]) -> GameRecord:
    if re.fullmatch(r"\[.*, .*\]", moves) or _ITEMS.fullmatch(moves):  # as Python prints a list
        moves = re.sub("[\"',]", " ", moves.partition("[")[2].rstrip("];")).strip()
    words, result = notation.read_line(moves)
    if not words:
        raise InputError(f"{quote(moves)} is neither a position nor a list of moves")
    reading = notation.replay(start, words)
    winner = winner_of(result) if result else notation.engine.winner(reading.state)
    kept = {name: value for name, value in tags.items() if value}
    return GameRecord(start, reading.moves, winner, kept)


def _with_moves(notation: Notation, line: str, no_position: PositionError) -> Record | None:
    """A line that is not a position alone: moves from the start, or from a position before them."""
    text, name = split_name(line)
    try:
        return read_game(notation, notation.start, text, {"Event": name})
    except WordError as error:
        if error.index:
            raise
        no_moves = error
    for gap in reversed([*islice(re.finditer(r"\s+", text), _MOST_FIELDS)]):
        try:
            start = notation.parse(text[: gap.start()].rstrip(";,"))
        except PositionError:
            continue
        moves = re.sub(r"(?i)\Amoves\b:?", "", text[gap.end() :])
        if not moves:
            return Problem(start, name=name)
        return read_game(notation, start, moves, {"Event": name})
    if (serial := _SERIAL.match(line)) and not _SERIAL.match(line, serial.end()):
        return read_entry(notation, line[serial.end() :])
    raise no_moves if _is_like_move(notation, notation.read_line(text)[0][0]) else no_position


def _is_like_move(notation: Notation, word: str) -> bool:
    """Which of the two complaints about a line will help."""
    is_short = "/" not in word and len(word) <= 40
    return is_short and bool(re.fullmatch(notation.engine.move_pattern, word, re.IGNORECASE))

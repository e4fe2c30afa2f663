"""Games and positions as text that the readers give back unchanged."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from moveorder.errors import FileError, InputError
from moveorder.formats import choosing, lists, portable, transcript
from moveorder.formats.files import replacing
from moveorder.formats.records import GameRecord, check_notes
from moveorder.formats.source import MAX_RECORD_LENGTH
from moveorder.games.position import Position, Rules


def format_games(records: Iterable[GameRecord], format: str | None = None) -> str:
    """PDN for checkers, PGN for chess and a transcript for the rest, unless `format` is given."""
    return "".join(_games(records, format, "the games"))


def write_games(path: str | os.PathLike[str], records: Iterable[GameRecord]) -> None:
    """Write the format that the suffix names, or else the game's usual one."""
    _write(Path(path), _games(records, choosing.by_suffix(os.fspath(path)), os.fspath(path)))


def write_positions(path: str | os.PathLike[str], positions: Iterable[Position]) -> None:
    """Write one position on each line, or games without moves if the suffix names their format."""
    format = choosing.by_suffix(os.fspath(path))
    if format and choosing.holds_games(format):
        write_games(path, map(GameRecord, positions))
    else:
        _write(Path(path), _positions(positions, format or "list", os.fspath(path)))


def _write(path: Path, texts: Iterable[str]) -> None:
    with (
        replacing(path.expanduser()) as temporary,
        temporary.open("w", encoding="utf-8", newline="\n") as file,
    ):
        file.writelines(texts)


def _positions(positions: Iterable[Position], format: str, name: str) -> Iterator[str]:
    rules = None
    for position in positions:
        if rules is None:
            rules = position.game
            choosing.check_format(format, rules, name)
            yield lists.header(rules)
        if position.game != rules:
            raise FileError(f"cannot write {name}: it would mix {rules} with {position.game}")
        text = str(position)
        if format == "epd":
            *fields, clock, number = text.split()
            clocks = [] if (clock, number) == ("0", "1") else [f"hmvc {clock}; fmvn {number};"]
            text = " ".join(fields + clocks)
        yield f"{text};\n" if format == "obf" else f"{text}\n"


def _games(records: Iterable[GameRecord], format: str | None, name: str) -> Iterator[str]:
    rest = iter(records)
    if (first := next(rest, None)) is None:
        return
    rules = first.start.game
    format = choosing.check_format(format or choosing.usual_format(rules), rules, name)
    write = _writer(rules, format, name)
    if format == "list":
        yield lists.header(rules)
    for number, record in enumerate(chain([first], rest), start=1):
        try:
            if record.start.game != rules:
                raise InputError(f"it would mix {rules} with {record.start.game}")
            record.positions()  # an illegal move raises
            check_notes(record)
            text = write(record)
            if len(text) > MAX_RECORD_LENGTH:
                raise InputError(f"a record can have at most {MAX_RECORD_LENGTH:,} characters")
        except InputError as error:
            raise FileError(f"cannot write {name}: game {number}: {error}") from None
        yield text


def _writer(rules: Rules, format: str, name: str) -> Callable[[GameRecord], str]:
    if format in ("pdn", "pgn"):
        return partial(portable.write, choosing.dialect_for(rules))
    if format not in ("transcript", "list"):
        usual = choosing.suffix_for(rules)
        raise FileError(f"cannot write {name} as {format}: games of {rules} go in {usual} files")
    return transcript.write if format == "transcript" else _move_list


def _move_list(record: GameRecord) -> str:
    """The moves alone, as other Othello programs take them: `f5d6c3`."""
    rules = record.start.game
    if record.start != rules.start() or not record.moves:
        raise InputError("a move list needs the usual start and at least one move")
    if rules.name == "othello" and not record.moves[-1].is_pass:
        return "".join(str(move) for move in record.moves if not move.is_pass) + "\n"
    return " ".join(map(str, record.moves)) + "\n"

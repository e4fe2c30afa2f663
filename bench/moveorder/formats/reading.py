"""Streams of the games or positions in a file."""

import os
import re
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any

from moveorder.errors import FileError, InputError, MissingExtraError, quote
from moveorder.formats import choosing
from moveorder.formats.records import GameRecord
from moveorder.formats.source import Record, Source
from moveorder.games.notation import OtherGameError
from moveorder.games.position import Position, Rules
from moveorder.games.position import game as find_game
from moveorder.games.problem import Problem
from moveorder.games.traits import traits_of
from moveorder.members import registry

MAX_MESSAGES = 1000


class _Stream:
    """Each iteration begins at the first record, and counts afresh."""

    def __init__(
        self, game: Any, source: Source, format: str | None, skip_bad: bool, ply: int | None = None
    ) -> None:
        self.game = rules = choosing.rules_of(game)
        self.format = choosing.format_of(rules, source, format)
        if ply is not None and (type(ply) is not int or ply < 0):
            raise InputError(f"ply is a whole number from 0, not {quote(ply)}")
        if ply and not choosing.BY_NAME[self.format].holds_games:
            raise FileError(f"{source.name} holds positions, not games: leave out ply")
        self._source, self._skip_bad, self._ply = source, skip_bad, ply
        self.skipped = self.duplicates = self.too_short = 0
        self.errors: list[str] = []  # about the first MAX_MESSAGES of the skipped records

    def _records(self) -> Iterator[Record]:
        self.skipped, self.errors, self.duplicates, self.too_short = 0, [], 0, 0
        first_error, any_good = None, False
        for entry in choosing.entries(self.game, self._source, self.format):
            if not isinstance(entry, FileError):
                any_good = True
                yield entry
                continue
            if not any_good and first_error is None:
                entry = first_error = self._with_true_game(entry)
            if not self._skip_bad:
                raise FileError(str(entry))
            self.skipped += 1
            if len(self.errors) < MAX_MESSAGES:
                self.errors.append(str(entry))
        # Skipping is for the odd record, not for a whole file of another game.
        if not any_good and isinstance(first_error, OtherGameError):
            raise FileError(str(first_error))
        if not any_good and first_error is None:
            raise FileError(f"{self._source.name} holds no game and no position")

    def _with_true_game(self, error: FileError) -> FileError:
        """The error about a file's first record, naming a game that the record would suit."""
        if isinstance(error, OtherGameError):
            return error
        for other, first in _readings(_built_in_games(), self._source):
            if other != self.game and _is_telling(first):
                return OtherGameError(f"{error}. It reads as {other}, not as {self.game}")
        return error

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.game} from {self._source.name} ({self.format})>"


class GameStream(_Stream):
    def __iter__(self) -> Iterator[GameRecord]:
        for record in self._records():
            if isinstance(record, Problem):
                tags = {"Event": record.name} if record.name else {}
                record = GameRecord(record.position, tags=tags, place=record.place)
            yield record


class PositionStream(_Stream):
    def __iter__(self) -> Iterator[Problem]:
        seen: set[Hashable] = set()
        for record in self._records():
            moves = () if isinstance(record, Problem) else record.moves
            if len(moves) < (self._ply or 0):
                self.too_short += 1
                continue
            problem = record if isinstance(record, Problem) else _after(record, self._ply)
            if self._ply is not None and problem is not record:
                if (key := traits_of(self.game).without_history(problem)) in seen:
                    self.duplicates += 1
                    continue
                seen.add(key)
            yield problem


def _after(record: GameRecord, plies: int | None) -> Problem:
    rules, state = record.start.game, record.start.state
    for move in record.moves[:plies]:
        state = rules.engine.after(state, move.code)
    return Problem(Position(rules, state), name=record.tags.get("Event", ""), place=record.place)


def read_games(
    game: Any, path: str | os.PathLike[str], *, skip_bad: bool = False, format: str | None = None
) -> GameStream:
    """The games in a file. A bad record raises `FileError`, or with `skip_bad` is counted."""
    return GameStream(game, Source.of_file(Path(path)), format, skip_bad)


def read_positions(
    game: Any,
    path: str | os.PathLike[str],
    *,
    ply: int | None = None,
    skip_bad: bool = False,
    format: str | None = None,
) -> PositionStream:
    """The positions in a file. A game gives its last one, or that at `ply` if it is new."""
    return PositionStream(game, Source.of_file(Path(path)), format, skip_bad, ply)


def parse_games(
    game: Any, content: bytes | str, name: str = "the text", *, format: str | None = None
) -> list[GameRecord]:
    """The games, at least one, in a file's content. `name` is only for its suffix and messages."""
    return list(stream_games(game, content, name, format=format))


def stream_games(
    game: Any, content: bytes | str, name: str, *, skip_bad: bool = False, format: str | None = None
) -> GameStream:
    """As `read_games`, for a file's content."""
    return GameStream(game, Source(content, name), format, skip_bad)


def game_of(content: bytes | str, name: str) -> Rules | None:
    """The game that a file's header names, or else a built-in one that reads its first record."""
    source = Source(content, name)
    readings = _readings([*_declared_games(source), *_built_in_games()], source)
    suffix = PurePath(source.inner_name).suffix.lower()

    def fit(reading: tuple[Rules, Record]) -> tuple[bool, bool]:
        return _is_telling(reading[1]), choosing.suffix_for(reading[0]) == suffix

    return max(readings, key=fit, default=(None,))[0]


def _readings(games: Iterable[Rules], source: Source) -> Iterator[tuple[Rules, Record]]:
    """The games that can read the first record, each with that record."""
    for rules in games:
        with suppress(InputError, MissingExtraError):
            first = next(choosing.entries(rules, source, choosing.format_of(rules, source)), None)
            if isinstance(first, Record):
                yield rules, first


def _is_telling(record: Record) -> bool:
    """A move or two can be legal anywhere, and any number is the seed of some tree."""
    if isinstance(record, GameRecord):
        return len(record.moves) > 3
    return not re.fullmatch(r"[-0-9 ]+ [A-Z]", str(record.position))


def _declared_games(source: Source) -> Iterator[Rules]:
    """The game in a list's or a transcript's header. A file never gives a plug-in parameters."""
    declared = re.search(r'(?:moveorder list [0-9]+: |"game": *")([^"\n]*)', source.text[:1000])
    with suppress(InputError):
        if declared:
            choice = registry.resolve("game", declared[1])
            if choice.member.plugin is None or not choice.arguments:
                yield find_game(declared[1])


def _built_in_games() -> Iterator[Rules]:
    for name, member in registry.members("game").items():
        if member.plugin is None and not member.needs_argument:
            for players in getattr(member.parameters.get("players"), "choices", [None]):
                yield find_game(name, players=players)

"""What all kinds of knowledge share: their game, their settings and their file."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from moveorder.errors import FileError, InputError, SpecError, quote, suggest, told_as
from moveorder.formats.files import expanded, failing_to, write_file
from moveorder.games.position import Position, Rules
from moveorder.games.position import game as find_game
from moveorder.games.traits import traits_of
from moveorder.knowledge import storage
from moveorder.members import registry
from moveorder.members.digests import version_of
from moveorder.members.parameters import read_parameters
from moveorder.search.fitting import refuse_chance
from moveorder_engines.knowledge import boards
from moveorder_engines.knowledge.move_table import Cursor, MoveTable

if TYPE_CHECKING:
    from moveorder.formats import GameRecord

HEAVIEST = 2**31 - 1  # counts stop here

Location = str | os.PathLike[str]


def rules_text(rules: Rules) -> str:
    """The game's spec without its move limit, on which no knowledge depends."""
    arguments = {key: value for key, value in rules.choice.arguments.items() if key != "move_limit"}
    return str(registry.Choice(rules.choice.member, arguments))


class Knowledge:
    kind: ClassVar[str]  # its key in an agent, and its name in files
    title: ClassVar[str]
    games: ClassVar[tuple[str, ...]] = ()  # the only games that it suits; none means all

    def __init__(self, game: Rules | str, **settings: Any) -> None:
        self.game = find_game(game)
        refuse_chance(self.game, "knowledge", f"the {self.title}")
        if self.games and self.game.name not in self.games:
            games = " and ".join(", ".join(self.games).rsplit(", ", 1))
            raise SpecError(f"the {self.title} is for {games}, not {self.game}")
        parameters = read_parameters(type(self))
        self.settings: dict[str, Any] = {k: parameters[k].check(settings[k]) for k in settings}
        self._seen: dict[Path, str] = {}  # each file's checksum when it was last read or written

    @classmethod
    def new(cls, game: Rules | str, settings: dict[str, Any]) -> Self:
        """From settings that may be those of another kind."""
        valid = read_parameters(cls).keys() - {"game"}
        for key in settings.keys() - valid:
            raise SpecError(f"the {cls.title} has no setting {key!r}. {suggest(key, valid)}")
        return cls(game, **settings)

    @classmethod
    def load(cls, path: Location, game: Rules | None = None) -> Self:
        """Read a file. Raises FileError if it is damaged, of another kind, or not for `game`."""
        stored = storage.read(file := expanded(Path(path)))
        knowledge = cls._restore(stored, game)
        knowledge._seen[file.resolve()] = stored.checksum  # noqa: SLF001
        return knowledge

    @classmethod
    def load_or_new(cls, path: Path, game: Rules, **settings: Any) -> Self:
        """A file that exists must have been made with these settings."""
        knowledge = cls.new(game, settings)
        if os.path.lexists(expanded(path)):
            knowledge = cls.load(path, game)
        for key, value in settings.items():
            if (own := knowledge.settings[key]) != value:
                raise InputError(f"{path} was made with {key}={own}, not {value}")
        return knowledge

    @classmethod
    def shared(cls, given: Any, game: Rules) -> Self:
        """An object as it is, or a file's content, read once for all who will not change it."""
        if isinstance(given, cls):
            if rules_text(given.game) != rules_text(game):
                raise SpecError(f"the {cls.title} is for {rules_text(given.game)}, not {game}")
            return given
        if not isinstance(given, str | os.PathLike):
            raise SpecError(f"{cls.kind} must be a file or a {cls.__name__}, not {quote(given)}")
        with failing_to("read", path := expanded(Path(given))):
            return cls._load_once(path, game, version_of(path))

    # A worker takes turns among all the matches of a run, so it needs room for all their files.
    @classmethod
    @lru_cache(maxsize=64)
    def _load_once(cls, path: Path, game: Rules, _version: object) -> Self:
        return cls.load(path, game)

    @classmethod
    def _restore(cls, stored: storage.Stored, game: Rules | None = None) -> Self:
        cls._check_header(stored, game)
        body = stored.body()
        with told_as(FileError, f"{stored.place} cannot be used", (ValueError, TypeError)):
            knowledge = cls.new(game or stored.header.game, stored.header.settings)
            knowledge._fill(body)  # noqa: SLF001
        return knowledge

    def save(self, path: Location) -> None:
        """Write the file whole or not at all.

        It replaces only one of its own kind and game, and none that has changed since this read it.
        """
        content = bytes(self)
        with storage.claimed(Path(path)) as file:
            try:
                if os.path.lexists(path := expanded(Path(path))):
                    self._check_header(stored := storage.read(path), self.game)
                    if stored.checksum != self._seen.get(file, stored.checksum):
                        raise FileError(f"{path} has changed since this {self.title} was read")
            except FileError as error:
                raise FileError(f"{error}, so it was left as it is") from None
            write_file(file, content)
            self._seen[file] = storage.checksum_of(file)

    def __bytes__(self) -> bytes:
        header = storage.Header(self.kind, rules_text(self.game), self.settings)
        return storage.pack(header, self._body())

    def facts(self) -> dict[str, Any]:
        """Its size and settings, as `moveorder knowledge show` prints them."""
        return {"kind": self.kind, "game": rules_text(self.game), **self.settings}

    def advice(self, state: bytes, depth: int) -> list[int] | None:
        """Its best moves, if any, in place of a search so deep. None where it is not asked."""
        raise NotImplementedError

    def _body(self) -> bytes:
        raise NotImplementedError

    def _fill(self, body: bytes) -> None:
        raise NotImplementedError

    @classmethod
    def _check_header(cls, stored: storage.Stored, game: Rules | None) -> None:
        kind, owner, _ = stored.header
        if kind != cls.kind:
            raise FileError(f"{stored.place} holds knowledge of kind {quote(kind)}, not {cls.kind}")
        if game is not None and owner != rules_text(game):
            raise FileError(f"{stored.place} is for {quote(owner)}, not {rules_text(game)}")

    def _state_of(self, position: Position) -> bytes:
        if not isinstance(position, Position) or rules_text(position.game) != rules_text(self.game):
            raise InputError(f"expected a position of {self.game}, not {quote(position)}")
        return position.state

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[storage.Stored]]:
        return self._restore, (storage.unpack(bytes(self), self.title),)

    def __repr__(self) -> str:
        facts = ", ".join(f"{key}={value}" for key, value in self.facts().items() if key != "kind")
        return f"<{type(self).__name__} {facts}>"


class MoveKnowledge(Knowledge):
    """Moves by position. `len` counts the positions."""

    _symmetric: ClassVar[bool] = True

    def __init__(self, game: Rules | str, **settings: Any) -> None:
        super().__init__(game, **settings)
        shape = getattr(boards, traits_of(self.game).symmetries)
        self.table = MoveTable(shape(self.game.engine), self._symmetric)
        self._cursor = Cursor(self.table)

    def __len__(self) -> int:
        return self.table.positions

    def __bool__(self) -> bool:
        return True

    def facts(self) -> dict[str, Any]:
        return {**super().facts(), "positions": len(self), "moves": self.table.size}

    def _body(self) -> bytes:
        return self.table.dump()

    def _fill(self, body: bytes) -> None:
        self.table.restore(body)


class GameKnowledge(MoveKnowledge):
    """Knowledge that grows by watching whole games."""

    def learn(self, games: "GameRecord | Iterable[GameRecord]") -> int:
        """Learn from a game or from many, such as `read_games` gives. Returns how many."""
        count = 0
        for record in games if isinstance(games, Iterable) else [games]:
            if not hasattr(record, "positions"):
                raise InputError(f"expected games, as from read_games, not {quote(games)}")
            positions = record.positions()
            self._state_of(positions[0])
            winner = positions[-1].winner if record.winner is None else record.winner
            states = [position.state for position in positions]
            self.learn_codes(states, [move.code for move in record.moves], winner)
            count += 1
        return count

    def learn_codes(
        self, states: Sequence[bytes], codes: Sequence[int], winner: int | None
    ) -> None:
        """As `learn`, in the core's terms: `codes[k]` was played in `states[k]`."""
        raise NotImplementedError


def heaviest(entries: Sequence[tuple[int, int, int]]) -> list[int]:
    highest = max((weight for _, weight, _ in entries), default=0)
    return [code for code, weight, _ in entries if weight == highest]

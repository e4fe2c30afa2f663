"""The finished games that are learned from: played here, or read from files."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Annotated, Any, NamedTuple, Self

from pydantic import model_validator

from moveorder.config.sections import Section
from moveorder.errors import InputError
from moveorder.formats import read_games
from moveorder.formats.reading import GameStream
from moveorder.games.position import DRAW, Rules
from moveorder.knowledge.weights.evaluation import usual_features
from moveorder.members import registry
from moveorder.members.parameters import Above, Between
from moveorder.search.subject import changed, settings_of, specs_of
from moveorder.studies.draws import dice_for
from moveorder.studies.learn.tasks import Arena, Outcome, Side, searcher
from moveorder.studies.playing.agent import KNOWLEDGE, Agent

Count = Annotated[int, Between(1, 10_000_000)]

DEFAULT_GAMES = 5000
CURVE_SHARES = (64, 16, 4, 1)  # a curve has a point at each of these fractions of the games
FEWEST_FOR_A_POINT = 20


class Record(NamedTuple):
    start: bytes
    codes: Sequence[int]
    winner: int | None  # None if nobody knows
    opening: int = 0  # this many moves were random, and teach nothing

    @classmethod
    def of(cls, outcome: Outcome, arena: Arena) -> Self:
        start = arena.rules.engine.start()
        return cls(start, array("Q", outcome.codes), outcome.winner, arena.opening_plies)

    def turns(self, rules: Rules) -> Iterator[tuple[bytes, int]]:
        """Each position after the opening, with the move that was played in it."""
        state, after = self.start, rules.engine.after
        for ply, code in enumerate(self.codes):
            if ply >= self.opening:
                yield state, code
            state = after(state, code)


class Split(NamedTuple):
    training: list[Record]
    held_out: list[Record]

    def sizes(self) -> list[int]:
        return curve_sizes(len(self.training))


def curve_sizes(games: int) -> list[int]:
    """How many of the training games each point of a learning curve uses."""
    sizes = [games // share for share in CURVE_SHARES]
    return [size for size in sizes[:-1] if size >= FEWEST_FOR_A_POINT] + sizes[-1:]


class Records(Section):
    """The table `records` of a config."""

    files: list[str] = []
    skip_bad: bool = False
    agent: str | dict[str, Any] | None = None
    games: Count | None = None  # to play, or the most to read
    held_out: Annotated[float, Above(0, 1)] = 0.2

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.files and self.agent is not None:
            raise ValueError("games come from files or from an agent, not from both")
        return self

    def for_game(self, rules: Rules) -> Self:
        if self.files:
            return self
        features = usual_features(rules.name)
        usual = searcher(2, features.name if features else "strength")
        agent = usual if self.agent is None else Agent.of(self.agent)
        agent = changed(agent, dict(specs_of(agent)))
        return self.model_copy(update={"agent": str(agent), "games": self.games or DEFAULT_GAMES})

    def side(self) -> Side:
        agent = Agent.of(self.agent or {})
        for key in settings_of(agent).keys() & {*KNOWLEDGE, "time_limit", "clock", "engine"}:
            raise InputError(f"agent: records must follow from the seed alone, so leave out {key}")
        return Side(agent)

    def collect(self, arena: Arena) -> Split:
        if (source := self.model_dump_json()) not in arena.collected:
            found = islice(self._read(arena), self.games) if self.files else self._play(arena)
            arena.collected[source] = self._split(found, arena.seed)
        split: Split = arena.collected[source]
        return split

    def streams(self, rules: Rules) -> list[GameStream]:
        paths = (registry.locate(name) for name in self.files)
        return [read_games(rules, path, skip_bad=self.skip_bad) for path in paths]

    def _play(self, arena: Arena) -> Iterator[Record]:
        [played] = arena.play("records", [self.side()], None, self.games or 0, keeps_moves=True)
        for [game] in played:
            # A shallow agent often cannot finish a won game, so such a draw labels nothing.
            is_cut_off = game.winner == DRAW and not game.finished
            yield Record.of(game, arena)._replace(winner=None if is_cut_off else game.winner)

    def _read(self, arena: Arena) -> Iterator[Record]:
        for stream in self.streams(arena.rules):
            undecided = 0
            for found in stream:
                if found.winner is None:
                    undecided += 1
                else:
                    codes = array("Q", [move.code for move in found.moves])
                    yield Record(found.start.state, codes, found.winner)
            if undecided or stream.skipped:
                left_out = f"{undecided:,} games with no result, {stream.skipped:,} bad"
                arena.session.say(f"Left out: {left_out}.")

    def _split(self, records: Iterable[Record], seed: int) -> Split:
        """Whole games are held out, and a game that was recorded twice counts once."""
        drawn = {dice_for(seed, each.start.hex(), *each.codes).draw(): each for each in records}
        shuffled = [drawn[key] for key in sorted(drawn)]
        held_out = round(self.held_out * len(shuffled))
        if not 0 < held_out < len(shuffled):
            raise InputError(
                f"records: {len(shuffled):,} distinct games with a result are too few to train on "
                f"some and hold out {self.held_out:.0%}"
            )
        return Split(shuffled[held_out:], shuffled[:held_out])

"""The games that learners ask for, as jobs of the session.

A learner is a function of its seed and of its games' results, and each result is stored under a
hash of what it depends on. So the store is the checkpoint: a run that starts again finds its
games already played, and is soon where it stopped.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from moveorder.games.position import Rules, game
from moveorder.jobs.session import Session
from moveorder.jobs.tasks import Spec, Task
from moveorder.knowledge.weights.evaluation import Weights
from moveorder.knowledge.weights.patterns import Patterns
from moveorder.search.subject import specs_of
from moveorder.studies.draws import stable_hash
from moveorder.studies.match.tasks import PLAY_REVISION
from moveorder.studies.playing.agent import Agent
from moveorder.studies.playing.games import FINISHED, play_game, seated
from moveorder.studies.playing.openings import Opening, draw_openings
from moveorder.studies.playing.player import Player

OPENINGS_IN_A_JOB = 20


def searcher(depth: int, evaluation: str) -> Agent:
    """The agent with which evaluations are compared and trained."""
    return Agent(depth=depth, evaluation=evaluation, ordering="history-ads", ties="random")


class Side(NamedTuple):
    """An agent, and perhaps weights that take the place of its evaluation's."""

    agent: Agent
    weights: Weights | Patterns | None = None

    @classmethod
    def of(cls, depth: int, weights: Weights | Patterns) -> "Side":
        name = weights.features.name if isinstance(weights, Weights) else "patterns"
        return cls(searcher(depth, name), weights)

    def player(self, rules: Rules) -> Player:
        if self.weights is None:
            return Player(self.agent, rules)
        evaluation = self.weights.engine()
        evaluation.attach(rules.engine)
        return Player(self.agent, rules, evaluation)

    def key(self) -> int:
        return stable_hash(str(self.agent), self.weights.text() if self.weights else "")


class Outcome(NamedTuple):
    """A game, for the side that was tried."""

    score: float
    margin: int
    winner: int
    finished: bool  # by the rules of play, not by a limit on moves or repetitions
    codes: list[int]  # empty unless they were asked for


@dataclass(frozen=True)
class PlayOpenings(Task):
    """From a side and some openings, to the outcomes of its games from each in every seating."""

    game: str
    members: tuple[Spec, ...]
    opponent: Side | None  # without one, the side takes every seat
    seed: int
    keeps_moves: bool

    def specs(self) -> Iterable[Spec]:
        return [("game", self.game), *self.members]

    def compute(self, given: tuple[Side, list[Opening]]) -> list[list[Outcome]]:
        side, openings = given
        sides = filter(None, [side, self.opponent])
        tables = seated(game(self.game), *(each.player for each in sides))

        def outcome(opening: Opening, table: tuple[int, ...]) -> Outcome:
            played = play_game(tables[table], opening, (self.seed, stable_hash(*opening.moves)))
            codes, seat = played.codes if self.keeps_moves else [], table.index(0)
            score, margin = played.score(seat), played.margin(seat)
            return Outcome(score, margin, played.winner, played.reason == FINISHED, codes)

        return [[outcome(opening, table) for table in tables] for opening in openings]


@dataclass(frozen=True)
class Arena:
    """What the learners of one run have at hand."""

    session: Session
    rules: Rules
    seed: int
    opening_plies: int
    collected: dict[str, Any] = field(default_factory=dict)  # the records so far, by their source

    def openings(self, purpose: str, number: int) -> list[Opening]:
        """Each purpose has a stream of its own."""
        return draw_openings(self.rules, number, self.opening_plies, self.stream(purpose))

    def stream(self, purpose: str) -> int:
        return stable_hash("learn", self.seed, purpose)

    def play(
        self,
        purpose: str,
        sides: Sequence[Side],
        opponent: Side | None,
        openings: int,
        *,
        keeps_moves: bool = False,
    ) -> list[list[list[Outcome]]]:
        """The outcomes by side, opening and seating. All sides get the same openings."""
        drawn = self.openings(purpose, openings)
        starts = range(0, openings, OPENINGS_IN_A_JOB)
        shares = {first: drawn[first : first + OPENINGS_IN_A_JOB] for first in starts}
        everyone = [*sides, opponent] if opponent else sides
        members = tuple(sorted({spec for side in everyone for spec in specs_of(side.agent)}))
        task = PlayOpenings(str(self.rules), members, opponent, self.stream(purpose), keeps_moves)
        items = [
            {stable_hash(key, first, len(share)): (side, share) for first, share in shares.items()}
            for side, key in ((side, side.key()) for side in sides)
        ]
        settings = {"opponent": opponent and opponent.key(), "members": members}
        jobs = {item: job for of_side in items for item, job in of_side.items()}
        found = self.compute(purpose, settings, task, jobs)
        return [
            [[Outcome(*row) for row in rows] for item in of_side for rows in found[item]]
            for of_side in items
        ]

    def compute(
        self, purpose: str, settings: Mapping[str, Any], task: Task, jobs: Mapping[int, Any]
    ) -> dict[int, Any]:
        """The result of each job, from the store or else from the workers."""
        shared = {"game": str(self.rules), "seed": self.seed, "opening_plies": self.opening_plies}
        settings = {"purpose": purpose, **shared, **settings}
        series = self.session.series(purpose, settings, task, play=PLAY_REVISION)
        self.session.run(purpose, [(series, jobs.items())])
        return self.session.results(series)

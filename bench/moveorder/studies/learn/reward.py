"""Reward and punishment of the weights after each game.

The features in which the winner led are rewarded, and those in which the loser led are punished,
each as far as the result came as a surprise. A weight that has often been corrected moves less.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from moveorder.errors import InputError
from moveorder.games.position import game
from moveorder.jobs.tasks import Task
from moveorder.knowledge.weights.evaluation import Weights
from moveorder.members import registry
from moveorder.members.parameters import Between
from moveorder.studies.draws import stable_hash
from moveorder.studies.learn.learner import DECIMALS, Step, WeightLearner
from moveorder.studies.learn.records import Count, Record
from moveorder.studies.learn.samples import Sample
from moveorder.studies.learn.tasks import Arena, Side
from moveorder.studies.playing.agent import Agent
from moveorder.studies.playing.games import play_game
from moveorder.studies.playing.openings import Opening

GAMES_IN_A_JOB = 100


class Habits(NamedTuple):
    """Each has a row for each phase and a column for each feature."""

    weights: list[list[float]]
    corrections: list[list[float]]  # the sum of their squares


class Reward(WeightLearner):
    games: Count = 2000
    rate: Annotated[float, Between(1e-6, 1000)] = 5.0  # the most that one game moves a weight
    start: str = "zero"  # or "hand-set", or a file
    opponent: str = ""  # by default, itself

    def plan(self) -> list[tuple[Side, int]]:
        return [(self.rival(self.side(self._first_habits().weights)), self.games)]

    def steps(self, arena: Arena) -> Iterator[Step]:
        habits = self._first_habits()
        task = Practise(str(arena.rules), self, arena.stream("practice"))
        openings = arena.openings("practice", self.games)
        settings = self.model_dump(exclude={"games", "start"})
        yield Step(0, self.weights(habits.weights))
        for first in range(0, self.games, GAMES_IN_A_JOB):
            share = openings[first : first + GAMES_IN_A_JOB]
            item = stable_hash(str(habits), len(share))
            found = arena.compute(f"practice {first}", settings, task, {item: (habits, share)})
            habits = Habits(*found[item])
            done = first + len(share)
            if done == self.games or (done // GAMES_IN_A_JOB).bit_count() == 1:
                yield Step(done, self.weights(habits.weights))

    def after_game(self, habits: Habits, sample: Sample) -> Habits:
        expected = (1 + np.tanh(sample.log_odds(self.weights(habits.weights)) / 2)) / 2
        surprise = (sample.results - expected) / max(len(expected), 1)
        correction = np.zeros(np.shape(habits.weights))
        np.add.at(correction, sample.phases(self.from_pieces), surprise[:, None] * sample.features)
        corrections = (habits.corrections + correction**2).round(2 * DECIMALS)
        change = self.rate * correction / np.sqrt(corrections + 10.0**-DECIMALS)
        return Habits((habits.weights + change).round(DECIMALS).tolist(), corrections.tolist())

    def rival(self, itself: Side) -> Side:
        return self.against(self.opponent) if self.opponent else itself

    def _first_habits(self) -> Habits:
        features = self.feature_set
        zeros = [[0.0] * len(features.names) for _ in self.from_pieces]
        if self.start == "zero":
            return Habits(zeros, zeros)
        if self.start == "hand-set":
            given = features.hand_set()
        else:
            given = Weights.read(registry.locate(self.start), features)
        if given.has_products:
            raise InputError(f"start: {self.start} has products, which {self.method} cannot learn")
        if given.from_pieces not in ((0,), self.from_pieces):
            raise InputError(f"start: {self.start} needs phases={list(given.from_pieces)}")
        return Habits((zeros + np.array([*given.terms.values()]).T).tolist(), zeros)


@dataclass(frozen=True)
class Practise(Task):
    """From habits and openings, to the habits after a game from each."""

    game: str
    learner: Reward
    seed: int

    def subjects(self) -> Iterable[Agent]:
        itself = self.learner.against(self.learner.features)
        return itself.agent, self.learner.rival(itself).agent

    def compute(self, given: tuple[Habits, list[Opening]]) -> Habits:
        habits, openings = given
        learner, rules = self.learner, game(self.game)
        for number, opening in enumerate(openings):
            itself = learner.side(habits.weights)
            players = [itself.player(rules), learner.rival(itself).player(rules)]
            seed = self.seed, stable_hash(*opening.moves)
            played = play_game(players[::-1] if number % 2 else players, opening, seed)
            record = Record(opening.start, played.codes, played.winner, len(opening.moves))
            habits = learner.after_game(habits, Sample.of([record], learner.feature_set, rules))
        return habits

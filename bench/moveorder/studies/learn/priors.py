"""A move prior: a rating for each move, by which it is chosen over the other legal moves.

The model is Bradley and Terry's. A move's chance is its strength over the total strength of the
legal moves, so being chosen over good moves counts for more than being chosen over bad ones.
"""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from moveorder.errors import InputError
from moveorder.games.position import Move, Rules
from moveorder.knowledge.weights.prior import Prior, RatedMove
from moveorder.studies.learn.learner import RecordLearner, Step
from moveorder.studies.learn.records import Record
from moveorder.studies.learn.samples import Floats
from moveorder.studies.learn.tasks import Arena
from moveorder_engines.core import PASS_IDENTITY

ROUNDS = 50
RATING_SCALE = 400  # points for a factor of ten in strength, as in Elo


@dataclass(frozen=True)
class Choices:
    """Turns with several legal moves, by the moves' identities."""

    offered: NDArray[np.int64]  # the legal moves of all turns, one turn after another
    lengths: NDArray[np.int64]
    chosen: NDArray[np.int64]
    examples: dict[int, Move]  # a move for each identity

    @classmethod
    def of(cls, records: Sequence[Record], rules: Rules, winners_only: bool) -> Self:
        game = rules.engine
        offered, lengths, chosen = array("Q"), array("q"), array("Q")
        for record in records:
            for state, code in record.turns(rules):
                legal = game.legal_moves(state)
                if len(legal) > 1 and not (winners_only and game.turn(state) != record.winner):
                    offered.extend(legal)
                    lengths.append(len(legal))
                    chosen.append(code)
        moves = [Move(rules, code) for code in np.unique(offered)[::-1].tolist()]
        return cls(
            _identities(offered),
            np.asarray(lengths),
            _identities(chosen),
            {move.identity: move for move in moves},
        )

    def fit(self, identities: int) -> Floats:
        """Ratings, by minorisation. Each move also wins once and loses once to one rated 0."""
        wins = np.bincount(self.chosen, minlength=identities) + 1
        strengths = np.ones(identities)
        for _ in range(ROUNDS):
            shares = (1 / self._by_turn(np.add, strengths[self.offered])).repeat(self.lengths)
            strengths = wins / (np.bincount(self.offered, shares, identities) + 2 / (strengths + 1))
        return np.round(RATING_SCALE * np.log10(strengths))

    def accuracy(self, ratings: Floats) -> float:
        """How often the chosen move is rated highest. Equal moves share the credit."""
        highest = self._by_turn(np.maximum, ratings[self.offered])
        ties = self._by_turn(np.add, 1.0 * (ratings[self.offered] == highest.repeat(self.lengths)))
        return float(np.mean((ratings[self.chosen] == highest) / ties))

    def log_loss(self, ratings: Floats) -> float:
        strengths = 10 ** (ratings / RATING_SCALE)
        totals = self._by_turn(np.add, strengths[self.offered])
        return float(np.mean(np.log(totals / strengths[self.chosen])))

    def _by_turn(self, operation: np.ufunc, values: Floats) -> Floats:
        return operation.reduceat(values, self.lengths.cumsum() - self.lengths)


class MovePrior(RecordLearner):
    moves: Literal["all", "winner"] = "all"

    def steps(self, arena: Arena) -> Iterator[Step]:
        rules, split = arena.rules, self.records.collect(arena)
        identities = rules.players << rules.engine.action_bits
        held_out = Choices.of(split.held_out, rules, self.moves == "winner")
        for games in split.sizes():
            choices = Choices.of(split.training[:games], rules, self.moves == "winner")
            if len(choices.chosen) and len(held_out.chosen):
                ratings = choices.fit(identities)
                yield Step(
                    games,
                    _prior(rules, choices, ratings),
                    accuracy=held_out.accuracy(ratings),
                    baseline=held_out.accuracy(np.zeros(identities)),
                    log_loss=held_out.log_loss(ratings),
                )
            elif games == len(split.training):
                whose = "a winner" if self.moves == "winner" else "a player"
                raise InputError(f"it needs more games in which {whose} has a choice of moves")


def _identities(codes: "array[int]") -> NDArray[np.int64]:
    return np.asarray(np.asarray(codes) & PASS_IDENTITY, np.int64)


def _prior(rules: Rules, choices: Choices, ratings: Floats) -> Prior:
    actions = 1 << rules.engine.action_bits
    moves = [
        RatedMove(move.seat, identity % actions, str(move), int(ratings[identity]))
        for identity, move in choices.examples.items()
    ]
    moves.sort(key=lambda move: (move.seat, -move.rating, move.action))
    return Prior(str(rules), str(rules.start()), tuple(moves))

"""Positions as rows of features, labelled by how their game ended for the seat to move."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from moveorder.games.position import DRAW, Rules
from moveorder.knowledge.weights.evaluation import FeatureSet, Weights
from moveorder.studies.learn.records import Record

Floats = NDArray[np.float64]

# A fitted evaluation is this many times the natural logarithm of the odds of winning.
SCALE = 100


class Sample(NamedTuple):
    pieces: NDArray[np.int16]
    features: NDArray[np.int16]
    results: Floats  # 1, 0.5 or 0
    games: NDArray[np.int64]  # the number of each position's game

    @classmethod
    def of(cls, records: Iterable[Record], features: FeatureSet, rules: Rules) -> Self:
        engine, turn = features.engine(), rules.engine.turn
        tables, results, lengths = [], [], []
        for record in records:
            states = [] if record.winner is None else [state for state, _ in record.turns(rules)]
            tables.append(engine.rows(states))
            results += [
                0.5 if record.winner == DRAW else turn(at) == record.winner for at in states
            ]
            lengths.append(len(states))
        rows = np.frombuffer(b"".join(tables), np.intc).astype(np.int16)
        table = rows.reshape(-1, 1 + len(features.names))
        games = np.arange(len(lengths)).repeat(lengths)
        return cls(table[:, 0], table[:, 1:], np.array(results, float), games)

    def where(self, chosen: NDArray[np.bool_]) -> "Sample":
        columns: Iterable[Any] = self
        return Sample(*(column[chosen] for column in columns))

    def joined(self, other: "Sample") -> "Sample":
        columns: Iterable[Any] = zip(self, other, strict=True)
        return Sample(*map(np.concatenate, columns))

    def phases(self, from_pieces: Sequence[int]) -> NDArray[np.intp]:
        return np.searchsorted(from_pieces, self.pieces, side="right") - 1

    def log_odds(self, weights: Weights) -> Floats:
        """The evaluation of each position, unrounded, over SCALE."""
        column = dict(zip(weights.features.names, self.features.T, strict=True))
        phases = self.phases(weights.from_pieces)
        total = np.zeros(len(phases))
        for term, row in weights.terms.items():
            part = np.array(row)[phases]
            for name in term.split("*"):
                part *= column[name]
            total += part
        return total / SCALE

    def accuracy(self, weights: Weights) -> float:
        """How often the sign names the winner, in games that have one. A zero counts half."""
        decided = self.where(self.results != 0.5)
        agrees = np.sign(decided.log_odds(weights)) * np.sign(decided.results - 0.5)
        return float(agrees.mean() + 1) / 2 if len(agrees) else np.nan

    def log_loss(self, weights: Weights) -> float:
        odds = self.log_odds(weights)
        return float(np.mean(np.logaddexp(0, odds) - self.results * odds)) if len(odds) else np.nan

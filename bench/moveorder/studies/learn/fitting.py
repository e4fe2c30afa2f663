"""Regression and the Bayesian discriminant: weights fitted to labelled positions."""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import Annotated, Literal, Self

import numpy as np

from moveorder.errors import InputError, import_extra
from moveorder.games.position import Rules
from moveorder.knowledge.weights.evaluation import Weights
from moveorder.members.parameters import Between
from moveorder.studies.learn.learner import RecordLearner, Step, WeightLearner
from moveorder.studies.learn.records import Count, Record
from moveorder.studies.learn.samples import SCALE, Floats, Sample
from moveorder.studies.learn.tasks import Arena, Side

# With fewer won or lost positions than this, a phase takes the fit of the whole game.
FEWEST_POSITIONS = 50
# The variance of rounding to a whole number. It keeps a feature that never varies harmless.
LEAST_VARIANCE = 1 / 12
CONSTANT = "tempo"  # the feature that is always 1


class Fitter(RecordLearner, WeightLearner):
    refits: Annotated[int, Between(0, 1000)] = 0
    refit_openings: Count = 250
    opponent: str = ""  # in refits; by default, the hand-set weights

    def for_game(self, rules: Rules) -> Self:
        ready = super().for_game(rules)
        return ready.model_copy(update={"opponent": self.opponent or ready.features})

    def plan(self) -> list[tuple[Side, int]]:
        return [(self.against(self.opponent), 2 * self.refits * self.refit_openings)]

    def steps(self, arena: Arena) -> Iterator[Step]:
        split, opponent = self.records.collect(arena), self.against(self.opponent)
        sample, held_out = (Sample.of(part, self.feature_set, arena.rules) for part in split)
        baseline = held_out.accuracy(self.feature_set.hand_set())

        def step(games: int, weights: Weights, remark: str = "") -> Step:
            accuracy, loss = held_out.accuracy(weights), held_out.log_loss(weights)
            return Step(games, weights, remark, accuracy, baseline, loss)

        if not _is_enough(sample):
            raise InputError(
                f"the {len(split.training):,} training games have fewer than {FEWEST_POSITIONS} "
                "won and lost positions: it needs more games that are not drawn"
            )
        for games in split.sizes():
            if _is_enough(part := sample.where(sample.games < games)):
                yield step(games, weights := self.fit(part))
        for refit in range(1, self.refits + 1):
            sides, openings = [Side.of(self.depth, weights)], self.refit_openings
            [played] = arena.play(f"refit {refit}", sides, opponent, openings, keeps_moves=True)
            failed = [Record.of(game, arena) for pair in played for game in pair if game.score < 1]
            sample = sample.joined(Sample.of(failed, self.feature_set, arena.rules))
            games += 2 * openings
            weights = self.fit(sample)
            yield step(games, weights, f"refit on {len(failed):,} lost or drawn")

    def fit(self, sample: Sample) -> Weights:
        phases = sample.phases(self.from_pieces)
        parts = (sample.where(phases == phase) for phase in range(len(self.from_pieces)))
        rows = [self.log_odds(part if _is_enough(part) else sample) for part in parts]
        return self.weights(SCALE * np.array(rows), self.terms())

    def terms(self) -> list[str]:
        return list(self.feature_set.names)

    def log_odds(self, sample: Sample) -> Floats:
        """The coefficient of each term in the log odds that the seat to move wins."""
        raise NotImplementedError


class Regression(Fitter):
    """Logistic regression, in which a draw is half a win and half a loss."""

    penalty: Annotated[float, Between(1e-6, 1e9)] = 10.0

    def for_game(self, rules: Rules) -> Self:
        import_extra("sklearn", "learn", "regression")
        return super().for_game(rules)

    def log_odds(self, sample: Sample) -> Floats:
        model = import_extra("sklearn.linear_model", "learn", "regression").LogisticRegression(
            C=1 / self.penalty, fit_intercept=False, solver="newton-cholesky", tol=1e-10
        )
        won, lost = sample.results > 0, sample.results < 1
        model.fit(
            np.concatenate([sample.features[won], sample.features[lost]], dtype=float),
            np.repeat([1, 0], [won.sum(), lost.sum()]),
            sample_weight=np.concatenate([sample.results[won], 1 - sample.results[lost]]),
        )
        return np.array(model.coef_[0])


class Discriminant(Fitter):
    """Bayes' rule between a normal distribution of won positions and one of lost positions."""

    covariance: Literal["separate", "shared"] = "separate"

    def terms(self) -> list[str]:
        pairs = combinations_with_replacement(self._varying(), 2)
        products = map("*".join, pairs) if self.covariance == "separate" else ()
        return [*self._varying(), CONSTANT, *products]

    def log_odds(self, sample: Sample) -> Floats:
        columns = [self.feature_set.names.index(name) for name in self._varying()]
        classes = [sample.features[sample.results == result][:, columns] for result in (1, 0)]
        shares = np.array([len(rows) for rows in classes]) / sum(map(len, classes))
        floor = LEAST_VARIANCE * np.eye(len(columns))
        spreads = [np.cov(rows.T, bias=True) + floor for rows in classes]
        if self.covariance == "shared":
            spreads = [np.average(spreads, axis=0, weights=shares)] * 2
        won, lost = map(_log_density, (rows.mean(axis=0) for rows in classes), spreads, shares)
        return (won - lost)[: len(self.terms())]

    def _varying(self) -> list[str]:
        return [name for name in self.feature_set.names if name != CONSTANT]


def _log_density(mean: Floats, covariance: Floats, share: float) -> Floats:
    """As a polynomial in the features: its linear terms, its constant, then its products."""
    precision = np.linalg.inv(covariance)
    linear = precision @ mean
    constant = np.log(share) - (mean @ linear + np.linalg.slogdet(covariance)[1]) / 2
    products = np.diag(precision.diagonal() / 2) - precision
    return np.concatenate([linear, [constant], products[np.triu_indices(len(mean))]])


def _is_enough(sample: Sample) -> bool:
    return all(np.sum(sample.results == result) >= FEWEST_POSITIONS for result in (0, 1))

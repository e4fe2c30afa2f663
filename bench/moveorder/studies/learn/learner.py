"""What all learners share. A learner is its table in a config, and yields its progress."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pydantic import field_validator

from moveorder.config.sections import Depth, Section
from moveorder.errors import InputError
from moveorder.games.position import Rules
from moveorder.games.traits import games_where
from moveorder.knowledge.weights.evaluation import (
    FeatureSet,
    Weights,
    check_phases,
    feature_set,
    usual_features,
)
from moveorder.knowledge.weights.patterns import Patterns
from moveorder.knowledge.weights.policy import Policy
from moveorder.knowledge.weights.prior import Prior
from moveorder.studies.learn.records import Records
from moveorder.studies.learn.tasks import Arena, Side, searcher
from moveorder_engines.core import LARGEST_EVALUATION

MOST_PHASES = 20
# Learned weights are rounded to this many decimals, which hides the last bits of the arithmetic.
DECIMALS = 3

Learned = Weights | Patterns | Prior | Policy


class Step(NamedTuple):
    """A point of a learning curve."""

    games: int  # played or read so far
    learned: Learned
    remark: str = ""
    accuracy: float = math.nan  # these three are measured on the held-out games
    baseline: float = math.nan  # the accuracy that needs no learning
    log_loss: float = math.nan
    rows: pd.DataFrame | None = None  # what it learned from, if that is to be exported


class Learner(Section):
    method: str

    def for_game(self, rules: Rules) -> Self:
        """With the defaults that depend on the game. Raises InputError if it cannot learn it."""
        return self

    def plan(self) -> list[tuple[Side, int]]:
        """Who plays about how many games, apart from records. It opens the files that it needs."""
        return []

    def untrained(self, rules: Rules) -> Learned:
        """Something of the kind that it learns."""
        return Prior(str(rules), str(rules.start()), ())

    def steps(self, arena: Arena) -> Iterator[Step]:
        """The last one is the result."""
        raise NotImplementedError


class RecordLearner(Learner):
    records: Records = Records()

    @property
    def uses_records(self) -> bool:
        return True

    def for_game(self, rules: Rules) -> Self:
        return super().for_game(rules).model_copy(update={"records": self.records.for_game(rules)})


class WeightLearner(Learner):
    features: str = ""
    phases: Any = 1  # how many, of equal width; or the pieces at which each starts
    depth: Depth = 2  # of the games that it plays

    @field_validator("phases")
    @classmethod
    def _check_phases(cls, given: Any) -> Any:
        if isinstance(given, list):
            check_phases(given)
        elif type(given) is not int or not 1 <= given <= MOST_PHASES:
            raise ValueError(f"must be from 1 to {MOST_PHASES}, or a list such as [0, 20, 40]")
        return given

    def for_game(self, rules: Rules) -> Self:
        features = feature_set(self.features) if self.features else usual_features(rules.name)
        if features is None or rules.name not in features.games:
            games = features.games if features else sorted(games_where(lambda own: own.features))
            raise InputError(
                f"{self.features or self.method} is for {', '.join(games)}, not {rules.name}"
            )
        return self.model_copy(update={"features": features.name})

    @property
    def feature_set(self) -> FeatureSet:
        return feature_set(self.features)

    @property
    def from_pieces(self) -> tuple[int, ...]:
        if isinstance(self.phases, list):
            return tuple(self.phases)
        fewest, most = self.feature_set.pieces
        later = range(1, self.phases)
        return (0, *(fewest + (most - fewest) * phase // self.phases for phase in later))

    def weights(self, by_phase: ArrayLike, terms: Sequence[str] = ()) -> Weights:
        """From a row for each phase, with a column for each term; by default, for each feature."""
        table = np.reshape(np.asarray(by_phase, float), (len(self.from_pieces), -1))
        columns = table.clip(-LARGEST_EVALUATION, LARGEST_EVALUATION).round(DECIMALS).T.tolist()
        rows = dict(zip(terms or self.feature_set.names, map(tuple, columns), strict=True))
        return Weights(self.feature_set, self.from_pieces, rows)

    def untrained(self, rules: Rules) -> Weights:
        return self.feature_set.hand_set()

    def side(self, by_phase: ArrayLike) -> Side:
        return Side.of(self.depth, self.weights(by_phase))

    def against(self, evaluation: str) -> Side:
        return Side(searcher(self.depth, evaluation))

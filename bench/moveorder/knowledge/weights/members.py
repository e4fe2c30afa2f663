"""The members that read what a learner writes. Without a file, weights are the hand-set ones."""

from functools import wraps
from pathlib import Path
from typing import Any

from moveorder.knowledge.weights.evaluation import FEATURE_SETS, FeatureSet, Weights
from moveorder.knowledge.weights.patterns import Patterns, shipped
from moveorder.knowledge.weights.policy import Settings
from moveorder.knowledge.weights.prior import Prior
from moveorder.members.registry import built_in
from moveorder.search.parts import ForGame


def _register(features: FeatureSet) -> None:
    def build(weights: Path | None = None) -> Any:
        return (Weights.read(weights, features) if weights else features.hand_set()).engine()

    build.__doc__ = features.summary
    built_in("evaluation", features.name, revision=features.revision, games=features.games)(build)


for _features in FEATURE_SETS.values():
    _register(_features)


@built_in("evaluation", "patterns", revision=1, features=("board",))
def patterns(file: Path | None = None) -> Any:
    """A sum of learned tables over tuples of cells. Without a file, Othello's."""
    return (Patterns.read(file) if file else shipped()).engine()


@built_in("ordering", "prior", revision=1)
def prior(file: Path) -> Any:
    """Moves by ratings learned from game records."""
    return Prior.read(file).engine(file)


@built_in("ordering", "policy", revision=5)
@wraps(Settings, updated=())
def policy(**given: Any) -> ForGame:
    return ForGame(Settings(**given).engine)

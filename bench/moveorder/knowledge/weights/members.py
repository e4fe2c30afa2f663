"""The members that read what a learner writes. Without a file, weights are the hand-set ones."""

from pathlib import Path
from typing import Any

from moveorder.knowledge.weights.evaluation import FEATURE_SETS, FeatureSet, Weights
from moveorder.knowledge.weights.prior import Prior
from moveorder.members.registry import built_in


def _register(features: FeatureSet) -> None:
    def build(weights: Path | None = None) -> Any:
        return (Weights.read(weights, features) if weights else features.hand_set()).engine()

    build.__doc__ = features.summary
    built_in("evaluation", features.name, revision=features.revision, games=features.games)(build)


for _features in FEATURE_SETS.values():
    _register(_features)


@built_in("ordering", "prior", revision=1)
def prior(file: Path) -> Any:
    """Moves by ratings learned from game records."""
    return Prior.read(file).engine(file)

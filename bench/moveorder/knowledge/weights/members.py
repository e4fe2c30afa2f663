"""The members that read what a learner writes. Without a file, weights are the hand-set ones."""

from pathlib import Path
from typing import Any

from moveorder.knowledge.weights.evaluation import FEATURE_SETS, Weights
from moveorder.knowledge.weights.prior import Prior
from moveorder.members.registry import built_in


def _evaluation(name: str, summary: str, *, revision: int) -> None:
    features = FEATURE_SETS[name]

    def build(weights: Path | None = None) -> Any:
        return (Weights.read(weights, features) if weights else features.hand_set()).engine()

    build.__doc__ = summary
    built_in("evaluation", name, revision=revision, games=features.games)(build)


_evaluation(
    "othello-features",
    "A weighted sum of square classes, mobility, frontier and stability.",
    revision=1,
)
_evaluation(
    "checkers-features", "A weighted sum of material, centre, advance and back row.", revision=1
)
_evaluation(
    "samuel-features",
    "The checkers features with mobility, threats and Samuel-style combined terms.",
    revision=1,
)


@built_in("ordering", "prior", revision=1)
def prior(file: Path) -> Any:
    """Moves by ratings learned from game records."""
    return Prior.read(file).engine(file)

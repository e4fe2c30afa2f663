"""The built-in evaluations."""

from typing import Any

from moveorder.members.registry import built_in
from moveorder_engines import load


@built_in("evaluation", "strength", revision=1)
def strength() -> Any:
    """The sum of the root seat's leads in strength over each opponent. The default."""
    return load("evaluations.strength").Strength()


@built_in("evaluation", "lead", revision=1)
def lead() -> Any:
    """The root seat's lead in strength over its strongest opponent."""
    return load("evaluations.strength").Strength(against_leader=True)


@built_in("evaluation", "own-strength", revision=1, yields=True)
def own_strength() -> Any:
    """The root seat's strength, whatever the others have."""
    return load("evaluations.strength").OwnStrength()

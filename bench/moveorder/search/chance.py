"""The one place that says what cannot work in a game with chance."""

from moveorder.errors import SpecError
from moveorder.games.position import Rules
from moveorder.members.algorithms import Expectimax
from moveorder.search.subject import (
    END,
    Model,
    Subject,
    algorithm_of,
    changed,
    names_of,
    preset_hint,
)

USUAL_SEARCH = "star2"
_REASONS = {
    "solving": "no search reaches the end of every roll, and a mean proves nothing",
    "knowledge": "it holds lines and values that dice would not repeat",
    "learning": "what is learned comes from games in which every turn is a choice",
    "tree": "trees are recorded for the alpha-beta family only",
    "selectivity": "its margins and tests do not hold for a mean",
    "algorithm": "it would take a roll for a choice. Use expectimax, star1 or star2",
    "minimal": "it gives the least tree of alpha-beta. Use oracle for a best move first",
}
_ORDERINGS = {"minimal": "minimal", "policy": "learning", "prior": "learning"}


def refuse_chance(rules: Rules, kind: str, name: str = "") -> None:
    if rules.has_chance:
        raise SpecError(_sentence(rules, kind, name or kind))


def with_usual_search(subject: Model, rules: Rules) -> Model:
    """Where none is named. Alpha-beta is refused by name, like the rest of its family."""
    if rules.has_chance and "algorithm" not in vars(subject) and not subject.engine:
        return changed(subject, {"algorithm": USUAL_SEARCH})
    return subject


def objection_of_chance(subject: Subject, rules: Rules) -> str | None:
    subject = with_usual_search(subject, rules)
    algorithm = algorithm_of(subject)
    knows_rolls = isinstance(algorithm.build(), Expectimax)
    if knows_rolls and rules.players != 2:
        return f"algorithm {algorithm} is for two players, and {rules} has {rules.players}"
    if not rules.has_chance:
        return None
    if subject.depth == END:
        return _sentence(rules, "solving", "solving")
    for name in names_of(subject, "selectivity"):
        hint = preset_hint(subject, "selectivity")
        return _sentence(rules, "selectivity", f"the selectivity {name}") + hint
    if not knows_rolls:
        hint = preset_hint(subject, "algorithm")
        return _sentence(rules, "algorithm", f"the algorithm {subject.algorithm}") + hint
    for name in (name for name in names_of(subject, "ordering") if name in _ORDERINGS):
        return _sentence(rules, _ORDERINGS[name], f"the ordering {name}")
    return None


def _sentence(rules: Rules, kind: str, name: str) -> str:
    return f"{rules} has chance, under which {name} cannot work: {_REASONS[kind]}"

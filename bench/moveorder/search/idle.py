"""Settings that would do nothing beside a subject's others, or in a game."""

from collections.abc import Iterator
from itertools import pairwise

from moveorder.errors import SpecError
from moveorder.games.position import Rules
from moveorder.members.switches import AIDS, DEEPENING, TABLE
from moveorder.search.subject import END, Subject, algorithm_of, names_of, preset_hint

# The members that read what the search keeps.
_READERS = {
    ("ordering", "tt"): TABLE,
    ("ordering", "refutation"): DEEPENING,
    ("selectivity", "singular"): TABLE,
}


def refuse_idle_anywhere(subject: Subject) -> None:
    for key, sentence in () if subject.engine else _idle_anywhere(subject):
        raise SpecError(f"{key}: {sentence}{preset_hint(subject, key)}")


def refuse_idle(subject: Subject, rules: Rules) -> None:
    """In this game. An experiment allows such a setting if it acts in another of its cases."""
    for sentence in idle_in_game(subject, rules):
        raise SpecError(sentence)


def idle_in_game(subject: Subject, rules: Rules) -> list[str]:
    found = () if subject.engine else _idle_in(subject, rules)
    return [f"{name} has no effect in {rules}: {reason}" for name, reason in found]


def _idle_anywhere(subject: Subject) -> Iterator[tuple[str, str]]:
    algorithm = algorithm_of(subject)
    search = algorithm.build()
    for sentence in algorithm.idle(solves=subject.depth == END, has_table=search.has_table):
        yield "algorithm", sentence
    for kind in "ordering", "selectivity":
        for name in names_of(subject, kind):
            if (need := _READERS.get((kind, name))) and not need.acts(search):
                yield kind, f"{name} does nothing {need.otherwise} to the algorithm"
    for first, second in pairwise(names_of(subject, "ordering")):
        if first in ("reverse", "random") and second not in ("none", "random"):
            yield "ordering", f"{second} does nothing after {first}, which leaves no ties"


def _idle_in(subject: Subject, rules: Rules) -> Iterator[tuple[str, str]]:
    algorithm, game = algorithm_of(subject), rules.engine
    has_layers = algorithm.value("opponents") == "best-reply" and not game.has_own_turns
    if "threat-ads" in names_of(subject, "ordering") and not (has_layers and rules.players > 2):
        yield "threat-ads", "it orders the several opponents of a Best-Reply Search"
    if algorithm.value("repetition") and game.has_history:
        yield "repetition", "its positions hold their history, and it has its own rule"
    if game.has_own_turns and "null-move" in names_of(subject, "selectivity"):
        yield "null-move", "a game that keeps its own turns has no pass to try"
    aids = [name for name in AIDS if algorithm.value(name)]
    for name in aids if len(aids) < len(AIDS) else ():  # all four ask for whatever it offers
        if name not in game.aids():
            yield name, "it does not offer that aid"

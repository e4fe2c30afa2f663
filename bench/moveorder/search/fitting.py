"""What a subject's defaults stand for in a game, and which of its members do not fit together."""

from collections.abc import Iterator
from itertools import chain

from moveorder.errors import SpecError
from moveorder.games.position import Rules
from moveorder.games.traits import traits_of
from moveorder.members import registry, spec
from moveorder.members.algorithms import Expectimax, TwoSided
from moveorder.search.subject import (
    END,
    Model,
    Subject,
    algorithm_of,
    changed,
    names_of,
    preset_hint,
)

_BEST_REPLY = ("best-reply", "brs", "brs-plus")
_PLAIN = ("alpha-beta", "alpha-beta(opponents=paranoid)")
REFERENCES = ("minimal", "oracle", "worst")  # orderings whose own work is not counted

# What cannot work in a game with chance, and what takes its place.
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


def fitted(subject: Model, rules: Rules) -> Model:
    """With the evaluation and the algorithm that this game really gets."""
    subject, keys = with_usual_search(subject, rules), {}
    if (evaluation := evaluation_for(subject.evaluation, rules)) is not subject.evaluation:
        keys["evaluation"] = evaluation
    for objection in _out_of_turn(subject.algorithm, rules):
        raise SpecError(objection)
    is_paranoid = rules.engine.has_own_turns and rules.players > 2
    if is_paranoid and registry.resolve("algorithm", subject.algorithm).value("opponents"):
        [call] = spec.parse(subject.algorithm)
        keys["algorithm"] = str(spec.Call(call.name, {**call.arguments, "opponents": "paranoid"}))
    return changed(subject, keys) if keys else subject


def evaluation_for(given: object, rules: Rules) -> object:
    own = traits_of(rules).evaluation
    return own if own and isinstance(given, str) and given == Subject.evaluation else given


def refuse_misfits(subject: Subject, rules: Rules, plays: bool) -> None:
    for objection in chain(
        filter(None, [objection_of_chance(subject, rules)]),
        _out_of_turn(subject.algorithm, rules),
        _against_references(subject, plays),
        _against_solving(subject, rules) if subject.depth == END else (),
        _against_algorithm(subject, rules),
    ):
        raise SpecError(objection)


def _out_of_turn(algorithm: str, rules: Rules) -> Iterator[str]:
    """Where it is asked for by name. Left to itself, the core is paranoid in such a game."""
    is_paranoid = rules.engine.has_own_turns and not rules.has_chance
    for call in spec.parse(algorithm) if is_paranoid else ():
        if call.name in _BEST_REPLY or call.arguments.get("opponents") == "best-reply":
            yield (
                f"algorithm {algorithm}: Best-Reply Search moves out of turn, and {rules} keeps "
                "its own turn order. Use alpha-beta, which is paranoid here, or maxn"
            )


def _against_algorithm(subject: Subject, rules: Rules) -> Iterator[str]:
    algorithm, hint = algorithm_of(subject), preset_hint(subject, "algorithm")
    if algorithm.value("quiescence") and not rules.engine.has_forcing_moves:
        yield f"algorithm {subject.algorithm}: {rules.name} has no quiescence search{hint}"
    selectivity = "+".join(names_of(subject, "selectivity"))
    if (selectivity or subject.depth == END) and not isinstance(algorithm.build(), TwoSided):
        asked = f"selectivity {selectivity}" if selectivity else "solving"
        yield f"{asked} is for the alpha-beta family, not {algorithm}"
    if selectivity and algorithm.value("early") != "none":
        yield (
            f"algorithm {algorithm}: a selectivity needs the whole order of a node's moves, "
            f"so leave out `early`{hint}"
        )


def _against_references(subject: Subject, plays: bool) -> Iterator[str]:
    names, algorithm = names_of(subject, "ordering"), algorithm_of(subject)
    for name in (name for name in names if name in REFERENCES):
        knows = f"ordering {name} knows the values of a search to a fixed depth, and not those"
        if algorithm.value("quiescence"):
            yield f"{knows} with quiescence"
        if subject.depth == END:
            yield f"{knows} at the end of the game"
    if "minimal" not in names:
        return
    gives = "ordering minimal gives the least tree of plain alpha-beta to a fixed depth"
    if len(names) > 1:
        yield f"{gives}, and is no bound in a stack: use it alone"
    if plays:
        yield f"{gives}, and is no bound in a played game, whose rules may end a line early"
    if names_of(subject, "selectivity"):
        yield f"{gives}, and is no bound with a selectivity{preset_hint(subject, 'selectivity')}"
    if str(algorithm) not in _PLAIN:
        yield f"{gives}, and is no bound for {algorithm}{preset_hint(subject, 'algorithm')}"


def _against_solving(subject: Subject, rules: Rules) -> Iterator[str]:
    if rules.players != 2:
        yield f"only a game of two players can be solved, and not {rules}"
    if names_of(subject, "selectivity"):
        yield "a selective search proves nothing: leave out the selectivity to solve"
    is_limited = subject.node_limit or subject.time_limit
    if not is_limited and rules.engine.moves_left(rules.start().state) is None:
        yield f"a game of {rules.name} need not end: to solve it, give a node_limit or a time_limit"


def refuse_chance(rules: Rules, kind: str, name: str = "") -> None:
    if rules.has_chance:
        raise SpecError(_under_chance(rules, kind, name or kind))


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
        return _under_chance(rules, "solving", "solving")
    for name in names_of(subject, "selectivity"):
        hint = preset_hint(subject, "selectivity")
        return _under_chance(rules, "selectivity", f"the selectivity {name}") + hint
    if not knows_rolls:
        hint = preset_hint(subject, "algorithm")
        return _under_chance(rules, "algorithm", f"the algorithm {subject.algorithm}") + hint
    for name in (name for name in names_of(subject, "ordering") if name in _ORDERINGS):
        return _under_chance(rules, _ORDERINGS[name], f"the ordering {name}")
    return None


def _under_chance(rules: Rules, kind: str, name: str) -> str:
    return f"{rules} has chance, under which {name} cannot work: {_REASONS[kind]}"

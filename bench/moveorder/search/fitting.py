"""What a subject's defaults stand for in a game that they do not suit."""

from moveorder.errors import SpecError
from moveorder.games.position import Rules
from moveorder.games.traits import traits_of
from moveorder.members import registry, spec
from moveorder.search.subject import Model, Subject, changed

_BEST_REPLY = ("best-reply", "brs", "brs-plus")


def fitted(subject: Model, rules: Rules) -> Model:
    """With the evaluation and the algorithm that this game really gets."""
    keys = {
        "evaluation": evaluation_for(subject.evaluation, rules),
        "algorithm": _algorithm_for(subject.algorithm, rules),
    }
    new = {key: value for key, value in keys.items() if value is not getattr(subject, key)}
    return changed(subject, new) if new else subject


def evaluation_for(given: object, rules: Rules) -> object:
    own = traits_of(rules).evaluation
    return own if own and isinstance(given, str) and given == Subject.evaluation else given


def refuse_best_reply(algorithm: str, rules: Rules) -> None:
    """Where it is asked for by name. Left to itself, the core is paranoid in such a game."""
    for call in spec.parse(algorithm) if rules.engine.has_own_turns else ():
        if call.name in _BEST_REPLY or call.arguments.get("opponents") == "best-reply":
            raise SpecError(
                f"algorithm {algorithm}: Best-Reply Search moves out of turn, and {rules} keeps "
                "its own turn order. Use alpha-beta, which is paranoid here, or maxn"
            )


def _algorithm_for(text: str, rules: Rules) -> str:
    refuse_best_reply(text, rules)
    is_paranoid = rules.engine.has_own_turns and rules.players > 2
    if is_paranoid and registry.resolve("algorithm", text).value("opponents"):
        [call] = spec.parse(text)
        return str(spec.Call(call.name, {**call.arguments, "opponents": "paranoid"}))
    return text

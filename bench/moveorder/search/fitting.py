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


def _algorithm_for(text: str, rules: Rules) -> str:
    if not rules.engine.has_own_turns:
        return text
    for call in spec.parse(text):
        if call.name in _BEST_REPLY or call.arguments.get("opponents") == "best-reply":
            raise SpecError(
                f"algorithm {text}: Best-Reply Search moves out of turn, and {rules} keeps its own "
                "turn order. Use alpha-beta, which is paranoid here, or maxn"
            )
    if rules.players > 2 and registry.resolve("algorithm", text).value("opponents"):
        return str(spec.Call(call.name, {**call.arguments, "opponents": "paranoid"}))
    return text

"""What the page may choose from: games and members by spec, but never a file."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from itertools import chain
from typing import Any

from moveorder.config.sections import Section
from moveorder.errors import SpecError
from moveorder.games.drawing import svg
from moveorder.games.drawing.pieces import Piece, describe
from moveorder.games.openspiel import playable
from moveorder.games.position import Rules, game
from moveorder.games.traits import traits_of
from moveorder.knowledge.weights.patterns import shipped
from moveorder.members import registry, spec
from moveorder.members.parameters import Between, Parameter
from moveorder.search.fitting import fitted, objection_of_chance
from moveorder.search.idle import idle_in_game
from moveorder.search.subject import (
    END,
    ENGINE_KEYS,
    MEMBERS,
    PRESETS,
    Key,
    Subject,
    keys_of,
    settings_of,
    specs_of,
    with_preset,
)
from moveorder.web import limits
from moveorder_engines.game import Game

Json = dict[str, Any]
_OF_STRENGTHS = ("strength", "own-strength", "lead")


class Catalogue:
    def __init__(
        self,
        first_game: str | None = None,
        players: int | None = None,
        orderings: Sequence[str] = (),
        evaluations: Sequence[str] = (),
    ) -> None:
        """The arguments come from the command line, so their specs may name files."""
        plugged = [member.name for member in _ready("game") if member.plugin is not None]
        self.first_game = game(first_game or [*plugged, "checkers"][0], players=players)
        self._is_asked_for = bool(first_game or players or plugged)
        self._trusted: dict[registry.Kind, list[registry.Choice]] = {
            "game": [self.first_game.choice, *_of_openspiel()],
            "ordering": [c for text in orderings for c in registry.resolve_stack("ordering", text)],
            "evaluation": [registry.resolve("evaluation", text) for text in evaluations],
        }
        for choice in chain(*self._trusted.values()):
            choice.revision()  # a file that cannot be read is reported now

    def subject_keys(self, asked: Section, allowed: dict[str, Key]) -> Json:
        """Those of a request, with its preset's and within the page's limits."""
        given = asked.model_dump(include=set(keys_of(Subject)), exclude_unset=True)
        if with_preset(given).keys() & ENGINE_KEYS:
            raise SpecError("the page runs no engine, as a request must never start a program")
        if END in (with_preset({"preset": given.get("preset")}).get("depth"), given.get("depth")):
            raise SpecError("the page does not solve positions: use `moveorder solve`")
        for name in given.keys() - allowed.keys():
            raise SpecError(f"the page cannot set {name}, which could name a file")
        for kind in MEMBERS:
            self._check(kind, given.get(kind, allowed[kind].default))
        keys = with_preset(given)
        return keys | {n: k.check(keys.get(n, k.default)) for n, k in allowed.items() if k.between}

    def _check(self, kind: registry.Kind, text: str) -> str:
        """A spec from a request, if it names no file and asks for no great memory."""
        choices = registry.resolve_stack(kind, text)
        if len(choices) > limits.STACKED_ORDERINGS:
            raise SpecError(f"the page stacks at most {limits.STACKED_ORDERINGS} orderings")
        for choice in choices:
            if choice not in self._trusted.get(kind, []):
                _check_arguments(choice)
        return text

    def rules(self, text: str) -> Rules:
        return game(self._check("game", text))

    def overview(self) -> Json:
        choices = [*(member.choose({}) for member in _ready("game")), *self._trusted["game"]]
        names = {_listed_name(choice) for choice in choices}
        return {
            "first_game": str(self.first_game),
            "is_asked_for": self._is_asked_for,
            "games": sorted(names),
            "keys": {
                use: [_describe_parameter(key, key.default) for key in keys.values()]
                for use, keys in (("agent", agent_keys()), ("tree", tree_keys()))
            },
            "presets": PRESETS,
            "limits": {"seconds": limits.SECONDS, "file_bytes": limits.FILE_BYTES},
        }

    def describe(self, rules: Rules) -> Json:
        engine, choice = rules.engine, rules.choice
        kinds = piece_kinds(engine)
        icons = {seat: svg.draw_stack(engine, [(seat, letter)]) for seat, letter in kinds[::-1]}
        start = engine.start()
        arranges = engine.arranged(start, engine.pieces(start), 0) is not None
        return {
            "spec": str(rules),
            "name": _listed_name(choice),
            "summary": choice.member.summary,
            "description": rules.description,
            "move_limit": rules.move_limit,
            "parameters": [
                _describe_parameter(parameter, choice.value(name))
                for name, parameter in choice.member.parameters.items()
                if (parameter.choices or parameter.between) and not choice.member.more
            ],
            "implied": traits_of(rules).implied(rules),
            "seats": [
                {"name": name, "icon": icons.get(seat)}
                for seat, name in enumerate(engine.seat_names())
            ],
            "kinds": [
                {"name": describe(engine, [piece]), "icon": svg.draw_stack(engine, [piece])}
                for piece in (kinds if arranges else [])
            ],
            "hidden": [
                {"name": name, "cleared": cleared}
                for name, cleared in traits_of(rules).hidden_fields(rules).items()
            ],
            "tallest_stack": engine.tallest_stack,
            "has_chance": rules.has_chance,
            "has_overlays": hasattr(engine, "overlays"),
            "defaults": settings_of(fitted(Subject(), rules)),
            "presets": [name for name in PRESETS if _fits(Subject(preset=name), rules)],
            "offers": {kind: self._offers(kind, rules) for kind in MEMBERS},
        }

    def _offers(self, kind: registry.Kind, rules: Rules) -> list[Json]:
        choices = [*self._trusted.get(kind, []), *(member.choose({}) for member in _ready(kind))]
        offers = {str(choice): choice.member.summary for choice in choices} | registry.aliases(kind)
        # No agent takes `minimal`, and a game with an evaluation of its own has no strengths.
        unfit = ["minimal", *(_OF_STRENGTHS if traits_of(rules).evaluation else ())]
        return [
            {"spec": text, "summary": summary, "uses": _uses(kind, text, rules)}
            for text, summary in offers.items()
            if _fits(Subject(**{kind: text}), rules) and text not in unfit
        ]


def agent_keys(**highest: int) -> dict[str, Key]:
    """All but free text, which could name a file. A narrowed key defaults to its highest."""
    keys = {name: key for name, key in keys_of(Subject).items() if name not in ENGINE_KEYS}
    ranges = {name: Between(1, most) for name, most in highest.items()}
    ranges["time_limit"] = Between(limits.LEAST_SECONDS, limits.SECONDS)
    keys = keys | {n: replace(keys[n], between=r, default=r.highest) for n, r in ranges.items()}
    playing = tuple(name for name, preset in PRESETS.items() if preset.get("depth") != END)
    keys["preset"] = replace(keys["preset"], choices=playing)
    plain = bool, int, float
    return {n: key for n, key in keys.items() if n in MEMBERS or key.choices or key.kind in plain}


def tree_keys() -> dict[str, Key]:
    return agent_keys(depth=limits.TREE_DEPTH, node_limit=limits.TREE_NODES)


def piece_kinds(engine: Game) -> list[Piece]:
    """Each seat's pieces, its commonest first: those of the first round, and those with a glyph."""
    states = [engine.start()]  # which may be an empty board
    while len(states) <= engine.players and (legal := engine.legal_moves(states[-1])):
        states.append(engine.after(states[-1], legal[0]))
    standing = [piece for state in states for stack in engine.pieces(state) for piece in stack]
    kinds = sorted(set(standing), key=lambda piece: (piece[0], -standing.count(piece), piece))
    later = engine.piece_glyphs.keys() - {letter for _, letter in kinds}
    kinds += [(seat, letter.swapcase()) for seat, letter in kinds if letter.swapcase() in later]
    return sorted(kinds, key=lambda piece: piece[0])


def _ready(kind: registry.Kind) -> list[registry.Member]:
    """The members that need no argument."""
    return [member for member in registry.members(kind).values() if not member.needs_argument]


def _of_openspiel() -> list[registry.Choice]:
    """Its games with their own defaults, if it is installed."""
    if not (find_spec("pyspiel") and registry.is_built_in("game", "openspiel")):
        return []
    return [registry.resolve("game", "openspiel", name=name) for name in playable()]


def _listed_name(choice: registry.Choice) -> str:
    """A member that stands for many games is listed once for each."""
    return str(choice) if choice.member.more else choice.member.name


def _fits(subject: Subject, rules: Rules) -> bool:
    choices = chain(*(registry.resolve_stack(kind, text) for kind, text in specs_of(subject)))
    is_refused = any(c.member.objection(rules) for c in choices) or idle_in_game(subject, rules)
    lacks_tables = subject.evaluation == "patterns" and rules.name != shipped().game
    return not (is_refused or lacks_tables or objection_of_chance(subject, rules))


def _uses(kind: registry.Kind, text: str, rules: Rules) -> list[str]:
    """Trees are recorded for the alpha-beta family, whose members have a quiescence search."""
    is_recorded = (
        kind != "algorithm" or "quiescence" in registry.resolve(kind, text).member.parameters
    )
    return ["agent", "tree"] if is_recorded and not rules.has_chance else ["agent"]


def _check_arguments(choice: registry.Choice) -> None:
    kind, name = choice.member.kind, choice.member.name
    for term in choice.terms:
        _check_arguments(term)
    for key, value in choice.arguments.items():
        # A plug-in may open any text as a file, whatever its annotation says.
        declared = choice.member.parameters.get(key)
        if declared is None or (
            isinstance(value, str) and not (declared.choices or declared.is_set)
        ):
            place = "as GAME" if kind == "game" else f"with --{kind}"
            raise SpecError(
                f"{kind} {name}: the page cannot set {key}, which could name a file. "
                f"Give the spec to `moveorder play` {place}"
            )
        if key == "table_bits" and int(value) > limits.TABLE_BITS:
            raise SpecError(f"{kind} {name}: the page allows table_bits up to {limits.TABLE_BITS}")


def _describe_parameter(parameter: Parameter, value: spec.Value | None) -> Json:
    between = parameter.between
    return {
        "name": parameter.name,
        "kind": parameter.kind and parameter.kind.__name__,
        "about": parameter.about,
        "value": None if value is None else spec.write_value(value),
        "choices": [spec.write_value(choice) for choice in parameter.choices],
        "range": between and [between.lowest, min(between.highest, 2**53)],  # as JSON can hold
    }

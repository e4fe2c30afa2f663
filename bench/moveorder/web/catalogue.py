"""What the page may choose from: games and members by spec, but never a file."""

from collections.abc import Sequence
from typing import Any

from moveorder.errors import SpecError
from moveorder.games.drawing import svg
from moveorder.games.drawing.pieces import Piece, describe, glyphs_of
from moveorder.games.position import Rules, game
from moveorder.members import registry, spec
from moveorder.members.parameters import REQUIRED, Parameter
from moveorder.web import limits
from moveorder_engines.game import Game

Json = dict[str, Any]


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
        self._trusted: dict[registry.Kind, list[registry.Choice]] = {
            "game": [self.first_game.choice],
            "algorithm": [],
            "ordering": [c for text in orderings for c in registry.resolve_stack("ordering", text)],
            "evaluation": [registry.resolve("evaluation", text) for text in evaluations],
        }
        for choices in self._trusted.values():
            for choice in choices:
                choice.revision()  # a file that cannot be read is reported now

    def checked(self, kind: registry.Kind, text: str) -> str:
        """A spec from a request, if it names no file and asks for no great memory."""
        choices = registry.resolve_stack(kind, text)
        if len(choices) > limits.STACKED_ORDERINGS:
            raise SpecError(f"the page stacks at most {limits.STACKED_ORDERINGS} orderings")
        for choice in choices:
            if choice not in self._trusted[kind]:
                _check_arguments(choice)
        return text

    def rules(self, text: str) -> Rules:
        return game(self.checked("game", text))

    def overview(self) -> Json:
        games = {member.name: member for member in _ready("game")}
        games[self.first_game.name] = self.first_game.choice.member
        return {
            "first_game": str(self.first_game),
            "games": [{"name": name, "summary": games[name].summary} for name in sorted(games)],
            "limits": {
                "seconds": limits.SECONDS,
                "tree_depth": limits.TREE_DEPTH,
                "file_bytes": limits.FILE_BYTES,
            },
        }

    def describe(self, rules: Rules) -> Json:
        engine, choice = rules.engine, rules.choice
        kinds = piece_kinds(engine)
        icons = {seat: svg.draw_stack(engine, [(seat, letter)]) for seat, letter in kinds[::-1]}
        start = engine.start()
        arranges = engine.arranged(start, engine.pieces(start), 0) is not None
        return {
            "spec": str(rules),
            "name": rules.name,
            "summary": choice.member.summary,
            "parameters": [
                _describe_parameter(parameter, choice.value(name))
                for name, parameter in choice.member.parameters.items()
                if parameter.choices or parameter.between
            ],
            "seats": [
                {"name": name, "icon": icons.get(seat)}
                for seat, name in enumerate(engine.seat_names())
            ],
            "kinds": [
                {"name": describe(engine, [piece]), "icon": svg.draw_stack(engine, [piece])}
                for piece in (kinds if arranges else [])
            ],
            "tallest_stack": engine.tallest_stack,
            "has_overlays": hasattr(engine, "overlays"),
            "offers": {
                kind: self._offers(kind, rules) for kind in registry.KINDS if kind != "game"
            },
        }

    def _offers(self, kind: registry.Kind, rules: Rules) -> list[Json]:
        choices = [*self._trusted[kind], *(member.choose({}) for member in _ready(kind))]
        offers = {
            str(choice): choice.member.summary
            for choice in choices
            if not choice.member.games or rules.name in choice.member.games
        } | registry.aliases(kind)
        return [{"spec": text, "summary": summary} for text, summary in offers.items()]


def piece_kinds(engine: Game) -> list[Piece]:
    """Each seat's pieces, its commonest first: those of the first round, and those with a glyph."""
    states = [engine.start()]  # which may be an empty board
    while len(states) <= engine.players and (legal := engine.legal_moves(states[-1])):
        states.append(engine.after(states[-1], legal[0]))
    standing = [piece for state in states for stack in engine.pieces(state) for piece in stack]
    kinds = sorted(set(standing), key=lambda piece: (piece[0], -standing.count(piece), piece))
    later = glyphs_of(engine).keys() - {letter for _, letter in kinds}
    kinds += [(seat, letter.swapcase()) for seat, letter in kinds if letter.swapcase() in later]
    return sorted(kinds, key=lambda piece: piece[0])


def _ready(kind: registry.Kind) -> list[registry.Member]:
    """The members that need no argument."""
    return [
        member
        for member in registry.members(kind).values()
        if all(parameter.default is not REQUIRED for parameter in member.parameters.values())
    ]


def _check_arguments(choice: registry.Choice) -> None:
    kind, name = choice.member.kind, choice.member.name
    for key, value in choice.arguments.items():
        # A plug-in may open any text as a file, whatever its annotation says.
        if isinstance(value, str) and not choice.member.parameters[key].choices:
            place = "as GAME" if kind == "game" else f"with --{kind}"
            raise SpecError(
                f"{kind} {name}: the page cannot set {key}, which could name a file. "
                f"Give the spec to `moveorder play` {place}"
            )
        if key == "table_bits" and int(value) > limits.TABLE_BITS:
            raise SpecError(f"{kind} {name}: the page allows table_bits up to {limits.TABLE_BITS}")


def _describe_parameter(parameter: Parameter, value: spec.Value) -> Json:
    between = parameter.between
    return {
        "name": parameter.name,
        "value": spec.write_value(value),
        "choices": [spec.write_value(choice) for choice in parameter.choices],
        "range": between and [between.lowest, between.highest],
    }

"""Games, positions and moves as users see them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any

from moveorder.errors import (
    IllegalMoveError,
    InputError,
    MalformedMoveError,
    PositionError,
    SpecError,
    quote,
    shorten,
    suggest,
)
from moveorder.games import plugin_base
from moveorder.games.description import describe
from moveorder.games.drawing import text as text_drawing
from moveorder.members import registry
from moveorder.members.plugins.failures import PluginGuard
from moveorder.members.plugins.registering import as_spec
from moveorder_engines import load
from moveorder_engines.core import DRAWN, PASS_IDENTITY
from moveorder_engines.game import Game as Engine
from moveorder_engines.rolls import roll_weights, with_chance

DRAW = DRAWN
MAX_POSITION_TEXT = 10_000
PASS_WORDS = ("pass", "pa", "ps")
DEFAULT_MOVE_LIMIT = 200
QUOTES = "\"'`\u2018\u2019\u201c\u201d"
_SIDE = re.compile(r"\(?\b(black|white)\b(?: to (?:move|play))?\)?", re.IGNORECASE)


class Rules:
    """A game with its parameters, as `moveorder.game` returns it. `str` gives its spec."""

    def __init__(self, choice: registry.Choice, engine: Engine) -> None:
        self.choice = choice
        self.engine = engine
        self.name = choice.member.name  #: The game's name, without its parameters.
        self.players = engine.players  #: The number of seats.
        self.has_chance = with_chance(engine) is not None  #: Whether it has rolls.
        #: The rounds after which a played game stops.
        self.move_limit: int = choice.value(
            "move_limit", getattr(choice.member.plugin, "move_limit", DEFAULT_MOVE_LIMIT)
        )
        self._spec = str(choice)
        self.reader = cache(self._new_reader)  # of features and boards
        self.ends_of = cache(partial(_ends, engine))

    @property
    def description(self) -> str:
        """The goal and the rules, in paragraphs. A plug-in's are its class's docstring."""
        return describe(self.choice, self.engine, self.move_limit)

    @cached_property
    def cell_names(self) -> tuple[str, ...]:
        """The cells' names, in the order of a board's bytes and of `Move.target`."""
        return tuple(cell[0] for cell in self.engine.cells())

    @property
    def move_features(self) -> dict[str, tuple[int, int, str]]:
        """The moves' features as name: (lowest, highest, meaning), in their columns' order."""
        return _declared(self.engine.move_features)

    @property
    def position_features(self) -> dict[str, tuple[int, int, str]]:
        """The positions' features, in the same form."""
        return _declared(self.engine.position_features)

    @property
    def feature_names(self) -> list[str]:
        """Every name that an ordering may list in `needs_game_features`."""
        return [*self.move_features, *self.position_features, *["board"] * bool(self.cell_names)]

    def _new_reader(self) -> Any:
        features = self.move_features, self.position_features
        return load("adapters.features").FeatureReader(self.engine, self.name, *features, suggest)

    def plies_left(self, earlier: Sequence[bytes]) -> int:
        """Until the move limit, once a game has left these states behind. A roll is no ply."""
        rolls = self.has_chance and sum(bool(roll_weights(self.engine, at)) for at in earlier)
        return self.move_limit * self.players - len(earlier) + rolls

    def start(self) -> "Position":
        """The initial position."""
        return Position(self, self.engine.start())

    def parse(self, text: str) -> "Position":
        """The position whose `str` is `text`."""
        if not isinstance(text, str) or len(text) > MAX_POSITION_TEXT:
            raise PositionError(f"a position is a text of at most {MAX_POSITION_TEXT:,} characters")
        try:
            return Position(self, self.engine.parse(text))
        except ValueError as error:
            cause = shorten(error, 300)
        if (tidy := _tidied(text)) != text:  # only now, as a plug-in's own text may hold anything
            try:
                return Position(self, self.engine.parse(tidy))
            except ValueError as error:
                cause = shorten(error, 300)
        raise PositionError(f"{quote(text)} is no {self} position: {cause}")

    def __str__(self) -> str:
        return self._spec

    def __repr__(self) -> str:
        return f"moveorder.game({self._spec!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self._spec == other._spec

    def __hash__(self) -> int:
        return hash(self._spec)

    def __reduce__(self) -> tuple[Callable[..., "Rules"], tuple[str]]:
        return game, (self._spec,)


def _tidied(text: str) -> str:
    """Without what comes along when a position is typed, or is copied from a page or a program."""
    if text.isalnum():  # most often a list's moves, which are many
        return text
    text = re.sub("[\u2013\u2014\u2212]", "-", text)
    text = re.sub("[\u200b-\u200f\u2060\ufeff]", "", text).strip(f" \t\n;,{QUOTES}")
    return _SIDE.sub(lambda found: found[1][0].lower(), text)


def _declared(features: Any) -> dict[str, tuple[int, int, str]]:
    """A plug-in in Cython may have something else of its own under the name."""
    return dict(features) if isinstance(features, Mapping) else {}


def _ends(engine: Engine, code: int) -> tuple[int | None, int | None]:
    """A move's origin and target."""
    path = () if code & PASS_IDENTITY == PASS_IDENTITY else engine.path(code)
    return path[0] if len(path) > 1 else None, path[-1] if path else None


class Move:
    """A move of one seat. `str` gives its text."""

    __slots__ = ("code", "game", "identity", "seat")

    def __init__(self, rules: Rules, code: int) -> None:
        self.game = rules  #: The game that it belongs to.
        self.code = code
        #: An integer that is equal for the same move in any position. An ordering's tables use it.
        self.identity = code & PASS_IDENTITY
        self.seat = code >> 24 & 0xFF  #: The seat that plays it.

    @property
    def is_pass(self) -> bool:
        """Whether it is a pass."""
        return self.identity == PASS_IDENTITY

    @property
    def path(self) -> tuple[str, ...]:
        """The names of the cells that it visits, from its origin, if any, to its destination."""
        names = self.game.cell_names
        return () if self.is_pass else tuple(names[at] for at in self.game.engine.path(self.code))

    @property
    def origin(self) -> int | None:
        """The index of the cell that it leaves. None for a placement or a pass."""
        return self.game.ends_of(self.code)[0]

    @property
    def target(self) -> int | None:
        """The index of the cell where it ends. None if it visits none."""
        return self.game.ends_of(self.code)[1]

    def __str__(self) -> str:
        return "pass" if self.is_pass else self.game.engine.move_text(self.code)

    def __repr__(self) -> str:
        return f"<Move {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and (self.code, self.game) == (other.code, other.game)

    def __hash__(self) -> int:
        return self.code


class Position:
    """An immutable position. `str` gives the text that `Rules.parse` reads."""

    __slots__ = ("_rules", "state")

    def __init__(self, rules: Rules, state: bytes) -> None:
        self._rules = rules
        self.state = state

    @property
    def game(self) -> Rules:
        """The game that it belongs to."""
        return self._rules

    @property
    def turn(self) -> int:
        """The seat to move."""
        return self._rules.engine.turn(self.state)

    @property
    def winner(self) -> int | None:
        """The seat that has won, `moveorder.DRAW`, or None while the game goes on."""
        return self._rules.engine.winner(self.state)

    @property
    def is_over(self) -> bool:
        """Whether the game has ended by its rules."""
        return self.winner is not None

    @property
    def strengths(self) -> tuple[int, ...]:
        """Each seat's strength, from which the default evaluation is made."""
        return tuple(self._rules.engine.strengths(self.state))

    @property
    def pieces(self) -> dict[str, str]:
        """The letters of the pieces, from the bottom up, on each cell that has any."""
        pieces: dict[str, str] | None = self._rules.reader().pieces(self.state)
        if pieces is None:
            raise InputError(f"the board {self} does not fit the `cells` of {self._rules}")
        return pieces

    @property
    def occupants(self) -> bytes:
        """A byte for each cell, 0 where it is empty: what an ordering gets as `node.board`."""
        board: bytes = self._rules.reader().board(self.state)
        return board

    def features(self, move: Move | str | None = None) -> Mapping[str, int]:
        """The features of a legal move or, given none, of the position for the seat to move."""
        reader, legal = self._rules.reader(), None if move is None else self.move(move)
        if legal and (legal.is_pass or self.outcomes()):
            raise IllegalMoveError(f"a {'pass' if legal.is_pass else 'roll'} has no features")
        found: Mapping[str, int] = (
            reader.move_features(self.state, legal.code)
            if legal
            else reader.position_features(self.state)
        )
        return found

    def legal_moves(self) -> list[Move]:
        """The moves in natural order: a pass if there is no other, and none at the end."""
        return [Move(self._rules, code) for code in self._rules.engine.legal_moves(self.state)]

    def outcomes(self) -> list[tuple[Move, int]]:
        """At a roll, each of `legal_moves` with its whole weight; elsewhere none."""
        weights = roll_weights(self._rules.engine, self.state)
        return list(zip(self.legal_moves(), weights, strict=True)) if weights else []

    def move(self, move: Move | str) -> Move:
        """The legal move that `move` names."""
        rules, engine = self._rules, self._rules.engine
        legal = engine.legal_moves(self.state)
        if isinstance(move, Move):
            if move.game == rules and move.code in legal:
                return move
            text = f"{move} (by seat {move.seat} in {move.game})"
        elif isinstance(move, str):
            text = move.strip()
            found = [Move(rules, code) for code in meanings(engine, self.state, legal, text)]
            if len(found) == 1:
                return found[0]
            if found:
                raise IllegalMoveError(f"{text} is ambiguous: write {' or '.join(map(str, found))}")
            if text.lower() not in PASS_WORDS and not re.fullmatch(engine.move_pattern, text, re.I):
                cause = f"{quote(text)} is no {rules.name} move"
                raise MalformedMoveError(f"{cause}; {self._options()}")
        else:
            raise MalformedMoveError(f"a move is a Move or its text, not {quote(move)}")
        raise IllegalMoveError(f"{text[:100]} is illegal in {self}; {self._options()}")

    def play(self, *moves: Move | str | Iterable[Move | str]) -> "Position":
        """The position after the moves. A text of several moves may leave out forced passes."""
        position = self
        for given in moves:
            if isinstance(given, str):
                position = _after_text(position, given)
            elif isinstance(given, Move) or not isinstance(given, Iterable):
                code = position.move(given).code
                position = Position(self._rules, self._rules.engine.after(position.state, code))
            else:
                position = position.play(*given)
        return position

    def board(self) -> str:
        """The board as lines of text."""
        return text_drawing.draw(self._rules.engine, self.state)

    def svg(self, *moves: Move | str, size: int = 360) -> str:
        """The board as a picture, with an arrow for each of `moves`."""
        from moveorder.games.drawing import svg

        arrows = [path for move in moves if (path := self.move(move).path)]
        return svg.draw(self._rules.engine, self.state, arrows=arrows, size=size)

    def _repr_svg_(self) -> str:
        return self.svg()

    def _options(self, most: int = 30) -> str:
        moves = [str(move) for move in self.legal_moves()]
        if not moves:
            return "the game is over"
        return f"the legal moves are {' '.join(moves[:most])}{' ...' * (len(moves) > most)}"

    def __str__(self) -> str:
        return self._rules.engine.format(self.state)

    def __repr__(self) -> str:
        return f"{self._rules!r}.parse({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and (self.state, self.game) == (other.state, other.game)

    def __hash__(self) -> int:
        return hash(self.state)

    def __reduce__(self) -> tuple[Callable[[str], "Position"], tuple[str]]:
        return self._rules.parse, (str(self),)


def _after_text(position: Position, text: str) -> Position:
    engine = position.game.engine
    words = engine.split_moves(text)
    if len(words) == 1:
        return position.play(position.move(words[0]))
    for number, word in enumerate(words, start=1):
        _, state = unwritten_passes(engine, position.state, word)
        position = Position(position.game, state)
        try:
            position = position.play(position.move(word))
        except InputError as error:
            raise type(error)(f"move {number}: {error}") from None
    return position


def must_pass(legal: list[int]) -> bool:
    return bool(legal) and legal[0] & PASS_IDENTITY == PASS_IDENTITY


def unwritten_passes(engine: Engine, state: bytes, word: str) -> tuple[list[int], bytes]:
    """The forced passes that come before a word, and the state after them."""
    passes: list[int] = []
    most = 0 if word.lower() in PASS_WORDS else engine.players
    while len(passes) < most and must_pass(legal := engine.legal_moves(state)):
        passes.append(legal[0])
        state = engine.after(state, legal[0])
    return passes, state


def meanings(engine: Engine, state: bytes, legal: list[int], text: str) -> list[int]:
    """The moves that a text may stand for. A move's own notation wins over other spellings."""
    if must_pass(legal):
        return legal if text.lower() in PASS_WORDS else []
    for word in (text, text.lower()):
        found = [code for code in legal if engine.move_text(code) == word]
        if not found and (word == text or not engine.case_matters):
            found = [code for code in legal if word in engine.spellings(state, code)]
        if found:
            return found
    return []


_built: dict[tuple[registry.Member, str], Rules] = {}


def game(name: Any, /, *, players: int | None = None, **parameters: object) -> Rules:
    """The `Rules` of a game, given its spec or its plug-in class: `game("focus", players=4)`."""
    text = str(name) if isinstance(name, Rules) else as_spec("game", name)
    choice = registry.resolve("game", text, **parameters)
    if players is not None and "players" in choice.member.parameters_for(choice.arguments):
        choice = choice.member.choose({**choice.arguments, "players": players})
    key = choice.member, str(choice)
    if key not in _built:
        with PluginGuard():
            built = choice.build()
            if isinstance(built, plugin_base.Game):
                has_tactics = type(built).tactical_gain is not plugin_base.Game.tactical_gain
                built = load("adapters.game").PythonGame(built, has_tactics)
        _built[key] = Rules(choice, built)
    rules = _built[key]
    if players is not None and players != rules.players:
        raise SpecError(f"game {rules.name}: it has {rules.players} players, not {quote(players)}")
    return rules


def rules_of(engine: object) -> Rules:
    return next(rules for rules in _built.values() if rules.engine is engine)

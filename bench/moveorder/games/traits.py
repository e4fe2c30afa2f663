"""What generic code asks of a game, beyond its rules."""

from collections.abc import Callable, Hashable, Sequence
from typing import Annotated, NamedTuple

from moveorder.games.notation import Notation
from moveorder.games.position import DRAW, Move, Position, Rules
from moveorder.members.parameters import Between

MoveLimit = Annotated[int, Between(1, 100_000)]  # rounds; it ends played games, never a search
Weight = Annotated[int, Between(-1000, 1000)]  # of a term in a game's own ordering


class Features(NamedTuple):
    """A feature set of the core, and the evaluation that weighs it."""

    engine: str  # its module and class among the core's evaluations
    pieces: tuple[int, int]  # the fewest and the most on the board during a game
    summary: str
    revision: int = 1


class KnownLeaves(NamedTuple):
    """What theory says of alpha-beta's leaves at some depth."""

    minimal: int  # in the best order
    expected: float | None  # on average in a random order
    growth: float | None  # of that average with each ply, in the limit
    all: int


class Traits:
    """A game's module overrides what it must. The defaults serve plug-ins."""

    # The formats that can hold the game. Games are written in the first.
    notations: dict[str, type[Notation]] = dict.fromkeys(("transcript", "list", "table"), Notation)
    symmetries = "Boards"  # the class in the core's `knowledge.boards`
    knowledge: tuple[str, ...] = ()  # the kinds that suit it, besides those that suit all games
    features: dict[str, Features] = {}  # the usual set first
    tuples: tuple[str, ...] = ()  # of cells, for `patterns`
    # Where each turn or reflection that keeps the rules takes the cells. The seats are alike too.
    images: Sequence[Sequence[int]] = ()
    is_jump: Callable[[int], bool] | None = None  # of a move's code
    drawing_rules: dict[str, str] = {}  # the engine's `drawn_by`, explained
    legends: dict[str, str] = {}  # what the marks mean in each of the engine's `overlays`
    evaluation: str | None = None  # what stands in for the default, in a game without strengths
    speaks_uci = False  # whether its texts are the FEN and the moves that outside engines read
    solving_order = "killer+history"  # what the ordering `solving` stands for

    def __init_subclass__(cls, of: tuple[str, ...]) -> None:
        TRAITS.update(dict.fromkeys(of, cls()))

    def start_of_trial(self, rules: Rules, seed: int) -> Position:
        return rules.start()

    def known_leaves(self, rules: Rules, depth: int) -> KnownLeaves | None:
        return None

    def without_history(self, position: Position) -> Hashable:
        """What transpositions have in common."""
        return position.state

    def can_win(self, position: Position, seat: int) -> bool:
        """Whether it has the means, however badly the other plays."""
        return True

    def why_over(self, position: Position) -> str:
        """What follows "Black wins:" or "The game is drawn:" in a finished position."""
        engine = position.game.engine
        seats = range(position.game.players)
        can_move = any(engine.moves_of(position.state, seat) for seat in seats)
        return "nobody can move" if position.winner == DRAW and not can_move else ""

    def why_at_limit(self, position: Position) -> str:
        """The same for a game that the move limit has stopped."""
        return ""

    def remark(self, position: Position) -> str:
        """What follows the name of a seat that has a move, as in "must jump"."""
        return ""

    def button(self, position: Position, move: Move) -> str:
        """What people call a move, where its text is only a number."""
        return str(move)

    def implied(self, rules: Rules) -> dict[str, int]:
        """What holds for each parameter whose default leaves it to the others."""
        return {}

    def winning_cells(self, position: Position) -> list[str]:
        """The cells to mark in a position that has been won."""
        return []

    def hidden_fields(self, rules: Rules) -> dict[str, str]:
        """The last words of a position's text, which no board shows, as on an empty board."""
        return {}

    def hops(self, position: Position) -> dict[str, list[str]]:
        """Where a move's path is only its two ends: the cells one hop on from each cell."""
        return {}

    def goals(self, rules: Rules) -> dict[str, int]:
        """The cells that a seat is bound for, each with that seat."""
        return {}


TRAITS: dict[str, Traits] = {}


def traits_of(rules: Rules) -> Traits:
    is_plugin = rules.choice.member.plugin is not None
    return Traits() if is_plugin else TRAITS.get(rules.name, Traits())


def games_where(test: Callable[[Traits], object]) -> tuple[str, ...]:
    return tuple(name for name, traits in TRAITS.items() if test(traits))

"""The diagrams and constraint maps of a position, by square name, for people to read."""

from collections import namedtuple

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport bit
from moveorder_engines.chess.board cimport Board, kind_at, occupied_of, require_chess
from moveorder_engines.chess.diagrams cimport (
    HORIZON, OPEN, SAFE, Constraints, Diagram, Ground, close_squares, find_constraints, lay_ground,
    trace,
)
from moveorder_engines.chess.tables cimport BLACK, KINDS, PAWN
from moveorder_engines.game cimport Game

from moveorder_engines.chess.fen import SQUARES

BARRED = "X"
EXPOSED = "?"

Paths = namedtuple("Paths", "square influence engagement exposed barred attacks defends")


cdef tuple names_of(uint64_t squares):
    return tuple([name for square, name in enumerate(SQUARES) if squares & bit(square)])


cdef dict distances(const Diagram* diagram, int tier, bint is_pawn):
    cdef uint64_t reached
    cdef int done
    found = {}
    for done in range(HORIZON):
        reached = diagram.aims[tier][done] | (diagram.steps[tier][done] if is_pawn else 0)
        for name in names_of(reached & ~diagram.closed[tier]):
            found.setdefault(name, done + 1)
    return found


def paths(Game game not None, bytes state, str cell):
    """Of the piece on a cell."""
    require_chess(game)
    cdef const Board* board = <const Board*>game.view(state)
    cdef int square = SQUARES.index(cell)
    cdef int seat = (board.seats[BLACK] >> square) & 1, kind = kind_at(board, square)
    cdef Constraints maps
    cdef Ground ground
    cdef Diagram free, engaged
    if not occupied_of(board) & bit(square):
        raise ValueError(f"{cell} is empty")
    lay_ground(board, &ground)
    free.closed[SAFE] = free.closed[OPEN] = 0
    trace(board, &ground, seat, kind, square, &free)
    find_constraints(board, &maps)
    close_squares(&maps, seat, kind, square, &engaged)
    trace(board, &ground, seat, kind, square, &engaged)
    influence = distances(&free, OPEN, kind == PAWN)
    opened = distances(&engaged, OPEN, kind == PAWN)
    safe = distances(&engaged, SAFE, kind == PAWN)
    cdef uint64_t targets = free.aims[OPEN][HORIZON - 1]
    return Paths(
        cell,
        influence,
        safe,
        {name: moves for name, moves in opened.items() if name not in safe},
        tuple([name for name in influence if name not in opened]),
        names_of(targets & board.seats[1 - seat]),
        names_of(targets & board.seats[seat]),
    )


def constraint_map(Game game not None, bytes state, int seat):
    """The least valuable attacker of each square that a seat attacks. M is a knight or a bishop."""
    require_chess(game)
    cdef Constraints maps
    cdef int kind
    letters = ("PMMRQK", "pmmrqk")
    if seat not in (0, 1):
        raise ValueError(f"there is no seat {seat}")
    find_constraints(<const Board*>game.view(state), &maps)
    found = {}
    for kind in range(KINDS):
        for name in names_of(maps.up_to[seat][kind]):
            found.setdefault(name, letters[seat][kind])
    return found


def overlays(Game game not None, bytes state, str cell):
    """Both diagrams as labels, with the credit that the default weights give as strengths."""
    require_chess(game)
    if cell not in names_of(occupied_of(<const Board*>game.view(state))):
        return {}
    found = paths(game, state, cell)
    return {
        "Influence": shaded(found.influence, "", 1),
        "Engagement": (
            shaded(found.engagement, "", 1) | shaded(found.exposed, EXPOSED, 0.5)
            | dict.fromkeys(found.barred, (BARRED, 0.0))
        ),
    }


cdef dict shaded(dict needs, str mark, double credit):
    return {name: (f"{moves}{mark}", credit / 2 ** (moves - 1)) for name, moves in needs.items()}

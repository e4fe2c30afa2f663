"""Jerz's future mobility: each piece earns credit for what its engagement diagram reaches.

Every map is made afresh for each position. Sums are integers, so that all CPUs agree.
"""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from moveorder_engines.bits cimport bit, count_bits, lowest_bit
from moveorder_engines.chess.board cimport Board, king_of, occupied_of, require_chess
from moveorder_engines.chess.diagrams cimport (
    HORIZON, OPEN, SAFE, TIERS, Constraints, Diagram, Ground, around, close_squares,
    find_constraints, lay_ground, trace,
)
from moveorder_engines.chess.tables cimport (
    BISHOP, END_RANKS, FILE_A, KINDS, KING, KNIGHT, PAWN, QUEEN, ROOK, TABLES, beside,
    piece_attacks,
)
from moveorder_engines.core cimport MAX_EVALUATION, State
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game

from moveorder_engines.chess.fen import SQUARES


cdef enum:
    ONE = 1000  # weights and credits are in thousandths, and so their products in millionths
    LONGEST_WAY = 6 + 6 + 8  # of a pawn: its steps, a delay at each, and one for each enemy pawn

cdef enum:
    MATERIAL, REACH, ATTACK, DEFENCE, RESTRICTION, KING_SAFETY, PROSPECTS, TERMS

TERM_NAMES = ("material", "reach", "attack", "defence", "restriction", "king", "prospects")


cdef struct Weights:
    int64_t reach
    int64_t attack_pawn
    int64_t attack_minor
    int64_t attack_major
    int64_t attack_weak
    int64_t attack_undefended
    int64_t defend
    int64_t defend_weak
    int64_t restriction
    int64_t king_minor
    int64_t king_major
    int64_t king_joint
    int64_t promotion
    int64_t weak_pawn


cdef struct Scheme:
    Weights weights
    int after[LONGEST_WAY]  # the credit that is left after so many moves of preparation
    # A diagram's sets are nested, so each adds only the credit that the wider ones lack.
    int sooner[HORIZON]
    int engaged[TIERS][HORIZON]


# What one seat's diagrams come to together.
cdef struct Side:
    uint64_t dearer[KINDS][HORIZON]  # the aims of the pieces dearer than a kind, the king apart
    uint64_t joint[HORIZON]  # the aims that two pieces share
    uint64_t engaged  # where any open path leads
    uint64_t weak_pawns
    uint64_t undefended


cdef struct Survey:
    const Board* board
    Constraints maps
    Diagram diagrams[64]  # of the occupied squares
    Side sides[2]


cdef inline uint64_t file_of(int square) noexcept nogil:
    return FILE_A << (square & 7)


cdef inline uint64_t find_weak_pawns(const Survey* survey, uint64_t pawns) noexcept nogil:
    """Those that no pawn can come to defend, where they stand or can advance to."""
    cdef uint64_t covered = 0, weak = 0, rest = pawns, way
    cdef int square
    while rest:
        square = lowest_bit(rest)
        covered |= survey.diagrams[square].aims[OPEN][HORIZON - 1] & ~file_of(square)
        rest &= rest - 1
    while pawns:
        square = lowest_bit(pawns)
        way = bit(square) | survey.diagrams[square].steps[OPEN][HORIZON - 1] & file_of(square)
        weak |= <uint64_t>(way & covered == 0) << square
        pawns &= pawns - 1
    return weak


cdef inline void survey_side(Survey* survey, const Ground* ground, int seat) noexcept nogil:
    cdef const Board* board = survey.board
    cdef Side* side = &survey.sides[seat]
    cdef uint64_t aims[HORIZON]
    cdef uint64_t own = board.seats[seat], pieces
    cdef Diagram* diagram
    cdef int kind, square, done
    for done in range(HORIZON):
        aims[done] = side.joint[done] = 0
    side.engaged = 0
    for kind in range(KING, PAWN - 1, -1):
        for done in range(HORIZON):
            side.dearer[kind][done] = side.dearer[BISHOP][done] if kind == KNIGHT else aims[done]
        pieces = own & board.kinds[kind]
        while pieces:
            square = lowest_bit(pieces)
            diagram = &survey.diagrams[square]
            close_squares(&survey.maps, seat, kind, square, diagram)
            trace(board, ground, seat, kind, square, diagram)
            side.engaged |= diagram.aims[OPEN][HORIZON - 1] & ~diagram.closed[OPEN]
            if kind != KING:
                for done in range(HORIZON):
                    side.joint[done] |= aims[done] & diagram.aims[OPEN][done]
                    aims[done] |= diagram.aims[OPEN][done]
            pieces &= pieces - 1
    side.weak_pawns = find_weak_pawns(survey, own & board.kinds[PAWN])
    side.undefended = own & ~board.kinds[KING] & ~survey.maps.up_to[seat][KING]


cdef inline void take_survey(const Board* board, Survey* survey) noexcept nogil:
    cdef Ground ground
    cdef int seat
    survey.board = board
    lay_ground(board, &ground)
    find_constraints(board, &survey.maps)
    for seat in range(2):
        survey_side(survey, &ground, seat)


cdef inline int discounted(
    const int* credits, const uint64_t* within, uint64_t targets
) noexcept nogil:
    cdef int total = 0, done
    for done in range(HORIZON):
        total += credits[done] * count_bits(within[done] & targets)
    return total


cdef inline int credit(
    const Scheme* scheme, const Diagram* diagram, uint64_t targets
) noexcept nogil:
    """The targets in an engagement diagram, each discounted for distance and exposure."""
    return (
        discounted(scheme.engaged[SAFE], diagram.aims[SAFE], targets & ~diagram.closed[SAFE])
        + discounted(scheme.engaged[OPEN], diagram.aims[OPEN], targets & ~diagram.closed[OPEN])
    )


cdef inline int64_t prospects(
    const Scheme* scheme, const Survey* survey, int seat, int square
) noexcept nogil:
    """The promise of a queen, discounted by the steps to it and by all that would delay them."""
    cdef const Board* board = survey.board
    cdef uint64_t occupied = occupied_of(board)
    cdef uint64_t way = file_of(square) & (bit(square) - 1 if seat else ~(2 * bit(square) - 1))
    cdef uint64_t guards = (way | beside(way)) & board.seats[1 - seat] & board.kinds[PAWN]
    cdef uint64_t obstacles = way & (occupied | survey.diagrams[square].closed[SAFE])
    cdef int moves = count_bits(way) + count_bits(obstacles) + count_bits(guards)
    cdef uint64_t queen = piece_attacks(QUEEN, lowest_bit(way & END_RANKS), occupied ^ bit(square))
    cdef bint is_target = (
        survey.sides[seat].weak_pawns & survey.sides[1 - seat].engaged
    ) >> square & 1
    return (
        (scheme.weights.promotion + scheme.weights.reach * count_bits(queen))
        * scheme.after[moves - 1] - scheme.weights.weak_pawn * ONE * is_target
    )


cdef inline void judge_piece(
    const Scheme* scheme, const Survey* survey, int seat, int kind, int square, int64_t* terms
) noexcept nogil:
    """Add the piece's share of the score to `terms`."""
    cdef const Weights* weights = &scheme.weights
    cdef const Board* board = survey.board
    cdef const Diagram* diagram = &survey.diagrams[square]
    cdef const Side* own = &survey.sides[seat]
    cdef const Side* enemy = &survey.sides[1 - seat]
    cdef uint64_t enemies = board.seats[1 - seat]
    cdef uint64_t minors = enemies & (board.kinds[KNIGHT] | board.kinds[BISHOP])
    cdef uint64_t majors = enemies & (board.kinds[ROOK] | board.kinds[QUEEN])
    terms[ATTACK] += (
        weights.attack_pawn * credit(scheme, diagram, enemies & board.kinds[PAWN])
        + weights.attack_minor * credit(scheme, diagram, minors)
        + weights.attack_major * credit(scheme, diagram, majors)
        + weights.attack_weak * credit(scheme, diagram, enemy.weak_pawns)
        + weights.attack_undefended * credit(scheme, diagram, enemy.undefended)
    )
    terms[DEFENCE] += (
        weights.defend * credit(scheme, diagram, board.seats[seat] & ~board.kinds[KING])
        + weights.defend_weak * credit(scheme, diagram, own.weak_pawns | own.undefended)
    )
    if kind == KING:
        terms[KING_SAFETY] -= weights.king_joint * discounted(
            scheme.sooner, enemy.joint, around(bit(square))
        )
        return
    terms[MATERIAL] += <int64_t>TABLES.material[kind] * ONE * ONE
    terms[RESTRICTION] += weights.restriction * discounted(
        scheme.sooner, enemy.dearer[kind], survey.maps.of_piece[square]
    )
    terms[KING_SAFETY] += (weights.king_major if kind >= ROOK else weights.king_minor) * discounted(
        scheme.sooner, diagram.aims[OPEN], around(bit(king_of(board, 1 - seat)))
    )
    if kind == PAWN:
        terms[PROSPECTS] += prospects(scheme, survey, seat, square)
    else:
        terms[REACH] += weights.reach * credit(scheme, diagram, ~occupied_of(board))


cdef inline int64_t judge_side(
    const Scheme* scheme, const Survey* survey, int seat, uint64_t squares, int64_t* terms
) noexcept nogil:
    """Write the terms of the seat's pieces on `squares`, and return their sum."""
    cdef uint64_t pieces
    cdef int64_t total = 0
    cdef int kind, term
    memset(terms, 0, TERMS * sizeof(int64_t))
    for kind in range(KINDS):
        pieces = squares & survey.board.seats[seat] & survey.board.kinds[kind]
        while pieces:
            judge_piece(scheme, survey, seat, kind, lowest_bit(pieces), terms)
            pieces &= pieces - 1
    for term in range(TERMS):
        total += terms[term]
    return total


cdef class FutureMobility(Evaluation):
    cdef Scheme scheme

    def __init__(self, double discount, double exposed, **weights):
        cdef Scheme* scheme = &self.scheme
        cdef int done
        scheme.weights = {name: round(ONE * weight) for name, weight in weights.items()}
        left = 1.0
        for done in range(LONGEST_WAY):
            scheme.after[done] = round(ONE * left)
            left *= discount
        for done in range(HORIZON):
            scheme.sooner[done] = scheme.after[done] - scheme.after[done + 1] * (done + 1 < HORIZON)
            scheme.engaged[OPEN][done] = round(scheme.sooner[done] * exposed)
            scheme.engaged[SAFE][done] = scheme.sooner[done] - scheme.engaged[OPEN][done]

    cpdef attach(self, Game game):
        require_chess(game)
        Evaluation.attach(self, game)

    cdef int evaluate(self, const State* state, int seat) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef Survey survey
        cdef int64_t terms[TERMS]
        cdef int64_t lead = 0
        cdef int side
        take_survey(board, &survey)
        for side in range(2):
            lead += (1 - 2 * (side ^ seat)) * judge_side(
                &self.scheme, &survey, side, board.seats[side], terms
            )
        return max(-MAX_EVALUATION, min(MAX_EVALUATION, lead // (ONE * ONE)))

    def shares(self, bytes state):
        """For each occupied square, its piece's terms by name, in hundredths of a pawn."""
        cdef const Board* board = <const Board*>self.game.view(state)
        cdef Survey survey
        cdef int64_t terms[TERMS]
        cdef int seat, square, term
        take_survey(board, &survey)
        found = {}
        for square in range(64):
            for seat in range(2):
                if board.seats[seat] & bit(square):
                    judge_side(&self.scheme, &survey, seat, bit(square), terms)
                    found[SQUARES[square]] = {
                        TERM_NAMES[term]: <double>terms[term] / (ONE * ONE) for term in range(TERMS)
                    }
        return found

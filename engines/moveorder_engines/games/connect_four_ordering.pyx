"""Connect Four's moves by the threats that they make. It makes no position, so never probes."""

from libc.stdint cimport int64_t, uint64_t

from moveorder_engines.bits cimport bit, count_bits
from moveorder_engines.core cimport Move, Node
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.games.connect_four_board cimport (
    Board, Grid, landing_cells, lay_out_grid, occupied, threats_of,
)
from moveorder_engines.ordering cimport NOTHING, Ordering


cdef enum:
    DECISIVE = 1 << 24  # outweighs all the weights together


cdef struct ThreatWeights:
    int threat
    int own_row
    int forcing
    int spoiled
    int lines
    int own_cell
    int shadowed
    int height


cdef class Threats(Ordering):
    cdef Grid grid
    cdef ThreatWeights weights

    def __init__(self, ThreatWeights weights):
        self.weights = weights
        self.hears = NOTHING
        self.is_pure_at_last_ply = True

    cpdef attach(self, Game game, Evaluation evaluation):
        Ordering.attach(self, game, evaluation)
        lay_out_grid(&self.grid, game.columns, game.rows)

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef const Grid* grid = &self.grid
        cdef uint64_t own = board.threats[node.seat], enemy = board.threats[1 - node.seat]
        cdef uint64_t own_rows = grid.odd_rows << node.seat, placed, filled, after, urgent
        cdef int index, rank
        for index in range(count):
            placed = bit(moves[index] & 63)
            filled = occupied(board) | placed
            after = threats_of(grid, board.stones[node.seat] | placed, filled)
            urgent = after & landing_cells(grid, filled)
            # Wins, then blocks, then threats that cannot both be met. Gifts to the enemy go last.
            rank = 8 * (own & placed != 0) + 4 * (enemy & placed != 0)
            rank += (urgent & (urgent - 1 | after >> 1) != 0) - 2 * (enemy & placed << 1 != 0)
            scores[index] = (
                DECISIVE * rank
                + self.weights.threat * count_bits(after)
                + self.weights.own_row * count_bits(after & own_rows)
                + self.weights.forcing * (urgent != 0)
                - self.weights.spoiled * (own & placed << 1 != 0)
                + self.weights.lines * grid.lines_through[moves[index] & 63]
                + self.weights.own_cell * (placed & grid.odd_rows == 0)
                - self.weights.shadowed * count_bits(after & enemy << 1)
                + self.weights.height * count_bits((placed << 1) & grid.spare)
            )

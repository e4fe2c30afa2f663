"""Chess. The board, the moves and the texts are in moveorder_engines.chess."""

from libc.stdint cimport int16_t, uint8_t, uint64_t
from libc.string cimport memcmp, memset

from moveorder_engines.bits cimport bit, count_bits, every, mix, rarely
from moveorder_engines.chess.board cimport (
    ACTION_BITS, MOST_MOVES, Board, attackers_of, captures, checkers_of, destination_of, kind_at,
    king_of, king_worths, occupied_of, offer_en_passant, origin_of, play_move, promotes,
    promotion_of, put_piece, strength_of, takes_en_passant,
)
from moveorder_engines.chess.exchanges cimport (
    exchange_value, material_won, victim_then_attacker,
)
from moveorder_engines.chess.moves cimport (
    Limits, count_legal, destinations, find_limits, promoting_pawns, write_moves,
)
from moveorder_engines.chess.tables cimport (
    BISHOP, BLACK, DARK_SQUARES, EVERYWHERE, KINDS, KING, KNIGHT, PAWN, QUEEN, ROOK, TABLES, WHITE,
    piece_attacks,
)
from moveorder_engines.core cimport (
    INFINITE, MAX_EVALUATION, NOBODY, WIN, Move, Node, State, is_real, seat_of,
)
from moveorder_engines.game cimport (
    AT_EASE, CRAMPED, DRAW_NEXT, DRAWN_NOW, NO_DRAW_NEXT, OBLIGED, DrawRisk, Game, Leaves, Stance,
    Tactics, change,
)

from moveorder_engines.chess import fen, reading, san
from moveorder_engines.games import features


cdef enum:
    FIFTY_MOVES = 100  # plies
    TWO_RETURNS = 8  # the fewest plies in which a position can arise twice more


cdef inline int lead_of(const Board* board, int seat) noexcept nogil:
    return strength_of(board, seat) - strength_of(board, 1 - seat)


cdef inline uint64_t strengths_of(const Board* board) noexcept nogil:
    return change(WHITE, strength_of(board, WHITE), 2) + change(BLACK, strength_of(board, BLACK), 2)


cdef inline int lead_after(const Board* board, int lead, Move move) noexcept nogil:
    """The default evaluation after a move, for its seat. Only the rarer moves are made."""
    cdef int seat = seat_of(move), origin = origin_of(move), destination = destination_of(move)
    cdef int kind = kind_at(board, origin), victim = kind_at(board, destination)
    cdef const int16_t* worths = (
        king_worths(board, seat) if kind == KING else &TABLES.worth[seat][kind][0]
    )
    cdef Board child
    if rarely(
        promotes(move) | (victim == QUEEN) | (destination == board.passant)
        | (kind == KING) & (abs(destination - origin) == 2)
    ):
        play_move(board, move, &child)
        lead = lead_of(&child, seat)
    else:
        lead += worths[destination] - worths[origin]
        lead += TABLES.worth[1 - seat][victim][destination] * <int>(
            (occupied_of(board) >> destination) & 1
        )
    return max(-MAX_EVALUATION, min(MAX_EVALUATION, lead))


cdef inline bint is_legal(const Board* board, const Limits* limits, Move move) noexcept nogil:
    cdef uint64_t piece = board.seats[limits.seat] & bit(origin_of(move))
    return (
        piece and seat_of(move) == limits.seat and is_real(move)
        and destinations(board, limits, origin_of(move)) & bit(destination_of(move))
        and promotes(move) == (promoting_pawns(board, limits.seat) & piece != 0)
    )


cdef inline bint gives_check(const Board* board, Move move) noexcept nogil:
    """By the piece that moves, by one behind it, or by the rook that castles."""
    cdef int seat = seat_of(move), origin = origin_of(move), target = destination_of(move)
    cdef int kind = promotion_of(move) if promotes(move) else kind_at(board, origin)
    cdef int king = king_of(board, 1 - seat)
    cdef uint64_t occupied = occupied_of(board) ^ bit(origin) | bit(target)
    if takes_en_passant(board, move):
        occupied ^= bit(target ^ 8)
    if attackers_of(board, king, occupied) & board.seats[seat]:
        return True
    if kind == KING:
        if abs(target - origin) != 2:
            return False
        kind, target = ROOK, (origin + target) >> 1
    if kind == PAWN:
        return (TABLES.pawn_attacks[seat][target] >> king) & 1
    return (piece_attacks(kind, target, occupied) >> king) & 1


cdef inline void describe(
    const Board* board, Move move, uint64_t wanted, int16_t* row
) noexcept nogil:
    cdef int seat = seat_of(move), origin = origin_of(move), target = destination_of(move)
    cdef int kind = kind_at(board, origin), lands = promotion_of(move) if promotes(move) else kind
    row[0], row[1], row[2] = origin, target, kind
    row[3] = kind_at(board, target) + 1 if captures(board, move) else 0
    row[4] = lands if promotes(move) else 0
    row[5] = 7 - (target >> 3) if seat else target >> 3
    if wanted >> 6 & 1:
        row[6] = max(-9, min(9, exchange_value(board, move) // TABLES.material[PAWN]))
    if not wanted >> 7:
        return
    cdef uint64_t occupied = occupied_of(board), enemy = board.seats[1 - seat]
    cdef uint64_t attacks = (
        TABLES.pawn_attacks[seat][target] if lands == PAWN else
        TABLES.king_attacks[target] if lands == KING else
        piece_attacks(lands, target, occupied ^ bit(origin))
    )
    cdef const int16_t* worths = (
        king_worths(board, seat) if kind == KING else &TABLES.worth[seat][kind][0]
    )
    row[7] = max(-12, min(12, (worths[target] - worths[origin]) // 5))
    row[8] = (attacks >> king_of(board, 1 - seat)) & 1
    row[9] = count_bits(attacks & enemy & ~(board.kinds[PAWN] | board.kinds[KING]))
    row[10] = attackers_of(board, origin, occupied) & enemy != 0


cdef bint same_position(const Board* board, const Board* other) noexcept:
    """Whatever their move counters."""
    return memcmp(board, other, <const char*>&board.clock - <const char*>board) == 0


cdef inline bint is_dead(const Board* board) noexcept nogil:
    """A lone knight, or bishops all on one colour, can never mate."""
    cdef uint64_t bishops = board.kinds[BISHOP]
    if board.kinds[PAWN] | board.kinds[ROOK] | board.kinds[QUEEN]:
        return False
    if board.kinds[KNIGHT]:
        return count_bits(board.kinds[KNIGHT] | bishops) == 1
    return not bishops & DARK_SQUARES or not bishops & ~DARK_SQUARES


cdef class Chess(Game):
    move_pattern = san.MOVE_PATTERN
    case_matters = True  # Bxc3 is not bxc3
    drawing_repetitions = 3
    piece_worth = 100
    board_layout = "chess"
    board_style = "chequered"
    piece_letters = tuple(zip(*fen.LETTERS))
    piece_glyphs = {
        letter: name for letters in fen.LETTERS for letter, name in zip(letters, fen.KIND_NAMES)
    }
    move_features = {
        **features.ends(64),
        "piece": (0, 5, "0 pawn, 1 knight, 2 bishop, 3 rook, 4 queen, 5 king"),
        "captured": (0, 5, "1 more than the piece that it takes, or 0"),
        "promotion": (0, 4, "the piece that a pawn becomes, or 0"),
        "progress": (0, 7, "the target's rank, from the mover's side"),
        "exchange": (-9, 9, "the pawns' worth that an exchange on the target wins"),
        "placement": (-12, 12, "how much better the piece stands, in twentieths of a pawn"),
        "checks": (0, 1, "1 if the piece itself then attacks the king"),
        "threats": (0, 8, "the enemy's knights, bishops, rooks and queens that it then attacks"),
        "flees": (0, 1, "1 if the origin is attacked"),
    }
    position_features = {
        **features.lead(MAX_EVALUATION),
        "pieces": (2, 32, "the pieces of both seats"),
        "in_check": (0, 1, "1 if the seat is in check"),
    }

    def __init__(self):
        self.players = 2
        self.action_bits = ACTION_BITS
        self.max_moves = MOST_MOVES
        self.state_size = sizeof(Board)
        self.scores_leaves = True
        self.has_forcing_moves = True

    cdef int generate(self, const State* state, int seat, Move* moves) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef Limits limits
        find_limits(board, seat, &limits)
        return write_moves(board, &limits, board.seats[seat], EVERYWHERE, moves)

    cdef int count_moves(self, const State* state, int seat, Move* scratch) noexcept nogil:
        cdef Limits limits
        find_limits(<const Board*>state, seat, &limits)
        return count_legal(<const Board*>state, &limits)

    cdef void play(self, const State* state, Move move, State* child) noexcept nogil:
        play_move(<const Board*>state, move, <Board*>child)

    cdef void measure(self, const State* state, int* strengths) noexcept nogil:
        strengths[WHITE] = strength_of(<const Board*>state, WHITE)
        strengths[BLACK] = strength_of(<const Board*>state, BLACK)

    cdef int stuck(self, const State* state, int seat, int ply) noexcept nogil:
        return ply - WIN if checkers_of(<const Board*>state, seat) else 0

    cdef uint64_t hash(self, const State* state) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef uint64_t total = mix(board.seats[WHITE] ^ mix(board.castling << 8 | board.passant))
        cdef int kind
        for kind in range(KINDS):
            total += mix(board.kinds[kind] ^ ((kind + 1) * 0xD1342543DE82EF95ULL))
        return total

    cdef int forcing_moves(
        self, const State* state, int seat, Move* moves, bint* must_move
    ) noexcept nogil:
        """Captures and promotions that lose no material, or all moves in check, by MVV-LVA."""
        cdef const Board* board = <const Board*>state
        cdef int scores[MOST_MOVES]
        cdef int kept = 0, index, place, score
        cdef Limits limits
        cdef Move move
        find_limits(board, seat, &limits)
        must_move[0] = limits.in_check
        cdef uint64_t targets = (
            EVERYWHERE if limits.in_check else board.seats[1 - seat] | bit(board.passant)
        )
        for index in range(write_moves(board, &limits, board.seats[seat], targets, moves)):
            move = moves[index]
            score = victim_then_attacker(board, move)
            if limits.in_check or score and exchange_value(board, move) >= 0:
                place = kept
                while place and scores[place - 1] < score:
                    moves[place], scores[place] = moves[place - 1], scores[place - 1]
                    place -= 1
                moves[place], scores[place] = move, score
                kept += 1
        return kept

    cdef DrawRisk draw_risk(self, const State* state) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef bint is_stale = board.clock >= FIFTY_MOVES
        if is_dead(board) or is_stale and self.count_moves(state, state.turn, NULL):
            return DRAWN_NOW
        # A pawn that takes a rook and becomes a knight removes two of these.
        if count_bits(board.kinds[PAWN] | board.kinds[ROOK] | board.kinds[QUEEN]) <= 2:
            return DRAW_NEXT
        return NO_DRAW_NEXT if board.clock + 1 < TWO_RETURNS else DRAW_NEXT

    cdef Stance stance_of(self, const State* state, int seat) noexcept nogil:
        cdef const Board* board = <const Board*>state
        if checkers_of(board, seat):
            return OBLIGED
        return AT_EASE if board.seats[seat] & ~(board.kinds[PAWN] | board.kinds[KING]) else CRAMPED

    cdef Tactics tactics_of(self, const State* state, Move move) noexcept nogil:
        cdef const Board* board = <const Board*>state
        return Tactics(
            material_won(board, move), exchange_value(board, move), gives_check(board, move)
        )

    cdef void write_move_features(
        self, const State* state, const Move* moves, int count, int16_t* rows
    ) noexcept nogil:
        self.write_some_features(state, moves, count, every(True), rows)

    cdef void write_some_features(
        self, const State* state, const Move* moves, int count, uint64_t wanted, int16_t* rows
    ) noexcept nogil:
        cdef int index
        for index in range(count):
            describe(<const Board*>state, moves[index], wanted, rows + 11 * index)

    cdef void write_position_features(
        self, const State* state, int seat, int16_t* values
    ) noexcept nogil:
        cdef const Board* board = <const Board*>state
        values[0] = max(-MAX_EVALUATION, min(MAX_EVALUATION, lead_of(board, seat)))
        values[1], values[2] = count_bits(occupied_of(board)), checkers_of(board, seat) != 0

    cdef bint write_board(self, const State* state, uint8_t* cells) noexcept nogil:
        cdef const Board* board = <const Board*>state
        cdef int square
        for square in range(64):
            cells[square] = (
                (board.seats[WHITE] >> square & 1) + 2 * (board.seats[BLACK] >> square & 1)
                + 16 * kind_at(board, square)
            )
        return True

    cdef int leaves(self, const Node* node, int stop, Leaves* found) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef uint64_t pieces = board.seats[node.seat]
        cdef int lead = lead_of(board, node.seat), count = 0, listed = 0, highest = -INFINITE
        cdef Limits limits
        find_limits(board, node.seat, &limits)
        while pieces and highest < stop:
            listed += write_moves(board, &limits, pieces & -pieces, EVERYWHERE, found.moves + count)
            while count < listed and highest < stop:
                found.values[count] = lead_after(board, lead, found.moves[count])
                highest = max(highest, found.values[count])
                count += 1
            pieces &= pieces - 1
        found.highest = highest
        return count

    cdef int favourite_leaves(
        self, const Node* node, const Move* wanted, int count, int stop, Leaves* found
    ) noexcept nogil:
        cdef const Board* board = <const Board*>node.state
        cdef int lead = lead_of(board, node.seat), tried = 0, highest = -INFINITE, index
        cdef Limits limits
        find_limits(board, node.seat, &limits)
        for index in range(count):
            if is_legal(board, &limits, wanted[index]):
                found.moves[tried] = wanted[index]
                found.values[tried] = lead_after(board, lead, wanted[index])
                highest = max(highest, found.values[tried])
                tried += 1
                if highest >= stop:
                    break
        found.highest = highest
        return tried

    cdef bint write_changes(
        self, const Node* node, const Move* moves, int count, uint64_t* changes
    ) noexcept nogil:
        cdef Board child
        cdef int index
        for index in range(count):
            play_move(<const Board*>node.state, moves[index], &child)
            changes[index] = strengths_of(&child) - strengths_of(<const Board*>node.state)
        return True

    def start(self):
        return self.parse(fen.START)

    def parse(self, str text):
        cdef Board board
        setup = fen.read(text)
        cdef int turn = setup.turn, seat
        memset(&board, 0, sizeof(Board))
        board.head = State(turn, NOBODY)
        for square, letter in setup.pieces.items():
            seat = letter.islower()
            put_piece(&board, seat, fen.LETTERS[seat].index(letter), square)
        if checkers_of(&board, 1 - turn):
            raise ValueError(f"{fen.SEAT_NAMES[1 - turn]} is in check, but is not to move")
        board.castling, board.clock, board.round = setup.castling, setup.clock, setup.round
        offer_en_passant(&board, turn, setup.passant)
        return self.pack(&board)

    def format(self, bytes state):
        cdef const Board* board = <const Board*>self.view(state)
        pieces, turn = fen.by_square(self.pieces(state)), board.head.turn
        return fen.write(
            fen.Setup(pieces, turn, board.castling, board.passant, board.clock, board.round)
        )

    def arranged(self, bytes state, list stacks, int turn):
        """Castling is allowed wherever king and rook are at home. `parse` judges the result."""
        pieces = fen.by_square(stacks)
        castling = fen.read_castling("KQkq", pieces)
        return fen.write(
            fen.Setup(pieces, turn, castling, 0, 0, (<const Board*>self.view(state)).round)
        )

    def move_text(self, Move move):
        promotion = fen.LETTERS[BLACK][promotion_of(move)] if promotes(move) else ""
        return f"{fen.SQUARES[origin_of(move)]}{fen.SQUARES[destination_of(move)]}{promotion}"

    def split_moves(self, str text):
        return san.split_moves(text)

    def spellings(self, bytes state, Move move):
        cdef const Board* board = <const Board*>self.view(state)
        text = self.move_text(move)
        piece = fen.LETTERS[WHITE][kind_at(board, origin_of(move))]
        return san.spellings(piece, text[:2], text[2:4], captures(board, move), text[4:].upper())

    def drawn_by(self, list states):
        last = states[len(states) - 1]
        cdef const Board* board = <const Board*>self.view(last)
        cdef int repeats = 0
        if not self.legal_moves(last):
            return None
        if is_dead(board):
            return "dead material"
        if board.clock >= FIFTY_MOVES:
            return "fifty-move rule"
        for state in states[max(0, len(states) - 1 - <int>board.clock):]:
            repeats += same_position(board, <const Board*>self.view(state))
        return "threefold repetition" if repeats >= self.drawing_repetitions else None

    def plies_until_drawn(self, bytes state):
        return FIFTY_MOVES - <int>(<const Board*>self.view(state)).clock

    def cells(self):
        return [(name, square % 8, 7 - square // 8) for square, name in enumerate(fen.SQUARES)]

    def path(self, Move move):
        return (origin_of(move), destination_of(move))

    def remarks(self, bytes state):
        cdef const Board* board = <const Board*>self.view(state)
        if checkers_of(board, board.head.turn):
            return ["Check" if self.legal_moves(state) else "Checkmate"]
        return [] if self.legal_moves(state) else ["Stalemate"]

    def seat_names(self):
        return list(fen.SEAT_NAMES)

    def overlays(self, bytes state, str cell):
        """Diagrams about the piece on a cell: {title: {cell: (label, strength from 0 to 1)}}."""
        return reading.overlays(self, state, cell)

"""A weighted sum of parts: tables of statistics, each with a key and a rule, and plain features."""

from operator import attrgetter, itemgetter

cimport cython
from libc.stdint cimport int16_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport llabs
from libc.string cimport memset

from moveorder_engines.bits cimport every, mix, rarely
from moveorder_engines.core cimport (
    IDENTITY_MASK, MAX_PLY, NO_MOVE, Move, Node, glance, identity_of, is_real, seat_of,
)
from moveorder_engines.evaluation cimport Evaluation
from moveorder_engines.game cimport Game
from moveorder_engines.ordering cimport (
    BEST_MOVES, CUTOFFS, NOTHING, TRIED_MOVES, Hearing, Ordering,
)
from moveorder_engines.orderings.features cimport earlier_node, feature_bit


cdef enum:
    WHOLE = 1 << 28  # what a table at its highest, or 1 of a feature, adds at a weight of 1
    POINT = 256  # of a bonus, so that gravity and penalties do not round away
    POINTS_IN_WHOLE = 1024  # for a sum, which has no highest
    RATIO_BITS = 20
    TOTAL_BITS = 38  # so that 16 parts, at weights within 1,000, fit 63 bits
    KEY_WORDS = 8
    MOST_EARLIER = 8
    MOST_ALIKE = 7
    KEPT_EXAMPLES = 65536


cdef enum Update:
    GRAVITY
    TOTAL
    REPLIES
    RATIO
    RECENCY
    FEATURE

cdef enum Bonus:
    BY_ONE
    BY_DEPTH
    BY_SQUARE
    BY_POWER
    BY_TRIED

cdef enum Credit:
    AT_NO_NODE
    AT_CUTOFFS
    ABOVE_ALPHA
    AT_EVERY_NODE

UPDATES = {
    "gravity": GRAVITY, "sum": TOTAL, "replies": REPLIES, "ratio": RATIO, "recency": RECENCY,
    "feature": FEATURE,
}
BONUSES = {
    "one": BY_ONE, "depth": BY_DEPTH, "square": BY_SQUARE, "exponential": BY_POWER,
    "tried": BY_TRIED,
}
CREDITS = {"cutoffs": AT_CUTOFFS, "above-alpha": ABOVE_ALPHA, "best": AT_EVERY_NODE}


# Some of the features in a row, each with its stride.
cdef struct Strides:
    int count
    int places[KEY_WORDS]
    uint64_t strides[KEY_WORDS]
    uint64_t wanted


# A key's number is the masked identity, plus each of its other words times a stride.
cdef struct Key:
    uint64_t identity_mask, seat, ply, depth
    Strides of_move, of_position


# The first that an entry was used for, to show it by.
cdef struct Example:
    Move move, earlier
    int ply, depth


# A node that has been searched.
cdef struct Lesson:
    const Node* node
    const Move* moves  # those that were tried
    int count
    int best  # its place among them
    Credit credit  # the strictest that the best move has earned


cdef Key key_from(words) except *:
    cdef Key key
    key.identity_mask, key.seat, key.ply, key.depth = words[:4]
    key.of_move, key.of_position = strides_from(words[4]), strides_from(words[5])
    return key


cdef Strides strides_from(dict by_place) except *:
    cdef Strides found
    memset(&found, 0, sizeof(found))
    for place, stride in by_place.items():
        found.places[found.count], found.strides[found.count] = place, stride
        found.wanted |= feature_bit(place)
        found.count += 1
    return found


@cython.final
cdef class Part:
    cdef str title, spec
    cdef Key key, earlier
    cdef int after  # how many plies before the `earlier` move was made; 0 without one
    cdef Update rule
    cdef Bonus bonus
    cdef Credit credit, heeds  # the nodes that give credit, and those that count at all
    cdef bint follows_identity  # its key is the move and an earlier one, and no more
    cdef readonly tuple taken  # by its key from a move. Parts that agree share their `numbers`
    cdef bint is_plain  # it takes only the identity, so the moves themselves are its `numbers`
    cdef bint has_own_numbers
    cdef int alike  # how many from this one on take the same, and score what their entries hold
    cdef uint64_t mask  # of each of those
    cdef int ageing
    cdef int64_t scale, ceiling, half_life, penalty, clock
    cdef Hearing hears
    cdef uint32_t last, used_count  # `last` is one less than a power of two
    cdef int64_t* entries
    cdef int64_t* tries
    cdef uint32_t* used  # the slots, so that a reset costs only what was touched
    cdef uint8_t* is_used
    cdef Example* examples  # for the first slots that were used
    # At the present node.
    cdef uint64_t context  # what its key's number is for all the moves alike
    cdef uint64_t* numbers  # what each move adds to that

    def __init__(self, settings, key, earlier, uint32_t size, str title, str spec):
        self.key, self.earlier, self.last = key_from(key), key_from(earlier), size - 1
        self.taken = key[0], key[1], tuple(key[4].items()), settings.rule
        self.is_plain = not (self.key.seat or self.key.of_move.count)
        self.mask = self.key.identity_mask if self.is_plain else every(True)
        self.follows_identity = self.after and key == earlier == (IDENTITY_MASK, 0, 0, 0, {}, {})
        self.title, self.spec, self.after = title, spec, settings.after
        self.rule, self.bonus = UPDATES[settings.rule], BONUSES[settings.bonus]
        self.credit, self.ageing = CREDITS[settings.credit], settings.ageing
        self.ceiling, self.half_life = settings.ceiling * POINT, settings.half_life
        self.penalty = settings.penalty
        self.heeds = AT_EVERY_NODE if settings.tries == "all" else self.credit
        whole = {GRAVITY: self.ceiling, TOTAL: POINT * POINTS_IN_WHOLE, RECENCY: WHOLE, FEATURE: 1}
        self.scale = settings.weight * (WHOLE // whole.get(self.rule, 1 << RATIO_BITS))
        self.hears = CUTOFFS if self.credit == AT_CUTOFFS else BEST_MOVES
        if self.rule in (FEATURE, REPLIES):
            self.hears, self.heeds = NOTHING, AT_NO_NODE
        elif self.rule == RATIO or self.rule <= TOTAL and (self.penalty or self.bonus == BY_TRIED):
            self.hears = TRIED_MOVES

    cdef int allocate_for(self, Ordering owner) except -1:
        cdef size_t size = self.last + 1, tries = size if self.rule == RATIO else 0
        try:
            self.entries = <int64_t*>owner.allocate((size + tries) * sizeof(int64_t))
            self.used = <uint32_t*>owner.allocate(size * sizeof(uint32_t))
            self.is_used = <uint8_t*>owner.allocate(size)
        except MemoryError:
            raise MemoryError(
                f"no memory for the {(13 * size + 8 * tries) / 1e6:,.0f} MB table of {self.spec}: "
                "choose fewer bits"
            ) from None
        self.tries = self.entries + size if tries else NULL
        self.examples = <Example*>owner.allocate(min(size, <size_t>KEPT_EXAMPLES) * sizeof(Example))
        return 0

    cdef void age(self, int halvings) noexcept:
        cdef uint32_t slot
        for slot in self.used[:self.used_count]:
            self.entries[slot] //= 1LL << halvings
            if self.tries != NULL:
                self.tries[slot] >>= halvings

    cdef void clear(self) noexcept:
        cdef uint32_t slot
        self.age(62)
        for slot in self.used[:self.used_count]:
            self.is_used[slot] = False
        self.used_count = self.clock = 0


@cython.final
cdef class Sum(Ordering):
    cdef list parts
    cdef void** listed  # the parts again, for use without the interpreter's lock
    cdef int part_count, farthest
    cdef Credit heeds
    cdef bint is_sighted, counts_replies
    cdef int64_t usual[MAX_PLY]  # by ply, the number of moves that nodes have had, in points
    cdef uint64_t wanted  # the features of a node's own moves that some part reads
    cdef int width
    cdef int16_t* rows  # of those features
    cdef const Node* line[MOST_EARLIER + 1]  # by plies: the node that the move then led to
    cdef int16_t* row  # for a position, or an earlier move

    def __init__(self, list parts):
        self.parts, self.part_count = parts, len(parts)
        self.listed = <void**>self.allocate(len(parts) * sizeof(void*))

    cpdef attach(self, Game game, Evaluation evaluation):
        cdef Part part
        Ordering.attach(self, game, evaluation)
        self.hears, self.width = NOTHING, len(game.move_features)
        cdef int room = game.longest_list()
        owners = {}
        ranked = sorted(self.parts, key=attrgetter("taken"))
        for index, part in enumerate(ranked):
            self.listed[index] = <void*>part
            alike = [other for other in ranked[index:] if other.taken == part.taken]
            part.alike = len(alike) if part.rule <= TOTAL else 0
            part.allocate_for(self)
            part.has_own_numbers = owners.setdefault(part.taken, part) is part and not part.is_plain
            part.numbers = (<Part>owners[part.taken]).numbers
            if part.has_own_numbers:
                part.numbers = <uint64_t*>self.allocate(room * sizeof(uint64_t))
            self.farthest = max(self.farthest, part.after)
            self.hears, self.heeds = max(self.hears, part.hears), max(self.heeds, part.heeds)
            self.wanted |= part.key.of_move.wanted
            self.is_sighted |= reads_features(&part.key) or reads_features(&part.earlier)
            self.counts_replies |= part.rule == REPLIES
        self.is_pure_at_last_ply = not self.counts_replies
        self.rows = <int16_t*>self.allocate((room * self.width + 1) * sizeof(int16_t))
        self.row = <int16_t*>self.allocate(
            (self.width + len(game.position_features) + 1) * sizeof(int16_t)
        )

    cpdef start_trial(self):
        cdef Part part
        memset(self.usual, 0, sizeof(self.usual))
        for part in self.parts:
            part.clear()

    cpdef start_search(self, int root, int plies):
        cdef Part part
        for part in self.parts:
            if part.ageing:
                part.age(part.ageing)

    cdef void score(
        self, const Node* node, const Move* moves, int count, int64_t* scores
    ) noexcept nogil:
        cdef int place = 0, alike
        if self.counts_replies and is_real(node.previous):
            note_replies(self, node, count)
        locate(self, node, moves, count)
        while place < self.part_count:
            alike = (<Part>self.listed[place]).alike
            if alike >= MOST_ALIKE:  # each of these is compiled for its number of tables
                place += add_alike(self.listed + place, MOST_ALIKE, count, scores, every(place > 0))
            elif alike >= 5:
                place += add_alike(self.listed + place, 5, count, scores, every(place > 0))
            elif alike >= 2:
                place += add_alike(self.listed + place, 2, count, scores, every(place > 0))
            else:
                add_one(<Part>self.listed[place], count, scores, every(place > 0))
                place += 1

    cdef void update(self, const Node* node) noexcept nogil:
        cdef Lesson lesson = Lesson(node, <Move*>&node.best, 1, 0, AT_CUTOFFS)
        cdef void* part
        if not node.cutoff:
            lesson.credit = ABOVE_ALPHA if node.value > node.alpha else AT_EVERY_NODE
        if self.heeds < lesson.credit:
            return
        if self.hears == TRIED_MOVES:
            lesson.moves, lesson.count, lesson.best = node.moves, node.tried, node.tried - 1
            while lesson.best and node.moves[lesson.best] != node.best:
                lesson.best -= 1
        locate(self, node, lesson.moves, lesson.count)
        for part in self.listed[:self.part_count]:
            if (<Part>part).heeds >= lesson.credit:
                teach(<Part>part, &lesson)

    def learned(self):
        cdef Part part
        cdef Example example
        cdef uint32_t index
        names, tables = self.game.seat_names(), {}
        for part in self.parts:
            for index in range(min(part.used_count, <uint32_t>KEPT_EXAMPLES)):
                example = part.examples[index]
                words = [part.title]
                if part.after and is_real(example.earlier):
                    text = self.game.move_text(example.earlier)
                    words.append(f"after {names[seat_of(example.earlier)]} {text}")
                elif part.after:
                    words.append("after no move")
                words += [f"at ply {example.ply}"] * bool(part.key.ply)
                words += [f"at depth {example.depth}"] * bool(part.key.depth)
                tables.setdefault(" ".join(words), []).append(
                    (example.move, worth_of(part, part.rule, part.used[index]))
                )
        for rows in tables.values():
            rows.sort(key=itemgetter(1), reverse=True)
        return tables


cdef inline bint reads_features(const Key* key) noexcept nogil:
    return key.of_move.count or key.of_position.count


cdef inline void locate(Sum whole, const Node* node, const Move* moves, int count) noexcept nogil:
    """Give each part its `context` and its `numbers`, which add up to the slot of a move."""
    cdef const Node* reached = node
    cdef int plies
    cdef void* part
    if whole.is_sighted:
        glance(node)
    if whole.wanted:
        whole.game.write_some_features(node.state, moves, count, whole.wanted, whole.rows)
    for plies in range(1, whole.farthest + 1):
        whole.line[plies] = reached
        reached = reached if reached.parent == NULL else reached.parent
    for part in whole.listed[:whole.part_count]:
        (<Part>part).context = context_of(whole, <Part>part, node)
        if (<Part>part).is_plain:
            (<Part>part).numbers = <uint64_t*>moves
        elif (<Part>part).has_own_numbers:
            number_moves(whole, <Part>part, moves, count)


cdef inline void number_moves(Sum whole, Part part, const Move* moves, int count) noexcept nogil:
    cdef Key key = part.key  # copies, which no write to `numbers` can change
    cdef uint64_t* numbers = part.numbers
    cdef const int16_t* rows = whole.rows
    cdef int width = whole.width, index
    for index in range(count):
        numbers[index] = move_number(&key, moves[index], rows + index * width)


cdef inline uint64_t weigh(const Strides* features, const int16_t* row) noexcept nogil:
    cdef uint64_t number = 0
    cdef int word
    for word in range(3):  # without a branch: a word that is not there has a stride of 0
        number += row[features.places[word]] * features.strides[word]
    for word in range(3, features.count):
        number += row[features.places[word]] * features.strides[word]
    return number


cdef inline uint64_t move_number(const Key* key, Move move, const int16_t* row) noexcept nogil:
    return (move & key.identity_mask) + seat_of(move) * key.seat + weigh(&key.of_move, row)


cdef inline uint64_t node_number(Sum whole, const Key* key, const Node* node) noexcept nogil:
    cdef uint64_t number = node.ply * key.ply + node.depth * key.depth
    if rarely(key.of_position.count):
        whole.game.write_position_features(node.state, node.seat, whole.row)
        number += weigh(&key.of_position, whole.row)
    return number


cdef inline uint64_t context_of(Sum whole, Part part, const Node* node) noexcept nogil:
    if part.follows_identity:
        return mix(identity_of(whole.line[part.after].previous))
    cdef uint64_t number = node_number(whole, &part.key, node), earlier = IDENTITY_MASK
    if not part.after:
        return number
    node = whole.line[part.after]
    if is_real(node.previous):
        earlier = node_number(whole, &part.earlier, node.parent)
        if part.earlier.of_move.count:
            whole.game.write_some_features(
                node.parent.state, &node.previous, 1, part.earlier.of_move.wanted, whole.row
            )
        earlier += move_number(&part.earlier, node.previous, whole.row)
    return number + mix(earlier)


cdef inline int64_t worth_of(Part part, Update rule, uint32_t slot) noexcept nogil:
    cdef int64_t value = part.entries[slot]
    if rule == RATIO:
        return (value << RATIO_BITS) // (part.tries[slot] + 1)
    if rule == RECENCY:
        return WHOLE * part.half_life // (part.half_life + part.clock - value) * (value != 0)
    return value


# A part at the present node, which the compiler can hold in registers.
cdef struct Row:
    const int64_t* entries
    uint64_t context, last
    int64_t scale


cdef inline Row row_of(void* part) noexcept nogil:
    return Row((<Part>part).entries, (<Part>part).context, (<Part>part).last, (<Part>part).scale)


cdef inline int add_alike(
    void** parts, int tables, int count, int64_t* scores, int64_t kept
) noexcept nogil:
    """Several tables in one pass. The first pass clears the scores, by a mask of what is `kept`."""
    cdef Row rows[MOST_ALIKE]
    cdef const uint64_t* numbers = (<Part>parts[0]).numbers
    cdef uint64_t mask = (<Part>parts[0]).mask, number, slot
    cdef int64_t total
    cdef int index, table
    for table in range(tables):
        rows[table] = row_of(parts[table])
    for index in range(count):
        number, total = numbers[index] & mask, scores[index] & kept
        for table in range(tables):
            slot = (rows[table].context + number) & rows[table].last
            total += rows[table].scale * rows[table].entries[slot]
        scores[index] = total
    return tables


cdef inline void add_one(Part part, int count, int64_t* scores, int64_t kept) noexcept nogil:
    cdef Row row = row_of(<void*>part)
    cdef const uint64_t* numbers = part.numbers
    cdef uint64_t mask = part.mask
    cdef Update rule = part.rule
    cdef int64_t worth
    cdef int index
    for index in range(count):
        worth = numbers[index] & mask
        if rule != FEATURE:
            worth = worth_of(part, rule, (row.context + worth) & row.last)
        scores[index] = (scores[index] & kept) + row.scale * worth


cdef inline int64_t bonus_at(Bonus bonus, const Node* node, int earlier_tries) noexcept nogil:
    if bonus == BY_SQUARE:
        return node.depth * node.depth
    if bonus == BY_POWER:
        return 1LL << min(node.depth, 30)
    return node.depth if bonus == BY_DEPTH else earlier_tries if bonus == BY_TRIED else 1


cdef inline void teach(Part part, const Lesson* lesson) noexcept nogil:
    """The best move gains, and those before it lose. A ratio counts the later ones as tries too."""
    cdef int best = lesson.best, index
    cdef int64_t gain = bonus_at(part.bonus, lesson.node, best), loss
    cdef uint32_t slot = use_slot(part, lesson, best)
    cdef int64_t* tries
    if part.rule == RATIO:
        for index in range(lesson.count):
            tries = part.tries + use_slot(part, lesson, index)
            tries[0] = saturated(tries[0] + gain)
        change(part, slot, gain * (part.credit >= lesson.credit))
    elif part.rule == RECENCY:
        part.clock += 1
        part.entries[slot] = part.clock
    else:
        if best and part.penalty:
            loss = POINT * bonus_at(part.bonus, lesson.node, 1) * part.penalty // 100
            for index in range(best):
                change(part, use_slot(part, lesson, index), -loss)
        change(part, slot, POINT * gain)


cdef void note_replies(Sum whole, const Node* node, int count) noexcept nogil:
    """The move that led here is worth more, the fewer replies it leaves than others at its ply."""
    cdef Lesson lesson = Lesson(node.parent, <Move*>&node.previous, 1, 0, AT_NO_NODE)
    cdef int64_t* usual = whole.usual + node.ply
    cdef int64_t* entry
    cdef int64_t points = POINT * count
    cdef void* part
    usual[0] += (points - usual[0]) // 4 if usual[0] else points
    cdef int64_t fewer = (1 << RATIO_BITS) * (usual[0] - points) // (usual[0] + points)
    locate(whole, node.parent, lesson.moves, 1)
    for part in whole.listed[:whole.part_count]:
        if (<Part>part).rule == REPLIES:
            entry = (<Part>part).entries + use_slot(<Part>part, &lesson, 0)
            entry[0] += POINT * (fewer - entry[0]) // (<Part>part).ceiling


cdef inline void change(Part part, uint32_t slot, int64_t bonus) noexcept nogil:
    cdef int64_t value = part.entries[slot]
    if part.rule == GRAVITY:  # the nearer a value is to the ceiling, the less it moves that way
        bonus = max(-part.ceiling, min(bonus, part.ceiling))
        part.entries[slot] = value + bonus - value * llabs(bonus) // part.ceiling
    else:
        part.entries[slot] = saturated(value + bonus)


cdef inline uint32_t use_slot(Part part, const Lesson* lesson, int index) noexcept nogil:
    cdef uint32_t slot = (part.context + (part.numbers[index] & part.mask)) & part.last
    if rarely(part.entries[slot] == 0) and not part.is_used[slot]:
        note_use(part, slot, lesson.node, lesson.moves[index])
    return slot


cdef inline int64_t saturated(int64_t total) noexcept nogil:
    return max(-(1LL << TOTAL_BITS), min(total, 1LL << TOTAL_BITS))


cdef void note_use(Part part, uint32_t slot, const Node* node, Move move) noexcept nogil:
    cdef const Node* reached = earlier_node(node, part.after)
    if part.used_count < KEPT_EXAMPLES:
        part.examples[part.used_count] = Example(
            move, NO_MOVE if reached == NULL else reached.previous, node.ply, node.depth
        )
    part.is_used[slot], part.used[part.used_count] = True, slot
    part.used_count += 1

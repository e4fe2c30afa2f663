"""How many discs a move would turn, for all squares at once.

A number for each square is kept as bitboards: one for each of its binary digits.
"""

from libc.stdint cimport uint64_t

from moveorder_engines.games.othello_board cimport passable, step_of
from moveorder_engines.lines cimport FOLDS, PASSES, Lines, first_line, folded, on_lines


cdef enum:
    RUN_DIGITS = 3  # a line turns at most six discs
    DIGITS = 5


cdef struct Flips:
    uint64_t digits[DIGITS]
    uint64_t playable


cdef inline Lines onward(Lines squares, Lines step, bint up) noexcept nogil:
    return squares << step if up else squares >> step


cdef inline void measure_runs(
    Lines own, Lines enemy, Lines step, bint up, Lines* digits
) noexcept nogil:
    """The length of each run of enemy discs that starts at an own one, on the square beyond it."""
    cdef Lines leap = step + step, pairs = enemy & onward(enemy, step, up)
    cdef Lines one = enemy & onward(own, step, up), two = pairs & onward(own, leap, up)
    cdef Lines three = pairs & onward(one, leap, up), four = pairs & onward(two, leap, up)
    cdef Lines five = pairs & onward(three, leap, up), six = pairs & onward(four, leap, up)
    digits[0] = onward(one | three | five, step, up)
    digits[1] = onward(two | three | six, step, up)
    digits[2] = onward(four | five | six, step, up)


cdef inline Lines add_digits(Lines* total, const Lines* more, int digits) noexcept nogil:
    """Returns the carry."""
    cdef Lines carry = on_lines(0), odd, both
    cdef int digit
    for digit in range(digits):
        odd, both = total[digit] ^ more[digit], total[digit] & more[digit]
        total[digit] = odd ^ carry
        carry = both | odd & carry
    return carry


cdef inline void add_lines(int part, uint64_t own, uint64_t enemy, Lines* total) noexcept nogil:
    cdef Lines up[DIGITS]
    cdef Lines down[RUN_DIGITS]
    measure_runs(on_lines(own), passable(part, enemy), step_of(part), True, up)
    measure_runs(on_lines(own), passable(part, enemy), step_of(part), False, down)
    add_digits(up, down, RUN_DIGITS)
    up[3] = up[4] = on_lines(0)
    add_digits(total, up, DIGITS)


cdef inline Flips count_flips(uint64_t own, uint64_t enemy) noexcept nogil:
    cdef Lines total[DIGITS]
    cdef Lines partner[DIGITS]
    cdef Flips flips
    cdef int part, fold, digit
    for digit in range(DIGITS):
        total[digit] = on_lines(0)
    for part in range(PASSES):
        add_lines(part, own, enemy, total)
    for fold in range(FOLDS):
        for digit in range(RUN_DIGITS + fold):
            partner[digit] = folded(total[digit], fold)
        total[RUN_DIGITS + fold] = add_digits(total, partner, RUN_DIGITS + fold)
    flips.playable = 0
    for digit in range(DIGITS):
        flips.digits[digit] = first_line(total[digit])
        flips.playable |= flips.digits[digit]
    flips.playable &= ~(own | enemy)
    return flips


cdef inline int flips_at(const Flips* flips, int square) noexcept nogil:
    cdef int count = 0, digit
    for digit in reversed(range(DIGITS)):
        count = 2 * count + (flips.digits[digit] >> square & 1)
    return count


cdef inline uint64_t turning_at_least(const Flips* flips, int least) noexcept nogil:
    cdef uint64_t enough = ~0ULL, may_lack
    cdef int digit
    least = max(0, min(least, (1 << DIGITS) - 1))  # no move turns so many
    for digit in range(DIGITS):
        may_lack = <uint64_t>(least >> digit & 1) - 1
        enough = enough & flips.digits[digit] | (enough | flips.digits[digit]) & may_lack
    return enough & flips.playable


cdef inline uint64_t turning_most(const Flips* flips) noexcept nogil:
    cdef uint64_t leading = flips.playable, ahead
    cdef int digit
    for digit in reversed(range(DIGITS)):
        ahead = leading & flips.digits[digit]
        leading = ahead | leading & -<uint64_t>(ahead == 0)
    return leading

"""Work on the four lines through a square, written once for CPUs with and without wide vectors."""

from libc.stdint cimport uint64_t


cdef extern from "moveorder_engines/lines.h" nogil:
    enum:
        PASSES "MO_LINE_PASSES"  # that cover the four lines
        FOLDS "MO_LINE_FOLDS"  # that bring the lines of one pass together

    # The lines of one pass. Declared as an integer so that Cython passes its operators on to C.
    ctypedef unsigned long long Lines "mo_lines"
    Lines by_line "mo_by_line" (int part, uint64_t a, uint64_t b, uint64_t c, uint64_t d)
    Lines on_lines "mo_on_lines" (uint64_t bits)
    Lines where_none "mo_where_none" (Lines lines)  # all ones for an empty line, else zero
    Lines folded "mo_folded" (Lines lines, int fold)  # each line swapped with its partner
    uint64_t first_line "mo_first_line" (Lines lines)
    uint64_t any_line "mo_any_line" (Lines lines)  # their bitwise or

/* A bitboard for each of the four lines through a square. With AVX2 they are the lanes of one
   vector. Other CPUs cannot shift lanes by different amounts cheaply, so they take four passes. */
#ifndef MOVEORDER_LINES_H
#define MOVEORDER_LINES_H

#include "intrinsics.h"

#if defined(__AVX2__) && defined(__GNUC__) && !defined(MO_STANDARD_CPP)
typedef mo_lanes mo_lines;
#define MO_LINE_PASSES 1
#define MO_LINE_FOLDS 2
#define mo_by_line(pass, a, b, c, d) ((void)(pass), mo_four(a, b, c, d))
#define mo_on_lines(bits) mo_spread(bits)
#define mo_first_line(lines) mo_lane(lines, 0)
#define mo_any_line(lines) mo_merge(lines)
#define mo_where_none(lines) mo_where_zero(lines)

static inline mo_lines mo_folded(mo_lines lines, int fold) {
    return fold ? mo_four(lines[1], lines[0], lines[3], lines[2])
                : mo_four(lines[2], lines[3], lines[0], lines[1]);
}
#else
typedef uint64_t mo_lines;
#define MO_LINE_PASSES 4
#define MO_LINE_FOLDS 0
#define mo_by_line(pass, a, b, c, d) ((pass) == 0 ? (a) : (pass) == 1 ? (b) : (pass) == 2 ? (c) : (d))
#define mo_on_lines(bits) (bits)
#define mo_first_line(lines) (lines)
#define mo_any_line(lines) (lines)
#define mo_where_none(lines) (0 - (uint64_t)((lines) == 0))
#define mo_folded(lines, fold) ((void)(fold), (lines))
#endif

#endif

/* The names of intrinsics.h in standard C++20, for compilers without GNU extensions, such as
   Microsoft's. It takes C++ because the core applies operators to whole vectors. */
#ifdef __cplusplus
#include <bit>

#if defined(_MSC_FULL_VER)
#define MO_QUOTED(text) #text
#define MO_QUOTED_VALUE(name) MO_QUOTED(name)
#define MO_COMPILER "MSVC " MO_QUOTED_VALUE(_MSC_FULL_VER)
#else
#define MO_COMPILER "standard C++"
#endif

#define MO_THREAD_LOCAL thread_local
#define mo_count_bits(bits) std::popcount<uint64_t>(bits)
#define mo_lowest_bit(bits) std::countr_zero<uint64_t>(bits)
#define mo_highest_bit(bits) (63 - std::countl_zero<uint64_t>(bits))
#define mo_rarely(condition) (!!(condition))
#define mo_prefetch(address) ((void)(address))
#define mo_runs_x86_64_v3() 0

static inline void mo_rewrite(volatile char *byte) { *byte = *byte; }

static inline uint64_t mo_reverse_bytes(uint64_t bits) {
    uint64_t reversed = 0;
    for (int byte = 0; byte < 8; byte++, bits >>= 8) reversed = reversed << 8 | (bits & 0xFF);
    return reversed;
}

struct mo_lanes {
    uint64_t at[4];
    mo_lanes() = default;
    mo_lanes(uint64_t all) : at{all, all, all, all} {}
    mo_lanes(uint64_t a, uint64_t b, uint64_t c, uint64_t d) : at{a, b, c, d} {}
};

#define MO_BY_LANE(name, result)                            \
    static inline mo_lanes name(mo_lanes as, mo_lanes bs) { \
        for (int index = 0; index < 4; index++) {           \
            uint64_t a = as.at[index], b = bs.at[index];    \
            as.at[index] = (result);                        \
        }                                                   \
        return as;                                          \
    }
MO_BY_LANE(operator+, a + b)
MO_BY_LANE(operator-, a - b)
MO_BY_LANE(operator*, a * b)
MO_BY_LANE(operator&, a & b)
MO_BY_LANE(operator|, a | b)
MO_BY_LANE(operator^, a ^ b)
MO_BY_LANE(operator<<, a << b)
MO_BY_LANE(operator>>, a >> b)
MO_BY_LANE(mo_where_equal, a == b ? UINT64_MAX : 0)
MO_BY_LANE(mo_where_greater, (int64_t)a > (int64_t)b ? UINT64_MAX : 0)

static inline mo_lanes operator~(mo_lanes lanes) { return lanes ^ UINT64_MAX; }
static inline mo_lanes operator-(mo_lanes lanes) { return 0 - lanes; }

#define mo_four(a, b, c, d) mo_lanes((a), (b), (c), (d))
#define mo_lane(lanes, index) ((lanes).at[index])
#define mo_where_zero(lanes) mo_where_equal((lanes), 0)
#define mo_spread(value) mo_lanes((uint64_t)(value))

static inline mo_lanes mo_load(const void *source) {
    mo_lanes lanes;
    memcpy(&lanes, source, sizeof lanes);
    return lanes;
}

static inline void mo_store(void *target, mo_lanes lanes) { memcpy(target, &lanes, sizeof lanes); }

static inline uint64_t mo_merge(mo_lanes lanes) {
    return lanes.at[0] | lanes.at[1] | lanes.at[2] | lanes.at[3];
}
#else
#error "Without the extensions of GCC or Clang, compile this as C++20."
#endif

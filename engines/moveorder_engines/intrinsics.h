/* Bit tricks and four-lane vectors. Each has one meaning on every CPU; only its speed differs.
   They use the built-ins of GCC and Clang, since immintrin.h takes longer to read than most
   modules. Other compilers get the same names from standard_cpp.h. */
#ifndef MOVEORDER_INTRINSICS_H
#define MOVEORDER_INTRINSICS_H

#include <stdint.h>
#include <string.h>
#if defined(__linux__)
#include <sys/mman.h>
#endif

#if !defined(__GNUC__) || defined(MO_STANDARD_CPP)
#include "standard_cpp.h"
#else
#if defined(__x86_64__)
#include <cpuid.h>
#endif

#define MO_COMPILER __VERSION__
#define MO_THREAD_LOCAL __thread
#define mo_count_bits(bits) __builtin_popcountll(bits)
#define mo_lowest_bit(bits) __builtin_ctzll(bits)
#define mo_highest_bit(bits) (63 - __builtin_clzll(bits))
#define mo_reverse_bytes(bits) __builtin_bswap64(bits)
#define mo_rarely(condition) __builtin_expect(!!(condition), 0)
#define mo_prefetch(address) __builtin_prefetch(address)
#define mo_rewrite(byte) __atomic_fetch_add((byte), 0, __ATOMIC_RELAXED)

typedef uint64_t mo_lanes __attribute__((vector_size(32)));
typedef int64_t mo_signed_lanes __attribute__((vector_size(32)));

#define mo_four(a, b, c, d) ((mo_lanes){(a), (b), (c), (d)})
#define mo_lane(lanes, index) ((lanes)[index])
#define mo_where_zero(lanes) ((mo_lanes)((lanes) == 0))
#define mo_where_greater(a, b) ((mo_lanes)((mo_signed_lanes)(a) > (mo_signed_lanes)(b)))
#define mo_spread(value) __extension__({ uint64_t one_ = (value); mo_four(one_, one_, one_, one_); })
#define mo_load(source) __extension__({ mo_lanes all_; memcpy(&all_, (source), 32); all_; })
#define mo_store(target, lanes) __extension__({ mo_lanes all_ = (lanes); (void)memcpy((target), &all_, 32); })

#if defined(__AVX2__)
static inline uint64_t mo_merge(mo_lanes lanes) {
    typedef uint64_t half __attribute__((vector_size(16)));
    half two = (half){lanes[0], lanes[1]} | (half){lanes[2], lanes[3]};
    return (two | (half){two[1], two[1]})[0];
}
#else
#define mo_merge(lanes) __extension__({ mo_lanes all_ = (lanes); all_[0] | all_[1] | all_[2] | all_[3]; })
#endif

/* Every feature of that level, since few compilers can be asked for the level itself. */
static inline int mo_runs_x86_64_v3(void) {
#if defined(__x86_64__)
    const unsigned basic = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT |
                           bit_CMPXCHG16B | bit_AVX | bit_F16C | bit_FMA | bit_MOVBE | bit_OSXSAVE;
    const unsigned later = bit_AVX2 | bit_BMI | bit_BMI2, extended = bit_LAHF_LM | bit_LZCNT;
    unsigned a, b, c, d;
    return __get_cpuid_count(1, 0, &a, &b, &c, &d) && (c & basic) == basic &&
           __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & later) == later &&
           __get_cpuid_count(0x80000001, 0, &a, &b, &c, &d) && (c & extended) == extended &&
           __builtin_cpu_supports("avx"); /* the system saves the wide registers */
#else
    return 0;
#endif
}
#endif

static inline uint64_t mo_gather_bits(uint64_t bits, uint64_t mask) {
#if defined(__BMI2__)
    return __builtin_ia32_pext_di(bits, mask);
#else
    uint64_t packed = 0;
    for (bits &= mask; bits; bits &= bits - 1)
        packed |= UINT64_C(1) << mo_count_bits(mask & ((bits & (0 - bits)) - 1));
    return packed;
#endif
}

static inline uint64_t mo_scatter_bits(uint64_t packed, uint64_t mask) {
#if defined(__BMI2__)
    return __builtin_ia32_pdep_di(packed, mask);
#else
    uint64_t bits = 0;
    for (; packed && mask; packed >>= 1, mask &= mask - 1)
        bits |= mask & (0 - mask) & (0 - (packed & 1));
    return bits;
#endif
}

/* One bit of each of 64 bytes. */
static inline uint64_t mo_bit_plane(const uint8_t *bytes, int index) {
    uint64_t plane = 0;
#if defined(__SSE2__) && defined(__GNUC__) && !defined(MO_STANDARD_CPP)
    typedef uint64_t words __attribute__((vector_size(16)));
    typedef char chars __attribute__((vector_size(16)));
    for (int at = 0; at < 64; at += 16) {
        words part;
        memcpy(&part, bytes + at, 16);
        plane |= (uint64_t)__builtin_ia32_pmovmskb128((chars)(part << (7 - index))) << at;
    }
#else
    for (int at = 0; at < 64; at += 8) {
        uint64_t part = 0;
        for (int byte = 0; byte < 8; byte++) part |= (uint64_t)bytes[at + byte] << 8 * byte;
        plane |= (part >> index & 0x0101010101010101) * 0x0102040810204080 >> 56 << at;
    }
#endif
    return plane;
}

/* Make the system back a block now, with large pages if it has them. The content stays. */
static inline void mo_touch_pages(void *start, size_t size) {
#if defined(MADV_HUGEPAGE)
    size_t skipped = -(uintptr_t)start & 4095;
    if (size > skipped) madvise((char *)start + skipped, (size - skipped) & ~(size_t)4095, MADV_HUGEPAGE);
#endif
    for (size_t at = 0; at < size; at += 4096) mo_rewrite((volatile char *)start + at);
}

#endif

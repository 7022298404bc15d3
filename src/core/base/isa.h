/* Which build of the vector kernels runs. All builds give the same bits.
 *
 * A file in `wide_sources` is compiled once for each instruction set, and names what it exports
 * with WIDE_NAME. Its header declares them with WIDE_DECLARE, and callers choose with WIDE_PICK.
 * Kernels whose rows are whole vectors of eight also gain from AVX-512: those are in
 * `widest_sources` instead, and are chosen with WIDEST_PICK. */
#pragma once

#include <stdbool.h>

typedef enum { ISA_BEST, ISA_BASELINE, ISA_AVX2, ISA_COUNT } Isa; /* the most that may be used */

#define ALWAYS_INLINE inline __attribute__((always_inline))

#define WIDE_DECLARE(Result, name, parameters)                                                     \
    Result name##_baseline parameters;                                                             \
    Result name##_avx2 parameters;                                                                 \
    Result name##_avx512 parameters

#ifdef HAVE_AVX2
#define WIDE_PICK(name, isa)                                                                       \
    ((isa) != ISA_BASELINE && __builtin_cpu_supports("avx2") ? name##_avx2 : name##_baseline)
#else
#define WIDE_PICK(name, isa) ((void)(isa), name##_baseline)
#endif

#ifdef HAVE_AVX512
#define WIDEST_PICK(name, isa)                                                                     \
    ((isa) == ISA_BEST && __builtin_cpu_supports("avx512dq") ? name##_avx512 : WIDE_PICK(name, isa))
#else
#define WIDEST_PICK WIDE_PICK
#endif

#if defined WIDE_AVX512
#define WIDE_NAME(name) name##_avx512
#elif defined WIDE_AVX2
#define WIDE_NAME(name) name##_avx2
#else
#define WIDE_NAME(name) name##_baseline
#endif

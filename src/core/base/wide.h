/* A vector of doubles as wide as the instruction set that this file is compiled for. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "core/base/isa.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

#if defined WIDE_AVX512
#define WIDE_COUNT 8
#elif defined WIDE_AVX2
#define WIDE_COUNT 4
#else
#define WIDE_COUNT 2
#endif

/* Arrays that kernels walk are padded to a multiple of this, or of the second for AVX-512. */
enum { WIDE_PADDING = 4, WIDEST_PADDING = 8 };

typedef double Wide __attribute__((vector_size(WIDE_COUNT * sizeof(double))));

/* What comparing two Wides gives: all ones where it holds. */
typedef int64_t WideMask __attribute__((vector_size(sizeof(Wide))));
typedef uint64_t WideBits __attribute__((vector_size(sizeof(Wide))));

static inline size_t wide_padded(size_t count)
{
    return (count + WIDE_PADDING - 1) / WIDE_PADDING * WIDE_PADDING;
}

static inline Wide wide_load(const double *from)
{
    Wide x;
    memcpy(&x, from, sizeof x);
    return x;
}

static inline void wide_store(double *to, Wide x)
{
    memcpy(to, &x, sizeof x);
}

static inline Wide wide_all(double x)
{
    return x - (Wide){0}; /* unlike a sum, this keeps -0 */
}

static inline Wide wide_select(WideMask mask, Wide yes, Wide no)
{
#if defined WIDE_AVX512
    return (Wide)_mm512_ternarylogic_epi64((__m512i)mask, (__m512i)yes, (__m512i)no, 0xCA);
#elif defined WIDE_AVX2
    return _mm256_blendv_pd(no, yes, (Wide)mask);
#else
    return (Wide)((mask & (WideMask)yes) | (~mask & (WideMask)no));
#endif
}

/* By the top bit alone. */
static inline Wide wide_select_by_sign(WideBits signs, Wide yes, Wide no)
{
#if defined WIDE_AVX512
    return _mm512_mask_blend_pd(_mm512_movepi64_mask((__m512i)signs), no, yes);
#elif defined WIDE_AVX2
    return _mm256_blendv_pd(no, yes, (Wide)signs);
#else
    return wide_select((WideMask) - (signs >> 63), yes, no);
#endif
}

/* x, or 1, where the mask holds; elsewhere 0. */
static inline Wide wide_where(WideMask mask, Wide x)
{
    return (Wide)(mask & (WideMask)x);
}

static inline Wide wide_ones(WideMask mask)
{
    return wide_where(mask, wide_all(1));
}

/* Bit i is set if the mask holds in place i. */
static inline unsigned wide_bits(WideMask mask)
{
#if defined WIDE_AVX512
    return _mm512_movepi64_mask((__m512i)mask);
#elif defined WIDE_AVX2
    return (unsigned)_mm256_movemask_pd((Wide)mask);
#elif defined __SSE2__
    return (unsigned)_mm_movemask_pd((Wide)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2));
#endif
}

/* The reverse, of the lowest bits. */
static inline WideMask wide_mask(unsigned bits)
{
#if defined WIDE_AVX512
    return (WideMask)_mm512_movm_epi64((__mmask8)bits);
#elif defined WIDE_AVX2
    return (bits & (WideMask){1, 2, 4, 8}) != 0;
#else
    return -(WideMask){bits & 1, bits >> 1 & 1};
#endif
}

static inline bool wide_any(WideMask mask)
{
    return wide_bits(mask) != 0;
}

static inline Wide wide_abs(Wide x)
{
    return (Wide)((WideMask)x & INT64_MAX);
}

/* 0 and nan stay as they are. */
static inline Wide wide_sign(Wide x)
{
    return wide_select(x > 0, wide_all(1), wide_select(x < 0, wide_all(-1), x));
}

static inline Wide wide_sqrt(Wide x)
{
#if defined WIDE_AVX512
    return _mm512_sqrt_pd(x);
#elif defined WIDE_AVX2
    return _mm256_sqrt_pd(x);
#elif defined __SSE2__
    return _mm_sqrt_pd(x);
#else
    return (Wide){sqrt(x[0]), sqrt(x[1])};
#endif
}

/* These two give b where either is nan. */
static inline Wide wide_max(Wide a, Wide b)
{
#if defined WIDE_AVX512
    return _mm512_max_pd(a, b);
#elif defined WIDE_AVX2
    return _mm256_max_pd(a, b);
#elif defined __SSE2__
    return _mm_max_pd(a, b);
#else
    return wide_select(a > b, a, b);
#endif
}

static inline Wide wide_min(Wide a, Wide b)
{
#if defined WIDE_AVX512
    return _mm512_min_pd(a, b);
#elif defined WIDE_AVX2
    return _mm256_min_pd(a, b);
#elif defined __SSE2__
    return _mm_min_pd(a, b);
#else
    return wide_select(a < b, a, b);
#endif
}

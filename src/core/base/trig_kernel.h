/* The sine and cosine of trig.h on a vector, for kernels to inline.
 *
 * The angle is reduced to r = x - k pi/2 by Cody and Waite's method: pi/2 comes in three parts, the
 * first two so short that their products with k are exact. The polynomials are Chebyshev fits on
 * |r| <= pi/4. */
#pragma once

#include "core/base/wide.h"

typedef struct {
    Wide sine, cosine;
} WideSineCosine;

/* Past this the products with k are no longer exact, and libm takes over. */
#define TRIG_LARGEST_ANGLE 0x1p17

/* x = k pi/2 + r, with k in the low bits of `quarters`. */
typedef struct {
    Wide r;
    WideBits quarters;
} WideAngle;

static ALWAYS_INLINE WideAngle wide_reduce(Wide x)
{
    const double rounder = 0x1.8p52; /* adding it leaves a whole number in the low bits */
    Wide shifted = x * 0x1.45f306dc9c883p-1 + rounder;
    Wide k = shifted - rounder;
    Wide r = ((x - k * 0x1.921fb5444p+0) - k * 0x1.68c234c4cp-39) - k * 0x1.98a2e03707345p-77;
    return (WideAngle){r, (WideBits)shifted};
}

static ALWAYS_INLINE WideSineCosine wide_sincos_reduced(WideAngle angle)
{
    Wide r = angle.r;
    Wide z = r * r;
    Wide z2 = z * z;
    Wide odd = (-0x1.5555555555555p-3 + z * 0x1.1111111110ba5p-7) +
               z2 * ((-0x1.a01a019e80693p-13 + z * 0x1.71de379252004p-19) +
                     z2 * (-0x1.ae60069e53ef1p-26 + z * 0x1.5e098556d302ep-33));
    Wide even = (0x1.5555555555555p-5 + z * -0x1.6c16c16c1696p-10) +
                z2 * ((0x1.a01a019f4d0edp-16 + z * -0x1.27e4fa15bd814p-22) +
                      z2 * (0x1.1eeb66b683028p-29 + z * -0x1.907c0e63adbb6p-37));
    Wide sine = r + r * z * odd;
    Wide cosine = 1 - (0.5 * z - z2 * even);

    /* Each quarter turn takes (sin, cos) to (cos, -sin). */
    WideBits quarter = angle.quarters << 63;
    WideBits half = angle.quarters << 62 & (uint64_t)1 << 63;
    return (WideSineCosine){
        (Wide)((WideBits)wide_select_by_sign(quarter, cosine, sine) ^ half),
        (Wide)((WideBits)wide_select_by_sign(quarter, sine, cosine) ^ (half ^ quarter))};
}

__attribute__((cold, noinline, unused)) static void trig_with_large(size_t count, const Wide *x,
                                                                    Wide *sines, Wide *cosines)
{
    for (size_t k = 0; k < count; k++) {
        Wide angles = x[k];
        WideSineCosine both = wide_sincos_reduced(wide_reduce(angles));
        for (int i = 0; i < WIDE_COUNT; i++)
            if (fabs(angles[i]) > TRIG_LARGEST_ANGLE) {
                both.sine[i] = sin(angles[i]);
                both.cosine[i] = cos(angles[i]);
            }
        sines[k] = both.sine;
        cosines[k] = both.cosine;
    }
}

enum { TRIG_MOST_VECTORS = 16 };

/* In two passes, since one angle is a chain too long for the processor to overlap with the next.
 * A result may take the place of the angles. */
static ALWAYS_INLINE void wide_sincos_row(size_t count, const Wide *x, Wide *sines, Wide *cosines)
{
    WideAngle reduced[TRIG_MOST_VECTORS];
    Wide largest = {0};
#pragma GCC unroll 4
    for (size_t k = 0; k < count; k++) {
        reduced[k] = wide_reduce(x[k]);
        largest = wide_max(wide_abs(x[k]), largest);
    }
    if (__builtin_expect(wide_any(largest > TRIG_LARGEST_ANGLE), 0)) {
        trig_with_large(count, x, sines, cosines);
        return;
    }
    for (size_t k = 0; k < count; k++) {
        WideSineCosine both = wide_sincos_reduced(reduced[k]);
        sines[k] = both.sine;
        cosines[k] = both.cosine;
    }
}

static ALWAYS_INLINE WideSineCosine wide_sincos(Wide x)
{
    if (__builtin_expect(!wide_any(wide_abs(x) > TRIG_LARGEST_ANGLE), 1))
        return wide_sincos_reduced(wide_reduce(x));
    Wide large = x; /* a copy, so that the usual path keeps x in a register */
    WideSineCosine both;
    trig_with_large(1, &large, &both.sine, &both.cosine);
    return both;
}

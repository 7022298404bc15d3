/* The sine and cosine of trig.h on a vector, for kernels to inline.
 *
 * The angle is reduced to r = x - k pi/2 by Cody and Waite's method: pi/2 comes in three parts, the
 * first two so short that their products with k are exact. The polynomials are Chebyshev fits on
 * |r| <= pi/4. */
#pragma once

#include "core/numeric/wide.h"

typedef struct {
    Wide sine, cosine;
} WideSineCosine;

/* Past this the products with k are no longer exact, and libm takes over. */
#define TRIG_LARGEST_ANGLE 0x1p17

__attribute__((cold, noinline, unused)) static void trig_mend_large(const Wide *x,
                                                                    WideSineCosine *result)
{
    for (int i = 0; i < WIDE_COUNT; i++)
        if (fabs((*x)[i]) > TRIG_LARGEST_ANGLE) {
            result->sine[i] = sin((*x)[i]);
            result->cosine[i] = cos((*x)[i]);
        }
}

static ALWAYS_INLINE WideSineCosine wide_sincos(Wide x)
{
    const double rounder = 0x1.8p52; /* adding it leaves a whole number in the low bits */
    Wide shifted = x * 0x1.45f306dc9c883p-1 + rounder;
    Wide k = shifted - rounder;
    Wide head = x - k * 0x1.921fb5444p+0;
    Wide middle = k * 0x1.68c234c4cp-39;
    Wide r = head - middle;
    Wide tail = ((head - r) - middle) - k * 0x1.98a2e03707345p-77;

    Wide z = r * r;
    Wide z2 = z * z;
    Wide odd = (-0x1.5555555555555p-3 + z * 0x1.1111111110ba5p-7) +
               z2 * ((-0x1.a01a019e80693p-13 + z * 0x1.71de379252004p-19) +
                     z2 * (-0x1.ae60069e53ef1p-26 + z * 0x1.5e098556d302ep-33));
    Wide even = (0x1.5555555555555p-5 + z * -0x1.6c16c16c1696p-10) +
                z2 * ((0x1.a01a019f4d0edp-16 + z * -0x1.27e4fa15bd814p-22) +
                      z2 * (0x1.1eeb66b683028p-29 + z * -0x1.907c0e63adbb6p-37));
    WideBits sine = (WideBits)(r + (r * z * odd + tail));
    WideBits cosine = (WideBits)(1 - ((0.5 * z + r * tail) - z2 * even));

    /* Each quarter turn takes (sin, cos) to (cos, -sin). */
    WideBits quarters = (WideBits)shifted;
    WideBits swap = (sine ^ cosine) & -(quarters & 1);
    WideSineCosine result = {(Wide)(sine ^ swap ^ (quarters >> 1 << 63)),
                             (Wide)(cosine ^ swap ^ ((quarters + 1) >> 1 << 63))};
    if (__builtin_expect(wide_any(wide_abs(x) > TRIG_LARGEST_ANGLE), 0)) {
        /* Copies, so that the usual path keeps its values in registers. */
        Wide large = x;
        WideSineCosine mended = result;
        trig_mend_large(&large, &mended);
        return mended;
    }
    return result;
}

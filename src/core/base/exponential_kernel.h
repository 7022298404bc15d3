/* The exponential and its kin on a vector, for kernels to inline. The logarithm is found to some 60
 * bits, so that a power whose value is a double comes out exactly. */
#pragma once

#include <float.h>

#include "core/base/wide.h"

/* log 2 in two parts, the first so short that its product with an exponent is exact. */
#define LOG2_HEAD 0x1.62e42feep-1
#define LOG2_TAIL 0x1.a39ef35793c76p-33

/* Adding it leaves a whole number in the low bits. */
#define ROUNDER 0x1.8p52

/* Beyond these, exp is 0 or infinite. */
#define EXP_LEAST (-745.2)
#define EXP_GREATEST 709.8

/* A larger power magnifies the logarithm's error too much, and libm takes over. */
#define POW_LARGEST 16

/* Its fourth power is still finite. */
#define POW_BY_PRODUCTS_LARGEST 1e75

typedef struct {
    Wide head, tail;
} WidePair;

static ALWAYS_INLINE Wide wide_round(Wide x)
{
    return (x + ROUNDER) - ROUNDER;
}

static ALWAYS_INLINE Wide wide_power_of_two(Wide whole)
{
    return (Wide)((WideBits)(whole + (ROUNDER + 1023)) << 52);
}

/* The first 26 bits: the product of two such is exact. */
static ALWAYS_INLINE Wide wide_shorten(Wide x)
{
    return (Wide)((WideBits)x >> 27 << 27);
}

/* exp(x - k log 2) - 1 by Taylor's series, for an argument within log(2) / 2 of 0. */
static ALWAYS_INLINE WidePair wide_expm1_reduced(WidePair x, Wide k)
{
    Wide head = x.head - k * LOG2_HEAD;
    Wide tail = x.tail - k * LOG2_TAIL;
    Wide r = head + tail;
    Wide r2 = r * r;
    Wide r4 = r2 * r2;
    Wide low = (1.0 / 2 + r * (1.0 / 6)) + r2 * (1.0 / 24 + r * (1.0 / 120));
    Wide middle = (1.0 / 720 + r * (1.0 / 5040)) + r2 * (1.0 / 40320 + r * (1.0 / 362880));
    Wide high =
        (1.0 / 3628800 + r * (1.0 / 39916800)) + r2 * (1.0 / 479001600 + r * (1.0 / 6227020800));
    return (WidePair){head, tail + r2 * (low + r4 * (middle + r4 * high))};
}

static ALWAYS_INLINE Wide wide_exp_of_pair(WidePair x)
{
    Wide sum = x.head + x.tail;
    WideMask beyond = (sum < EXP_LEAST) | (sum > EXP_GREATEST);
    Wide k = wide_where(~beyond, wide_round(sum * M_LOG2E));
    WidePair change = wide_expm1_reduced(x, k);
    Wide near = 1 + change.head;
    near += ((1 - near) + change.head) + change.tail;
    /* In two factors, since the result may be subnormal. */
    Wide half = wide_round(0.5 * k);
    return wide_select(beyond, wide_where(sum > 0, wide_all(INFINITY)),
                       near * wide_power_of_two(half) * wide_power_of_two(k - half));
}

static ALWAYS_INLINE Wide wide_exp(Wide x)
{
    return wide_exp_of_pair((WidePair){x, wide_all(0)});
}

/* (e^2x - 1) / (e^2x + 1), which is 1 to the last bit from x = 20 on. */
static ALWAYS_INLINE Wide wide_tanh(Wide x)
{
    Wide twice = 2 * wide_min(wide_all(20), wide_abs(x));
    Wide k = wide_round(twice * M_LOG2E);
    WidePair change = wide_expm1_reduced((WidePair){twice, wide_all(0)}, k);
    Wide scale = wide_power_of_two(k);
    Wide less_one = ((scale - 1) + scale * change.head) + scale * change.tail;
    return (Wide)((WideBits)(less_one / (less_one + 2)) | (WideBits)x >> 63 << 63);
}

/* For a positive normal x = 2^k m, with m within a factor sqrt(2) of 1:
 * log m = 2 atanh(s), where s = (m - 1) / (m + 1). */
static ALWAYS_INLINE WidePair wide_log_pair(Wide x)
{
    WideBits one = (WideBits)wide_all(1);
    WideBits exponent = ((WideBits)x + (one - (WideBits)wide_all(M_SQRT1_2))) >> 52;
    Wide k = (Wide)(exponent | (WideBits)wide_all(ROUNDER)) - (ROUNDER + 1023);
    Wide above = (Wide)((WideBits)x - (exponent << 52) + one) - 1;
    Wide below = above + 2;
    Wide s = above / below;
    Wide s_head = wide_shorten(s);
    Wide below_head = wide_shorten(below);
    Wide s_tail = ((above - s_head * below_head) - s_head * (above - (below_head - 2))) / below;

    Wide z = s * s;
    Wide z2 = z * z;
    Wide z4 = z2 * z2;
    Wide low = (2.0 / 3 + z * (2.0 / 5)) + z2 * (2.0 / 7 + z * (2.0 / 9));
    Wide middle = (2.0 / 11 + z * (2.0 / 13)) + z2 * (2.0 / 15 + z * (2.0 / 17));
    Wide high = (2.0 / 19 + z * (2.0 / 21)) + z2 * (2.0 / 23);
    Wide rest = (k * LOG2_TAIL + 2 * s_tail) + s * z * (low + z4 * (middle + z4 * high));
    Wide head = k * LOG2_HEAD + 2 * s_head;
    return (WidePair){head, ((k * LOG2_HEAD - head) + 2 * s_head) + rest};
}

static ALWAYS_INLINE Wide wide_log(Wide x)
{
    WidePair pair = wide_log_pair(x);
    Wide result = pair.head + pair.tail;
    WideMask unusual = ~((x >= DBL_MIN) & (x <= DBL_MAX));
    for (int i = 0; __builtin_expect(wide_any(unusual), 0) && i < WIDE_COUNT; i++)
        result[i] = unusual[i] ? log(x[i]) : result[i];
    return result;
}

static ALWAYS_INLINE Wide wide_pow_by_logarithm(Wide x, Wide y)
{
    Wide size = wide_abs(x);
    WidePair logarithm = wide_log_pair(size);
    Wide head = wide_shorten(logarithm.head + logarithm.tail);
    Wide tail = (logarithm.head - head) + logarithm.tail;
    Wide y_head = wide_shorten(y);
    Wide result = wide_where(
        size > 0, wide_exp_of_pair((WidePair){y_head * head, (y - y_head) * head + y * tail}));

    WideMask is_whole = wide_round(y) == y;
    WideBits flips = (WideBits)is_whole & (WideBits)(y + ROUNDER) << 63 & (WideBits)x;
    result = wide_select((x < 0) & ~is_whole, wide_all(NAN), (Wide)((WideBits)result ^ flips));
    WideMask unusual = ~((wide_abs(y) <= POW_LARGEST) & (size <= DBL_MAX) &
                         ((size >= DBL_MIN) | ((size == 0) & (y > 0))));
    for (int i = 0; __builtin_expect(wide_any(unusual), 0) && i < WIDE_COUNT; i++)
        result[i] = unusual[i] ? pow(x[i], y[i]) : result[i];
    return result;
}

/* For a y that is a multiple of 1/2, below 4 in size. */
static ALWAYS_INLINE Wide wide_pow_by_products(Wide x, Wide y)
{
    WideBits halves = (WideBits)(2 * wide_abs(y) + ROUNDER);
    Wide one = wide_all(1);
    Wide base = wide_select_by_sign(halves << 63, x + 0, x); /* the root of -0 is 0 */
    Wide result = wide_select_by_sign(halves << 62, base, one) *
                  wide_select_by_sign(halves << 61, x * x, one);
    result *= wide_select_by_sign(halves << 63, wide_sqrt(base), one);
    return wide_any(y < 0) ? wide_select(y < 0, 1 / result, result) : result;
}

/* Most powers in mechanics are the quick kind. */
static ALWAYS_INLINE Wide wide_pow(Wide x, Wide y)
{
    WideMask is_quick = (wide_round(2 * y) == 2 * y) & (wide_abs(y) < 4) &
                        (wide_abs(x) < POW_BY_PRODUCTS_LARGEST) &
                        ((wide_abs(x) > 1 / POW_BY_PRODUCTS_LARGEST) | (x == 0));
    if (!wide_any(~is_quick))
        return wide_pow_by_products(x, y);
    Wide result = wide_pow_by_logarithm(x, y);
    return wide_any(is_quick) ? wide_select(is_quick, wide_pow_by_products(x, y), result) : result;
}

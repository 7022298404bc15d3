/* Makes the kernels, NAME_kernel.h, work on one state. lanes_wide.c defines the same for many. */
#pragma once

#include <math.h>

typedef double Real;
enum { REAL_WIDTH = 1 };

static inline Real real_abs(Real x)
{
    return fabs(x);
}

static inline Real real_max(Real a, Real b)
{
    return a > b ? a : b;
}

static inline Real real_min(Real a, Real b)
{
    return a < b ? a : b;
}

static inline Real real_sqrt(Real x)
{
    return sqrt(x);
}

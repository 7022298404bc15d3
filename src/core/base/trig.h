/* The one sine and cosine that every evaluator uses, within 2 ulp of the true values. */
#pragma once

#include <stddef.h>

#include "core/base/isa.h"

typedef struct {
    double sine, cosine;
} SineCosine;

SineCosine trig_sincos(double angle);

/* The same bits, for any count. */
WIDE_DECLARE(void, trig_sincos_array,
             (size_t count, const double *angles, double *sines, double *cosines));

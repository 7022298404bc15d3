/* Dense output: a step as polynomials in its share s, from 0 to 1, which are as good as the step.
 *
 * They are kept in powers of s, and start with the step's own value and slope. So an instant that
 * is a minute share of the step still has all of its digits. */
#pragma once

#include <stddef.h>

#include "core/base/interval.h"

enum { MOST_DEGREE = 18 };

typedef struct {
    size_t degree;
    double *terms; /* degree + 1 for each number of the state, the constant first */
} Interpolant;

static inline double *interpolant_terms(const Interpolant *interpolant, size_t index)
{
    return interpolant->terms + index * (interpolant->degree + 1);
}

double interpolant_value(const Interpolant *interpolant, size_t index, double share);

/* Bounds the derivative by s. */
Interval interpolant_slope(const Interpolant *interpolant, size_t index, Interval shares);

/* Bends a polynomial to end at `value`, from which projection or rounding has parted it. */
void interpolant_pin_end(Interpolant *interpolant, size_t index, double value);

/* Turns degree + 1 values at rising nodes into the powers of their polynomial. */
void polynomial_fit(size_t degree, const double *nodes, double *terms);

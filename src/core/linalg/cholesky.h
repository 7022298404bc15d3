/* A x = b for a symmetric positive definite A, by Cholesky's factoring without square roots:
 * A = L D L^T. Matrices are n by n in row-major order; only the lower triangle counts. */
#pragma once

#include <math.h>
#include <stddef.h>

#include "core/base/isa.h"
#include "core/base/memory.h"

/* A pivot that has lost all but this share of its diagonal entry is rounding noise. */
#define CHOLESKY_LEAST_PIVOT 1e-14

static inline bool cholesky_pivot_is_sound(double pivot, double diagonal)
{
    return pivot > CHOLESKY_LEAST_PIVOT * fabs(diagonal);
}

/* Overwrites the matrix with L below the diagonal, 1/D on it, and D L^T above. Returns NOT_FOUND,
 * or else the first row whose pivot is not sound, leaving that pivot on the diagonal. */
size_t cholesky_factor(size_t n, double *matrix);

/* Turns b into x. */
void cholesky_solve(size_t n, const double *factors, double *vector);

/* The same for a matrix with nothing further than `band` from its diagonal. What lies beyond that
 * is neither read nor written. */
size_t cholesky_factor_band(size_t n, size_t band, double *matrix);
void cholesky_solve_band(size_t n, size_t band, const double *factors, double *vector);

WIDE_DECLARE(size_t, cholesky_factor, (size_t n, double *matrix));

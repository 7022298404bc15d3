/* A x = b for a symmetric positive definite A, by Cholesky's factoring without square roots:
 * A = L D L^T. Matrices are n by n in row-major order; only the lower triangle counts. */
#pragma once

#include <stddef.h>

#include "core/base/memory.h"

/* A pivot that has lost all but this share of its diagonal entry is rounding noise. */
#define CHOLESKY_LEAST_PIVOT 1e-14

/* Overwrites the whole matrix with its factors. Returns NOT_FOUND, or else the first row whose
 * pivot is not positive, leaving that pivot on the diagonal. */
size_t cholesky_factor(size_t n, double *matrix);

/* Turns b into x. */
void cholesky_solve(size_t n, const double *factors, double *vector);

/* A x = b for any square A, by Gaussian elimination with partial pivoting: P A = L U. Matrices are
 * n by n, in row-major order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Overwrites the matrix with L and U, and notes in `swaps` the row that each was exchanged with.
 * False if a pivot is 0 or not finite. */
bool lu_factor(size_t n, double *matrix, size_t *swaps);

/* Turns b into x. */
void lu_solve(size_t n, const double *factors, const size_t *swaps, double *vector);

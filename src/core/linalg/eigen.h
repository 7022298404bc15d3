/* Eigenvalues by the QR algorithm (Golub and Van Loan, Matrix Computations, chapters 7 and 8).
 * Matrices are n by n, row-major, and are destroyed. False means that the iteration did not settle,
 * which takes an entry that is not finite. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef double _Complex Complex;

/* The values in rising order, and the orthonormal vectors as the rows of `vectors`. */
bool eigen_symmetric(size_t n, double *matrix, double *values, double *vectors);

/* The values of any matrix, in no order. */
bool eigen_general(size_t n, Complex *matrix, Complex *values);

/* Turns b into the x of A x = b, by elimination with pivoting. A pivot smaller than `least_pivot`
 * counts as that, so a singular A gives a huge x along its null space: inverse iteration. */
void solve_general(size_t n, Complex *matrix, Complex *vector, double least_pivot);

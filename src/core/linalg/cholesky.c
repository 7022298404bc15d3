#include "core/linalg/cholesky.h"

size_t cholesky_factor(size_t n, double *matrix)
{
    return WIDE_PICK(cholesky_factor, ISA_BEST)(n, matrix);
}

void cholesky_solve(size_t n, const double *factors, double *vector)
{
    /* L D z = b */
    for (size_t k = 0; k < n; k++) {
        const double *row = factors + k * n;
        double z = vector[k] *= row[k];
        for (size_t i = k + 1; i < n; i++)
            vector[i] -= row[i] * z;
    }
    /* L^T x = z */
    for (size_t k = n; k-- > 1;) {
        const double *row = factors + k * n;
        double x = vector[k];
        for (size_t i = k; i-- > 0;)
            vector[i] -= row[i] * x;
    }
}

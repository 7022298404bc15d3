#include "core/linalg/cholesky.h"

size_t cholesky_factor(size_t n, double *matrix)
{
    return WIDE_PICK(cholesky_factor, ISA_BEST)(n, matrix);
}

size_t cholesky_factor_band(size_t n, size_t band, double *matrix)
{
    for (size_t i = 0; i < n; i++) {
        double *row = matrix + i * n;
        double diagonal = row[i];
        size_t first = i > band ? i - band : 0;
        for (size_t j = first; j <= i; j++) {
            double sum = row[j];
            for (size_t k = first; k < j; k++)
                sum -= matrix[j * n + k] * matrix[k * n + i];
            matrix[j * n + i] = sum;
            row[j] = j < i ? sum * matrix[j * n + j] : sum;
        }
        if (!cholesky_pivot_is_sound(row[i], diagonal))
            return i;
        row[i] = 1 / row[i];
    }
    return NOT_FOUND;
}

void cholesky_solve_band(size_t n, size_t band, const double *factors, double *vector)
{
    /* L D z = b */
    for (size_t k = 0; k < n; k++) {
        const double *row = factors + k * n;
        double z = vector[k] *= row[k];
        size_t end = n - k > band ? k + band + 1 : n;
        for (size_t i = k + 1; i < end; i++)
            vector[i] -= row[i] * z;
    }
    /* L^T x = z */
    for (size_t k = n; k-- > 1;) {
        const double *row = factors + k * n;
        double x = vector[k];
        size_t first = k > band ? k - band : 0;
        for (size_t i = k; i-- > first;)
            vector[i] -= row[i] * x;
    }
}

void cholesky_solve(size_t n, const double *factors, double *vector)
{
    cholesky_solve_band(n, n, factors, vector);
}

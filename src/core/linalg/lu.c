#include "core/linalg/lu.h"

#include "core/linalg/vector.h"

static void exchange(size_t count, double *a, double *b)
{
    for (size_t i = 0; i < count; i++) {
        double kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

bool lu_factor(size_t n, double *matrix, size_t *swaps)
{
    for (size_t k = 0; k < n; k++) {
        double *row = matrix + k * n;
        swaps[k] = k;
        for (size_t i = k + 1; i < n; i++)
            if (fabs(matrix[i * n + k]) > fabs(matrix[swaps[k] * n + k]))
                swaps[k] = i;
        exchange(n, row, matrix + swaps[k] * n);
        if (row[k] == 0 || !isfinite(row[k]))
            return false;
        for (size_t i = k + 1; i < n; i++) {
            double factor = matrix[i * n + k] /= row[k];
            if (factor != 0)
                vector_add(n - k - 1, matrix + i * n + k + 1, -factor, row + k + 1);
        }
    }
    return true;
}

void lu_solve(size_t n, const double *factors, const size_t *swaps, double *vector)
{
    for (size_t k = 0; k < n; k++) {
        exchange(1, &vector[k], &vector[swaps[k]]);
        vector[k] -= vector_dot(k, factors + k * n, vector);
    }
    for (size_t k = n; k-- > 0;) {
        const double *row = factors + k * n;
        vector[k] = (vector[k] - vector_dot(n - k - 1, row + k + 1, vector + k + 1)) / row[k];
    }
}

/* Row j of U = D L^T is  A[.][j] - sum over k < j of L[j][k] U[k][.].  Each entry is summed in the
 * order of k, so the width of the vectors does not change the result. */
#include "core/linalg/cholesky.h"

#include "core/base/wide.h"

enum { BLOCK_VECTORS = 4 };

static ALWAYS_INLINE void eliminate(size_t n, double *matrix, size_t j, size_t column,
                                    size_t vectors)
{
    double *row = matrix + j * n;
    Wide sums[BLOCK_VECTORS];
#pragma GCC unroll 4
    for (size_t v = 0; v < vectors; v++)
        sums[v] = wide_load(row + column + v * WIDE_COUNT);
    for (size_t k = 0; k < j; k++) {
#pragma GCC unroll 4
        for (size_t v = 0; v < vectors; v++)
            sums[v] -= row[k] * wide_load(matrix + k * n + column + v * WIDE_COUNT);
    }
#pragma GCC unroll 4
    for (size_t v = 0; v < vectors; v++)
        wide_store(row + column + v * WIDE_COUNT, sums[v]);
}

size_t WIDE_NAME(cholesky_factor)(size_t n, double *matrix)
{
    for (size_t j = 0; j < n; j++)
        for (size_t i = j + 1; i < n; i++)
            matrix[j * n + i] = matrix[i * n + j];

    for (size_t j = 0; j < n; j++) {
        double *row = matrix + j * n;
        double diagonal = row[j];
        size_t column = j;
        for (size_t block = (size_t)BLOCK_VECTORS * WIDE_COUNT; column + block <= n;
             column += block)
            eliminate(n, matrix, j, column, BLOCK_VECTORS);
        for (; column + WIDE_COUNT <= n; column += WIDE_COUNT)
            eliminate(n, matrix, j, column, 1);
        for (; column < n; column++) {
            double sum = row[column];
            for (size_t k = 0; k < j; k++)
                sum -= row[k] * matrix[k * n + column];
            row[column] = sum;
        }

        if (!cholesky_pivot_is_sound(row[j], diagonal))
            return j;
        double inverse = row[j] = 1 / row[j];
        for (size_t i = j + 1; i < n; i++)
            matrix[i * n + j] = row[i] * inverse;
    }
    return NOT_FOUND;
}

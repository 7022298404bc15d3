#include "core/linalg/sparsity.h"

#include <stdlib.h>
#include <string.h>

bool sparsity_init(Sparsity *sparsity, size_t n)
{
    *sparsity = (Sparsity){n, .starts = array_new(n + 1, sizeof(size_t))};
    return sparsity->starts != NULL;
}

void sparsity_destroy(Sparsity *sparsity)
{
    free(sparsity->starts);
    free(sparsity->columns.items);
    *sparsity = (Sparsity){0};
}

static int compare_columns(const void *a, const void *b)
{
    size_t first = *(const size_t *)a, second = *(const size_t *)b;
    return (first > second) - (first < second);
}

bool sparsity_end_row(Sparsity *sparsity, size_t row)
{
    if (!LIST_ADD(sparsity->columns, row))
        return false;
    size_t start = sparsity->starts[row];
    sparsity->starts[row + 1] = sparsity->columns.count;
    qsort(sparsity->columns.items + start, sparsity->columns.count - start, sizeof(size_t),
          compare_columns);
    size_t reach = row - sparsity->columns.items[start];
    sparsity->band = reach > sparsity->band ? reach : sparsity->band;
    return true;
}

size_t *sparsity_link_columns(const Sparsity *sparsity)
{
    size_t count = sparsity->columns.count;
    size_t *below = array_new(count + sparsity->n, sizeof *below);
    if (!below)
        return NULL;
    size_t *highest = below + count;
    for (size_t j = 0; j < sparsity->n; j++)
        highest[j] = NOT_FOUND;
    for (size_t k = count; k-- > 0;) {
        below[k] = highest[sparsity->columns.items[k]];
        highest[sparsity->columns.items[k]] = k;
    }
    return below;
}

void sparsity_expand(const Sparsity *sparsity, const double *values, bool whole, double *dense)
{
    size_t n = sparsity->n;
    for (size_t i = 0; i < n; i++) {
        size_t start = sparsity->starts[i];
        size_t first = whole || i < sparsity->band ? 0 : i - sparsity->band;
        size_t count = i + 1 - first;
        bool full = sparsity->starts[i + 1] - start == count;
        if (full)
            memcpy(dense + i * n + first, values + start, count * sizeof *dense);
        else
            memset(dense + i * n + first, 0, count * sizeof *dense);
        for (size_t k = start; !full && k < sparsity->starts[i + 1]; k++)
            dense[i * n + sparsity->columns.items[k]] = values[k];
        for (size_t j = 0; whole && j < i; j++)
            dense[j * n + i] = dense[i * n + j];
    }
}

bool sparsity_of_factor(const Sparsity *matrix, size_t most_products, Sparsity *factor)
{
    struct {
        size_t parent, last_row; /* 0 while it has none */
        size_t height;           /* the entries so far below its diagonal */
    } *columns = array_new(matrix->n, sizeof *columns);
    bool fits = sparsity_init(factor, matrix->n) && columns;
    size_t products = 0;
    for (size_t i = 0; fits && i < matrix->n; i++) {
        for (size_t k = matrix->starts[i]; k < sparsity_diagonal(matrix, i); k++)
            for (size_t j = matrix->columns.items[k]; j < i && columns[j].last_row != i;
                 j = columns[j].parent) {
                columns[j].last_row = i;
                columns[j].parent = columns[j].parent ? columns[j].parent : i;
                products += ++columns[j].height;
                fits = fits && LIST_ADD(factor->columns, j);
            }
        fits = fits && products <= most_products && sparsity_end_row(factor, i);
    }
    free(columns);
    return fits;
}

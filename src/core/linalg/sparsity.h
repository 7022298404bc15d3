/* Which entries of a symmetric matrix are not always 0. */
#pragma once

#include "core/base/memory.h"

/* The lower triangle, row by row. A row's columns rise, and always end with the diagonal. Values
 * are kept apart, in the same order. Zeroed it is empty. */
typedef struct {
    size_t n;
    size_t band;          /* the furthest that an entry lies from the diagonal */
    size_t *starts;       /* n + 1: where each row begins among the entries */
    LIST(size_t) columns; /* by entry */
} Sparsity;

/* Leaves it with no rows filled in. False if memory ran out; destroy it either way. */
bool sparsity_init(Sparsity *sparsity, size_t n);
void sparsity_destroy(Sparsity *sparsity);

/* Ends a row whose other columns have been appended, in any order. */
bool sparsity_end_row(Sparsity *sparsity, size_t row);

static inline size_t sparsity_diagonal(const Sparsity *sparsity, size_t row)
{
    return sparsity->starts[row + 1] - 1;
}

/* By entry: the next one down its column, or NOT_FOUND. NULL if memory ran out; release with free.
 */
size_t *sparsity_link_columns(const Sparsity *sparsity);

/* Fills an n by n array: the lower half of its band, or with `whole` all of it. */
void sparsity_expand(const Sparsity *sparsity, const double *values, bool whole, double *dense);

/* Finds the entries of the Cholesky factor, by the elimination tree (Liu, 1986). False if memory
 * ran out, or if factoring would take more than so many products. Destroy `factor` either way. */
bool sparsity_of_factor(const Sparsity *matrix, size_t most_products, Sparsity *factor);

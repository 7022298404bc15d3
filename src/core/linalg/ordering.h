/* An order of elimination that keeps a sparse factor sparse. */
#pragma once

#include "core/linalg/sparsity.h"

/* Fills `order` with the rows, by minimum degree (Tinney and Walker, 1967); of equals the first
 * comes first. The rows from `first_constraint` on have no diagonal of their own, so each waits
 * until those that it touches have gone. False if memory ran out, or if factoring would take more
 * than so many products. */
bool order_by_minimum_degree(const Sparsity *matrix, size_t first_constraint, size_t most_products,
                             size_t *order);

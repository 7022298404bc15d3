/* Work is rationed in rough nanoseconds, which each part estimates for itself. No clock is read, so
 * a run is the same in a test, a recording and a terminal. A NULL budget has no end. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

static inline void budget_spend(size_t *budget, size_t cost)
{
    if (budget)
        *budget -= cost < *budget ? cost : *budget;
}

static inline bool budget_remains(const size_t *budget)
{
    return !budget || *budget > 0;
}

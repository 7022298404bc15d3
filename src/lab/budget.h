/* Work is counted in rough nanoseconds, as sim_advance counts it, and never read from a clock. */
#pragma once

#include <stddef.h>

/* The most that one key may cost before the screen answers; the rest is left to later ticks. */
enum { KEY_BUDGET = 10000000 };

static inline void budget_spend(size_t *budget, size_t cost)
{
    *budget -= cost < *budget ? cost : *budget;
}

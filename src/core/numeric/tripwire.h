/* Finds the first instant at which a margin, known only where it is sampled, becomes positive. */
#pragma once

#include <stdbool.h>

/* The latest sample, and the slope of the chord that led to it. */
typedef struct Tripwire {
    double time, margin, slope;
} Tripwire;

/* Finds the first instant at which a margin, known only where it is sampled, becomes positive. */
#pragma once

#include <stdbool.h>

/* The latest sample, and the slope of the chord that led to it. */
typedef struct Tripwire {
    double time, margin, slope;
} Tripwire;

/* Whether the margin may have become positive on the way to this sample. Near a peak it lies below
 * the line of the last chord, so a peak that touches 0 between two samples is not missed. */
static inline bool tripwire_is_near(Tripwire wire, double time, double margin)
{
    return !(wire.margin > 0) &&
           (margin > 0 || wire.margin + 2 * wire.slope * (time - wire.time) > 0);
}

static inline Tripwire tripwire_moved(Tripwire wire, double time, double margin)
{
    return (Tripwire){time, margin, (margin - wire.margin) / (time - wire.time)};
}

typedef struct {
    double (*at)(void *context, double time);
    void *context;
} Margin;

/* Looks between the wire and a later sample. If it trips, sets `when` to a time at which the margin
 * is positive, within rounding of the first. */
bool tripwire_locate(Tripwire wire, double time, double margin, Margin function, double *when);

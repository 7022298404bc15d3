/* Finds the first instant within a step at which a guard leaves a band of values. For sim/ only.
 *
 * The guard is bounded over a piece of the step by interval arithmetic on the dense output. If the
 * bound lies in the band, or the guard is monotonic, the ends of the piece tell all. Otherwise the
 * piece is halved. So no crossing is missed for being brief, or for having others near it. */
#pragma once

#include <float.h>

#include "core/sim/running.h"

/* False if memory ran out. Free `nodes`. */
bool monitor_init(Monitor *monitor, const GuardSet *set);

/* Takes the sim's settings, and the modes that the guards use, if any. */
void monitor_prepare(Monitor *monitor, const Sim *sim, const double *modes);

/* Whether a guard matters at those settings. */
bool monitor_is_live(const Monitor *monitor, size_t guard);

/* At a time within the latest step. */
double monitor_value(Monitor *monitor, Sim *sim, size_t guard, double t);

/* The quick bound over the whole of the latest step; see interval_tape_bound. */
void bound_over_step(Sim *sim, const IntervalTape *tape, Enclosure *nodes);

/* Whether the latest bound keeps a guard in a band. One that has no value is in every band. */
bool monitor_stays_within(const Monitor *monitor, size_t guard, Interval band);

#define BAND_POSITIVE ((Interval){DBL_MIN, INFINITY})
#define BAND_NEGATIVE ((Interval){-INFINITY, -DBL_MIN})
#define BAND_NOT_POSITIVE ((Interval){-INFINITY, 0})
#define BAND_NOT_NEGATIVE ((Interval){0, INFINITY})

typedef struct {
    size_t guard;
    Interval band, times;
    bool rough_below; /* any time at which it is below the band will do, if it has stayed there */
    bool widen;       /* it may start a rounding error outside the band */
} CrossingQuery;

typedef enum {
    CROSSING_NONE,
    CROSSING_UNFINISHED, /* there is none up to `t`, and that was enough work for one call */
    CROSSING_BELOW,
    CROSSING_ABOVE
} CrossingKind;

typedef struct {
    CrossingKind kind;
    double t, value; /* the first instant that is outside */
    bool torn;       /* it leapt there: from having no value, by a pole, or by the cut of atan2 */
} Crossing;

Crossing crossing_find(Sim *sim, Monitor *monitor, CrossingQuery query);

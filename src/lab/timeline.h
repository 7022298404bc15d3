/* Saved states of the recent past, in bounded memory. Any instant since the oldest can be reached
 * again by restoring the state before it and running on. */
#pragma once

#include "core/sim/sim.h"

enum { TIMELINE_LENGTH = 1024 };

/* Zeroed it is empty. */
typedef struct {
    struct Moment {
        double t;
        Snapshot *snapshot;
    } moments[TIMELINE_LENGTH];
    size_t first, count, bytes;
} Timeline;

void timeline_clear(Timeline *timeline);

/* Replaces any state of the same instant, and forgets the oldest ones to make room. */
void timeline_save(Timeline *timeline, const Sim *sim);

/* Restores the latest state up to `t`, or else the oldest, and forgets those after it. */
bool timeline_restore(Timeline *timeline, double t, Sim *sim, Error *error);

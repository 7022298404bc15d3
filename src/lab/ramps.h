/* Parameters on their way to new values. */
#pragma once

#include "lab/lab.h"

enum { MOST_RAMPS = 8 };

typedef struct {
    SettingKey key;
    double from, to;
    double steps, taken;
} Ramp;

/* They step together at a fixed interval, so the motion is the same at any frame rate. Zeroed there
 * are none. */
typedef struct {
    Ramp items[MOST_RAMPS];
    size_t count;
    double wait; /* the user's seconds until the next step */
} Ramps;

/* Replaces any ramp of that setting. False if there are too many. */
bool ramps_add(Ramps *ramps, SettingKey key, double from, double to, double seconds);
void ramps_cancel(Ramps *ramps, SettingKey key);

/* Call when `wait` has passed. Takes each ramp's next step, and gives the values to assign. */
size_t ramps_step(Ramps *ramps, SettingKey keys[MOST_RAMPS], double values[MOST_RAMPS]);

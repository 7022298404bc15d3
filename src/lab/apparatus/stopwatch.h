/* A stopwatch that runs in the motion's own time, and is worked by hand. */
#pragma once

#include "lab/apparatus/measurement.h"
#include "lab/history.h"

/* Zeroed it is put away. */
typedef struct {
    enum { STOPWATCH_AWAY, STOPWATCH_RUNNING, STOPWATCH_STOPPED } state;
    double start, elapsed; /* `elapsed` once it has stopped */
    size_t laps;
    double lap_end, last_lap;
    double swings; /* of the first coordinate while it ran, to the nearest half; 0 if unclear */
} Stopwatch;

void stopwatch_start(Stopwatch *stopwatch, double t);
void stopwatch_lap(Stopwatch *stopwatch, double t);
void stopwatch_stop(Stopwatch *stopwatch, const Sim *sim, const History *history);

/* Adds `time`, and what it has of `period`, `swings`, `laps` and `lap`. */
void stopwatch_read(const Stopwatch *stopwatch, double t, Measurements *out);

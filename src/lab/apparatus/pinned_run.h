/* A run that is kept to compare with, and played in step with the present one. */
#pragma once

#include "core/sim/sim.h"
#include "lab/history.h"

/* Zeroed, nothing is pinned. */
typedef struct {
    Sim *sim;
    History history; /* as far as it has ever been played, so a plot shows it ahead */
    Scene scene;
    bool behind; /* the budget ran out, so its scene is not of the present instant */
} PinnedRun;

/* Pins the run that the sim's settings start. `past` is the history of that run, or NULL. */
void pinned_run_take(PinnedRun *pin, const Sim *sim, const History *past, double interval);
void pinned_run_destroy(PinnedRun *pin);

/* Brings its scene to time `t`, forwards or back, as far as the budget goes. */
void pinned_run_follow(PinnedRun *pin, double t, size_t *budget);

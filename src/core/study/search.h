/* Solves for a setting: finds where an instrument's answer has a given value, is best, or appears.
 * The last range of a grid is searched, at each point of the others. The values to try are run as
 * sweeps, so on lanes and threads, and the result is the same for any number of either. */
#pragma once

#include "core/study/bracketing.h"
#include "core/study/sweep.h"

/* The instrument must give one row for each point. Its last column is what the goal is about; for
 * roots its last two are the sides of the equation. */
typedef struct {
    Goal goal;
    const char *subject; /* that quantity or equation, for messages */
    const char *name;    /* of what is searched, likewise */
} Search;

/* The client gets what it would from a sweep of the values found, in its caller's thread. A point
 * with nothing to find is TASK_FAILED, with nan for the searched value; any other note is an
 * ERROR_DOUBT or an ERROR_LEDGER. False if it could not be run at all, or memory ran out. */
bool search_run(const Sim *prototype, const Instrument *instrument, const ParameterGrid *grid,
                Search search, size_t threads, SweepClient client, Error *error);

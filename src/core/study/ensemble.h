/* Runs one instrument at many settings, on one thread: each point's task rides a lane of a batch,
 * and a lane whose task has ended is refilled at once. */
#pragma once

#include "core/measure/task.h"

/* Where the points come from and where their answers go. A lane, below BATCH_LANES, holds one
 * point from `next` to `finish`; points finish in any order. */
typedef struct {
    void *context;

    /* Assigns the next point's values to the lane's own copy of the prototype's setup, which still
     * has those of its last point. Returns false if there is no point for now. */
    bool (*next)(void *context, size_t lane, Setup *setup);

    void (*row)(void *context, size_t lane, const double *row);

    /* Optional. `note` is NULL if there is nothing to say. A point that failed may have no row. */
    void (*finish)(void *context, size_t lane, TaskState state, const Error *note);

    /* Optional: comes before `finish`, for a point whose ledger did not hold. */
    void (*drift)(void *context, size_t lane, const Error *warning);

    /* Optional: whether the lane should wait before it makes more rows. */
    bool (*is_held)(void *context, size_t lane);

    /* Optional: the Task.argument of the lane's point. */
    double (*argument)(void *context, size_t lane);
} Feed;

typedef struct Ensemble Ensemble;

/* Each point starts from t = 0, with the stepping of the prototype, which is copied. At most
 * `lanes` points are under way at once. NULL if the instrument makes no sense there, and why. */
Ensemble *ensemble_new(const Sim *prototype, const Instrument *instrument, size_t lanes, Feed feed,
                       Error *error);
void ensemble_free(Ensemble *ensemble);

/* Works until the budget, in nanoseconds, runs out. Returns false if it ran out of work first. */
bool ensemble_advance(Ensemble *ensemble, size_t *budget);

/* The sum of task_progress over the points under way. */
double ensemble_progress(const Ensemble *ensemble);

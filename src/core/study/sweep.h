/* Runs an instrument over a grid of settings, on several threads. The rows come in order, the same
 * for any number of threads, in memory that does not grow with the sweep. */
#pragma once

#include "core/measure/range.h"
#include "core/measure/task.h"

enum { SWEEP_POINT_LIMIT = 16000000, SWEEP_RANGE_LIMIT = 8, SWEEP_THREAD_LIMIT = 256 };

/* The last range varies fastest. With no range there is one point. Only the last may be of the
 * instrument's argument. */
typedef struct {
    Range ranges[SWEEP_RANGE_LIMIT];
    size_t count;
    bool zipped; /* the ranges, all of one length, vary together instead */
} ParameterGrid;

size_t parameter_grid_points(const ParameterGrid *grid);

/* Assigns a point's values to the setup, and gives them in `values`, one for each range. */
bool parameter_grid_assign(const ParameterGrid *grid, size_t point, Setup *setup, double *values,
                           Error *error);

typedef struct {
    void *context;

    /* Turns a row into bytes; called from any thread. `row` is NULL for the one row of a point that
     * failed before it had any. */
    void (*format)(const void *context, const double *swept, const double *row, Text *out);

    /* The rest are called from the caller's thread. `write` gets whole rows. `note` follows the
     * rows of a point that stopped or failed, or has an ERROR_DOUBT or ERROR_LEDGER. `go_on` comes
     * many times a second, with the share that is done, and returns false to give up. */
    void (*write)(void *context, const char *bytes, size_t length);
    void (*note)(void *context, const double *swept, TaskState state, const Error *note);
    bool (*go_on)(void *context, double progress);
} SweepClient;

/* Each point starts from the prototype's setup and stepping. False if it could not be run at all,
 * or memory ran out; points that fail are only noted. */
bool sweep_run(const Sim *prototype, const Instrument *instrument, const ParameterGrid *grid,
               size_t threads, SweepClient client, Error *error);

/* What the measuring commands share: settings and sweeps in, CSV or a chart out. */
#pragma once

#include "cli/chart.h"
#include "cli/command.h"

extern const Option option_columns, option_last, option_x, option_y;
extern const Option option_solve, option_maximize, option_minimize, option_threshold;
#define TABLE_OPTIONS                                                                              \
    &option_columns, &option_last, &option_solve, &option_maximize, &option_minimize,              \
        &option_threshold, STEPPING_OPTIONS, OUTPUT_OPTIONS, &option_plot, &option_x, &option_y,   \
        &option_size, LOOK_OPTIONS
#define TIMED_OPTIONS &option_time, &option_skip, TABLE_OPTIONS

/* Formulas in the settings. */
typedef struct {
    const char *from, *to;
} ArgumentRange;

typedef struct {
    Instrument instrument; /* its time and skip are filled in from the options */

    /* Chooses the picture for --plot. Fails if there would be nothing to draw. */
    bool (*choose_chart)(Chart *chart, const Options *options, Error *error);

    /* Optional: looks at a sim from each end of a sweep, before the columns are settled. */
    bool (*inspect)(void *context, Sim *sim, Error *error);
    void *context;

    bool searches_last_row; /* of each run, in place of the first */
    const char *may_vanish; /* the column that --threshold is about; NULL if there is none */
    ArgumentRange argument; /* if set, a search runs along the instrument's first column instead */
} Measurement;

Status measure(const Options *options, Measurement measurement);

/* Whether the options ask to solve for a setting. */
bool measure_searches(const Options *options);

/* What the measuring commands share: settings and sweeps in, CSV or a chart out. */
#pragma once

#include "cli/chart.h"
#include "cli/command.h"

extern const Option option_x, option_y;
#define TABLE_OPTIONS                                                                              \
    STEPPING_OPTIONS, OUTPUT_OPTIONS, &option_plot, &option_x, &option_y, &option_size, LOOK_OPTIONS
#define TIMED_OPTIONS &option_time, &option_skip, TABLE_OPTIONS

typedef struct {
    Instrument instrument; /* its time and skip are filled in from the options */

    /* Chooses the picture for --plot. Fails if there would be nothing to draw. */
    bool (*choose_chart)(Chart *chart, const Options *options, Error *error);

    /* Optional: looks at a sim from each end of a sweep, before the columns are settled. */
    void (*inspect)(void *context, Sim *sim);
    void *context;
} Measurement;

Status measure(const Options *options, Measurement measurement);

/* --plot: which picture suits a table, and that picture. */
#pragma once

#include "cli/options.h"
#include "cli/table.h"
#include "core/measure/spectrum.h"
#include "draw/canvas.h"

enum { CHART_SERIES_LIMIT = 6, CHART_BYTE_LIMIT = 1 << 29 };

typedef enum {
    CHART_CURVES,   /* each y against x */
    CHART_DOTS,     /* likewise, not joined */
    CHART_PORTRAIT, /* dots of a coordinate and its rate, chosen once the rows are known */
    CHART_MAP,      /* the first y over a grid */
    CHART_SHAPES    /* each mode's shape, along the coordinates */
} ChartKind;

typedef struct {
    const Table *table;
    ChartKind kind;
    size_t x, ys[CHART_SERIES_LIMIT], y_count; /* columns */
    size_t coordinate_count, first_coordinate;
    bool by_point; /* each point of a sweep has a curve, or dots, of its own colour */
    bool low_stands_out;

    /* Filled in later. */
    const double *cells; /* row by row */
    size_t row_count;
    const Spectrum *spectrum; /* optional: its peaks are labelled */
} Chart;

/* Fails if there would be nothing to draw, or --x or --y is wrong. */
bool chart_plan(Chart *chart, const Options *options, const Table *table, const Sim *sim,
                Error *error);

/* Adds the picture as lines of text, to suit the descriptor that they are for. */
void chart_format(const Chart *chart, const Options *options, int descriptor, Text *out);

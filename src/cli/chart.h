/* --plot: a picture of a table. Each command chooses the picture and its columns. */
#pragma once

#include "cli/options.h"
#include "core/study/sweep.h"
#include "draw/canvas.h"

enum { CHART_SERIES_LIMIT = 6, CHART_BYTE_LIMIT = 1 << 29 };

typedef struct Chart Chart;
typedef void ChartPainter(const Chart *chart, const Canvas *canvas);

struct Chart {
    const Table *table; /* its first columns are the swept values */
    const ParameterGrid *grid;
    const Sim *sim; /* one of those that the rows come from */
    bool is_chosen; /* the user has named the axes */

    ChartPainter *paint;
    size_t x, ys[CHART_SERIES_LIMIT], y_count; /* columns */
    bool by_point; /* each point of a sweep has a curve, or dots, of its own colour */
    bool low_stands_out;

    Task *task; /* for the painter: the one that gave the rows, or NULL after a sweep */
};

/* Each y against x, joined or not; and the first y over a grid of two sweeps. */
ChartPainter chart_curves, chart_dots, chart_map;

void chart_choose(Chart *chart, ChartPainter *paint, size_t x, size_t y);

/* For a command with one row for each point: its column `answer` along one sweep, or over two. */
bool chart_choose_by_sweeps(Chart *chart, size_t answer, const Options *options, Error *error);

/* Adds the picture as lines of text, to suit the descriptor that they are for. */
void chart_format(const Chart *chart, const Options *options, int descriptor, Text *out);

/* The same for any picture, which `paint` draws from its context. */
void picture_format(void (*paint)(const void *context, const Canvas *canvas), const void *context,
                    const Options *options, int descriptor, Text *out);

/* Draws a chart whose rows have all come in. */
#include "cli/chart.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "draw/must.h"
#include "draw/plot/plot.h"

enum { PROMPT_ROWS = 2, LEAST_PANEL_ROWS = 7, FEW_POINTS = 12, LIST_CELLS = 128 };

static const Column *column_of(const Chart *chart, size_t column)
{
    return table_column(chart->table, column);
}

static const double *row_of(const Chart *chart, size_t row)
{
    return table_row(chart->table, row);
}

static Series series_of(const Chart *chart, size_t y, size_t first, size_t end)
{
    const double *row = row_of(chart, first);
    return (Series){row + chart->x, row + y, end - first, table_width(chart->table)};
}

static Axis span_of(const Chart *chart, size_t column)
{
    Axis axis = axis_of_column(column_of(chart, column));
    const Range *range = column < chart->grid->count ? &chart->grid->ranges[column] : NULL;
    axis.log = range && range->log && range->from > 0;
    for (size_t row = 0; row < table_row_count(chart->table); row++)
        axis_include(&axis, row_of(chart, row)[column]);
    return axis;
}

/* The row after those of one point of the sweep. */
static size_t end_of_point(const Chart *chart, size_t first)
{
    size_t bytes = chart->by_point ? chart->grid->count * sizeof(double) : 0;
    size_t end = first + 1;
    while (end < table_row_count(chart->table) &&
           memcmp(row_of(chart, first), row_of(chart, end), bytes) == 0)
        end++;
    return end;
}

static void draw_series(const Chart *chart, const Plot *plot, Series series, bool joined, Ink ink)
{
    if (joined)
        plot_curve(plot, series, ink);
    else
        plot_dots(plot, series, ink);
    for (size_t i = 0; table_row_count(chart->table) <= FEW_POINTS && i < series.count; i++)
        plot_marker(plot, series.x[i * series.stride], series.y[i * series.stride], ink);
}

static void name_points(const Chart *chart, const Plot *plot)
{
    const ParameterGrid *grid = chart->grid;
    if (grid->count != 1 || grid->ranges[0].count > SERIES_INKS)
        return;
    char labels[SERIES_INKS][128];
    const char *names[SERIES_INKS];
    size_t count = 0;
    for (size_t row = 0; row < table_row_count(chart->table);
         row = end_of_point(chart, row), count++) {
        const Column *swept = column_of(chart, 0);
        snprintf(labels[count], sizeof labels[count], "%.40s%s%s", count ? "" : swept->name,
                 count ? "" : " = ", number_with_unit(row_of(chart, row)[0], swept->unit, 4).text);
        names[count] = labels[count];
    }
    plot_legend(plot, names, count);
}

/* Draws the ys from `first` up to `end` on one pair of axes. */
static void draw_panel(const Chart *chart, const Canvas *canvas, size_t first, size_t end,
                       bool joined)
{
    Axis x = span_of(chart, chart->x);
    Axis y = span_of(chart, chart->ys[first]);
    const char *names[CHART_SERIES_LIMIT];
    for (size_t i = first; i < end; i++) {
        const Column *column = column_of(chart, chart->ys[i]);
        names[i - first] = column->name;
        y.wraps &= column->wraps;
        y.unit = strcmp(y.unit.name, column->unit.name) == 0 ? y.unit : (Unit){"", 1};
    }
    for (size_t i = first; i < end; i++)
        series_span(series_of(chart, chart->ys[i], 0, table_row_count(chart->table)), &x, &y);
    y.label = end - first > 1 ? NULL : y.label;
    axis_round(&y);
    if (column_of(chart, chart->x)->role != COLUMN_TIME && chart->x >= chart->grid->count)
        axis_round(&x);

    Plot plot = plot_begin(canvas, x, y);
    for (size_t i = first; i < end; i++)
        for (size_t row = 0, point = 0; row < table_row_count(chart->table); point++) {
            size_t next = end_of_point(chart, row);
            draw_series(chart, &plot, series_of(chart, chart->ys[i], row, next), joined,
                        ink_series(end - first > 1 ? i - first : point));
            row = next;
        }
    if (end - first > 1)
        plot_legend(&plot, names, end - first);
    else if (chart->by_point)
        name_points(chart, &plot);
}

/* Neighbours with the same unit share a panel, as far as there is room for panels. */
static void draw_panels(const Chart *chart, const Canvas *canvas, bool joined)
{
    size_t starts[CHART_SERIES_LIMIT + 1] = {0};
    int count = 1;
    for (size_t i = 1; i < chart->y_count && (count + 1) * LEAST_PANEL_ROWS <= canvas->area.height;
         i++)
        if (strcmp(column_of(chart, chart->ys[i - 1])->unit.name,
                   column_of(chart, chart->ys[i])->unit.name) != 0)
            starts[count++] = i;
    starts[count] = chart->y_count;
    int height = canvas->area.height / count;
    for (int i = 0; i < count; i++) {
        Canvas panel = canvas_part(canvas, (Rect){0, i * height, canvas->area.width, height});
        draw_panel(chart, &panel, starts[i], starts[i + 1], joined);
    }
}

void chart_curves(const Chart *chart, const Canvas *canvas)
{
    draw_panels(chart, canvas, true);
}

void chart_dots(const Chart *chart, const Canvas *canvas)
{
    draw_panels(chart, canvas, false);
}

/* Values that crowd towards the low end of a wide range are better seen on a log scale. */
static bool wants_log(const double *values, size_t count, Axis z)
{
    size_t low = 0;
    size_t all = 0;
    for (size_t i = 0; i < count; i++) {
        low += values[i] < z.high / 3;
        all += isfinite(values[i]) != 0;
    }
    return z.low >= 0 && z.high > 20 * z.low && 5 * low > 3 * all;
}

static Axis axis_of_sweep(const Chart *chart, size_t index)
{
    const Range *range = &chart->grid->ranges[index];
    Axis axis = axis_of_column(column_of(chart, index));
    axis.log = range->log && range->from > 0;
    axis_include(&axis, range->from);
    axis_include(&axis, range->to);
    return axis;
}

static bool is_even(const Range *range)
{
    return !range->list && !(range->log && range->from < 0);
}

static size_t cells_along(const Range *range)
{
    return is_even(range) ? range->count : LIST_CELLS;
}

/* The value of the range that a cell of the map shows: for an uneven one, the nearest. */
static size_t index_at(const Range *range, size_t cell)
{
    if (is_even(range))
        return range->from <= range->to ? cell : range->count - 1 - cell;
    double place = fmin(range->from, range->to) +
                   fabs(range->to - range->from) * (double)cell / (LIST_CELLS - 1);
    size_t nearest = 0;
    for (size_t i = 1; i < range->count; i++)
        if (fabs(range_value(range, i) - place) < fabs(range_value(range, nearest) - place))
            nearest = i;
    return nearest;
}

void chart_map(const Chart *chart, const Canvas *canvas)
{
    const Range *across = &chart->grid->ranges[0];
    const Range *up = across + 1;
    size_t rows = cells_along(up);
    size_t count = cells_along(across) * rows;
    double *values = must(array_new(count, sizeof *values));
    for (size_t i = 0; i < count; i++) {
        size_t row = index_at(across, i / rows) * up->count + index_at(up, i % rows);
        values[i] = row < table_row_count(chart->table) ? row_of(chart, row)[chart->ys[0]] : NAN;
    }
    Axis z = span_of(chart, chart->ys[0]);
    z.log = wants_log(values, count, z);
    if (z.log) {
        z.low = fmax(z.low, z.high / 100);
        for (size_t i = 0; i < count; i++)
            values[i] = values[i] < z.low ? z.low : values[i];
    }
    plot_map(canvas, axis_of_sweep(chart, 0), axis_of_sweep(chart, 1), z,
             (Grid){values, cells_along(across), rows, chart->low_stands_out});
    free(values);
}

void picture_format(void (*paint)(const void *context, const Canvas *canvas), const void *context,
                    const Options *options, int descriptor, Text *out)
{
    Size size = options_value(options, &option_size).size;
    if (size.columns == 0) {
        size = console_size(descriptor);
        size.rows = size.rows > PROMPT_ROWS ? size.rows - PROMPT_ROWS : 1;
    }
    Cell *cells = must(array_new((size_t)size.columns * (size_t)size.rows, sizeof *cells));
    Screen screen = {size.columns, size.rows, cells};
    Canvas canvas = canvas_on(&screen, console_look(descriptor, options_look(options)));
    canvas_clear(&canvas);
    paint(context, &canvas);
    console_format(&screen, canvas.look.colors, out);
    free(cells);
}

static void paint_chart(const void *context, const Canvas *canvas)
{
    const Chart *chart = context;
    chart->paint(chart, canvas);
}

void chart_format(const Chart *chart, const Options *options, int descriptor, Text *out)
{
    picture_format(paint_chart, chart, options, descriptor, out);
}

/* Chooses the columns of a chart. */
#include <stdlib.h>
#include <string.h>

#include "cli/chart.h"
#include "cli/command.h"
#include "core/base/spelling.h"
#include "draw/must.h"

/* A swept start has the name of its coordinate, which wins. */
static bool find_column(const Table *table, const char *name, size_t *column, Error *error)
{
    Guess guess = {.word = name};
    for (*column = table->headings.count; (*column)-- > 0;) {
        const Heading *heading = &table->headings.items[*column];
        if (strcmp(heading->column.name, name) == 0)
            return !heading->words || error_set(error, "%s is not a number to plot", name);
        guess_consider(&guess, heading->column.name);
    }
    error_set(error, "there is no column '%s' to plot", name);
    guess_offer(&guess, error);
    return false;
}

static bool read_ys(Chart *chart, const char *names, Error *error)
{
    size_t most = chart->paint == chart_map ? 1 : CHART_SERIES_LIMIT;
    char *copy = must(strdup(names));
    char *rest = copy;
    bool read = true;
    chart->y_count = 0;
    for (char *name; read && (name = strtok_r(rest, ", ", &rest));)
        read = chart->y_count < most
                   ? find_column(chart->table, name, &chart->ys[chart->y_count++], error)
                   : error_set(error, "this plot has room in --y for only %zu", most);
    free(copy);
    return read && (chart->y_count > 0 || error_set(error, "--y names no column"));
}

void chart_choose(Chart *chart, ChartPainter *paint, size_t x, size_t y)
{
    chart->paint = paint;
    chart->x = x;
    chart->ys[0] = y;
    chart->y_count = 1;
}

bool chart_choose_by_sweeps(Chart *chart, size_t answer, const Options *options, Error *error)
{
    size_t swept = chart->grid->count;
    if (swept == 0 || swept > 2)
        return error_set(error,
                         "%s has one answer for each point, so --plot needs one or two "
                         "sweeps, NAME=FROM:TO:COUNT",
                         options->command->name);
    chart_choose(chart, swept == 1 ? chart_curves : chart_map, 0, swept + answer);
    return true;
}

bool chart_read_axes(Chart *chart, const char *x, const char *ys, Error *error)
{
    if (x && chart->paint == chart_map)
        return error_set(error, "a map's axes are its two sweeps");
    return (!x || find_column(chart->table, x, &chart->x, error)) &&
           (!ys || read_ys(chart, ys, error));
}

/* Chooses the kind of picture and its columns. */
#include <stdlib.h>
#include <string.h>

#include "cli/chart.h"
#include "cli/command.h"
#include "core/base/spelling.h"
#include "core/measure/modes.h"
#include "core/measure/period.h"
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
    size_t most = chart->kind == CHART_MAP ? 1 : CHART_SERIES_LIMIT;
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

static void set_axes(Chart *chart, ChartKind kind, size_t x, size_t y)
{
    chart->kind = kind;
    chart->x = x;
    chart->ys[0] = y;
    chart->y_count = 1;
}

/* A system without coordinates shows the two columns after t, its energies. */
static void plan_trajectory(Chart *chart)
{
    size_t swept = chart->table->grid.count;
    size_t wanted = swept > 0 ? 1 : chart->coordinate_count > 0 ? chart->coordinate_count : 2;
    set_axes(chart, CHART_CURVES, swept, swept + 1);
    for (; chart->y_count < wanted && chart->y_count < CHART_SERIES_LIMIT; chart->y_count++)
        chart->ys[chart->y_count] = swept + 1 + chart->y_count;
    chart->by_point = swept > 0;
}

static bool plan_one_answer(Chart *chart, const Options *options, const Sim *sim, Error *error)
{
    size_t swept = chart->table->grid.count;
    const InstrumentKind *kind = options->command->instrument;
    if (swept == 0 || swept > 2)
        return error_set(error,
                         "%s has one answer for each point, so --plot needs one or two "
                         "sweeps, NAME=FROM:TO:COUNT",
                         options->command->name);
    /* A driven swing has the period of its drive; what varies is its amplitude. */
    bool amplitude = kind == &instrument_period && sim_depends_on_time(sim);
    set_axes(chart, swept == 1 ? CHART_CURVES : CHART_MAP, 0, swept + amplitude);
    chart->low_stands_out = kind == &instrument_escape;
    return swept == 1 || !options->x || error_set(error, "a map's axes are its two sweeps");
}

static bool plan_by_instrument(Chart *chart, const Options *options, const Sim *sim, Error *error)
{
    const InstrumentKind *kind = options->command->instrument;
    size_t swept = chart->table->grid.count;
    bool is_chosen = options->x || options->y;
    if (kind == &instrument_trajectory) {
        plan_trajectory(chart);
    } else if (kind == &instrument_section) {
        set_axes(chart, is_chosen ? CHART_DOTS : CHART_PORTRAIT, swept == 1 ? 0 : swept, swept + 1);
        chart->by_point = swept > 1 || options->x;
    } else if (kind == &instrument_spectrum && swept == 0) {
        set_axes(chart, CHART_CURVES, 0, 2);
    } else if (kind == &instrument_spectrum) {
        set_axes(chart, CHART_DOTS, 0, swept);
    } else if (kind == &instrument_modes) {
        set_axes(chart, swept > 0 || is_chosen ? CHART_DOTS : CHART_SHAPES, 0, swept + 2);
        chart->first_coordinate = swept + 3;
    } else {
        return plan_one_answer(chart, options, sim, error);
    }
    return true;
}

bool chart_plan(Chart *chart, const Options *options, const Table *table, const Sim *sim,
                Error *error)
{
    *chart = (Chart){table, .coordinate_count = sim_degrees(sim),
                     .first_coordinate = table->grid.count + 1};
    return plan_by_instrument(chart, options, sim, error) &&
           (!options->x || find_column(table, options->x, &chart->x, error)) &&
           (!options->y || read_ys(chart, options->y, error));
}

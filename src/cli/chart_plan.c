#include "cli/chart_plan.h"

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

/* The value found, against the sweeps beside it. */
static bool choose_for_search(Chart *chart, const Question *question, Error *error)
{
    size_t swept = question->grid.count - 1;
    Goal goal = question->search.goal;
    bool one_each = goal == GOAL_MAXIMUM || goal == GOAL_MINIMUM;
    chart_choose(chart, !one_each ? chart_dots : swept == 1 ? chart_curves : chart_map, 0, swept);
    return swept == 1 || (swept == 2 && one_each) ||
           error_set(error, "--plot shows what a search finds along a sweep of another setting, "
                            "NAME=FROM:TO:COUNT");
}

static bool choose_for_command(Chart *chart, const Question *question, const Options *options,
                               const Measurement *measurement, Error *error)
{
    if (!measurement->choose_chart(chart, options, error))
        return false;
    if (question->instrument.selection.rows == ROWS_ALL)
        return true;
    chart->by_point = false;
    return chart_choose_by_sweeps(chart, chart->ys[0] - chart->grid->count, options, error);
}

/* A swept start has the name of its coordinate, which wins. */
static bool find_column(const Chart *chart, const char *name, size_t *column, Error *error)
{
    *column = table_find(chart->table, name);
    return !chart->table->headings.items[*column].words ||
           error_set(error, "%s is not a number to plot", name);
}

static bool take_ys(Chart *chart, const Words *names, Error *error)
{
    size_t most = chart->paint == chart_map ? 1 : CHART_SERIES_LIMIT;
    if (names->count > most)
        return error_set(error, "this plot has room in --y for only %zu", most);
    for (size_t i = 0; i < names->count; i++) {
        chart->y_count = i + 1;
        if (!find_column(chart, names->items[i], &chart->ys[i], error))
            return false;
    }
    return true;
}

/* Of --columns the first goes across, unless a sweep does or it is alone, and the rest go up. */
static void take_listed(Chart *chart, const Words *names, bool x_is_given)
{
    size_t swept = chart->grid->count;
    bool needs_x = chart->x >= swept && names->count > 1 && !x_is_given;
    size_t most = chart->paint == chart_map ? 1 : CHART_SERIES_LIMIT;
    size_t count = 0;
    for (size_t i = 0; i < names->count && count < most; i++) {
        size_t column = table_find(chart->table, names->items[i]);
        if (column < swept || chart->table->headings.items[column].words)
            continue;
        if (needs_x)
            chart->x = column;
        else if (column != chart->x)
            chart->ys[count++] = column;
        needs_x = false;
    }
    chart->y_count = count > 0 ? count : chart->y_count;
}

bool chart_plan(Chart *chart, const Question *question, const Options *options,
                const Measurement *measurement, Error *error)
{
    bool has_x = question->x.count > 0;
    chart->is_chosen = has_x || question->listed.count + question->ys.count > 0;
    if (!(question->searches ? choose_for_search(chart, question, error)
                             : choose_for_command(chart, question, options, measurement, error)))
        return false;
    if (has_x && chart->paint == chart_map)
        return error_set(error, "a map's axes are its two sweeps");
    if (has_x && !find_column(chart, question->x.items[0], &chart->x, error))
        return false;
    take_listed(chart, &question->listed, has_x);
    return take_ys(chart, &question->ys, error);
}

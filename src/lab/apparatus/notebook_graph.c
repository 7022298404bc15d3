/* The notebook's points, and the line through them. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "lab/apparatus/notebook.h"

/* Where an axis is in SI the slope's unit simplifies; degrees or centimetres are kept as they are.
 */
static Measurement slope_unit(const Measurement *x, const Measurement *y)
{
    Scale across, up;
    Text name = {0};
    if (x->factor == 1 && y->factor == 1 && unit_read(x->unit, &across) && unit_read(y->unit, &up))
        dimension_name(dimension_times(up.dimension, across.dimension, -1), &name);
    else if (!x->unit[0])
        text_add(&name, y->unit);
    else
        text_printf(&name, strpbrk(x->unit, " /") ? "%s/(%s)" : "%s/%s", y->unit[0] ? y->unit : "1",
                    x->unit);
    Measurement slope =
        measurement_of("slope", NAN, (Unit){text_string(&name), y->factor / x->factor});
    text_destroy(&name);
    return slope;
}

static bool is_point(const NotebookGraph *graph, size_t i)
{
    return isfinite(graph->xs[i]) && isfinite(graph->ys[i]);
}

/* Ordinary least squares about the means; the errors take the scatter from the residuals. */
static void fit_line(NotebookGraph *graph)
{
    double n = 0, mean_x = 0, mean_y = 0, sxx = 0, sxy = 0, residuals = 0;
    for (size_t i = 0; i < graph->count; i++) {
        if (!is_point(graph, i))
            continue;
        double dx = graph->xs[i] - mean_x;
        mean_x += dx / ++n;
        mean_y += (graph->ys[i] - mean_y) / n;
        sxx += dx * (graph->xs[i] - mean_x);
        sxy += dx * (graph->ys[i] - mean_y);
    }
    if (!(sxx > 0))
        return;
    FittedLine *line = &graph->line;
    line->slope.value = sxy / sxx;
    line->intercept.value = mean_y - line->slope.value * mean_x;
    for (size_t i = 0; i < graph->count; i++)
        if (is_point(graph, i))
            residuals +=
                pow(graph->ys[i] - mean_y - line->slope.value * (graph->xs[i] - mean_x), 2);
    double variance = n > 2 ? residuals / (n - 2) : NAN;
    line->slope_error = sqrt(variance / sxx);
    line->intercept_error = sqrt(variance * (1 / n + mean_x * mean_x / sxx));
}

static bool fill_axis(const Notebook *notebook, const char *text, Measurement *axis, double *values,
                      bool *uses, Error *error)
{
    Measurements row = notebook->columns;
    Calculation calculation;
    bool compiled = calculation_compile(&calculation, &row, text, error), known = false;
    for (size_t i = notebook->page; compiled && i < notebook->notes.count; i++) {
        const Note *note = &notebook->notes.items[i];
        for (size_t k = 0; k < row.count; k++)
            row.items[k].value = note->values[k];
        double value = calculation_value(&calculation, &row);
        values[i - notebook->page] = note->struck ? NAN : value;
        if (!known)
            *axis = calculation_result(&calculation, &row);
        known |= isnormal(value);
    }
    for (size_t k = 0; compiled && k < row.count; k++)
        uses[k] |= calculation_uses(&calculation, &row, k);
    snprintf(axis->name, sizeof axis->name, "%s", text);
    calculation_destroy(&calculation);
    return compiled;
}

bool notebook_graph(const Notebook *notebook, NotebookGraph *graph, Error *error)
{
    const char *up = text_string(&notebook->up), *across = text_string(&notebook->across);
    size_t columns[MOST_MEASUREMENTS],
        count = notebook_shown_columns(notebook, notebook->page, columns);
    *graph = (NotebookGraph){.count = notebook->notes.count - notebook->page};
    graph->line = (FittedLine){measurement_of("slope", NAN, unit_none),
                               measurement_of("intercept", NAN, unit_none), NAN, NAN};
    if (graph->count == 0 || (!*up && count < 2))
        return error_set(error, "there are no readings to plot");
    if (!*up) {
        size_t reading = 1;
        while (reading + 1 < count && notebook->is_setting[columns[reading]])
            reading++;
        across = notebook->columns.items[columns[0]].name;
        up = notebook->columns.items[columns[reading]].name;
    }
    if (!fill_axis(notebook, up, &graph->y, graph->ys, graph->uses, error) ||
        !fill_axis(notebook, across, &graph->x, graph->xs, graph->uses, error))
        return false;
    graph->line.slope = slope_unit(&graph->x, &graph->y);
    graph->line.intercept = measurement_of("intercept", NAN, measurement_unit(&graph->y));
    if (notebook->fitted)
        fit_line(graph);
    return true;
}

#include "draw/plot/fit_plot.h"

#include <math.h>
#include <stdlib.h>

#include "draw/must.h"
#include "draw/number.h"
#include "draw/print.h"

/* Heights in rows. Points get a marker if each has this many columns to itself. */
enum { LEAST_PANEL = 7, LEAST_RESIDUAL_PANEL = 7, COLUMNS_FOR_MARKER = 2 };

static void draw_points(const Plot *plot, Series points, Ink ink)
{
    plot_dots(plot, points, ink);
    if (points.count * COLUMNS_FOR_MARKER > (size_t)plot->inside.area.width)
        return;
    for (size_t i = 0; i < points.count; i++)
        plot_marker(plot, points.x[i], points.y[i], ink);
}

/* What the panels share. */
typedef struct {
    const Prediction *prediction;
    Axis time;
    double now;
    size_t first, data_count, model_count; /* of the rows that are in view */
} Window;

static Plot begin_panel(const Canvas *canvas, const Window *window, Axis y)
{
    axis_round(&y);
    Plot plot = plot_begin(canvas, window->time, y);
    if (window->now > window->time.low && window->now < window->time.high)
        print_upright_rule(&plot.inside,
                           (int)(plot_spot(&plot, window->now, y.low).x / DOTS_ACROSS), 0,
                           plot.inside.area.height, INK_FAINT);
    return plot;
}

static void draw_match(const Canvas *canvas, const Window *window, size_t match, Axis y)
{
    static const char *const names[] = {"model", "data"};
    const Observations *observations = window->prediction->observations;
    const double *times = observations->times + window->first;
    Series data = {times, observations->matches.items[match].values + window->first,
                   window->data_count, 1};
    Series model = {times, prediction_of(window->prediction, match) + window->first,
                    window->model_count, 1};
    Axis covered = window->time;
    series_span(data, &covered, &y);
    series_span(model, &covered, &y);
    Plot plot = begin_panel(canvas, window, y);
    plot_curve(&plot, model, ink_series(0));
    draw_points(&plot, data, ink_series(1));
    plot_legend(&plot, names, COUNT(names));
}

static void draw_residuals(const Canvas *canvas, const Window *window, size_t match, Unit unit)
{
    double *residuals = must(array_new(window->model_count, sizeof *residuals));
    Axis y = axis_named("data - model", unit);
    for (size_t i = 0; i < window->model_count; i++) {
        residuals[i] = prediction_residual(window->prediction, match, window->first + i);
        axis_include(&y, residuals[i]);
        axis_include(&y, -residuals[i]);
    }
    Plot plot = begin_panel(canvas, window, y);
    plot_level(&plot, 0);
    const double *times = window->prediction->observations->times + window->first;
    draw_points(&plot, (Series){times, residuals, window->model_count, 1}, ink_series(2));
    free(residuals);
}

void plot_prediction(const Canvas *canvas, const Prediction *prediction, double from, double to,
                     double now)
{
    const Observations *observations = prediction->observations;
    Window window = {prediction, axis_named("t", (Unit){"s", 1}), .now = now};
    axis_include(&window.time, from);
    axis_include(&window.time, to);
    for (size_t i = 0; i < observations->count && observations->times[i] <= to; i++) {
        bool is_shown = observations->times[i] >= from;
        window.first += !is_shown;
        window.data_count += is_shown;
        window.model_count += is_shown && i < prediction->done;
    }
    int count = 1;
    while ((size_t)count < observations->matches.count &&
           (count + 1) * LEAST_PANEL <= canvas->area.height)
        count++;
    int width = canvas->area.width, height = canvas->area.height / count;
    int below = 2 * height / 5 >= LEAST_RESIDUAL_PANEL ? 2 * height / 5 : 0;
    for (int m = 0; m < count; m++) {
        Unit unit = observable_heading(prediction->sides[m]).column.unit;
        Axis y = axis_named(observations->matches.items[m].model, unit);
        y.wraps = prediction->wraps[m];
        Canvas upper = canvas_part(canvas, (Rect){0, m * height, width, height - below});
        Canvas lower = canvas_part(canvas, (Rect){0, (m + 1) * height - below, width, below});
        draw_match(&upper, &window, (size_t)m, y);
        if (below > 0)
            draw_residuals(&lower, &window, (size_t)m, unit);
    }
}

void fit_result_describe(const FitResult *result, Look look, Text *out)
{
    enum { ERROR_DIGITS = 2, MOST_DIGITS = 12 };
    for (size_t j = 0; j < result->unknowns->count; j++) {
        const Unknown *unknown = &result->unknowns->items[j];
        double value = result->values[j], error = result->errors[j];
        if (isnan(value))
            continue;
        double digits = floor(log10(fabs(value))) - floor(log10(error)) + ERROR_DIGITS;
        text_printf(out, "%s = %s %s %s%s%s,  ", unknown->name,
                    number_brief(value, (int)fmin(fmax(digits, 1), MOST_DIGITS)).text,
                    look.glyphs == GLYPHS_ASCII ? "+/-" : "±",
                    number_brief(error, ERROR_DIGITS).text, *unknown->unit ? " " : "",
                    unknown->unit);
    }
    text_printf(out, "rms %s", number_with_unit(result->rms, (Unit){result->rms_unit, 1}, 3).text);
}

#include "draw/plot/fit_plot.h"

#include <math.h>
#include <stdlib.h>

#include "core/data/scatter.h"
#include "draw/must.h"
#include "draw/number.h"

/* Heights in rows. Points get a marker if each has this many columns to itself. */
enum { LEAST_PANEL = 7, LEAST_RESIDUAL_PANEL = 6, COLUMNS_FOR_MARKER = 2 };

static void draw_points(const Plot *plot, Series points, Ink ink)
{
    plot_dots(plot, points, ink);
    if (points.count * COLUMNS_FOR_MARKER > (size_t)plot->inside.area.width)
        return;
    for (size_t i = 0; i < points.count; i++)
        plot_marker(plot, points.x[i], points.y[i], ink);
}

static Plot draw_match(const Canvas *canvas, const Prediction *prediction, size_t match, Axis time,
                       Axis y)
{
    static const char *const names[] = {"model", "data"};
    const Observations *observations = prediction->observations;
    Series data = {observations->times, observations->matches.items[match].values,
                   observations->count, 1};
    Series model = {observations->times, prediction_of(prediction, match), prediction->done, 1};
    series_span(data, &time, &y);
    series_span(model, &time, &y);
    axis_round(&y);
    Plot plot = plot_begin(canvas, time, y);
    plot_curve(&plot, model, ink_series(0));
    draw_points(&plot, data, ink_series(1));
    plot_legend(&plot, names, COUNT(names));
    return plot;
}

static void draw_residuals(const Canvas *canvas, const Prediction *prediction, size_t match,
                           Axis time, Axis of)
{
    const Observations *observations = prediction->observations;
    double *residuals = must(array_new(prediction->done, sizeof *residuals));
    Axis y = axis_named("data - model", of.unit);
    for (size_t i = 0; i < prediction->done; i++) {
        double residual =
            observations->matches.items[match].values[i] - prediction_of(prediction, match)[i];
        residuals[i] = of.wraps ? remainder(residual, 2 * M_PI) : residual;
        axis_include(&y, residuals[i]);
        axis_include(&y, -residuals[i]);
    }
    axis_round(&y);
    Plot plot = plot_begin(canvas, time, y);
    plot_level(&plot, 0);
    draw_points(&plot, (Series){observations->times, residuals, prediction->done, 1},
                ink_series(2));
    free(residuals);
}

Plot plot_prediction(const Canvas *canvas, const Prediction *prediction)
{
    const Observations *observations = prediction->observations;
    Axis time = axis_named("t", (Unit){"s", 1});
    axis_include(&time, 0);
    axis_include(&time, observations->times[observations->count - 1]);
    int count = 1;
    while ((size_t)count < observations->matches.count &&
           (count + 1) * LEAST_PANEL <= canvas->area.height)
        count++;
    int width = canvas->area.width, height = canvas->area.height / count;
    int below = height / 3 > LEAST_RESIDUAL_PANEL ? height / 3 : LEAST_RESIDUAL_PANEL;
    below = height - below >= LEAST_PANEL ? below : 0;
    Plot first = {0};
    for (int m = count; m-- > 0;) {
        Column column = observable_heading(prediction->sides[m]).column;
        Axis y = axis_named(observations->matches.items[m].model, column.unit);
        y.wraps = column.wraps &&
                  scatter_of(observations->matches.items[m].values, observations->count).is_wrapped;
        Canvas upper = canvas_part(canvas, (Rect){0, m * height, width, height - below});
        Canvas lower = canvas_part(canvas, (Rect){0, (m + 1) * height - below, width, below});
        first = draw_match(&upper, prediction, (size_t)m, time, y);
        if (below > 0)
            draw_residuals(&lower, prediction, (size_t)m, time, y);
    }
    return first;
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

#include "draw/plot/fit_plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

/* This and the next return the column of the screen at which the plot starts. */
static int draw_match(const Canvas *canvas, const Window *window, size_t match, Axis y)
{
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
    /* The keys differ in shape, for a terminal with no colour. */
    bool is_plain = canvas->look.glyphs == GLYPHS_ASCII;
    int left = print_right(&plot.heading, plot.heading.area.width, 0, ink_series(1),
                           is_plain ? ".. data" : "•• data");
    print_right(&plot.heading, left - 2, 0, ink_series(0), is_plain ? "-- model" : "━━ model");
    return plot.inside.area.x;
}

static int draw_residuals(const Canvas *canvas, const Window *window, size_t match, Unit unit)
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
    return plot.inside.area.x;
}

static Canvas cleared_and_indented(const Canvas *canvas, int columns)
{
    canvas_clear(canvas);
    return canvas_part(canvas,
                       (Rect){columns, 0, canvas->area.width - columns, canvas->area.height});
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
        int left = draw_match(&upper, &window, (size_t)m, y);
        int shift = below > 0 ? draw_residuals(&lower, &window, (size_t)m, unit) - left : 0;
        /* The one with the shorter labels moves right, so that their times line up. */
        if (shift > 0) {
            upper = cleared_and_indented(&upper, shift);
            draw_match(&upper, &window, (size_t)m, y);
        } else if (shift < 0) {
            lower = cleared_and_indented(&lower, -shift);
            draw_residuals(&lower, &window, (size_t)m, unit);
        }
    }
}

/* The error to two digits, and the value to the same place. */
static void add_estimate(double value, double error, Look look, Text *out)
{
    enum { ERROR_DIGITS = 2, MOST_PLACES = 9, MOST_DIGITS = 12 };
    const char *sign = look.glyphs == GLYPHS_ASCII ? "+/-" : "±";
    double places = ERROR_DIGITS - 1 - floor(log10(error));
    double digits = floor(log10(fabs(value))) + 1 + places;
    if (places >= 0 && places <= MOST_PLACES && digits <= MOST_DIGITS)
        text_printf(out, "%.*f %s %.*f", (int)places, value, sign, (int)places, error);
    else
        text_printf(out, "%s %s %s",
                    number_brief(value, (int)fmin(fmax(digits, 1), MOST_DIGITS)).text, sign,
                    number_brief(error, ERROR_DIGITS).text);
}

void fit_result_describe(const FitResult *result, Look look, int width, Text *out)
{
    static const char gap[] = ",  ";
    Text item = {0};
    int used = 0;
    for (size_t j = 0; j <= result->unknowns->count; j++) {
        text_clear(&item);
        if (j == result->unknowns->count) {
            text_printf(&item, "rms %s",
                        number_with_unit(result->rms, (Unit){result->rms_unit, 1}, 3).text);
        } else if (!isnan(result->values[j])) {
            const Unknown *unknown = &result->unknowns->items[j];
            text_printf(&item, "%s = ", unknown->name);
            add_estimate(result->values[j], result->errors[j], look, &item);
            text_printf(&item, "%s%s", *unknown->unit ? " " : "", unknown->unit);
        } else {
            continue;
        }
        int length = print_width(look, text_string(&item));
        bool fits = used + (int)strlen(gap) + length <= width;
        text_printf(out, "%s%s", used == 0 ? "" : fits ? gap : "\n", text_string(&item));
        used = used > 0 && fits ? used + (int)strlen(gap) + length : length;
    }
    text_destroy(&item);
}

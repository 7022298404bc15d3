#include "lab/views/data_overlay.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "draw/number.h"
#include "draw/plot/fit_plot.h"
#include "lab/lab_data.h"
#include "lab/views/common.h"

/* An edit redraws the model at once if it takes less than this many nanoseconds. With fewer rows
 * than the second there is room for no words. */
enum { EDIT_BUDGET = 3000000, LEAST_ROWS_FOR_WORDS = 12, ROWS_FOR_NOTES = 28 };

/* The first span, in the lab's time scales, and the least, as a share of the data's. */
static const double FIRST_SPAN = 10, LEAST_SPAN = 1e-4;

struct DataOverlay {
    Lab *lab;
    const Observations *observations;
    Unknowns declared; /* for its constants */
    double constants[UNKNOWN_LIMIT];
    Prediction prediction;
    double span;

    Fit *fit; /* under way, or ended at the present settings */
    FitState state;
    Text names; /* as they were last typed */
};

static double data_end(const DataOverlay *overlay)
{
    return overlay->observations->times[overlay->observations->count - 1];
}

static void predict(DataOverlay *overlay)
{
    prediction_begin(&overlay->prediction, sim_setup(lab_sim(overlay->lab)), overlay->constants,
                     overlay->observations->count);
    overlay_tick(overlay, EDIT_BUDGET);
}

DataOverlay *overlay_new(Lab *lab)
{
    const LabData *data = lab_data(lab);
    if (!data)
        return NULL;
    DataOverlay *overlay = must(calloc(1, sizeof *overlay));
    overlay->lab = lab;
    overlay->observations = &data->observations;
    overlay->span = fmin(data_end(overlay), FIRST_SPAN * lab_time_scale(lab));
    Unknowns *declared = &overlay->declared;
    Error error; /* the first system was checked; another need not have these names */
    for (size_t j = 0; j < data->free.count; j++)
        if (unknowns_add(declared, lab_sim(lab), overlay->observations, data->free.items[j],
                         &error))
            text_printf(&overlay->names, "%s%s", overlay->names.length ? ", " : "",
                        declared->items[declared->count - 1].name);
    for (size_t j = 0, k = 0; j < declared->count; j++)
        if (declared->items[j].kind == UNKNOWN_CONSTANT)
            overlay->constants[k++] = declared->items[j].guess;
    if (!prediction_init(&overlay->prediction, lab_sim(lab), overlay->observations,
                         &declared->constants, &error)) {
        overlay_free(overlay);
        return NULL;
    }
    predict(overlay);
    return overlay;
}

void overlay_free(DataOverlay *overlay)
{
    if (!overlay)
        return;
    fit_free(overlay->fit);
    prediction_destroy(&overlay->prediction);
    unknowns_destroy(&overlay->declared);
    text_destroy(&overlay->names);
    free(overlay);
}

void overlay_changed(DataOverlay *overlay)
{
    fit_free(overlay->fit);
    overlay->fit = NULL;
    predict(overlay);
}

static bool is_fitting(const DataOverlay *overlay)
{
    return overlay->fit && overlay->state == FIT_RUNNING;
}

bool overlay_is_busy(const DataOverlay *overlay)
{
    return overlay->prediction.outcome == SIM_BUSY || is_fitting(overlay);
}

static void adopt_values(DataOverlay *overlay)
{
    Fit *fit = overlay->fit;
    const FitResult *result = fit_result(fit);
    SettingKey keys[UNKNOWN_LIMIT];
    double values[UNKNOWN_LIMIT];
    size_t count = 0;
    for (size_t j = 0; j < result->unknowns->count; j++) {
        const Unknown *unknown = &result->unknowns->items[j];
        if (unknown->is_implied) /* once it is set, the next fit would hold it */
            text_printf(&overlay->names, "%s%s", overlay->names.length ? ", " : "", unknown->name);
        size_t constant = table_find(&overlay->declared.constants, unknown->name);
        if (constant != NOT_FOUND) {
            overlay->constants[constant] = result->values[j];
        } else if (unknown->kind != UNKNOWN_CONSTANT) {
            keys[count] = unknown->key;
            values[count++] = result->values[j];
        }
    }
    overlay->fit = NULL; /* or the restart would drop it */
    if (lab_start_with(overlay->lab, keys, values, count))
        overlay->fit = fit;
    else
        fit_free(fit);
}

void overlay_tick(DataOverlay *overlay, size_t budget)
{
    while (overlay->prediction.outcome == SIM_BUSY && budget > 0)
        prediction_advance(&overlay->prediction, &budget);
    if (is_fitting(overlay) && (overlay->state = fit_advance(overlay->fit, &budget)) == FIT_FOUND)
        adopt_values(overlay);
}

static bool begin_fit(void *target, const char *text, Error *error)
{
    DataOverlay *overlay = target;
    const Sim *sim = lab_sim(overlay->lab);
    if (!secrecy_allows(sim, text, error))
        return false;
    Arena arena = {0};
    LIST(const char *) names = {0};
    for (const char *at = text + strspn(text, ", "); *at; at += strspn(at, ", ")) {
        size_t length = strcspn(at, ", ");
        must_succeed(LIST_ADD(names, must(arena_string(&arena, at, length))));
        at += length;
    }
    Fit *fit = fit_new(sim, overlay->observations, (Strings){names.items, names.count}, error);
    free(names.items);
    arena_destroy(&arena);
    if (!fit)
        return false;
    fit_free(overlay->fit);
    overlay->fit = fit;
    overlay->state = FIT_RUNNING;
    text_clear(&overlay->names);
    text_add(&overlay->names, text);
    return true;
}

void overlay_ask_fit(DataOverlay *overlay)
{
    lab_ask(overlay->lab, "Fit which names", text_string(&overlay->names), begin_fit, overlay);
}

void overlay_zoom(DataOverlay *overlay, double factor)
{
    double all = data_end(overlay);
    overlay->span = fmin(fmax(overlay->span * factor, LEAST_SPAN * all), all);
}

static void say_distance(const DataOverlay *overlay, Canvas *canvas)
{
    const Prediction *prediction = &overlay->prediction;
    Text words = {0};
    for (size_t m = 0;
         prediction->done == prediction->rows && m < overlay->observations->matches.count; m++) {
        Unit unit = observable_heading(prediction->sides[m]).column.unit;
        text_printf(&words, "%s%s", m ? ", " : "rms ",
                    number_with_unit(prediction_rms(prediction, m), unit, 3).text);
    }
    text_printf(&words, "%sf fits, d hides the data", words.length ? "; " : "");
    say_above(canvas, INK_MUTED, text_string(&words));
    text_destroy(&words);
    if (prediction->outcome == SIM_FAILED)
        say_above(canvas, INK_WARNING, prediction->ending.message);
}

static void say_fit(const DataOverlay *overlay, Canvas *canvas)
{
    const FitResult *result = fit_result(overlay->fit);
    Text words = {0};
    if (overlay->state == FIT_RUNNING)
        text_printf(&words, "fitting: %.0f%%", floor(100 * fit_progress(overlay->fit)));
    else if (overlay->state == FIT_FOUND)
        fit_result_describe(result, canvas->look, canvas->area.width, &words);
    else
        text_add(&words, result->problem.message);

    take_top(canvas, print_wrapped(canvas, 0, overlay->state <= FIT_FOUND ? INK_TEXT : INK_WARNING,
                                   text_string(&words)));
    text_destroy(&words);
    if (overlay->state != FIT_FOUND)
        return;
    if (result->has_pattern)
        say_above(canvas, INK_WARNING, "a pattern is left: true errors are larger");
    else if (canvas->area.height >= ROWS_FOR_NOTES && result->notes.count > 0)
        say_below(canvas, INK_MUTED, result->notes.items[0].message);
}

void overlay_render(const DataOverlay *overlay, const Canvas *canvas)
{
    Canvas rest = *canvas;
    if (canvas->area.height >= LEAST_ROWS_FOR_WORDS)
        (overlay->fit ? say_fit : say_distance)(overlay, &rest);
    /* The plot follows the run, until the data end. */
    double now = sim_time(lab_sim(overlay->lab));
    double to = fmin(fmax(now, overlay->span), data_end(overlay));
    plot_prediction(&rest, &overlay->prediction, to - overlay->span, to, now);
}

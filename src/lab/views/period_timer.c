/* The period of one column, and its spectrum, measured on a copy of the run from its start. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/measure/period.h"
#include "core/measure/spectrum.h"
#include "draw/plot/figures.h"
#include "lab/views/common.h"
#include "lab/views/probe.h"

enum { VERDICT_ROWS = 5, LABEL_WIDTH = 11, PEAK_WIDTH = 4 };

/* In the user's seconds at normal speed. */
static const double spectrum_span = 100;

/* The spectrum is worked out again each time that the record has grown by this factor. */
static const double refresh_growth = 1.25;

typedef struct {
    Lab *lab;
    size_t column, sampled; /* the spectrum is of the column, or of its rate */
    bool stale, log;
    Sim *origin; /* the state that they start from */
    Probe timer, sampler;
    PeriodReading reading;
    const Spectrum *spectrum; /* the sampler's; NULL at first */
    double analysed;          /* the length of the record that it is of */
} PeriodTimer;

static void start_sampler(PeriodTimer *view, size_t column)
{
    const Sim *sim = view->origin ? view->origin : lab_sim(view->lab);
    Instrument instrument = {
        &instrument_spectrum, .of = sim_columns(sim)[column].name,
        .time = {sim_time(sim) + spectrum_span * lab_time_scale(view->lab), NULL}};
    probe_start(&view->sampler, sim, &instrument, (RowSink){0});
    view->sampled = column;
    view->spectrum = NULL;
    view->analysed = 0;
}

/* From the start, the same settings give the same period whenever they were made. */
static void start(PeriodTimer *view, bool from_now)
{
    const Sim *sim = lab_sim(view->lab);
    sim_free(view->origin);
    Error ignored;
    bool copied = probe_can_copy(sim);
    view->origin = copied ? must(sim_clone(sim)) : NULL;
    if (copied && !from_now && sim_time(sim) > 0)
        sim_restart(view->origin, NULL, &ignored);
    sim = copied ? view->origin : sim;
    Instrument instrument = {&instrument_period, .of = sim_columns(sim)[view->column].name};
    probe_start(&view->timer, sim, &instrument, (RowSink){0});
    start_sampler(view, view->column);
    view->reading = (PeriodReading){MOTION_NONE, .period = NAN, .amplitude = NAN};
    view->stale = false;
}

/* An angle that goes over the top has no amplitude, and its wandering would swamp its spectrum. */
static bool winds(const PeriodTimer *view)
{
    return sim_columns(lab_sim(view->lab))[view->column].wraps &&
           (view->reading.motion == MOTION_ROTATION || view->reading.amplitude > M_PI);
}

static void measure_again(void *target, int which)
{
    (void)which;
    start(target, true);
}

static void choose_next(void *target, int which)
{
    PeriodTimer *view = target;
    view->column = step_column(lab_sim(view->lab), view->column, which);
    start(view, false);
}

static bool take_name(void *target, const char *text, Error *error)
{
    PeriodTimer *view = target;
    size_t column;
    if (!read_columns(lab_sim(view->lab), text, 1, 1, &column, error))
        return false;
    view->column = column;
    start(view, false);
    return true;
}

static void ask_name(void *target, int which)
{
    (void)which;
    PeriodTimer *view = target;
    lab_ask(view->lab, "Time which column", "", take_name, view);
}

static void toggle_log(void *target, int which)
{
    (void)which;
    PeriodTimer *view = target;
    view->log = !view->log;
}

static void *create(Lab *lab)
{
    PeriodTimer *view = must(calloc(1, sizeof *view));
    *view = (PeriodTimer){lab, .column = 1};
    start(view, false);
    return view;
}

static void destroy(void *target)
{
    PeriodTimer *view = target;
    probe_destroy(&view->timer);
    probe_destroy(&view->sampler);
    sim_free(view->origin);
    free(view);
}

static void changed(void *target, RunChange change)
{
    (void)change;
    ((PeriodTimer *)target)->stale = true;
}

static bool is_busy(const void *target)
{
    const PeriodTimer *view = target;
    return view->stale || probe_is_busy(&view->timer) || probe_is_busy(&view->sampler);
}

static void tick(void *target, size_t budget)
{
    PeriodTimer *view = target;
    if (view->stale)
        start(view, false);
    size_t share =
        probe_is_busy(&view->timer) && probe_is_busy(&view->sampler) ? budget / 2 : budget;
    if (probe_is_busy(&view->timer)) {
        probe_work(&view->timer, share);
        view->reading = period_reading(view->timer.task);
        if (winds(view) && view->sampled == view->column)
            start_sampler(view, plane_of(lab_sim(view->lab), view->column).y);
    }
    if (!probe_is_busy(&view->sampler))
        return;
    probe_work(&view->sampler, share);
    double record = sim_time(view->sampler.sim) - view->sampler.task->from;
    if (record > refresh_growth * view->analysed || !probe_is_busy(&view->sampler)) {
        view->spectrum = spectrum_reading(view->sampler.task);
        must_succeed(view->spectrum != NULL);
        view->analysed = record;
    }
}

static void describe(const PeriodTimer *view, Text *out)
{
    PeriodReading reading = view->reading;
    bool settled = reading.motion == MOTION_SWING || reading.motion == MOTION_ROTATION;
    if (!settled && probe_is_busy(&view->timer))
        text_add(out, "is being timed…");
    else if (reading.motion == MOTION_IRREGULAR)
        text_add(out, "is irregular: it does not repeat");
    else if (reading.motion == MOTION_NONE)
        text_add(out, "does not oscillate");
    else if (reading.motion == MOTION_ROTATION)
        text_add(out, "rotates");
    else
        text_add(out, reading.fading ? "swings, and dies away" : "swings");
    if (settled && reading.repeats > 1)
        text_printf(out, ", %zu to a cycle", reading.repeats);
}

static int draw_figure(const Canvas *canvas, int y, const char *label, Ink ink, Numeral figure)
{
    print(canvas, 1, y, INK_MUTED, label);
    return print(canvas, 1 + LABEL_WIDTH, y, ink, symbols_of(canvas->look, figure.text).text);
}

/* Returns the first free row. */
static int draw_verdict(const PeriodTimer *view, const Canvas *canvas, const Column *column)
{
    Text verdict = {0};
    describe(view, &verdict);
    int x = print(canvas, 1, 0, INK_STRONG, symbols_of(canvas->look, column->name).text);
    print_within(canvas, x + 1, 0, canvas->area.width, INK_STRONG, text_string(&verdict));
    text_destroy(&verdict);

    if (view->origin && sim_time(view->origin) > 0)
        print_format(canvas, 1, VERDICT_ROWS - 1, INK_MUTED, "measured from t = %s s",
                     number_brief(sim_time(view->origin), 4).text);

    PeriodReading reading = view->reading;
    Unit seconds = {"s", 1};
    if (isfinite(reading.period)) {
        x = draw_figure(canvas, 1, "period", INK_ACCENT,
                        number_with_unit(reading.period, seconds, 7));
        print_format(canvas, x + 3, 1, INK_MUTED, "%s Hz",
                     number_brief(1 / reading.period, 5).text);
    } else if (reading.motion == MOTION_IRREGULAR && isfinite(reading.interval)) {
        x = draw_figure(canvas, 1, "maxima", INK_TEXT,
                        number_with_unit(reading.interval, seconds, 3));
        print(canvas, x + 1, 1, INK_MUTED, "apart, on average");
    }
    if (!isfinite(reading.amplitude) || winds(view))
        return 2;
    draw_figure(canvas, 2, "amplitude", INK_TEXT,
                number_with_unit(reading.amplitude, column->unit, 4));
    return 3;
}

static void list_peaks(const Canvas *canvas, int y, const Spectrum *spectrum)
{
    int x = 1 + LABEL_WIDTH;
    for (size_t i = 0; i < spectrum->peak_count && i < SPECTRUM_PEAKS_LABELLED &&
                       x + 3 * PEAK_WIDTH < canvas->area.width;
         i++)
        x = print_format(canvas, x, y, INK_TEXT, "%s%s", i ? ", " : "",
                         number_brief(spectrum->peaks[i].frequency, 4).text);
    print(canvas, 1, y, INK_MUTED, "peaks");
    print(canvas, x + 1, y, INK_TEXT, spectrum->peak_count ? "Hz" : "none");
}

static void draw_spectrum(const PeriodTimer *view, const Canvas *canvas)
{
    const Column *column = &sim_columns(lab_sim(view->lab))[view->sampled];
    Axis amplitude = axis_named(column->name, column->unit);
    amplitude.log = view->log;
    Plot plot = plot_spectrum(canvas, view->spectrum, amplitude);
    Numeral record = number_with_unit(view->analysed, (Unit){"s", 1}, 3);
    if (plot.heading.area.width >= (int)(sizeof "spectrum of " + strlen(record.text)))
        print_right(
            &plot.heading,
            print_right(&plot.heading, plot.heading.area.width - 1, 0, INK_MUTED, record.text), 0,
            INK_MUTED, "spectrum of ");
}

static void render(void *target, const Canvas *canvas)
{
    const PeriodTimer *view = target;
    const Column *column = &sim_columns(lab_sim(view->lab))[view->column];
    if (!view->timer.task) {
        explain_absence(canvas, "No period", probe_note(&view->timer));
        return;
    }
    Canvas rest = *canvas;
    Canvas top = take_top(&rest, VERDICT_ROWS);
    int row = draw_verdict(view, &top, column);
    bool ended = view->timer.task->state == TASK_STOPPED || view->timer.task->state == TASK_FAILED;
    bool still = view->reading.motion == MOTION_NONE && !probe_is_busy(&view->timer);
    if (!still && view->spectrum && view->spectrum->count > 1) {
        say_below(&rest, INK_WARNING, ended ? probe_note(&view->timer) : "");
        list_peaks(&top, row, view->spectrum);
        draw_spectrum(view, &rest);
    } else if (still || !is_busy(view)) {
        explain_absence(&rest, "No spectrum",
                        ended ? probe_note(&view->timer) : "There are no swings to analyse.");
    }
}

static bool read_figures(const void *target, Measurements *readings)
{
    const PeriodTimer *view = target;
    if (view->stale || !view->timer.task || probe_is_busy(&view->timer))
        return false;
    measurements_add(readings, "period", view->reading.period, unit_seconds);
    measurements_add(readings, "amplitude", winds(view) ? NAN : view->reading.amplitude,
                     sim_columns(lab_sim(view->lab))[view->column].unit);
    return true;
}

static const Action actions[] = {
    {"y Y", "quantity", "time the next or the previous quantity", choose_next},
    {"n", NULL, "type the name of the column to time", ask_name},
    {"f", "from now", "measure from the present state instead", measure_again},
    {"o", "log", "show the spectrum on a log scale, or not", toggle_log}};

const ViewKind period_view = {.name = "period",
                              .title = "Period and spectrum",
                              .actions = actions,
                              .action_count = COUNT(actions),
                              .create = create,
                              .destroy = destroy,
                              .render = render,
                              .changed = changed,
                              .tick = tick,
                              .is_busy = is_busy,
                              .read = read_figures,
                              .take_columns = take_name};

/* Copies that start a hair apart: drawn with the system, and their separation on a log scale. */
#include <math.h>
#include <stdlib.h>

#include "core/measure/twins.h"
#include "lab/views/common.h"

enum { RECORD_LIMIT = 1024, COORDINATES_IN_ALL = 5000, LABEL_WIDTH = 12 };

static const size_t counts[] = {1, 2, 5, 10, 20, TWINS_LIMIT};
static const double hairs[] = {1e-12, 1e-9, 1e-6, 1e-3};

/* In the user's seconds at normal speed: the first interval of the record, and the most that twins
 * catch up on. */
static const double first_interval = 0.04, longest_chase = 120;

typedef struct {
    double t, separation;
} Sample;

typedef struct {
    Lab *lab;
    size_t count_choice, hair_choice;
    Twins *twins; /* NULL if they were refused */
    Error refusal;
    bool stale;
    Sample record[RECORD_LIMIT];
    size_t recorded;
    double interval;
    Scene scenes[TWINS_LIMIT];
} Race;

/* A full record keeps every other sample, so it always reaches back to the start. */
static void record(Race *view)
{
    if (view->recorded == RECORD_LIMIT) {
        view->recorded /= 2;
        for (size_t i = 0; i < view->recorded; i++)
            view->record[i] = view->record[2 * i];
        view->interval *= 2;
    }
    view->record[view->recorded++] =
        (Sample){twins_time(view->twins), twins_separation(view->twins)};
}

static void start(Race *view)
{
    const Sim *sim = lab_sim(view->lab);
    while (view->count_choice > 0 &&
           counts[view->count_choice] * sim_degrees(sim) > COORDINATES_IN_ALL)
        view->count_choice--;
    twins_free(view->twins);
    view->twins = NULL;
    if (is_small_enough(sim, COORDINATES_IN_ALL, "lyapunov", &view->refusal))
        view->twins =
            twins_new(sim, counts[view->count_choice], hairs[view->hair_choice], &view->refusal);
    view->stale = false;
    view->recorded = 0;
    view->interval = first_interval * lab_time_scale(view->lab);
    if (view->twins)
        record(view);
}

static void choose_count(void *target, int which)
{
    Race *view = target;
    view->count_choice = step_round(view->count_choice, COUNT(counts), which);
    start(view);
}

static void choose_hair(void *target, int which)
{
    Race *view = target;
    view->hair_choice = step_round(view->hair_choice, COUNT(hairs), which);
    start(view);
}

static void start_again(void *target, int which)
{
    (void)which;
    start(target);
}

static void *create(Lab *lab)
{
    Race *view = must(calloc(1, sizeof *view));
    view->lab = lab;
    view->count_choice = 2;
    view->hair_choice = 2;
    start(view);
    return view;
}

static void destroy(void *target)
{
    Race *view = target;
    twins_free(view->twins);
    for (size_t i = 0; i < TWINS_LIMIT; i++)
        scene_destroy(&view->scenes[i]);
    free(view);
}

static void changed(void *target, RunChange change)
{
    (void)change;
    ((Race *)target)->stale = true;
}

static double lag(const Race *view)
{
    return view->twins ? sim_time(lab_sim(view->lab)) - twins_time(view->twins) : 0;
}

static bool is_busy(const void *target)
{
    const Race *view = target;
    return view->stale || lag(view) > 0;
}

static void tick(void *target, size_t budget)
{
    Race *view = target;
    if (view->stale || lag(view) > longest_chase * lab_time_scale(view->lab))
        start(view);
    double now = sim_time(lab_sim(view->lab));
    while (lag(view) > 0) {
        double due = view->record[view->recorded - 1].t + view->interval;
        double before = twins_time(view->twins);
        if (!twins_advance(view->twins, fmin(due, now), &budget) ||
            twins_time(view->twins) <= before)
            return;
        if (twins_time(view->twins) >= due)
            record(view);
    }
}

static size_t companions(void *target, const Scene **scenes)
{
    Race *view = target;
    *scenes = view->scenes;
    if (!view->twins || view->stale || lag(view) > lab_time_scale(view->lab) / 4)
        return 0;
    for (size_t i = 0; i < twins_count(view->twins); i++)
        sim_draw(twins_sim(view->twins, i), &view->scenes[i]);
    return twins_count(view->twins);
}

static void draw_figures(const Race *view, const Canvas *canvas)
{
    size_t count = twins_count(view->twins);
    int x = print_format(canvas, 1, 0, INK_STRONG, "%zu twin%s, started %s apart", count,
                         count == 1 ? "" : "s", number_brief(hairs[view->hair_choice], 1).text);
    if (lag(view) > lab_time_scale(view->lab) / 4)
        print(canvas, x + 2, 0, INK_WARNING, "catching up");
    double separation = twins_separation(view->twins), exponent = twins_exponent(view->twins);
    print(canvas, 1, 1, INK_MUTED, "separation");
    print(canvas, 1 + LABEL_WIDTH, 1, INK_TEXT, number_steady(separation, separation, 2).text);
    print(canvas, 1, 2, INK_MUTED, "exponent");
    x = print_format(canvas, 1 + LABEL_WIDTH, 2, INK_ACCENT, isfinite(exponent) ? "%s /s" : "%s",
                     number_steady(exponent, 1 / lab_time_scale(view->lab), 3).text);
    LyapunovVerdict verdict = twins_verdict(view->twins);
    if (verdict != LYAPUNOV_SETTLED)
        print(canvas, x + 2, 2, INK_MUTED, verdict == LYAPUNOV_REGULAR ? "regular" : "not settled");
}

static void render(void *target, const Canvas *canvas)
{
    const Race *view = target;
    if (!view->twins) {
        explain_absence(canvas, "No twins", view->refusal.message);
        return;
    }
    Canvas rest = *canvas;
    Canvas top = take_top(&rest, 4);
    draw_figures(view, &top);

    Series series = {&view->record[0].t, &view->record[0].separation, view->recorded,
                     sizeof(Sample) / sizeof(double)};
    Axis t = axis_named("t", (Unit){"s", 1}), apart = {"separation", .log = true};
    apart.low = hairs[view->hair_choice] / 2;
    apart.high = 1;
    series_span(series, &t, &apart);
    t.high = t.low + number_round_up(fmax(t.high - t.low, 20 * lab_time_scale(view->lab)));
    axis_round(&apart);
    Plot plot = plot_begin(&rest, t, apart);
    plot_level(&plot, 1);
    plot_curve(&plot, series, ink_series(1));
    plot_marker(&plot, twins_time(view->twins), twins_separation(view->twins), ink_series(1));
}

static const Action actions[] = {
    {"n N", "number", "more or fewer twins, from 1 to 50", choose_count},
    {"d D", "distance", "start them further apart, or closer", choose_hair},
    {"f", "from now", "start them again from the present state", start_again}};

const ViewKind twins_view = {.name = "twins",
                             .title = "Twins",
                             .actions = actions,
                             .action_count = COUNT(actions),
                             .create = create,
                             .destroy = destroy,
                             .render = render,
                             .changed = changed,
                             .tick = tick,
                             .is_busy = is_busy,
                             .companions = companions};

/* A Poincaré section. Each start at the same parameters adds its orbit in a new colour. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/derivation/drive.h"
#include "lab/views/common.h"
#include "lab/views/probe.h"

enum { POINTS_PER_ORBIT = 3000, ORBIT_LIMIT = 12, VALUES_PER_ORBIT = 100000 };

/* Orbits with no more distinct points than this get marks, as single dots are easily missed. */
enum { FEW_POINTS = 16, SETTLED_AFTER = 64 };

/* In the user's seconds at normal speed: how long to wait for a point. */
static const double patience = 200;

typedef enum { CUT_NONE, CUT_CROSSING, CUT_STROBE } Cut;

typedef LIST(double) Orbit; /* whole rows, so that the axes can be changed */

typedef struct {
    PlaneView base;
    Cut cut;
    bool typed;   /* the user chose the cut */
    bool turning; /* the usual crossing never came, so it waits for a turning point instead */
    Text rule;    /* the condition, or the strobe's interval; empty for the drive's period */
    Probe probe;
    bool stale, finished;
    double last_point;
    Orbit orbits[ORBIT_LIMIT];
    Orbit ghost;        /* of the pinned run */
    size_t orbit_count; /* all that were begun since it was cleared */
    double *parameters; /* those of the orbits */
    double *reach; /* by column: the largest size that it was seen to have, between points too */
} Section;

static size_t row_length(const Section *view)
{
    return sim_column_count(lab_sim(view->base.lab));
}

static Orbit *newest(Section *view)
{
    return &view->orbits[(view->orbit_count - 1) % ORBIT_LIMIT];
}

static void add_point(void *context, const double *row)
{
    Section *view = context;
    Orbit *orbit = newest(view);
    size_t length = row_length(view);
    for (size_t i = 0; i < length && !view->finished; i++)
        must_succeed(LIST_ADD(*orbit, row[i]));
    view->last_point = row[0];
    view->finished = orbit->count >= POINTS_PER_ORBIT * length || orbit->count >= VALUES_PER_ORBIT;
}

/* An angle if there is one, as that is the likeliest to pass through 0. */
static size_t coordinate_to_cut(const Sim *sim)
{
    for (size_t i = 1; i <= sim_degrees(sim); i++)
        if (sim_columns(sim)[i].wraps)
            return i;
    return 1;
}

static void choose_cut(Section *view)
{
    const Sim *sim = lab_sim(view->base.lab);
    size_t column = coordinate_to_cut(sim), n = sim_degrees(sim);
    text_clear(&view->rule);
    view->cut = drive_period(sim) > 0 ? CUT_STROBE : n > 1 ? CUT_CROSSING : CUT_NONE;
    if (view->cut == CUT_CROSSING)
        text_printf(&view->rule, "%s = 0", sim_columns(sim)[column + (view->turning ? n : 0)].name);
}

static Instrument instrument_for(const Sim *sim, Cut cut, const char *rule)
{
    Instrument instrument = {&instrument_section, .time = {INFINITY, NULL}};
    if (cut == CUT_CROSSING)
        instrument.condition = rule;
    else
        instrument.every = rule[0] ? (Duration){0, rule} : (Duration){drive_period(sim), NULL};
    return instrument;
}

/* Notes the present parameters, and returns whether they differ from the last. */
static bool parameters_changed(Section *view)
{
    const Sim *sim = lab_sim(view->base.lab);
    const Model *model = sim_system(sim)->model;
    const double *values = setup_values(sim_setup(sim));
    bool differ = false;
    for (size_t i = 0; i < model->settings.count; i++) {
        differ |= !model->settings.items[i].traits.start && view->parameters[i] != values[i];
        view->parameters[i] = values[i];
    }
    return differ;
}

static void start(Section *view, bool clear)
{
    const Sim *sim = lab_sim(view->base.lab);
    probe_destroy(&view->probe);
    if (parameters_changed(view) || clear) {
        view->orbit_count = 0;
        memset(view->reach, 0, row_length(view) * sizeof *view->reach);
    }
    if (!view->typed)
        choose_cut(view);
    view->orbit_count++;
    newest(view)->count = 0;
    view->stale = view->finished = false;
    view->last_point = sim_time(sim);
    if (view->cut != CUT_NONE) {
        Instrument instrument = instrument_for(sim, view->cut, text_string(&view->rule));
        probe_start(&view->probe, sim, &instrument, (RowSink){add_point, view});
    }
}

static bool take_rule(Section *view, Cut cut, const char *text, Error *error)
{
    const Sim *sim = lab_sim(view->base.lab);
    bool typed = text[strspn(text, " ")] != '\0';
    if (typed) {
        Instrument instrument = instrument_for(sim, cut, text);
        Task *trial = task_new(&instrument, sim, (RowSink){0}, error);
        if (!trial)
            return false;
        task_free(trial);
    }
    probe_destroy(&view->probe);
    view->ghost.count = 0;
    view->cut = cut;
    view->typed = typed;
    text_clear(&view->rule);
    text_add(&view->rule, text);
    start(view, true);
    return true;
}

static bool take_crossing(void *target, const char *text, Error *error)
{
    return take_rule(target, CUT_CROSSING, text, error);
}

static bool take_strobe(void *target, const char *text, Error *error)
{
    return take_rule(target, CUT_STROBE, text, error);
}

static void ask_crossing(void *target, int which)
{
    (void)which;
    Section *view = target;
    lab_ask(view->base.lab, "A point at each rise through",
            view->cut == CUT_CROSSING ? text_string(&view->rule) : "", take_crossing, view);
}

static void ask_strobe(void *target, int which)
{
    (void)which;
    Section *view = target;
    lab_ask(view->base.lab, "Seconds between points",
            view->cut == CUT_STROBE ? text_string(&view->rule) : "", take_strobe, view);
}

static void clear(void *target, int which)
{
    (void)which;
    start(target, true);
}

static void *create(Lab *lab)
{
    const Sim *sim = lab_sim(lab);
    Section *view = must(calloc(1, sizeof *view));
    view->base.lab = lab;
    view->parameters = must(array_new(sim_system(sim)->model->settings.count, sizeof(double)));
    view->reach = must(array_new(row_length(view), sizeof *view->reach));
    start(view, true);
    view->base.plane =
        plane_of(sim, view->cut == CUT_CROSSING && coordinate_to_cut(sim) == 1 ? 2 : 1);
    return view;
}

static void destroy(void *target)
{
    Section *view = target;
    probe_destroy(&view->probe);
    text_destroy(&view->rule);
    for (size_t i = 0; i < ORBIT_LIMIT; i++)
        free(view->orbits[i].items);
    free(view->ghost.items);
    free(view->parameters);
    free(view->reach);
    free(view);
}

static void changed(void *target, RunChange change)
{
    ((Section *)target)->stale |= change != RUN_REWOUND;
}

static void pinned(void *target)
{
    Section *view = target;
    view->ghost.count = 0;
    for (size_t i = 0; i < newest(view)->count && !view->stale; i++)
        must_succeed(LIST_ADD(view->ghost, newest(view)->items[i]));
}

static bool is_busy(const void *target)
{
    const Section *view = target;
    return view->stale || (!view->finished && probe_is_busy(&view->probe));
}

static void tick(void *target, size_t budget)
{
    Section *view = target;
    if (view->stale)
        start(view, false);
    if (!is_busy(view))
        return;
    probe_work(&view->probe, budget);
    for (size_t i = 0; i < row_length(view); i++)
        if (isfinite(sim_values(view->probe.sim)[i]))
            view->reach[i] = fmax(view->reach[i], fabs(sim_values(view->probe.sim)[i]));
    view->finished |=
        view->cut == CUT_CROSSING &&
        sim_time(view->probe.sim) > view->last_point + patience * lab_time_scale(view->base.lab);
    if (view->finished && view->orbit_count == 1 && newest(view)->count == 0 && !view->typed &&
        !view->turning) {
        view->turning = true;
        start(view, true);
    }
}

static Series points_of(const Section *view, const Orbit *orbit)
{
    size_t length = row_length(view);
    if (orbit->count == 0)
        return (Series){0};
    return (Series){orbit->items + view->base.plane.x, orbit->items + view->base.plane.y,
                    orbit->count / length, length};
}

static Series series_of(const Section *view, size_t orbit_number)
{
    return points_of(view, &view->orbits[orbit_number % ORBIT_LIMIT]);
}

/* Marks the last points of an orbit that has few, or has settled on a short cycle. */
static void mark_cycle(const Plot *plot, Series series, Ink ink)
{
    static const double same_spot = 0.05; /* in dots: no eye could tell the two apart */
    Spot seen[FEW_POINTS];
    size_t count = 0;
    for (size_t i = series.count > SETTLED_AFTER ? series.count - SETTLED_AFTER : 0;
         i < series.count; i++) {
        Spot spot = plot_spot(plot, series.x[i * series.stride], series.y[i * series.stride]);
        size_t at = 0;
        while (at < count && hypot(seen[at].x - spot.x, seen[at].y - spot.y) > same_spot)
            at++;
        if (at == FEW_POINTS)
            return;
        seen[at] = spot;
        count += at == count;
    }
    for (size_t i = 0; i < count; i++)
        canvas_mark(&plot->inside, seen[i], canvas_glyph(&plot->inside, U'●', 'O'), ink);
}

/* A closed orbit is one point, and must not be magnified until it shows the integrator's drift. */
static void frame(Axis *axis, double reach)
{
    double lack = (axis->wraps ? M_PI : reach) / 100 - (axis->high - axis->low);
    if (lack > 0 && isfinite(lack)) {
        axis->low -= lack / 2;
        axis->high += lack / 2;
    }
    axis_round(axis);
}

static void draw_orbits(const Section *view, const Canvas *canvas)
{
    const Column *columns = sim_columns(lab_sim(view->base.lab));
    Axis x = axis_of_column(&columns[view->base.plane.x]),
         y = axis_of_column(&columns[view->base.plane.y]);
    size_t oldest = view->orbit_count > ORBIT_LIMIT ? view->orbit_count - ORBIT_LIMIT : 0;
    for (size_t i = oldest; i < view->orbit_count; i++)
        series_span(series_of(view, i), &x, &y);
    Series ghost =
        lab_apparatus(view->base.lab)->pin.sim ? points_of(view, &view->ghost) : (Series){0};
    series_span(ghost, &x, &y);
    frame(&x, view->reach[view->base.plane.x]);
    frame(&y, view->reach[view->base.plane.y]);
    Plot plot = plot_begin(canvas, x, y);
    plot_dots(&plot, ghost, INK_GHOST);
    mark_cycle(&plot, ghost, INK_GHOST);
    for (size_t i = oldest; i < view->orbit_count; i++) {
        plot_dots(&plot, series_of(view, i), ink_series(i));
        mark_cycle(&plot, series_of(view, i), ink_series(i));
    }
}

static void describe(const Section *view, size_t points, Text *out)
{
    text_printf(out, "%zu point%s, ", points, points == 1 ? "" : "s");
    if (view->cut == CUT_CROSSING)
        text_printf(out, "rising through %s", text_string(&view->rule));
    else if (view->rule.length)
        text_printf(out, "one every %s s", text_string(&view->rule));
    else
        text_add(out, "one each period of the drive");
}

static void render(void *target, const Canvas *canvas)
{
    const Section *view = target;
    if (view->cut == CUT_NONE) {
        explain_absence(canvas, "No section to take",
                        sim_degrees(lab_sim(view->base.lab))
                            ? "With one coordinate and no periodic drive, every orbit meets a "
                              "section in the same point or dies away. Press o to choose a "
                              "crossing all the same, or d for a strobe."
                            : "This system has no coordinates to suggest one. Press o to choose a "
                              "crossing, or d for a strobe.");
        return;
    }
    if (!view->probe.task) {
        explain_absence(canvas, "No section", probe_note(&view->probe));
        return;
    }
    size_t points = series_of(view, view->orbit_count - 1).count;
    Canvas rest = *canvas;
    Text status = {0};
    describe(view, points, &status);
    say_above(&rest, INK_MUTED, symbols_of(canvas->look, text_string(&status)).text);
    text_destroy(&status);
    if (view->probe.task->state != TASK_RUNNING)
        say_below(&rest, INK_WARNING, probe_note(&view->probe));
    if (points == 0 && view->orbit_count == 1 && !is_busy(view))
        explain_absence(
            &rest, "Never crossed",
            "The motion does not pass through this section. Press o to choose another.");
    else
        draw_orbits(view, &rest);
}

static const Action actions[] = {
    {"o", "crossing", "type the crossing that gives a point", ask_crossing},
    {"d", "strobe", "type the time between points instead", ask_strobe},
    {"u U", "across", "choose what runs across, with its rate up", plane_step_across},
    {"y Y", NULL, "choose what runs up", plane_step_up},
    {"n", NULL, "type the names of the two columns", plane_ask},
    {"f", "clear", "clear, and go on from the present state", clear}};

const ViewKind section_view = {.name = "section",
                               .title = "Poincaré section",
                               .actions = actions,
                               .action_count = COUNT(actions),
                               .create = create,
                               .destroy = destroy,
                               .render = render,
                               .changed = changed,
                               .tick = tick,
                               .is_busy = is_busy,
                               .pinned = pinned,
                               .take_columns = take_plane};

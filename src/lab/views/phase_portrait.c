/* One column against another, with the past fading. */
#include <math.h>
#include <stdlib.h>

#include "lab/views/common.h"

enum { STRETCHES = 8 };

typedef struct {
    PlaneView base;
    double span;
} Portrait;

static void zoom(void *target, int which)
{
    Portrait *view = target;
    view->span = zoom_span(lab_history(view->base.lab), view->span, which);
}

static void set_span(void *target, double seconds)
{
    ((Portrait *)target)->span = seconds;
}

static void *create(Lab *lab)
{
    Portrait *view = must(calloc(1, sizeof *view));
    *view = (Portrait){{lab, plane_of(lab_sim(lab), 1)}, 20 * lab_time_scale(lab)};
    return view;
}

/* The oldest stretch first, so that the newest lies on top. */
static void draw_fading(const Plot *plot, Series series)
{
    for (size_t i = 0; series.count > 1 && i < STRETCHES; i++) {
        size_t from = (series.count - 1) * i / STRETCHES;
        size_t to = (series.count - 1) * (i + 1) / STRETCHES;
        Series stretch = {series.x + from * series.stride, series.y + from * series.stride,
                          to - from + 1, series.stride};
        double age = 0.8 * (double)(STRETCHES - 1 - i) / STRETCHES;
        plot_curve(plot, stretch, i + 1 == STRETCHES ? ink_series(0) : ink_faded(0, age));
    }
}

static void render(void *target, const Canvas *canvas)
{
    const Portrait *view = target;
    const Sim *sim = lab_sim(view->base.lab);
    const double *cursor = cursor_row(view->base.lab), *now = cursor ? cursor : sim_values(sim);
    const PinnedRun *pin = &lab_apparatus(view->base.lab)->pin;
    Plane plane = view->base.plane;
    Samples store = {0}, ghost_store = {0};
    double from = fmin(sim_time(sim) - view->span, now[0]);
    Series series = series_between(lab_history(view->base.lab), plane, from, sim_time(sim), &store);
    Series ghost = pin->sim ? series_between(&pin->history, plane, from, fmax(from, 0) + view->span,
                                             &ghost_store)
                            : (Series){0};
    Axis x = axis_of_column(&sim_columns(sim)[plane.x]);
    Axis y = axis_of_column(&sim_columns(sim)[plane.y]);
    series_span(series, &x, &y);
    series_span(ghost, &x, &y);
    series_span((Series){now + plane.x, now + plane.y, 1, 1}, &x, &y);
    axis_round(&x);
    axis_round(&y);

    Plot plot = plot_begin(canvas, x, y);
    plot_level(&plot, 0);
    plot_curve(&plot, ghost, INK_GHOST);
    draw_fading(&plot, series);
    plot_marker(&plot, now[plane.x], now[plane.y], cursor ? INK_GOOD : INK_ACCENT);
    free(store.items);
    free(ghost_store.items);
}

static size_t plotted(const void *target, double *span)
{
    const Portrait *view = target;
    *span = view->span / 4; /* an orbit is long for its time, so the cursor takes shorter steps */
    return view->base.plane.x;
}

static bool read_values(const void *target, Measurements *readings)
{
    const PlaneView *view = target;
    return read_cursor(view->lab, (size_t[]){view->plane.x, view->plane.y}, NULL, 2, readings);
}

static const Action actions[] = {
    {"u U", "across", "choose what runs across, with its rate up", plane_step_across},
    {"y Y", "up", "choose what runs up", plane_step_up},
    {"n", "name", "type the names of the two columns", plane_ask},
    {"z Z", "span", "keep a shorter or a longer past", zoom}};

const ViewKind phase_view = {.name = "phase",
                             .title = "Phase portrait",
                             .actions = actions,
                             .action_count = COUNT(actions),
                             .create = create,
                             .destroy = free,
                             .render = render,
                             .read = read_values,
                             .plotted = plotted,
                             .take_columns = take_plane,
                             .set_span = set_span};

/* A map over two starting values: when the motion first flips, or how chaotic it is. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/measure/lyapunov.h"
#include "lab/views/common.h"
#include "lab/views/progressive_grid.h"

enum {
    LAST = GRID_SIDE - 1,
    MOST_COORDINATES = 50,
    MOST_FLIPPING = 8,
    LONG_STRIDE = 5,
    CELLS_FOR_FINEST = 56
};

/* The zoom stops while doubles still tell the cells apart, and their squares are finite. */
static const double finest_share = 1e-9, narrowest = 1e-100, widest = 1e100;

/* In the user's seconds at normal speed: how long each start is followed. */
static const double flip_span = 10, exponent_span = 40;

typedef struct {
    Lab *lab;
    size_t columns[2];
    GridRange ranges[2];
    Text event;    /* the condition that is timed; empty if the system suggests none */
    bool typed;    /* the user chose it */
    bool timing;   /* or else it shows the exponent */
    int doublings; /* of the time that each start is followed */
    ProgressiveGrid *grid;
    Error refusal;
    bool stale, starting;
    int cursor[2];
    int spacing; /* the finest that the last render could show */
    Rect area;   /* of the map in that render */
} Map;

static double span_of(const Map *view)
{
    return ldexp(view->timing ? flip_span : exponent_span, view->doublings) *
           lab_time_scale(view->lab);
}

static Instrument instrument_for(const Map *view, const char *event)
{
    return (Instrument){event ? &instrument_escape : &instrument_lyapunov,
                        .time = {span_of(view), NULL}, .condition = event};
}

static void start(Map *view)
{
    progressive_grid_free(view->grid);
    view->grid = NULL;
    view->stale = false;
    if (sim_state_count(lab_sim(view->lab)) < 2) {
        error_set(&view->refusal, "A map is drawn over the starting values of coordinates and "
                                  "their rates, and this system has none.");
        return;
    }
    if (!is_small_enough(lab_sim(view->lab), MOST_COORDINATES, "escape", &view->refusal))
        return;
    Instrument instrument = instrument_for(view, view->timing ? text_string(&view->event) : NULL);
    view->grid =
        progressive_grid_new(lab_sim(view->lab), &instrument, view->ranges, &view->refusal);
}

/* How far a column has strayed from 0 in this run. */
static double bounds_of(const Map *view, size_t column)
{
    const History *history = lab_history(view->lab);
    double reach = fabs(sim_values(lab_sim(view->lab))[column]);
    for (size_t i = 0; i < history->count; i++)
        reach = fmax(reach, fabs(history_row(history, i)[column]));
    return reach;
}

static bool is_allowed(const Sim *sim, SettingKey key, double value)
{
    Setup *trial = must(setup_clone(sim_setup(sim)));
    Error error;
    bool allowed = setup_assign_number(trial, key, value, &error) && setup_resolve(trial, &error);
    setup_free(trial);
    return allowed;
}

/* A whole turn for an angle, and for the rest somewhat more than the run has seen. */
static GridRange whole_range(const Map *view, size_t column)
{
    const Sim *sim = lab_sim(view->lab);
    size_t n = sim_degrees(sim);
    SettingKey key = sim_start_key(sim, column);
    if (sim_columns(sim)[column].wraps)
        return (GridRange){key, -M_PI, M_PI};
    double reach = bounds_of(view, column), time_scale = lab_time_scale(view->lab);
    if (sim_columns(sim)[column].role == COLUMN_RATE)
        reach = fmax(reach, (sim_columns(sim)[column - n].wraps ? 6 : bounds_of(view, column - n)) /
                                time_scale);
    reach = number_round_up(reach > 0 ? 1.5 * reach : 1);
    return (GridRange){key, is_allowed(sim, key, -reach / 8) ? -reach : 0, reach};
}

static void set_axes(Map *view, size_t across, size_t up)
{
    view->columns[0] = across;
    view->columns[1] = up;
    for (int axis = 0; axis < 2; axis++) {
        GridRange range = view->ranges[axis] = whole_range(view, view->columns[axis]);
        double share = (setup_value(sim_setup(lab_sim(view->lab)), range.key) - range.low) /
                       (range.high - range.low);
        view->cursor[axis] =
            share >= 0 && share <= 1 ? 2 * (int)lround(share * LAST / 2) : LAST / 2;
    }
}

/* Any of the first few angles going over the top. */
static void suggest_event(Map *view)
{
    const Sim *sim = lab_sim(view->lab);
    size_t count = 0;
    Text angles = {0};
    for (size_t i = 1; i <= sim_degrees(sim) && count < MOST_FLIPPING; i++) {
        if (!sim_columns(sim)[i].wraps)
            continue;
        text_printf(&angles, count ? ", abs(%s))" : "abs(%s)", sim_columns(sim)[i].name);
        text_add(&view->event, count++ ? "max(" : "");
    }
    if (count)
        text_printf(&view->event, "%s > pi", text_string(&angles));
    text_destroy(&angles);
}

static void move_cursor(void *target, int which)
{
    Map *view = target;
    int axis = which / 2 % 2, cells = axis ? view->area.height : view->area.width;
    int stride = cells > 0 ? LAST / cells / view->spacing : 1;
    stride = (stride > 1 ? stride : 1) * view->spacing * (which >= 4 ? LONG_STRIDE : 1);
    int moved = view->cursor[axis] / view->spacing * view->spacing + (which % 2 ? stride : -stride);
    view->cursor[axis] = moved < 0 ? 0 : moved > LAST ? LAST : moved;
}

static void start_motion(void *target, int which)
{
    (void)which;
    Map *view = target;
    if (!view->grid)
        return;
    const SettingKey keys[] = {view->ranges[0].key, view->ranges[1].key};
    const double values[] = {progressive_grid_setting(view->ranges[0], view->cursor[0]),
                             progressive_grid_setting(view->ranges[1], view->cursor[1])};
    view->starting = true;
    lab_start_with(view->lab, keys, values, COUNT(keys));
    view->starting = false;
}

static void zoom(void *target, int which)
{
    Map *view = target;
    for (int axis = 0; view->grid && axis < 2; axis++) {
        GridRange *range = &view->ranges[axis];
        double centre = progressive_grid_setting(*range, view->cursor[axis]);
        double half = (range->high - range->low) * (which ? 1 : 0.25);
        if (half < finest_share * fabs(centre) || half < narrowest || half > widest)
            continue;
        if (sim_columns(lab_sim(view->lab))[view->columns[axis]].wraps && half > 0.99 * M_PI) {
            *range = (GridRange){range->key, -M_PI, M_PI};
            view->cursor[axis] =
                2 * (int)lround((remainder(centre, 2 * M_PI) / M_PI + 1) * LAST / 4);
        } else {
            *range = (GridRange){range->key, centre - half, centre + half};
            view->cursor[axis] = LAST / 2;
        }
    }
    start(view);
}

static bool take_event(void *target, const char *text, Error *error)
{
    Map *view = target;
    Trigger *trial = trigger_parse(lab_sim(view->lab), text, CONDITION_HOLDS, error);
    if (!trial)
        return false;
    trigger_free(trial);
    text_clear(&view->event);
    text_add(&view->event, text);
    view->timing = view->typed = true;
    start(view);
    return true;
}

static void ask_event(void *target, int which)
{
    (void)which;
    Map *view = target;
    lab_ask(view->lab, "Map the time until", text_string(&view->event), take_event, view);
}

static void switch_quantity(void *target, int which)
{
    Map *view = target;
    if (view->event.length == 0) {
        ask_event(view, which);
        return;
    }
    view->timing = !view->timing;
    start(view);
}

static void change_span(void *target, int which)
{
    Map *view = target;
    int doublings = view->doublings + (which ? -1 : 1);
    if (abs(doublings) <= 6) {
        view->doublings = doublings;
        start(view);
    }
}

static bool take_axes(void *target, const char *text, Error *error)
{
    Map *view = target;
    const Sim *sim = lab_sim(view->lab);
    size_t columns[2];
    if (!read_columns(sim, text, 2, 2, columns, error))
        return false;
    for (int axis = 0; axis < 2; axis++)
        if (columns[axis] == 0 || (columns[axis] > 2 * sim_degrees(sim) &&
                                   sim_columns(sim)[columns[axis]].role != COLUMN_VAR))
            return error_set(error, "%s is not a coordinate or a rate",
                             sim_columns(sim)[columns[axis]].name);
    if (columns[0] == columns[1])
        return error_set(error, "give two different names");
    set_axes(view, columns[0], columns[1]);
    start(view);
    return true;
}

static void ask_axes(void *target, int which)
{
    (void)which;
    Map *view = target;
    if (sim_state_count(lab_sim(view->lab)) >= 2)
        ask_for_plane(view->lab, (Plane){view->columns[0], view->columns[1]}, take_axes, view);
}

static void *create(Lab *lab)
{
    Map *view = must(calloc(1, sizeof *view));
    *view = (Map){lab, .spacing = 2};
    const ColumnLayout *places = sim_places(lab_sim(lab));
    if (sim_state_count(lab_sim(lab)) >= 2)
        set_axes(view, column_of_state(places, 0), column_of_state(places, 1));
    suggest_event(view);
    view->timing = view->event.length > 0;
    start(view);
    return view;
}

static void destroy(void *target)
{
    Map *view = target;
    progressive_grid_free(view->grid);
    text_destroy(&view->event);
    free(view);
}

static void changed(void *target, RunChange change)
{
    Map *view = target;
    view->stale |= change != RUN_REWOUND && !view->starting;
}

static bool is_busy(const void *target)
{
    const Map *view = target;
    return view->stale || (view->grid && progressive_grid_progress(view->grid, view->spacing) < 1);
}

static void tick(void *target, size_t budget)
{
    Map *view = target;
    if (view->stale)
        start(view);
    if (is_busy(view))
        progressive_grid_advance(view->grid, view->spacing, budget);
}

static Axis axis_for(const Map *view, int axis)
{
    Axis result = axis_of_column(&sim_columns(lab_sim(view->lab))[view->columns[axis]]);
    result.low = view->ranges[axis].low;
    result.high = view->ranges[axis].high;
    return result;
}

static Axis scale_for(const Map *view)
{
    if (view->timing)
        return (Axis){view->typed ? "time" : "flip",
                      {"s", 1},
                      span_of(view) / 20,
                      span_of(view),
                      .log = true};
    /* Over a finite time even regular motion shows a small exponent, which should look quiet. */
    Axis scale = {"exponent", {"1/s", 1}, .low = 0, .high = 10 / span_of(view)};
    for (int i = 0; i < GRID_SIDE * GRID_SIDE; i++)
        axis_include(&scale, progressive_grid_values(view->grid)[i]);
    scale.low = 0;
    axis_round(&scale);
    return scale;
}

static void describe_answer(const Map *view, Text *out)
{
    double answer =
        progressive_grid_values(view->grid)[view->cursor[0] * GRID_SIDE + view->cursor[1]];
    PointState state = progressive_grid_state(view->grid, view->cursor[0], view->cursor[1]);
    if (state != POINT_MEASURED)
        text_add(out, state == POINT_FAILED ? "cannot run from here" : "not measured yet");
    else if (view->timing && isfinite(answer))
        text_printf(out, "%s after %s s", view->typed ? "holds" : "flips",
                    number_brief(answer, 3).text);
    else if (view->timing)
        text_printf(out, "%s within %s s", view->typed ? "not" : "no flip",
                    number_brief(span_of(view), 3).text);
    else
        text_printf(out, "exponent %s /s over %s s", number_brief(answer, 2).text,
                    number_brief(span_of(view), 3).text);
}

static void draw_caption(const Map *view, const Canvas *canvas)
{
    Text text = {0};
    for (int axis = 0; axis < 2; axis++) {
        const Column *column = &sim_columns(lab_sim(view->lab))[view->columns[axis]];
        GridRange range = view->ranges[axis];
        double value = progressive_grid_setting(range, view->cursor[axis]);
        int digits = 3 + (int)fmax(log10(2 * fabs(value) / (range.high - range.low)), 0);
        text_printf(&text, "%s%s %s", axis ? ", " : "", column->name,
                    number_with_unit(value, column->unit, digits).text);
    }
    print_within(canvas, 1, 0, canvas->area.width, INK_TEXT,
                 symbols_of(canvas->look, text_string(&text)).text);
    text_clear(&text);
    describe_answer(view, &text);
    print(canvas, 1, 1, INK_ACCENT, text_string(&text));
    text_clear(&text);
    if (is_busy(view))
        text_printf(&text, "%d%%",
                    (int)(100 * progressive_grid_progress(view->grid, view->spacing)));
    print_right(canvas, canvas->area.width - 1, 1, INK_MUTED, text_string(&text));
    text_destroy(&text);
}

static void render(void *target, const Canvas *canvas)
{
    Map *view = target;
    if (!view->grid) {
        explain_absence(canvas, "No map", view->refusal.message);
        return;
    }
    Canvas rest = *canvas;
    Canvas caption = take_bottom(&rest, 2);
    Grid grid = {progressive_grid_values(view->grid), GRID_SIDE, GRID_SIDE, view->timing};
    Plot plot = plot_map(&rest, axis_for(view, 0), axis_for(view, 1), scale_for(view), grid);
    view->area = plot.inside.area;
    view->area.x -= canvas->area.x;
    view->area.y -= canvas->area.y;
    view->spacing = view->area.width >= CELLS_FOR_FINEST ? 1 : 2;
    Spot cursor = plot_spot(&plot, progressive_grid_setting(view->ranges[0], view->cursor[0]),
                            progressive_grid_setting(view->ranges[1], view->cursor[1]));
    print(&plot.inside, (int)(cursor.x / DOTS_ACROSS) - 1, (int)(cursor.y / DOTS_DOWN), INK_STRONG,
          "[+]");
    draw_caption(view, &caption);
}

static void point(void *target, Input input)
{
    Map *view = target;
    if (!view->grid || !rect_holds(view->area, input.x, input.y))
        return;
    const double shares[] = {(input.x - view->area.x + 0.5) / view->area.width,
                             1 - (input.y - view->area.y + 0.5) / view->area.height};
    for (int axis = 0; axis < 2; axis++)
        view->cursor[axis] = view->spacing * (int)lround(shares[axis] * LAST / view->spacing);
    if (input.kind == INPUT_MOUSE_RELEASE)
        start_motion(view, 0);
    if (input.kind == INPUT_SCROLL_UP || input.kind == INPUT_SCROLL_DOWN)
        zoom(view, input.kind == INPUT_SCROLL_DOWN);
}

static const Action actions[] = {
    {"Left Right Down Up Shift-Left Shift-Right Shift-Down Shift-Up", "cursor",
     "move the cursor; with Shift, further", move_cursor},
    {"g Enter", "go", "start the motion at the cursor", start_motion},
    {"z Z", "zoom", "zoom in on the cursor, or out", zoom},
    {"y", "quantity", "map the flip time, or the exponent", switch_quantity},
    {"o", NULL, "type another event to time", ask_event},
    {"d D", NULL, "follow each start twice or half as long", change_span},
    {"n", NULL, "type the two starting values to map", ask_axes}};

const ViewKind map_view = {.name = "map",
                           .title = "Map",
                           .actions = actions,
                           .action_count = COUNT(actions),
                           .create = create,
                           .destroy = destroy,
                           .render = render,
                           .changed = changed,
                           .tick = tick,
                           .is_busy = is_busy,
                           .point = point};

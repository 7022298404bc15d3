/* Columns against time. Those that share a unit share a plot. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lab/views/common.h"
#include "lab/views/data_overlay.h"

enum { MOST_CURVES = SERIES_INKS, CURVES_IN_A_SET = 4, LEAST_ROWS = 6, ROWS_FOR_ENERGY = 32 };

/* What the keys step through: these sets, and then each column alone. */
enum { SET_COORDINATES, SET_RATES, SET_ENERGIES, SET_COUNT };

typedef struct {
    size_t columns[MOST_CURVES], count;
} Curves;

typedef struct {
    Lab *lab;
    size_t choice;
    bool typed; /* the user named the curves, so they are not those of `choice` */
    Curves curves;
    double span;
    DataOverlay *overlay; /* or NULL */
    bool shows_data;
} TimePlot;

static bool is_energy(const Column *column)
{
    return column->role >= COLUMN_KINETIC && column->role <= COLUMN_HEAT;
}

static bool is_in_set(const Sim *sim, const Column *column, size_t set)
{
    if (set == SET_ENERGIES)
        return is_energy(column) && column->role != COLUMN_WORK;
    return column->role == (set == SET_RATES       ? COLUMN_RATE
                            : sim_degrees(sim) > 0 ? COLUMN_COORDINATE
                                                   : COLUMN_VAR);
}

static Curves curves_of(const Sim *sim, size_t choice)
{
    if (choice >= SET_COUNT)
        return (Curves){{choice - SET_COUNT + 1},
                        !secrecy_hides_column(sim, choice - SET_COUNT + 1)};
    Curves curves = {0};
    for (size_t i = 1; i < sim_column_count(sim) && curves.count < CURVES_IN_A_SET; i++)
        if (is_in_set(sim, &sim_columns(sim)[i], choice) && !secrecy_hides_column(sim, i))
            curves.columns[curves.count++] = i;
    return curves;
}

static void choose_next(void *target, int which)
{
    TimePlot *view = target;
    const Sim *sim = lab_sim(view->lab);
    Curves before = view->curves;
    view->typed = view->shows_data = false;
    size_t choices = SET_COUNT + sim_column_count(sim) - 1;
    for (size_t tried = 0; tried < choices; tried++) {
        view->choice = step_round(view->choice, choices, which);
        view->curves = curves_of(sim, view->choice);
        if (view->curves.count > 0 && memcmp(&before, &view->curves, sizeof before) != 0)
            break;
    }
}

static bool take_names(void *target, const char *text, Error *error)
{
    TimePlot *view = target;
    Curves curves = {0};
    curves.count = read_columns(lab_sim(view->lab), text, 1, MOST_CURVES, curves.columns, error);
    if (curves.count == 0)
        return false;
    view->curves = curves;
    view->typed = true;
    view->shows_data = false;
    return true;
}

static void ask_names(void *target, int which)
{
    (void)which;
    TimePlot *view = target;
    lab_ask(view->lab, "Plot which columns", "", take_names, view);
}

static void zoom(void *target, int which)
{
    TimePlot *view = target;
    if (view->shows_data)
        overlay_zoom(view->overlay, which ? 2 : 0.5);
    else
        view->span = zoom_span(lab_history(view->lab), view->span, which);
}

static void set_span(void *target, double seconds)
{
    ((TimePlot *)target)->span = seconds;
}

static void *create(Lab *lab)
{
    TimePlot *view = must(calloc(1, sizeof *view));
    *view = (TimePlot){lab,
                       SET_COORDINATES,
                       false,
                       curves_of(lab_sim(lab), SET_COORDINATES),
                       10 * lab_time_scale(lab),
                       overlay_new(lab),
                       false};
    if (view->curves.count == 0)
        choose_next(view, 0);
    view->shows_data = view->overlay != NULL;
    return view;
}

static void destroy(void *target)
{
    overlay_free(((TimePlot *)target)->overlay);
    free(target);
}

static void use_data(void *target, int which)
{
    TimePlot *view = target;
    if (!view->overlay) {
        lab_notify(view->lab, "There are no data for this system: start pendula with --data FILE");
        return;
    }
    bool fits = which == 1;
    view->shows_data = fits || !view->shows_data;
    if (fits)
        overlay_ask_fit(view->overlay);
}

static void changed(void *target, RunChange change)
{
    (void)change;
    TimePlot *view = target;
    if (view->overlay)
        overlay_changed(view->overlay);
}

static void tick(void *target, size_t budget)
{
    TimePlot *view = target;
    if (view->overlay)
        overlay_tick(view->overlay, budget);
}

static bool is_busy(const void *target)
{
    const TimePlot *view = target;
    return view->overlay && overlay_is_busy(view->overlay);
}

static bool share_a_plot(const Column *a, const Column *b)
{
    if (is_energy(a) || is_energy(b))
        return is_energy(a) && is_energy(b);
    const char *unit = a->unit.name ? a->unit.name : "";
    return strcmp(unit, b->unit.name ? b->unit.name : "") == 0 && a->wraps == b->wraps &&
           (unit[0] || a->role == b->role);
}

/* Returns how many plots the curves need. */
static size_t sort_into_plots(const Column *columns, const Curves *curves, Curves *plots)
{
    size_t count = 0;
    for (size_t i = 0; i < curves->count; i++) {
        size_t at = 0, column = curves->columns[i];
        while (at < count && !share_a_plot(&columns[plots[at].columns[0]], &columns[column]))
            at++;
        if (at == count)
            plots[count++] = (Curves){0};
        plots[at].columns[plots[at].count++] = column;
    }
    return count;
}

/* Kinetic and potential energy keep the colours of their bars. */
static Ink ink_of(const Column *column, size_t index)
{
    switch (column->role) {
    case COLUMN_KINETIC: return INK_KINETIC;
    case COLUMN_POTENTIAL: return INK_POTENTIAL;
    case COLUMN_HEAT: return INK_HEAT;
    case COLUMN_ENERGY: return INK_TEXT;
    default: return ink_series(index);
    }
}

/* Without colour the curves can only be told apart by the marks at their ends. */
static void draw_legend(const Plot *plot, const Column *columns, const Curves *curves, bool marked)
{
    int x = 0;
    for (size_t i = 0; i < curves->count; i++) {
        const Column *column = &columns[curves->columns[i]];
        Symbols name = symbols_of(plot->heading.look, column->name);
        if (x + 2 + print_width(plot->heading.look, name.text) > plot->heading.area.width)
            return;
        uint32_t key = marked ? (uint32_t)('1' + i) : canvas_glyph(&plot->heading, U'━', '-');
        canvas_put(&plot->heading, x, 0, key, ink_of(column, i));
        x = 2 + print(&plot->heading, x + 2, 0, ink_of(column, i), name.text);
    }
}

/* The potential and the total count from the potential's lowest, as in the panel. */
static double zero_of(const TimePlot *view, const Curves *curves, size_t curve)
{
    ColumnRole role = sim_columns(lab_sim(view->lab))[curves->columns[curve]].role;
    return (role == COLUMN_POTENTIAL || role == COLUMN_ENERGY) ? lab_least_potential(view->lab) : 0;
}

static size_t plotted(const void *target, double *span)
{
    const TimePlot *view = target;
    *span = view->span;
    return view->curves.columns[0];
}

static bool read_values(const void *target, Measurements *readings)
{
    const TimePlot *view = target;
    double zeros[MOST_CURVES];
    for (size_t i = 0; i < view->curves.count; i++)
        zeros[i] = zero_of(view, &view->curves, i);
    return read_cursor(view->lab, view->curves.columns, zeros, view->curves.count, readings);
}

/* It ends at the present, unless the cursor has gone further back. */
static Axis time_axis(const TimePlot *view)
{
    Axis t = axis_named("t", unit_seconds);
    const double *cursor = cursor_row(view->lab);
    t.low = sim_time(lab_sim(view->lab)) - view->span;
    t.low = fmax(0, cursor ? fmin(t.low, cursor[0] - view->span / 10) : t.low);
    t.high = t.low + view->span;
    return t;
}

static Series curve_in(const History *history, size_t column, double zero, Axis t, Axis *y,
                       Samples *store)
{
    Series series = series_between(history, (Plane){0, column}, t.low, t.high, store);
    for (size_t k = 0; k < series.count; k++)
        store->items[2 * k + 1] -= zero;
    series_span(series, &t, y);
    return series;
}

static void draw_upright(const Plot *plot, const double *row, Ink ink)
{
    int x = row ? (int)floor(plot_spot(plot, row[0], plot->y.low).x / DOTS_ACROSS) : -1;
    print_upright_rule(&plot->inside, x, 0, plot->inside.area.height, ink);
}

static void draw_plot(const TimePlot *view, const Canvas *canvas, const Curves *curves)
{
    const Sim *sim = lab_sim(view->lab);
    const PinnedRun *pin = &lab_apparatus(view->lab)->pin;
    const Column *columns = sim_columns(sim);
    const double *point = cursor_row(view->lab) ? cursor_row(view->lab) : sim_values(sim);
    Axis t = time_axis(view), y = axis_of_column(&columns[curves->columns[0]]);
    Samples stores[MOST_CURVES][2] = {0};
    Series series[MOST_CURVES], ghosts[MOST_CURVES] = {0};
    for (size_t i = 0; i < curves->count; i++) {
        size_t column = curves->columns[i];
        double zero = zero_of(view, curves, i);
        series[i] = curve_in(lab_history(view->lab), column, zero, t, &y, &stores[i][0]);
        if (pin->sim)
            ghosts[i] = curve_in(&pin->history, column, zero, t, &y, &stores[i][1]);
        axis_include(&y, point[column] - zero);
    }
    axis_round(&y);
    y.label = curves->count > 1 ? NULL : y.label;

    Plot plot = plot_begin(canvas, t, y);
    plot_level(&plot, 0);
    draw_upright(&plot, mark_row(view->lab), INK_FAINT);
    draw_upright(&plot, cursor_row(view->lab), INK_GOOD);
    for (size_t i = 0; i < curves->count; i++)
        plot_curve(&plot, ghosts[i], INK_GHOST);
    for (size_t i = 0; i < curves->count; i++) {
        plot_curve(&plot, series[i], ink_of(&columns[curves->columns[i]], i));
        free(stores[i][0].items);
        free(stores[i][1].items);
    }
    bool marked = curves->count > 1 && canvas->look.colors == COLORS_NONE;
    for (size_t i = 0; i < curves->count; i++) {
        double now = point[curves->columns[i]] - zero_of(view, curves, i);
        if (marked)
            canvas_mark(&plot.inside, plot_spot(&plot, point[0], now), (uint32_t)('1' + i),
                        INK_STRONG);
        else
            plot_marker(&plot, point[0], now, ink_of(&columns[curves->columns[i]], i));
    }
    if (curves->count > 1)
        draw_legend(&plot, columns, curves, marked);
}

static void render(void *target, const Canvas *canvas)
{
    const TimePlot *view = target;
    if (view->shows_data) {
        overlay_render(view->overlay, canvas);
        return;
    }
    const Sim *sim = lab_sim(view->lab);
    Curves plots[MOST_CURVES + 1];
    size_t count = sort_into_plots(sim_columns(sim), &view->curves, plots);
    if (view->choice < SET_ENERGIES && count <= 2 && canvas->area.height >= ROWS_FOR_ENERGY &&
        !view->typed && !secrecy_applies(sim))
        plots[count++] = curves_of(sim, SET_ENERGIES);
    while (count > 1 && canvas->area.height < (int)count * LEAST_ROWS)
        count--;
    Canvas rest = *canvas;
    for (size_t i = 0; i < count; i++) {
        Canvas part = take_top(&rest, rest.area.height / (int)(count - i));
        draw_plot(view, &part, &plots[i]);
    }
}

static const Action actions[] = {
    {"y Y", "quantity", "plot the next or the previous quantity", choose_next},
    {"n", "name", "type the names of the columns to plot", ask_names},
    {"z Z", "span", "show a shorter or a longer time", zoom},
    {"d f", NULL, "show or hide the data; fit the model to them", use_data}};

const ViewKind time_view = {.name = "time",
                            .title = "Time plot",
                            .actions = actions,
                            .action_count = COUNT(actions),
                            .data_action_count = 1,
                            .create = create,
                            .destroy = destroy,
                            .changed = changed,
                            .tick = tick,
                            .is_busy = is_busy,
                            .render = render,
                            .read = read_values,
                            .plotted = plotted,
                            .take_columns = take_names,
                            .set_span = set_span};

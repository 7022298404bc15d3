/* The small oscillations about an equilibrium, any of which can be set going. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/measure/modes.h"
#include "draw/plot/figures.h"
#include "lab/views/common.h"

/* The search cannot be cut into pieces, and beyond this it would hold up the keys. */
enum { MOST_COORDINATES = 120 };

/* What is left of 0 by the search for the equilibrium: of a scale, and of a value in its scale. */
static const double no_scale = 1e-6, no_value = 1e-9;

enum { COLUMN_WIDTH = 11, NUMBER_WIDTH = 6, NAME_WIDTH = 10, FIGURE_WIDTH = 7, LEAST_LISTED = 3 };

typedef struct {
    Lab *lab;
    Modes modes;
    bool found, stale, starting;
    Error refusal;
    size_t chosen;
    double share;       /* the amplitude, as a share of the largest coordinate's own scale */
    double *scales;     /* by coordinate */
    Rect list;          /* where the last render put the modes, */
    size_t first_shown; /* and from which on */
} ModeList;

/* Radians for an angle; otherwise the size of the start or the equilibrium. */
static void find_scales(ModeList *view, const Sim *sim)
{
    for (size_t i = 0; i < view->modes.degrees; i++) {
        const Column *column = &sim_columns(sim)[1 + i];
        bool angle = column->wraps || (column->unit.name && strcmp(column->unit.name, "deg") == 0);
        double size = fabs(sim_phase(sim)[i]);
        size = fmax(size, fabs(view->modes.equilibrium[i]));
        view->scales[i] = angle ? 1 : size;
    }
}

static void find(ModeList *view, bool from_start)
{
    modes_destroy(&view->modes);
    view->modes = (Modes){0};
    view->found = view->stale = false;
    if (!is_small_enough(lab_sim(view->lab), MOST_COORDINATES, "modes", &view->refusal))
        return;
    Sim *sim = must(sim_clone(lab_sim(view->lab)));
    view->found = (!from_start || sim_restart(sim, NULL, &view->refusal)) &&
                  modes_find(&view->modes, sim, &view->refusal);
    if (view->found)
        find_scales(view, sim);
    view->chosen = view->chosen < view->modes.count ? view->chosen : 0;
    sim_free(sim);
}

static void find_from_here(void *target, int which)
{
    (void)which;
    find(target, false);
}

static void choose(void *target, int which)
{
    ModeList *view = target;
    view->chosen = step_round(view->chosen, view->found ? view->modes.count : 0, which);
}

static size_t largest_in(const ModeList *view, const Mode *mode)
{
    size_t largest = 0;
    for (size_t i = 1; i < view->modes.degrees; i++)
        largest = fabs(mode->shape[i]) > fabs(mode->shape[largest]) ? i : largest;
    return largest;
}

/* A coordinate that starts and rests at 0 borrows the scale of another. */
static double amplitude_of(const ModeList *view, const Mode *mode)
{
    double largest = 0;
    for (size_t i = 0; i < view->modes.degrees; i++)
        largest = fmax(largest, view->scales[i]);
    double own = view->scales[largest_in(view, mode)];
    return view->share * (own > no_scale * largest ? own : largest > 0 ? largest : 1);
}

static void start_mode(void *target, int which)
{
    (void)which;
    ModeList *view = target;
    if (!view->found || view->modes.count == 0)
        return;
    size_t count = 2 * view->modes.degrees;
    double *phase = must(array_new(count, sizeof *phase));
    SettingKey *keys = must(array_new(count, sizeof *keys));
    modes_excite(&view->modes, view->chosen, amplitude_of(view, &view->modes.modes[view->chosen]),
                 phase);
    for (size_t i = 0; i < count; i++)
        keys[i] = sim_start_key(lab_sim(view->lab), 1 + i);
    view->starting = true;
    lab_start_with(view->lab, keys, phase, count);
    view->starting = false;
    free(keys);
    free(phase);
}

static void resize(void *target, int which)
{
    ModeList *view = target;
    view->share = fmin(fmax(view->share * (which ? 2 : 0.5), 0.2 / 256), 1.6);
}

static void *create(Lab *lab)
{
    ModeList *view = must(calloc(1, sizeof *view));
    *view = (ModeList){lab, .share = 0.2};
    view->scales = must(array_new(sim_degrees(lab_sim(lab)), sizeof *view->scales));
    find(view, true);
    return view;
}

static void destroy(void *target)
{
    ModeList *view = target;
    modes_destroy(&view->modes);
    free(view->scales);
    free(view);
}

static void changed(void *target, RunChange change)
{
    ModeList *view = target;
    view->stale |= change != RUN_REWOUND && !view->starting;
}

static bool is_busy(const void *target)
{
    return ((const ModeList *)target)->stale;
}

static void tick(void *target, size_t budget)
{
    (void)budget;
    if (is_busy(target))
        find(target, true);
}

static void draw_equilibrium(const ModeList *view, Canvas *canvas, const Column *coordinates)
{
    Canvas row = take_top(canvas, 2);
    int x = print(&row, 1, 0, INK_TEXT, "About");
    for (size_t i = 0; i < view->modes.degrees; i++) {
        double value = view->modes.equilibrium[i];
        value = coordinates[i].wraps ? remainder(value, 2 * M_PI) : value;
        value = fabs(value) < no_value * view->scales[i] ? 0 : value;
        Symbols name = symbols_of(row.look, coordinates[i].name);
        Symbols figure = symbols_quantity(row.look, value, coordinates[i].unit, 4);
        int width = print_width(row.look, name.text) + print_width(row.look, figure.text);
        if (x + width + (int)sizeof ",  = , ..." > row.area.width) {
            print(&row, x, 0, INK_TEXT, ", …");
            return;
        }
        x = print_format(&row, x, 0, INK_TEXT, "%s %s = %s", i ? "," : "", name.text, figure.text);
    }
}

static void draw_mode(const ModeList *view, const Canvas *canvas, int y, size_t index)
{
    const Mode *mode = &view->modes.modes[index];
    Ink ink = index == view->chosen ? INK_ACCENT : INK_TEXT;
    print_format(canvas, 1, y, ink, "%s%2zu", index == view->chosen ? "▸" : " ", index + 1);
    int x = NUMBER_WIDTH;
    if (mode->unstable) {
        x = print(canvas, x, y, INK_ERROR, "unstable");
        print_format(canvas, x + 2, y, ink, "ω² = %s /s²",
                     number_brief(mode->omega_squared, 5).text);
    } else if (mode->omega == 0) {
        print(canvas, x, y, ink, mode->decay > 0 ? "overdamped" : "free: no restoring force");
    } else {
        const double figures[] = {mode->omega, mode->omega / (2 * M_PI), 2 * M_PI / mode->omega,
                                  mode->decay};
        for (size_t i = 0; i < (view->modes.damped ? 4U : 3U); i++, x += COLUMN_WIDTH)
            print(canvas, x, y, ink, number_steady(figures[i], figures[i], i < 3 ? 5 : 3).text);
    }
}

static void draw_list(ModeList *view, const Canvas *canvas)
{
    bool ascii = canvas->look.glyphs == GLYPHS_ASCII;
    const char *const headings[] = {ascii ? "w (rad/s)" : "ω (rad/s)", "f (Hz)", "T (s)",
                                    "decay/s"};
    for (int i = 0; i < (view->modes.damped ? 4 : 3); i++)
        print(canvas, NUMBER_WIDTH + i * COLUMN_WIDTH, 0, INK_MUTED, headings[i]);
    size_t rows = canvas->area.height > 1 ? (size_t)canvas->area.height - 1 : 0;
    size_t first = view->chosen > rows / 2 ? view->chosen - rows / 2 : 0;
    view->first_shown = first + rows > view->modes.count ? view->modes.count - rows : first;
    for (size_t i = 0; i < rows; i++)
        draw_mode(view, canvas, 1 + (int)i, view->first_shown + i);
}

static void draw_bars(const Canvas *canvas, const Column *coordinates, const double *shape,
                      size_t n)
{
    int half = (canvas->area.width - NAME_WIDTH - FIGURE_WIDTH - 4) / 2;
    int middle = NAME_WIDTH + 2 + half;
    for (int y = 0; y < (int)n; y++) {
        print_within(canvas, 1, y, NAME_WIDTH, INK_TEXT,
                     symbols_of(canvas->look, coordinates[y].name).text);
        print_upright_rule(canvas, middle, y, 1, INK_MUTED);
        int length = (int)lround(fmin(fabs(shape[y]), 1) * half), way = shape[y] < 0 ? -1 : 1;
        for (int i = 1; i <= length; i++)
            canvas_put(canvas, middle + way * i, y, canvas_glyph(canvas, U'■', '#'),
                       ink_series(way < 0));
        print_right(canvas, canvas->area.width - 1, y, INK_TEXT,
                    number_steady(shape[y], 1, 4).text);
    }
}

static void draw_shape(const ModeList *view, Canvas *canvas, const Column *coordinates,
                       size_t index)
{
    const Mode *mode = &view->modes.modes[index];
    size_t n = view->modes.degrees;
    Canvas title = take_top(canvas, 2);
    int x = print_format(&title, 1, 1, index == view->chosen ? INK_ACCENT : INK_STRONG, "Mode %zu",
                         index + 1);
    Unit unit = coordinates[largest_in(view, mode)].unit;
    if (index == view->chosen)
        print_format(&title, x, 1, INK_MUTED, ": g starts it at %s",
                     symbols_quantity(canvas->look, amplitude_of(view, mode), unit, 3).text);
    if ((int)n > canvas->area.height) {
        plot_mode_shapes(canvas, &mode->shape, 1, n);
        return;
    }
    Canvas bars = take_top(canvas, (int)n);
    draw_bars(&bars, coordinates, mode->shape, n);
}

static void render(void *target, const Canvas *canvas)
{
    ModeList *view = target;
    view->list = (Rect){0};
    if (!view->found || view->modes.count == 0) {
        explain_absence(canvas, "No normal modes",
                        view->found ? "The constraints leave no freedom." : view->refusal.message);
        return;
    }
    const Column *coordinates = sim_columns(lab_sim(view->lab)) + 1;
    Canvas rest = *canvas;
    draw_equilibrium(view, &rest, coordinates);
    if (view->modes.gyroscopic)
        say_below(&rest, INK_MUTED, "Gyroscopic terms turn the shapes as they swing.");
    int count = (int)view->modes.count, most = rest.area.height / 3;
    most = most < LEAST_LISTED ? LEAST_LISTED : most;
    Canvas list = take_top(&rest, 1 + (count < most ? count : most));
    draw_list(view, &list);
    view->list = (Rect){0, list.area.y - canvas->area.y + 1, list.area.width, list.area.height - 1};

    bool all_fit = count * ((int)view->modes.degrees + 2) <= rest.area.height;
    for (size_t i = 0; i < view->modes.count; i++)
        if (all_fit || i == view->chosen)
            draw_shape(view, &rest, coordinates, i);
}

static void point(void *target, Input input)
{
    ModeList *view = target;
    if (input.kind == INPUT_SCROLL_UP || input.kind == INPUT_SCROLL_DOWN)
        choose(view, input.kind == INPUT_SCROLL_UP);
    if (input.kind != INPUT_MOUSE_PRESS || !rect_holds(view->list, input.x, input.y))
        return;
    size_t clicked = view->first_shown + (size_t)(input.y - view->list.y);
    if (view->found && clicked < view->modes.count) {
        view->chosen = clicked;
        start_mode(view, 0);
    }
}

static bool read_frequencies(const void *target, Measurements *readings)
{
    enum { MOST_NOTED = 8 };
    const ModeList *view = target;
    for (size_t i = 0; view->found && !view->stale && i < view->modes.count && i < MOST_NOTED;
         i++) {
        const Mode *mode = &view->modes.modes[i];
        char name[] = "omega1";
        name[strlen("omega")] = (char)('1' + i);
        measurements_add(readings, name, mode->unstable ? NAN : mode->omega, (Unit){"rad/s", 1});
    }
    return readings->count > 0;
}

static const Action actions[] = {
    {"n N", "mode", "choose the next or the previous mode", choose},
    {"g", "go", "start the system in the chosen mode", start_mode},
    {"z Z", "size", "halve or double the size it starts with", resize},
    {"f", "from here", "take the equilibrium by the present state", find_from_here}};

const ViewKind modes_view = {.name = "modes",
                             .title = "Normal modes",
                             .actions = actions,
                             .action_count = COUNT(actions),
                             .create = create,
                             .destroy = destroy,
                             .render = render,
                             .changed = changed,
                             .tick = tick,
                             .is_busy = is_busy,
                             .point = point,
                             .read = read_frequencies};

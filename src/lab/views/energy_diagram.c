/* The effective potential along a coordinate, the line of the energy, and the moving point. */
#include <math.h>
#include <stdlib.h>

#include "core/measure/potential.h"
#include "lab/views/common.h"

enum { CURVE_POINTS = 240, MOST_COORDINATES = 24 };

/* The room above the energy's line, as a share of its height over the foot of the curve. */
static const double HEADROOM = 0.7, MOST_HEADROOM = 4;
/* With less than this share of the height of the walls, it is the walls that set the scale. */
static const double AT_REST = 1e-3;

typedef struct {
    Lab *lab;
    size_t coordinate;
    Routhian *routhian; /* NULL if there can be none, and `refusal` says why */
    Error refusal;
    bool stale;
    Interval span, heights; /* they only grow, so that the picture holds still */
    double zoom;
} Diagram;

static void renew(Diagram *view)
{
    const Sim *sim = lab_sim(view->lab);
    routhian_free(view->routhian);
    view->routhian = NULL;
    view->stale = false;
    if (secrecy_applies(sim))
        error_set(&view->refusal, "it would give away a hidden parameter");
    else if (instrument_suits(&(Instrument){.kind = &instrument_potential}, sim, &view->refusal) &&
             is_small_enough(sim, MOST_COORDINATES, "potential", &view->refusal))
        view->routhian = potential_reduce(sim, view->coordinate, &view->refusal);
    if (view->routhian)
        view->span = potential_span(view->routhian, sim, view->coordinate);
    view->heights = (Interval){INFINITY, -INFINITY};
}

static void *create(Lab *lab)
{
    Diagram *view = must(calloc(1, sizeof *view));
    *view = (Diagram){lab, .stale = true, .zoom = 1};
    return view;
}

static void destroy(void *target)
{
    Diagram *view = target;
    routhian_free(view->routhian);
    free(view);
}

static void changed(void *target, RunChange change)
{
    (void)change;
    ((Diagram *)target)->stale = true;
}

static void step_coordinate(void *target, int which)
{
    Diagram *view = target;
    size_t degrees = sim_degrees(lab_sim(view->lab));
    view->coordinate = degrees > 0 ? step_round(view->coordinate, degrees, which) : 0;
    view->stale = true;
}

static void zoom(void *target, int which)
{
    Diagram *view = target;
    view->zoom = fmin(fmax(view->zoom * (which ? 2 : 0.5), 1.0 / 16), 64);
    view->stale = true;
}

static bool take_columns(void *target, const char *names, Error *error)
{
    Diagram *view = target;
    const Sim *sim = lab_sim(view->lab);
    size_t column;
    if (!read_columns(sim, names, 1, 1, &column, error))
        return false;
    if (sim_columns(sim)[column].role != COLUMN_COORDINATE)
        return error_set(error, "the energy diagram runs along a coordinate");
    view->coordinate = column - sim_places(sim)->q.first;
    view->stale = true;
    return true;
}

static Axis across(Diagram *view, const Column *column, double place)
{
    Interval *span = &view->span;
    double width = span->high - span->low;
    if (!interval_contains(*span, place))
        *span = interval_with(*span, place + (place > span->high ? width : -width) / 2);
    /* An end near 0 may be at a pole, which it must not cross. */
    double centre = fmin(fmax(0, span->low), span->high);
    return (Axis){column->name, column->unit, centre + (span->low - centre) * view->zoom,
                  .high = centre + (span->high - centre) * view->zoom};
}

/* From the foot of the curve to somewhat above the energy, or a low hill that holds it in. */
static Axis upwards(Diagram *view, const double *potentials, double energy, Unit unit)
{
    Interval curve = {energy, energy};
    double hill = energy;
    for (size_t i = 0; i < CURVE_POINTS; i++) {
        if (isfinite(potentials[i]))
            curve = interval_with(curve, potentials[i]);
        if (i > 0 && i + 1 < CURVE_POINTS &&
            potentials[i] > fmax(potentials[i - 1], potentials[i + 1]))
            hill = fmax(hill, potentials[i]);
    }
    double ends = fmin(potentials[0], potentials[CURVE_POINTS - 1]);
    double depth = energy - curve.low;
    double highest =
        depth > AT_REST * (ends - curve.low) ? energy + MOST_HEADROOM * depth : INFINITY;
    double top = fmax(energy + HEADROOM * depth, fmin(ends, highest));
    top = hill < highest ? fmax(top, hill) : top;
    view->heights = interval_with(interval_with(view->heights, curve.low), top);
    Axis axis = {"energy", unit, view->heights.low, .high = view->heights.high};
    axis_round(&axis);
    return axis;
}

/* The line is solid where the motion is allowed. */
static void draw_energy(const Plot *plot, const double *places, const double *potentials,
                        double energy)
{
    plot_level(plot, energy);
    for (size_t i = 1; i < CURVE_POINTS; i++)
        if (potentials[i - 1] <= energy && potentials[i] <= energy)
            plot_line(plot, places[i - 1], energy, places[i], energy, ink_series(2));
}

static void render(void *target, const Canvas *canvas)
{
    Diagram *view = target;
    if (view->stale)
        renew(view);
    if (!view->routhian) {
        explain_absence(canvas, "No energy diagram", view->refusal.message);
        return;
    }
    const Sim *sim = lab_sim(view->lab);
    const Column *column = &sim_columns(sim)[sim_places(sim)->q.first + view->coordinate];
    double place = sim_phase(sim)[view->coordinate];
    place = column->wraps ? remainder(place, 2 * M_PI) : place;
    routhian_hold(view->routhian, sim);
    double energy = routhian_energy(view->routhian, view->coordinate, place);

    Axis x = across(view, column, place);
    double places[CURVE_POINTS];
    double potentials[CURVE_POINTS];
    for (size_t i = 0; i < CURVE_POINTS; i++) {
        places[i] = x.low + (x.high - x.low) * (double)i / (CURVE_POINTS - 1);
        potentials[i] = routhian_potential(view->routhian, view->coordinate, places[i]);
    }
    Canvas rest = *canvas;
    if (routhian_remaining(view->routhian).count > 1 + routhian_constraint_count(view->routhian))
        say_below(&rest, INK_MUTED, "The curve moves with the other coordinates.");
    Plot plot = plot_begin(
        &rest, x,
        upwards(view, potentials, energy, sim_columns(sim)[sim_places(sim)->energy].unit));
    double below = routhian_potential(view->routhian, view->coordinate, place);
    draw_energy(&plot, places, potentials, energy);
    plot_line(&plot, place, below, place, energy, ink_series(1));
    plot_curve(&plot, (Series){places, potentials, CURVE_POINTS, 1}, ink_series(0));
    plot_marker(&plot, place, below, INK_ACCENT);
    bool effective = routhian_cyclic(view->routhian).count > 0 || sim_ledger(sim).jacobi;
    plot_legend(&plot, (const char *[]){effective ? "effective V" : "V", "kinetic", "E"}, 3);
}

static const Action actions[] = {{"u U", "across", "choose the coordinate", step_coordinate},
                                 {"z Z", "span", "show a narrower or a wider range", zoom}};

const ViewKind energy_view = {.name = "energy",
                              .title = "Energy diagram",
                              .key = 'E',
                              .actions = actions,
                              .action_count = COUNT(actions),
                              .create = create,
                              .destroy = destroy,
                              .render = render,
                              .changed = changed,
                              .take_columns = take_columns};

#include "draw/plot/graduation.h"

#include <math.h>

#include "draw/canvas.h"

/* Fewer ticks are tried before the data is left with less than this share of the room. */
static const double FAIR_FILL = 0.72;

/* The share of the axis between neighbouring ticks; 0 if that varies, as for 1, 2, 5, 10. */
static double even_gap(const Axis *axis, const Ticks *ticks)
{
    if (ticks->count < 2)
        return 0;
    double first = axis_share(axis, ticks->values[0]);
    double gap = axis_share(axis, ticks->values[1]) - first;
    for (size_t i = 2; i < ticks->count; i++)
        if (fabs(axis_share(axis, ticks->values[i]) - first - (double)i * gap) > gap / 20)
            return 0;
    return gap;
}

/* Upright, each tick lies level with its value and the spare rows are shared above and below.
 * Across, the low end stays, so that a plot against time slides smoothly. Returns the share of the
 * room that the data keeps, or 0 if it cannot be done. */
static double widen(Graduation *scale, double gap, int dots_per_cell, int apart)
{
    double dots = dots_per_cell * scale->length - 1, span = dots_per_cell * apart / gap;
    double first = axis_share(&scale->axis, scale->ticks.values[0]) * span, below = first;
    if (dots_per_cell == DOTS_DOWN) {
        below = 1 + DOTS_DOWN * ceil((first - 1) / DOTS_DOWN);
        below += DOTS_DOWN * floor(fmax(dots - span - below + first, 0) / (2 * DOTS_DOWN));
    }
    if (below - first + span > dots + 1e-9)
        return 0;
    Axis asked = scale->axis;
    scale->axis.low = below == first ? asked.low : axis_value(&asked, (first - below) / span);
    scale->axis.high = axis_value(&asked, (first - below + dots) / span);
    for (size_t i = 0; i < scale->ticks.count; i++)
        scale->cells[i] = (int)((below + 0.5) / dots_per_cell) + (int)i * apart;
    return span / dots;
}

static int cell_of(const Graduation *scale, size_t tick, int dots_per_cell)
{
    double share = axis_share(&scale->axis, scale->ticks.values[tick]);
    return (int)((0.5 + share * (dots_per_cell * scale->length - 1)) / dots_per_cell);
}

static double shorten(Graduation *scale, double gap, int dots_per_cell, int apart)
{
    int offered = scale->length, last = (int)scale->ticks.count - 1;
    int length = (int)floor(apart / gap + 1);
    if (length > offered)
        return 0;
    scale->length = length;
    int first = (int)fmin(cell_of(scale, 0, dots_per_cell), length - 1 - last * apart);
    for (int i = 0; i <= last; i++)
        scale->cells[i] = first + i * apart;
    return (double)length / offered;
}

static double space_evenly(Graduation *scale, int dots_per_cell)
{
    double gap = even_gap(&scale->axis, &scale->ticks), fill = 0;
    for (int apart = (int)(gap * scale->length); apart > 0 && fill == 0; apart--)
        fill = (scale->axis.exact ? shorten : widen)(scale, gap, dots_per_cell, apart);
    return fill;
}

Graduation graduate(Axis axis, int intervals, int length, int dots_per_cell)
{
    bool wraps = axis.wraps;
    axis.wraps = false; /* a tick may lie a rounding error past pi */
    Graduation best = {axis, length, axis_ticks(&axis, intervals), {0}};
    for (size_t i = 0; i < best.ticks.count; i++)
        best.cells[i] = cell_of(&best, i, dots_per_cell);
    double best_fill = even_gap(&axis, &best.ticks) > 0 ? 0 : 1;
    for (int n = intervals; n > 0 && best_fill < FAIR_FILL; n--) {
        Graduation trial = {axis, length, axis_ticks(&axis, n), {0}};
        double fill =
            best_fill > 0 && trial.ticks.count < 3 ? 0 : space_evenly(&trial, dots_per_cell);
        if (fill > best_fill) {
            best = trial;
            best_fill = fill;
        }
    }
    best.axis.wraps = wraps;
    return best;
}

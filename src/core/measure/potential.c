#include "core/measure/potential.h"

#include <stdlib.h>

#include "core/measure/cyclic.h"
#include "core/measure/instrument.h"
#include "core/measure/range.h"

/* potential_span walks out from the present place by steps that grow by this factor. */
enum { SPAN_STEPS = 600, STEPS_PER_DOUBLING = 8 };
static const double FIRST_STEP = 1e-6; /* as a share of the place, or of 1 */
/* How far beyond each turning point it shows, as a share of the distance between them. */
static const double SPAN_MARGIN = 0.35;

Routhian *potential_reduce(const Sim *sim, size_t coordinate, Error *error)
{
    bool *cyclic = array_new(sim_degrees(sim), sizeof *cyclic);
    Routhian *routhian = NULL;
    if (cyclic ? cyclic_find(sim, cyclic, error) : error_no_memory(error)) {
        cyclic[coordinate] = false;
        routhian = routhian_new(sim, cyclic, error);
    }
    if (routhian)
        routhian_hold(routhian, sim);
    free(cyclic);
    return routhian;
}

/* How far the potential stays below `level` in a direction; infinite if it always does. */
static double reach_of(Routhian *routhian, size_t coordinate, double place, double direction,
                       double level)
{
    double inside = 0;
    double first = FIRST_STEP * (place != 0 ? fabs(place) : FIRST_STEP);
    for (int i = 0; i < SPAN_STEPS; i++) {
        double distance = first * exp2((double)i / STEPS_PER_DOUBLING);
        /* A step across 0 could leap a wall that is all but vertical there. */
        if (place * direction < 0 && inside < fabs(place) && distance > fabs(place))
            distance = fabs(place);
        if (!(routhian_potential(routhian, coordinate, place + direction * distance) <= level))
            return distance;
        inside = distance;
    }
    return INFINITY;
}

Interval potential_span(Routhian *routhian, const Sim *sim, size_t coordinate)
{
    bool wraps = sim_columns(sim)[sim_places(sim)->q.first + coordinate].wraps;
    double place =
        wraps ? remainder(sim_phase(sim)[coordinate], 2 * M_PI) : sim_phase(sim)[coordinate];
    double energy = fmax(routhian_energy(routhian, coordinate, place),
                         routhian_potential(routhian, coordinate, place));
    double left = reach_of(routhian, coordinate, place, -1, energy);
    double right = reach_of(routhian, coordinate, place, 1, energy);
    double scale = place != 0 ? fabs(place) : 1;
    if (left + right < scale / 100) /* at the foot of a well */
        left = right = scale / 3;
    double open = 4 * fmax(scale, isfinite(fmin(left, right)) ? fmin(left, right) : 0);
    left = isfinite(left) ? left : open;
    right = isfinite(right) ? right : open;
    double margin = SPAN_MARGIN * (left + right);
    Interval span = {place - left - margin, place + right + margin};
    if (isfinite(routhian_potential(routhian, coordinate, 0)))
        return wraps ? (Interval){-M_PI, M_PI} : span;
    /* Past a pole at 0, or for an angle at pi, lies no part of the system. */
    double far = wraps ? M_PI : INFINITY;
    Interval walls = interval_of(0, copysign(far, place));
    return (Interval){fmax(span.low, (walls.low + 2 * (place - left)) / 3),
                      fmin(span.high, (walls.high + 2 * (place + right)) / 3)};
}

static const PotentialOptions *options_of(const Task *task)
{
    return task->instrument.options;
}

static bool read_ends(const Task *task, const Sim *sim, Range *range, Error *error)
{
    const PotentialOptions *options = options_of(task);
    return setup_constant(sim_setup(sim), options->from, &range->from, error) &&
           setup_constant(sim_setup(sim), options->to, &range->to, error) &&
           (!options->log || isfinite(log(range->to / range->from)) ||
            error_set(error, "a range by equal factors needs ends of one sign, and not 0"));
}

static bool create(Task *task, const Sim *sim, Error *error)
{
    Column column = sim_columns(sim)[task->of];
    Range range;
    if (column.role != COLUMN_COORDINATE)
        return error_set(error, "a potential is taken along a coordinate, which %s is not",
                         column.name);
    column.wraps = false;
    return (!options_of(task)->from || read_ends(task, sim, &range, error)) &&
           task_add_heading(task, (Heading){.column = column}, error) &&
           task_add_column(task, "potential", sim_columns(sim)[sim_places(sim)->energy].unit,
                           error);
}

static void tabulate(Task *task, Routhian *routhian, size_t coordinate, const Range *range)
{
    size_t empty = 0;
    for (size_t i = 0; i < range->count; i++) {
        double at = range_value(range, i);
        double potential = routhian_potential(routhian, coordinate, at);
        empty += isfinite(potential) ? 0 : 1;
        task_add_row(task, (double[]){at, potential});
    }
    if (sim_depends_on_time(task->sim))
        task_doubt(task, "the equations depend on the time, and this is the potential at t = %g",
                   sim_time(task->sim));
    else if (empty > 0 && range->count > 1)
        error_set(&task->note, "the potential has no value at %zu of the points", empty);
}

static void begin(Task *task)
{
    const PotentialOptions *options = options_of(task);
    size_t coordinate = task->of - sim_places(task->sim)->q.first;
    Routhian *routhian = potential_reduce(task->sim, coordinate, &task->note);
    double lone = isnan(task->argument) ? task_value(task) : task->argument;
    Range range = {.from = lone, .to = lone, .count = 1};
    bool sound = routhian != NULL;
    if (sound && options->count > 0) {
        Interval span =
            options->from ? (Interval){0} : potential_span(routhian, task->sim, coordinate);
        range = (Range){
            .from = span.low, .to = span.high, .count = options->count, .log = options->log};
        sound = !options->from || read_ends(task, task->sim, &range, &task->note);
    }
    if (sound) {
        tabulate(task, routhian, coordinate, &range);
        task_finish(task);
    } else {
        task_fail(task);
    }
    routhian_free(routhian);
}

const InstrumentKind instrument_potential = {
    .size = sizeof(Task),
    .needs_phase = "find a potential",
    .keeps_method = true,
    .create = create,
    .begin = begin,
};

#include "core/sim/crossing.h"

#include "core/ode/roots.h"
#include "core/sim/driver.h"
#include "core/sim/ledger.h"

enum { MOST_PIECES = 4096 };

/* A graze within rounding takes some 50 halvings. More than this many, where every function in the
 * guard is resolved, mean a guard that lies along its band's edge; its ends must then decide. */
enum { PATIENCE = 96 };

/* A guard is flat if its values differ by less than these shares of its bounds, and of its
 * distance from the band's edge. */
#define FLAT_SHARE 1e-7
#define FLAT_MARGIN_SHARE 0.03

/* The shortest piece, as a share of the step; it matters only near t = 0, which has no rounding. */
#define LEAST_SHARE 1e-30

/* A quantity that can only be sampled is taken in so many pieces, unless the step is short. */
enum { SAMPLED_PIECES = 16 };

/* Across one rounding of t, a change of this share of a guard's range is a leap. */
#define LEAP_SHARE 1e-6

bool monitor_init(Monitor *monitor, const GuardSet *set)
{
    *monitor = (Monitor){set, array_new(set->tape.nodes.count, sizeof(Enclosure))};
    return monitor->nodes != NULL;
}

void monitor_prepare(Monitor *monitor, const Sim *sim, const double *modes)
{
    Variables constants = {
        {[VARIABLE_SETTING] = setup_values(sim->instance.setup), [VARIABLE_MODE] = modes}};
    interval_tape_prepare(&monitor->set->tape, &constants, monitor->nodes);
}

static const Enclosure *root_of(const Monitor *monitor, size_t root)
{
    return &monitor->nodes[monitor->set->tape.roots.items[root]];
}

bool monitor_is_live(const Monitor *monitor, size_t guard)
{
    return root_of(monitor, monitor->set->guards.count + guard)->ends[0] != 0;
}

bool monitor_stays_within(const Monitor *monitor, size_t guard, Interval band)
{
    Interval range = root_of(monitor, guard)->range;
    return !(range.low < band.low || range.high > band.high);
}

static size_t index_in_state(const Sim *sim, Node input)
{
    return sim->integrator ? state_index(sim->integrator->layout, input) : NOT_FOUND;
}

static bool is_sampled(const Sim *sim, Node input)
{
    return input.kind != VARIABLE_TIME && index_in_state(sim, input) == NOT_FOUND;
}

/* The same bits as a row at that time would show. */
static double input_at(Sim *sim, Node input, double t)
{
    if (input.kind == VARIABLE_TIME)
        return t;
    size_t index = index_in_state(sim, input);
    const Dynamics *dynamics = &sim->instance.dynamics;
    if (index != NOT_FOUND &&
        (!dynamics->project || (dynamics->projects && !dynamics->projects(dynamics->context))))
        return integrator_value(sim->integrator, index, t);
    if (input.kind == VARIABLE_ACCELERATION) {
        sim_sample(sim, t);
        return sim_accelerations(sim)[input.index];
    }
    const ColumnLayout *places = &sim->instance.places;
    size_t first = input.kind == VARIABLE_MULTIPLIER ? places->multipliers.first : 0;
    return sim_recall(sim,
                      t)[index == NOT_FOUND ? first + input.index : column_of_state(places, index)];
}

static double evaluate(Monitor *monitor, Sim *sim, size_t guard, size_t end, double t)
{
    const IntervalTape *tape = &monitor->set->tape;
    const ExprList *inputs = &tape->paths.items[guard].inputs;
    for (size_t i = 0; i < inputs->count; i++)
        monitor->nodes[inputs->items[i]].ends[end] =
            input_at(sim, tape->nodes.items[inputs->items[i]], t);
    return interval_tape_evaluate(tape, guard, end, monitor->nodes);
}

double monitor_value(Monitor *monitor, Sim *sim, size_t guard, double t)
{
    return evaluate(monitor, sim, guard, 0, t);
}

static Interval input_range(Sim *sim, Node input)
{
    if (input.kind == VARIABLE_TIME)
        return (Interval){sim->status.from,
                          sim->integrator ? sim->integrator->state.controller->to : sim->status.to};
    if (input.kind == VARIABLE_COLUMN && sim->integrator)
        return ledger_range(sim, input.index);
    size_t index = index_in_state(sim, input);
    return index == NOT_FOUND ? INTERVAL_ENTIRE : integrator_range(sim->integrator, index);
}

void bound_over_step(Sim *sim, const IntervalTape *tape, Enclosure *nodes)
{
    for (size_t i = 0; i < tape->whole.inputs.count; i++) {
        size_t node = tape->whole.inputs.items[i];
        nodes[node].range = input_range(sim, tape->nodes.items[node]);
    }
    interval_tape_bound(tape, nodes);
}

/* From the parabola through the ends and the middle, with its bend doubled for safety. */
static Interval sampled_slope(const Enclosure *input, double middle, double duration)
{
    double chord = (input->ends[1] - input->ends[0]) / duration;
    double bend = 8 * fabs((input->ends[0] - middle) + (input->ends[1] - middle)) / duration;
    return isfinite(bend) ? (Interval){chord - bend, chord + bend} : INTERVAL_ENTIRE;
}

typedef struct {
    Sim *sim;
    Monitor *monitor;
    CrossingQuery query;
    bool above; /* the side on which a root is being sought */
} Search;

/* The monitor holds the values at the piece's start already. */
static Roughness enclose(const Search *search, Interval piece)
{
    Sim *sim = search->sim;
    Monitor *monitor = search->monitor;
    const IntervalTape *tape = &monitor->set->tape;
    size_t guard = search->query.guard;
    double duration = piece.high - piece.low;
    evaluate(monitor, sim, guard, 1, piece.high);
    const ExprList *inputs = &tape->paths.items[guard].inputs;
    for (size_t i = 0; i < inputs->count; i++) {
        Node input = tape->nodes.items[inputs->items[i]];
        Enclosure *own = &monitor->nodes[inputs->items[i]];
        if (input.kind == VARIABLE_TIME)
            own->slope = (Interval){1, 1};
        else if (!is_sampled(sim, input))
            own->slope = integrator_slope(sim->integrator, index_in_state(sim, input), piece);
        else
            own->slope =
                sampled_slope(own, input_at(sim, input, piece.low + duration / 2), duration);
    }
    return interval_tape_refine(tape, guard, duration, monitor->nodes);
}

static double longest_piece(const Search *search)
{
    Sim *sim = search->sim;
    const IntervalTape *tape = &search->monitor->set->tape;
    const ExprList *inputs = &tape->paths.items[search->query.guard].inputs;
    for (size_t i = 0; i < inputs->count; i++)
        if (is_sampled(sim, tape->nodes.items[inputs->items[i]]))
            return driver_step_is_short(sim, 1.0 / SAMPLED_PIECES)
                       ? INFINITY
                       : sim->status.step / SAMPLED_PIECES;
    return INFINITY;
}

static bool is_outside(Interval band, double value)
{
    return value < band.low || value > band.high;
}

static double excess_of(const Search *search, double value)
{
    return search->above ? value - search->query.band.high : search->query.band.low - value;
}

static double excess_at(void *context, double t)
{
    const Search *search = context;
    return excess_of(search, monitor_value(search->monitor, search->sim, search->query.guard, t));
}

/* The guard is inside the band at the piece's start, and outside at its end. */
static Crossing locate(Search *search, Interval piece, Enclosure guard, bool may_tear)
{
    search->above = guard.ends[1] > search->query.band.high;
    Crossing crossing = {search->above ? CROSSING_ABOVE : CROSSING_BELOW, piece.high, guard.ends[1],
                         false};
    if (!search->above && search->query.rough_below)
        return crossing;
    RootBracket bracket = {{piece.low, excess_of(search, guard.ends[0])},
                           {piece.high, excess_of(search, guard.ends[1])}};
    bracket = root_refine((RootFunction){excess_at, search}, bracket,
                          LEAST_SHARE * search->sim->status.step);
    double leap = bracket.after.value - bracket.before.value;
    double range = interval_is_finite(guard.range) ? guard.range.high - guard.range.low : 0;
    crossing.t = bracket.after.at;
    crossing.value = monitor_value(search->monitor, search->sim, search->query.guard, crossing.t);
    crossing.torn = isnan(leap) || (may_tear && leap > LEAP_SHARE * range);
    return crossing;
}

/* A guard that is constant by symmetry, as the gap between two bodies that move together, has
 * bounds far wider than any change in its values. The third is taken at the golden section, which
 * no period will hit. */
static bool is_flat(const Search *search, Interval piece, Enclosure guard)
{
    double spread = guard.range.high - guard.range.low;
    Interval band = search->query.band;
    double margin = fmin(guard.ends[0] - band.low, band.high - guard.ends[0]);
    double slight = isfinite(spread) ? fmin(FLAT_SHARE * spread, FLAT_MARGIN_SHARE * margin) : 0;
    if (!(fabs(guard.ends[1] - guard.ends[0]) <= slight))
        return false;
    double t = piece.low + 0.3819660112501051 * (piece.high - piece.low);
    double inner = evaluate(search->monitor, search->sim, search->query.guard, 1, t);
    return fabs(inner - guard.ends[0]) <= slight;
}

/* Whether the ends of a piece tell all. */
static bool is_decided(const Search *search, Interval piece, Enclosure guard, Roughness roughness)
{
    bool monotonic =
        (guard.slope.low >= 0 || guard.slope.high <= 0) && isfinite(guard.ends[1] - guard.ends[0]);
    return monotonic ||
           monitor_stays_within(search->monitor, search->query.guard, search->query.band) ||
           (!roughness.unresolved && is_flat(search, piece, guard));
}

Crossing crossing_find(Sim *sim, Monitor *monitor, CrossingQuery query)
{
    double start = query.times.low;
    double first = monitor_value(monitor, sim, query.guard, start);
    if (query.widen)
        query.band = interval_with(query.band, first);
    if (is_outside(query.band, first))
        return (Crossing){first > query.band.high ? CROSSING_ABOVE : CROSSING_BELOW, start, first,
                          false};

    Search search = {sim, monitor, query, false};
    double longest = longest_piece(&search);
    double width = query.times.high - start;
    double least = 0;
    int patience = PATIENCE;
    for (size_t pieces = 0; start < query.times.high; pieces++) {
        if (pieces >= MOST_PIECES && start > query.times.low)
            return (Crossing){.kind = CROSSING_UNFINISHED, .t = start};
        double shortest = fmax(2 * DBL_EPSILON * start, LEAST_SHARE * sim->status.step);
        width = fmax(fmin(width, longest), shortest);
        Interval piece = {start, fmin(start + width, query.times.high)};
        Roughness roughness = enclose(&search, piece);
        Enclosure guard = *root_of(monitor, query.guard);
        if (is_decided(&search, piece, guard, roughness)) {
            least = 0;
        } else if (width <= fmax(least, shortest)) {
            least = 2 * width; /* what is never decided must not be crawled through */
        } else if (roughness.unresolved || patience > 0) {
            patience = roughness.unresolved ? PATIENCE : patience - 1;
            width = fmin(width, piece.high - start) / 2;
            continue;
        }
        if (is_outside(query.band, guard.ends[1]))
            return locate(&search, piece, guard, roughness.torn);
        start = piece.high;
        if (start < query.times.high)
            evaluate(monitor, sim, query.guard, 0, start);
        width *= 2;
    }
    return (Crossing){.kind = CROSSING_NONE, .t = query.times.high};
}

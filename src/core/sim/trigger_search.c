#include "core/sim/trigger_search.h"

#include "core/sim/edge.h"

#define TURN (2 * M_PI)

/* Roughly, in nanoseconds: that of a search that has had to be left unfinished, and of any other.
 */
enum { UNFINISHED_COST = 1000000, CROSSING_COST = 500 };

void trigger_reset(Trigger *trigger)
{
    trigger->armed = false;
}

/* Whether a turn of some coordinate that wraps adds just one turn to the first guard. */
static bool winds(Trigger *trigger, Sim *sim)
{
    const IntervalTape *tape = &trigger->set.tape;
    const ExprList *inputs = &tape->paths.items[TRIGGER_LEVEL].inputs;
    Enclosure *nodes = trigger->monitor.nodes;
    for (size_t i = 0; i < inputs->count; i++) {
        Node input = tape->nodes.items[inputs->items[i]];
        if (input.kind != VARIABLE_COORDINATE ||
            !sim->instance.columns.items[sim->instance.places.q.first + input.index].wraps)
            continue;
        monitor_value(&trigger->monitor, sim, TRIGGER_LEVEL, sim->status.now);
        nodes[inputs->items[i]].ends[0] = 1;
        double before = interval_tape_evaluate(tape, TRIGGER_LEVEL, 0, nodes);
        nodes[inputs->items[i]].ends[0] = 1 + TURN;
        double after = interval_tape_evaluate(tape, TRIGGER_LEVEL, 0, nodes);
        if (fabs(fabs(after - before) / TURN - 1) < sqrt(DBL_EPSILON))
            return true;
    }
    return false;
}

static Interval turn_around(double angle)
{
    double turn = floor(angle / TURN);
    turn += (angle >= TURN * (turn + 1)) - (angle < TURN * turn);
    return interval_with((Interval){TURN * turn, nextafter(TURN * (turn + 1), -INFINITY)}, angle);
}

/* The band that holds a value. The guard fires when it leaves that upwards. */
static Interval band_around(const Trigger *trigger, size_t guard, double value)
{
    if (trigger->set.guards.items[guard].direction == GUARD_POSITIVE)
        return value > 0 ? (Interval){DBL_TRUE_MIN, INFINITY} : BAND_NOT_POSITIVE;
    if (guard == TRIGGER_LEVEL && trigger->periodic && isfinite(value))
        return turn_around(value);
    return value < 0 ? (Interval){-INFINITY, -DBL_TRUE_MIN} : BAND_NOT_NEGATIVE;
}

static void arm(Trigger *trigger, Sim *sim)
{
    double now = trigger->searched = sim->status.now;
    monitor_prepare(&trigger->monitor, sim, trigger->modes);
    trigger->armed = true;
    trigger->has_touched = false;
    trigger->next.kind = CROSSING_NONE;
    trigger->periodic =
        trigger->set.guards.items[TRIGGER_LEVEL].direction == GUARD_RISING && winds(trigger, sim);
    for (size_t i = 0; i < trigger->set.guards.count; i++) {
        double value = monitor_value(&trigger->monitor, sim, i, now);
        if (fabs(value) < edge_slack(sim, &trigger->monitor, i, now))
            value = edge_value(&trigger->set.guards.items[i]);
        trigger->bands[i] = monitor_is_live(&trigger->monitor, i) ? band_around(trigger, i, value)
                                                                  : INTERVAL_ENTIRE;
        if (trigger->set.guards.items[i].direction == GUARD_POSITIVE && value > 0) {
            trigger->next = (Crossing){CROSSING_ABOVE, now, value, false};
            trigger->guard = i;
        }
    }
}

static void find_next(Trigger *trigger, Sim *sim)
{
    Interval times = {fmax(trigger->searched, sim->status.from), sim->status.to};
    bool is_near[TRIGGER_GUARDS] = {false};
    bound_over_step(sim, &trigger->set.tape, trigger->monitor.nodes);
    for (size_t i = 0; i < trigger->set.guards.count; i++)
        is_near[i] = !monitor_stays_within(&trigger->monitor, i, trigger->bands[i]);
    for (size_t i = 0; i < trigger->set.guards.count; i++) {
        if (!is_near[i])
            continue;
        CrossingQuery query = {i, trigger->bands[i], times, .rough_below = true};
        EdgeCrossing found = edge_find_crossing(sim, &trigger->monitor, query, 1);
        trigger->has_touched |= found.touched && trigger->set.guards.items[i].edge == EDGE_OPEN;
        if (found.crossing.kind != CROSSING_NONE &&
            (found.cleared < times.high || trigger->next.kind == CROSSING_NONE)) {
            trigger->next = found.crossing;
            trigger->guard = i;
            times.high = found.cleared;
        }
    }
    trigger->searched = times.high;
}

/* Moves the guard on to its next band. Returns whether that was a trip. */
static bool pass_next(Trigger *trigger)
{
    Crossing crossing = trigger->next;
    trigger->next.kind = CROSSING_NONE;
    if (crossing.kind == CROSSING_UNFINISHED)
        return false;
    trigger->bands[trigger->guard] = band_around(trigger, trigger->guard, crossing.value);
    return crossing.kind == CROSSING_ABOVE &&
           (!crossing.torn ||
            trigger->set.guards.items[trigger->guard].direction == GUARD_POSITIVE);
}

bool trigger_meets_cut(Trigger *trigger, Sim *sim)
{
    if (trigger->reports_jumps) {
        sim_sample(sim, sim->status.to);
        trigger->before_jump = sim->instance.values[trigger->column];
    }
    return trigger->has_jumped = trigger->reports_jumps;
}

bool trigger_search(Trigger *trigger, Sim *sim, double until, size_t *budget, double *t)
{
    trigger->has_jumped = false;
    if (!trigger->armed)
        arm(trigger, sim);
    for (;;) {
        if (trigger->next.kind == CROSSING_NONE && trigger->searched < sim->status.to)
            find_next(trigger, sim);
        *t = fmax(trigger->next.kind == CROSSING_NONE ? trigger->searched : trigger->next.t,
                  sim->status.now);
        if (trigger->next.kind == CROSSING_NONE || trigger->next.t > until)
            return false;
        budget_spend(budget,
                     trigger->next.kind == CROSSING_UNFINISHED ? UNFINISHED_COST : CROSSING_COST);
        if (pass_next(trigger))
            return true;
        if (!budget_remains(budget))
            return false;
    }
}

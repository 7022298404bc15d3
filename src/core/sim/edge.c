#include "core/sim/edge.h"

/* The change that a nudge of one input makes. It is taken between one nudge and two, since a guard
 * that jumps has been located just at its jump. */
static double effect_of(Monitor *monitor, size_t guard, Enclosure *input, double nudge)
{
    double kept = input->ends[0];
    double values[2];
    for (int i = 0; i < 2; i++) {
        input->ends[0] = kept + (i + 1) * nudge;
        values[i] = interval_tape_evaluate(&monitor->set->tape, guard, 0, monitor->nodes);
    }
    input->ends[0] = kept;
    return isfinite(values[1] - values[0]) ? fabs(values[1] - values[0]) : 0;
}

double edge_slack(Sim *sim, Monitor *monitor, size_t guard, double t)
{
    const Dynamics *dynamics = &sim->instance.dynamics;
    if (!dynamics->slack || monitor->set->guards.items[guard].edge == EDGE_NONE)
        return 0;
    const IntervalTape *tape = &monitor->set->tape;
    const ExprList *inputs = &tape->paths.items[guard].inputs;
    monitor_value(monitor, sim, guard, t);
    double sum = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        size_t index = state_index(&dynamics->layout, tape->nodes.items[inputs->items[i]]);
        double slack = index == NOT_FOUND ? 0 : dynamics->slack(dynamics->context, t, index);
        Enclosure *input = &monitor->nodes[inputs->items[i]];
        if (slack > 0)
            sum += fmax(effect_of(monitor, guard, input, slack),
                        effect_of(monitor, guard, input, -slack));
    }
    return sum;
}

double edge_value(const Guard *guard)
{
    return guard->edge == EDGE_CLOSED ? DBL_MIN : 0;
}

EdgeCrossing edge_find_crossing(Sim *sim, Monitor *monitor, CrossingQuery query, double slacks)
{
    bool is_open = monitor->set->guards.items[query.guard].edge == EDGE_OPEN;
    CrossingKind away = is_open ? CROSSING_ABOVE : CROSSING_BELOW;
    double edge = is_open ? query.band.high : query.band.low;
    for (bool touched = false;; touched = true) {
        Crossing first = crossing_find(sim, monitor, query);
        double slack =
            first.kind == away ? slacks * edge_slack(sim, monitor, query.guard, first.t) : 0;
        if (!(slack > 0 && fabs(first.value - edge) <= slack))
            return (EdgeCrossing){first, first.t, touched};

        Interval near = interval_with((Interval){edge - slack, edge + slack}, first.value);
        Crossing next = crossing_find(
            sim, monitor, (CrossingQuery){query.guard, near, .times = {first.t, query.times.high}});
        if (next.kind == away) {
            first.value = next.value;
            return (EdgeCrossing){first, next.t, touched};
        }
        if (next.kind == CROSSING_NONE || next.kind == CROSSING_UNFINISHED)
            return (EdgeCrossing){next, next.t, true};
        query.times.low = next.t;
        query.widen = false;
    }
}

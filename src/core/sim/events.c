#include "core/sim/events.h"

#include <string.h>

#include "core/sim/driver.h"
#include "core/sim/edge.h"
#include "core/sim/ledger.h"

/* A transition that comes within this share of a step of the last has come at once. */
#define INSTANT_SHARE 1e-9

/* So many of those in a row, beyond two for each guard, will never end. */
enum { MOST_INSTANT_TRANSITIONS = 32 };

/* A step may be this many times too long for its event, or change the state this many times too
 * much. */
enum { MOST_OVERSHOOT = 16 };

/* A switch that a jump moves by less than this share of what the step did has only been rounded. */
#define ROUNDED_SHARE 1e-9

/* A rule fires when it has cleared its edge by this many slacks. Whatever else watches that edge
 * needs only one, and so cannot miss what the rule resets. */
enum { RULE_SLACKS = 2 };

/* A time that is next to nothing beside the rounding of t. */
static double instant(const Sim *sim)
{
    return DECENT_STEP * controller_shortest(sim->integrator->state.controller);
}

static size_t guard_count(const Sim *sim)
{
    return sim->guards.set ? sim->guards.set->guards.count : 0;
}

static const Guard *guard_at(const Sim *sim, size_t i)
{
    return &sim->guards.set->guards.items[i];
}

static bool is_switch(const Sim *sim, size_t i)
{
    return guard_at(sim, i)->direction == GUARD_EITHER ||
           guard_at(sim, i)->direction == GUARD_COUNTING;
}

/* The mode that a value of the i-th guard calls for. */
static double side_of(const Sim *sim, size_t i, double value)
{
    if (i != NOT_FOUND && guard_at(sim, i)->direction == GUARD_COUNTING)
        return floor(value);
    return fabs(value) < DBL_MIN ? 0 : op_apply(OP_SIGN, value, 0);
}

static bool is_on_edge(Sim *sim, size_t i, double value, double t)
{
    double slack = edge_slack(sim, &sim->guards, i, t);
    return slack > 0 && fabs(value) <= slack;
}

/* A guard's value, with one that is on its edge made exact. */
static double settled_value(Sim *sim, size_t i, double t)
{
    double value = monitor_value(&sim->guards, sim, i, t);
    return is_on_edge(sim, i, value, t) ? edge_value(guard_at(sim, i)) : value;
}

void events_release_modes(Sim *sim)
{
    for (size_t i = 0; i < guard_count(sim); i++)
        if (is_switch(sim, i))
            sim->instance.modes[guard_at(sim, i)->index] = NAN;
}

void events_hold_modes(Sim *sim)
{
    sim_forget_samples(sim);
    for (size_t i = 0; i < guard_count(sim); i++)
        if (is_switch(sim, i) && monitor_is_live(&sim->guards, i))
            sim->instance.modes[guard_at(sim, i)->index] =
                side_of(sim, i, settled_value(sim, i, sim->status.now));
}

static void stop_at(Sim *sim, double t, size_t index)
{
    const Comparison *stop = &sim->instance.system->model->stops.items[index];
    Error cause;
    error_set(&cause, "%s%s", *stop->why ? "" : "stopped, since ",
              *stop->why ? stop->why : stop->text);
    sim_end_at(sim, t, SIM_STOPPED, &cause);
}

void events_check_stops(Sim *sim)
{
    double now = sim->status.now;
    for (size_t i = guard_count(sim); i-- > 0;)
        if (guard_at(sim, i)->action == GUARD_STOP && settled_value(sim, i, now) > 0)
            stop_at(sim, now, guard_at(sim, i)->index);
}

Interval events_band(const Sim *sim, size_t guard)
{
    if (!is_switch(sim, guard))
        return monitor_is_live(&sim->guards, guard) ? BAND_NOT_POSITIVE : INTERVAL_ENTIRE;
    double mode = sim->instance.modes[guard_at(sim, guard)->index];
    if (guard_at(sim, guard)->direction == GUARD_COUNTING && !isnan(mode))
        return (Interval){mode, fmax(mode, nextafter(mode + 1, mode))};
    /* A rule that rests on its edge is armed already, and is only to be told of a rise. */
    if (mode == 0 && guard_at(sim, guard)->edge != EDGE_NONE && sim->instance.dynamics.slack)
        return BAND_NOT_POSITIVE;
    if (mode == 0)
        return (Interval){DBL_TRUE_MIN - DBL_MIN, DBL_MIN - DBL_TRUE_MIN};
    return mode > 0 ? BAND_POSITIVE : mode < 0 ? BAND_NEGATIVE : INTERVAL_ENTIRE;
}

/* Past its event, a step follows a motion that never happens. If that dwarfs the true one, then so
 * do its errors. */
static bool overshoots(Sim *sim, double t)
{
    const IntegratorState *state = &sim->integrator->state;
    if (t - sim->status.from > sim->status.step / MOST_OVERSHOOT)
        return false;
    for (size_t i = 0; i < sim->integrator->layout->size; i++)
        if (fabs(state->y[1][i]) >
            MOST_OVERSHOOT * fmax(state->largest[i], fabs(integrator_value(sim->integrator, i, t))))
            return true;
    return false;
}

/* Drops the latest step, so that the next is only twice as long as it takes to reach t. */
static void retake_step(Sim *sim, double t)
{
    Integrator *integrator = sim->integrator;
    double from = sim->status.to = sim->status.from;
    controller_halve(integrator->state.controller, (StepSpan){t, 4 * (t - from)}, integrator->dt);
    integrator_truncate(integrator, from);
    integrator_restart(integrator);
    sim_forget_samples(sim);
}

void events_find(Sim *sim)
{
    RunStatus *status = &sim->status;
    if (guard_count(sim) == 0)
        return;
    Crossing first = {.kind = CROSSING_NONE, .t = status->to};
    size_t fired = NOT_FOUND;
    double at_edge = first.t;
    if (sim->instance.dynamics.is_hybrid)
        monitor_prepare(&sim->guards, sim, sim->instance.modes);
    bound_over_step(sim, &sim->guards.set->tape, sim->guards.nodes);
    for (size_t i = 0; i < guard_count(sim); i++)
        sim->is_near[i] = !monitor_stays_within(&sim->guards, i, events_band(sim, i));
    for (size_t i = 0; i < guard_count(sim); i++) {
        if (!sim->is_near[i])
            continue;
        CrossingQuery query = {i,
                               events_band(sim, i),
                               {status->from, first.t},
                               .widen = guard_at(sim, i)->action == GUARD_TRANSITION};
        EdgeCrossing found =
            edge_find_crossing(sim, &sim->guards, query, is_switch(sim, i) ? RULE_SLACKS : 1);
        if (found.crossing.kind != CROSSING_NONE &&
            (found.cleared < first.t || fired == NOT_FOUND)) {
            first = found.crossing;
            at_edge = first.t;
            first.t = found.cleared;
            fired = first.kind == CROSSING_UNFINISHED ? NOT_FOUND : i;
        }
    }
    if (fired != NOT_FOUND && first.t - status->from > instant(sim) && overshoots(sim, first.t)) {
        retake_step(sim, first.t);
    } else if (fired != NOT_FOUND && guard_at(sim, fired)->action == GUARD_STOP) {
        stop_at(sim, at_edge, guard_at(sim, fired)->index);
    } else if (first.kind != CROSSING_NONE) {
        status->to = first.t;
        status->cut = (Cut){true, fired, side_of(sim, fired, first.value)};
    }
}

static void copy_modes(Sim *sim)
{
    memcpy(sim->new_modes, sim->instance.modes,
           sim->integrator->layout->modes.count * sizeof *sim->new_modes);
}

/* Gives a switch its new side if the value is outside its band, and returns whether it is. */
static bool follow(Sim *sim, size_t i, double value)
{
    bool is_outside = !isnan(value) && !interval_contains(events_band(sim, i), value);
    if (is_outside)
        sim->new_modes[guard_at(sim, i)->index] = side_of(sim, i, value);
    return is_outside;
}

/* Switches that have reached their edges together change together. */
static void choose_modes(Sim *sim, Cut cut)
{
    copy_modes(sim);
    for (size_t i = 0; i < guard_count(sim); i++) {
        if (!is_switch(sim, i))
            continue;
        double value = monitor_value(&sim->guards, sim, i, sim->status.to);
        bool holds = sim->instance.modes[guard_at(sim, i)->index] > 0;
        bool stays = holds == (guard_at(sim, i)->edge == EDGE_CLOSED) &&
                     is_on_edge(sim, i, value, sim->status.to);
        follow(sim, i, i == cut.guard ? cut.side : stays ? edge_value(guard_at(sim, i)) : value);
        if (sim->instance.dynamics.is_hybrid) {
            double change = value - monitor_value(&sim->guards, sim, i, sim->status.from);
            sim->readings[i] = (struct SwitchReading){value, ROUNDED_SHARE * fabs(change)};
        }
    }
}

/* Returns a switch that the state has jumped over, or NOT_FOUND. */
static size_t choose_modes_after_jump(Sim *sim)
{
    size_t passed = NOT_FOUND;
    copy_modes(sim);
    for (size_t i = 0; i < guard_count(sim); i++) {
        if (!is_switch(sim, i))
            continue;
        struct SwitchReading *reading = &sim->readings[i];
        double value = monitor_value(&sim->guards, sim, i, sim->status.to);
        bool has_moved = !(fabs(value - reading->value) <= reading->noise) ||
                         (value == 0 && reading->value != 0);
        reading->value = value;
        if (has_moved && follow(sim, i, settled_value(sim, i, sim->status.to)))
            passed = i;
    }
    return passed;
}

/* Whether the switches throw the motion back and forth with no time passing. */
static bool chatters(Sim *sim)
{
    RunStatus *status = &sim->status;
    bool at_once =
        status->to - status->last_transition < fmax(instant(sim), INSTANT_SHARE * status->step);
    status->instant_transitions = at_once ? status->instant_transitions + 1 : 0;
    status->last_transition = status->to;
    return status->instant_transitions > MOST_INSTANT_TRANSITIONS + 2 * guard_count(sim);
}

/* A jump may set off other switches, and so further transitions. */
static bool transit(Sim *sim, Transition transition, Error *error)
{
    const Dynamics *dynamics = &sim->instance.dynamics;
    const IntegratorState *state = &sim->integrator->state;
    for (;;) {
        TransitionResult result = dynamics->transition(dynamics->context, sim->status.to,
                                                       state->y[1], &transition, error);
        sim_forget_samples(sim);
        if (result == TRANSITION_FAILED)
            return false;
        if (transition.endless && (sim->integrator->dt == 0 || transition.after_jump))
            return driver_refuse_chatter(sim, error);
        if (!driver_restart(sim, error))
            return false;
        if (result == TRANSITION_SMOOTH)
            return true;
        /* Impacts may come as quickly as they like, so long as time passes. */
        state->controller->crawling = 0;
        size_t passed = choose_modes_after_jump(sim);
        if (passed == NOT_FOUND)
            return true;
        transition = (Transition){sim->new_modes, passed, true, chatters(sim)};
    }
}

bool events_pass_cut(Sim *sim, Error *error)
{
    Integrator *integrator = sim->integrator;
    Cut cut = sim->status.cut;
    double t = sim->status.to;
    sim->status.cut.pending = false;
    sim->instance.events.count = 0;
    sim_sample(sim, t);
    ledger_check(sim, false);
    choose_modes(sim, cut);
    if (t > sim->status.from)
        controller_cut(integrator->state.controller, t);
    integrator_truncate(integrator, t);
    sim->status.from = t;
    bool endless = cut.guard != NOT_FOUND && chatters(sim);
    /* A fixed step can ride it out, with the switch let go. */
    if (endless && is_switch(sim, cut.guard) && integrator->dt > 0)
        sim->new_modes[guard_at(sim, cut.guard)->index] = NAN;
    if (!transit(sim, (Transition){sim->new_modes, cut.guard, false, endless}, error))
        return false;
    sim_sample(sim, t);
    ledger_check(sim, true);
    return true;
}

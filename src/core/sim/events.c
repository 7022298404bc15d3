#include "core/sim/events.h"

#include <string.h>

#include "core/sim/crossing.h"
#include "core/sim/driver.h"
#include "core/sim/ledger.h"

/* A transition that comes within this share of a step of the last has come at once. */
#define INSTANT_SHARE 1e-9

/* So many of those in a row, beyond two for each guard, will never end. */
enum { MOST_INSTANT_TRANSITIONS = 32 };

/* A step may be this many times too long for its event, or change the state this many times too
 * much. */
enum { MOST_OVERSHOOT = 16 };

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

void events_release_modes(Sim *sim)
{
    for (size_t i = 0; i < guard_count(sim); i++)
        if (is_switch(sim, i))
            sim->instance.modes[guard_at(sim, i)->index] = NAN;
}

void events_hold_modes(Sim *sim)
{
    sim->sampled = NAN;
    for (size_t i = 0; i < guard_count(sim); i++)
        if (is_switch(sim, i) && monitor_is_live(&sim->guards, i))
            sim->instance.modes[guard_at(sim, i)->index] =
                side_of(sim, i, monitor_value(&sim->guards, sim, i, sim->status.now));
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
        if (guard_at(sim, i)->action == GUARD_STOP && monitor_value(&sim->guards, sim, i, now) > 0)
            stop_at(sim, now, guard_at(sim, i)->index);
}

Interval events_band(const Sim *sim, size_t guard)
{
    if (!is_switch(sim, guard))
        return BAND_NOT_POSITIVE;
    double mode = sim->instance.modes[guard_at(sim, guard)->index];
    if (guard_at(sim, guard)->direction == GUARD_COUNTING && !isnan(mode))
        return (Interval){mode, fmax(mode, nextafter(mode + 1, mode))};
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
    sim->sampled = NAN;
}

void events_find(Sim *sim)
{
    RunStatus *status = &sim->status;
    if (guard_count(sim) == 0)
        return;
    Crossing first = {.kind = CROSSING_NONE, .t = status->to};
    size_t fired = NOT_FOUND;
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
        Crossing crossing = crossing_find(sim, &sim->guards, query);
        if (crossing.kind != CROSSING_NONE && (crossing.t < first.t || fired == NOT_FOUND)) {
            first = crossing;
            fired = crossing.kind == CROSSING_UNFINISHED ? NOT_FOUND : i;
        }
    }
    if (fired != NOT_FOUND && first.t - status->from > instant(sim) && overshoots(sim, first.t)) {
        retake_step(sim, first.t);
    } else if (fired != NOT_FOUND && guard_at(sim, fired)->action == GUARD_STOP) {
        stop_at(sim, first.t, guard_at(sim, fired)->index);
    } else if (first.kind != CROSSING_NONE) {
        status->to = first.t;
        status->cut = (Cut){true, fired, side_of(sim, fired, first.value)};
    }
}

/* Switches that have reached their edges together change together. */
static void choose_modes(Sim *sim, Cut cut)
{
    memcpy(sim->new_modes, sim->instance.modes,
           sim->integrator->layout->modes.count * sizeof *sim->new_modes);
    for (size_t i = 0; i < guard_count(sim); i++) {
        if (!is_switch(sim, i))
            continue;
        double value =
            i == cut.guard ? cut.side : monitor_value(&sim->guards, sim, i, sim->status.to);
        if (!isnan(value) && !interval_contains(events_band(sim, i), value))
            sim->new_modes[guard_at(sim, i)->index] = side_of(sim, i, value);
    }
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

bool events_pass_cut(Sim *sim, Error *error)
{
    Integrator *integrator = sim->integrator;
    const Dynamics *dynamics = integrator->dynamics;
    Cut cut = sim->status.cut;
    double t = sim->status.to;
    sim->status.cut.pending = false;
    sim_sample(sim, t);
    ledger_check(sim, false);
    choose_modes(sim, cut);
    controller_cut(integrator->state.controller, t);
    integrator_truncate(integrator, t);
    if (cut.guard != NOT_FOUND && chatters(sim)) {
        if (integrator->dt == 0)
            return driver_refuse_chatter(sim, error);
        /* A fixed step can ride it out, with the switch let go. */
        sim->new_modes[guard_at(sim, cut.guard)->index] = NAN;
    }
    if (dynamics->transition)
        dynamics->transition(dynamics->context, t, integrator->state.y[1], sim->new_modes);
    if (!driver_restart(sim, error))
        return false;
    sim_sample(sim, t);
    ledger_check(sim, true);
    return true;
}

/* Moving a running copy on, step by step, and finding its stops and triggers in time. */
#include "core/system/engine.h"

#include <math.h>

#include "core/sim/condition.h"

void sim_sample(Sim *sim, double t)
{
    if (sim->sampled == t)
        return;
    sim->system->engine->sample(sim, t);
    sim->values[0] = sim->sampled = t;
    sim->values[sim->work_value] += sim->status.edit_work;
}

bool sim_check_values(Sim *sim, Error *error)
{
    size_t bad = isfinite(sim->values[sim->kinetic_value]) ? NOT_FOUND : sim->energy_value;
    for (size_t i = sim->columns.count; i-- > 0;)
        if (sim->columns.items[i].role != COLUMN_WATCH && !isfinite(sim->values[i]))
            bad = i;
    if (bad == NOT_FOUND)
        return true;
    const Engine *engine = sim->system->engine;
    if (!engine->diagnose || engine->diagnose(sim, sim->values[0], sim->values + 1, error))
        error_set(error, "the value of '%s' is no longer finite", sim->columns.items[bad].name);
    return false;
}

/* Makes `ending` await at the end of the step. */
static void end_at(Sim *sim, double t, Outcome ending, const Error *cause)
{
    sim->ending = *cause;
    error_at_time(&sim->ending, ERROR_MOTION, t);
    sim->status.to = t;
    sim->status.ending = ending;
}

void sim_observe(Sim *sim, double t)
{
    RunStatus *status = &sim->status;
    Error cause;
    sim_sample(sim, t);
    status->now = t;
    if (!sim_check_values(sim, &cause)) {
        end_at(sim, t, SIM_FAILED, &cause);
        for (size_t i = 0; i <= sim->columns.count + sim->system->model->stops.count; i++)
            sim->values[i] = isfinite(sim->values[i]) ? sim->values[i] : 0;
        return;
    }
    double kinetic = sim->values[sim->kinetic_value];
    status->peak_kinetic = fmax(status->peak_kinetic, kinetic);
    if (sim->potential_value != NOT_FOUND) {
        double potential = sim->values[sim->potential_value];
        double gap = fabs(kinetic + potential - sim->values[sim->energy_value]);
        status->jacobi |= gap > 1e-9 * (status->peak_kinetic + fabs(potential));
    }
}

static void stop_at(Sim *sim, double t, size_t index)
{
    const Comparison *stop = &sim->system->model->stops.items[index];
    Error cause;
    error_set(&cause, "%s%s", *stop->why ? "" : "stopped, since ",
              *stop->why ? stop->why : stop->text);
    end_at(sim, t, SIM_STOPPED, &cause);
}

void sim_arm_stops(Sim *sim)
{
    double now = sim->status.now;
    sim_observe(sim, now);
    for (size_t i = sim->system->model->stops.count; i-- > 0;) {
        sim->stop_wires[i] = (Tripwire){now, sim->values[sim->columns.count + i], 0};
        if (sim->stop_wires[i].margin > 0)
            stop_at(sim, now, i);
    }
}

typedef struct {
    Sim *sim;
    const Trigger *trigger;
    size_t stop;
} Probe;

static double stop_margin(void *context, double t)
{
    const Probe *probe = context;
    sim_sample(probe->sim, t);
    return probe->sim->values[probe->sim->columns.count + probe->stop];
}

static void watch_stops(Sim *sim)
{
    double end = sim->status.to;
    for (size_t i = 0; i < sim->system->model->stops.count; i++) {
        Probe probe = {.sim = sim, .stop = i};
        double margin = stop_margin(&probe, end);
        double when;
        if (tripwire_locate(sim->stop_wires[i], end, margin, (Margin){stop_margin, &probe},
                            &when) &&
            (when < sim->status.to || sim->status.ending == SIM_BUSY))
            stop_at(sim, when, i);
        sim->stop_wires[i] = tripwire_moved(sim->stop_wires[i], end, margin);
    }
}

static void take_step(Sim *sim)
{
    RunStatus *status = &sim->status;
    Error cause;
    double end;
    sim->sampled = NAN;
    status->from = status->to;
    if (!sim->system->engine->step(sim, &end, &cause)) {
        end_at(sim, status->to, SIM_FAILED, &cause);
        return;
    }
    status->to = end;
    status->step = end - status->from;
    watch_stops(sim);
}

static double trigger_margin_at(void *context, double t)
{
    const Probe *probe = context;
    sim_sample(probe->sim, t);
    return trigger_margin(probe->trigger, probe->sim);
}

/* Looks at the rest of the step. The wire stays behind a trip that lies beyond `until`, so that the
 * same one is found again, to the bit, however the time is cut up. */
static bool trips(Sim *sim, Trigger *trigger, double until, double *when)
{
    Probe probe = {.sim = sim, .trigger = trigger};
    RunStatus *status = &sim->status;
    if (!trigger->primed) {
        trigger_prime(trigger, sim);
        trigger->wire = (Tripwire){status->now, trigger_margin_at(&probe, status->now), 0};
        *when = status->now;
        if (trigger_holds_at_once(trigger))
            return true;
    }
    if (trigger->wire.time >= status->to)
        return false;
    double margin = trigger_margin_at(&probe, status->to);
    if (trigger_wrapped(trigger, margin)) {
        trigger->wire = (Tripwire){status->to, margin, 0};
        return false;
    }
    if (!tripwire_locate(trigger->wire, status->to, margin, (Margin){trigger_margin_at, &probe},
                         when)) {
        trigger->wire = tripwire_moved(trigger->wire, status->to, margin);
        return false;
    }
    if (*when <= until)
        trigger->wire = (Tripwire){*when, trigger_margin_at(&probe, *when), 0};
    return *when <= until;
}

static Outcome arrive(Sim *sim, double t, Outcome outcome)
{
    sim_observe(sim, t);
    bool ended = sim->status.ending != SIM_BUSY && t >= sim->status.to;
    bool failed = ended && sim->status.ending == SIM_FAILED;
    return failed || (ended && outcome != SIM_TRIPPED) ? sim->status.ending : outcome;
}

Outcome sim_advance(Sim *sim, double until, Trigger *trigger, size_t *budget)
{
    RunStatus *status = &sim->status;
    until = fmax(until, status->now);
    for (;;) {
        double when;
        if (trigger && trips(sim, trigger, until, &when))
            return arrive(sim, when, SIM_TRIPPED);
        if (until <= status->to || status->ending != SIM_BUSY)
            return arrive(sim, fmin(until, status->to), SIM_REACHED);
        if (budget && *budget == 0)
            return arrive(sim, status->to, SIM_BUSY);
        if (budget)
            *budget -= *budget < sim->step_cost ? *budget : sim->step_cost;
        take_step(sim);
    }
}

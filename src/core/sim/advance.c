/* Moving a running copy on, step by step. */
#include <string.h>

#include "core/sim/driver.h"
#include "core/sim/events.h"
#include "core/sim/ledger.h"
#include "core/sim/trigger_search.h"

void sim_sample(Sim *sim, double t)
{
    Instance *instance = &sim->instance;
    if (sim->sampled == t)
        return;
    if (sim->integrator)
        driver_sample(sim, t);
    else
        sim_engine(sim)->scheme->sample(instance, t);
    instance->values[0] = sim->sampled = t;
    instance->values[instance->places.work] += sim->status.edits;
}

const double *sim_recall(Sim *sim, double t)
{
    size_t width = sim->instance.columns.count;
    for (size_t i = 0; i < sim->kept.total && i < KEPT_SAMPLES; i++)
        if (sim->kept.times[i] == t)
            return sim->kept.values + i * width;
    sim_sample(sim, t);
    size_t place = sim->kept.total++ % KEPT_SAMPLES;
    sim->kept.times[place] = t;
    return memcpy(sim->kept.values + place * width, sim->instance.values, width * sizeof(double));
}

bool sim_check_values(Sim *sim, Error *error)
{
    Instance *instance = &sim->instance;
    const double *values = instance->values;
    size_t bad = isfinite(values[instance->places.kinetic]) ? NOT_FOUND : instance->places.energy;
    for (size_t i = instance->columns.count; i-- > 0;)
        if (instance->columns.items[i].role != COLUMN_WATCH && !isfinite(values[i]))
            bad = i;
    if (bad == NOT_FOUND)
        return true;
    const Engine *engine = sim_engine(sim);
    if (!engine->diagnose || engine->diagnose(instance, sim->sampled, sim->y, error))
        error_set(error, "the value of '%s' is no longer finite",
                  instance->columns.items[bad].name);
    return false;
}

void sim_end_at(Sim *sim, double t, Outcome ending, const Error *cause)
{
    sim->ending = *cause;
    error_at_time(&sim->ending, ERROR_MOTION, t);
    sim->status.to = t;
    sim->status.ending = ending;
}

void sim_observe(Sim *sim, double t)
{
    double *values = sim->instance.values;
    Error cause;
    sim_sample(sim, t);
    sim->status.now = t;
    if (sim_check_values(sim, &cause)) {
        ledger_check(sim, false);
        return;
    }
    sim_end_at(sim, t, SIM_FAILED, &cause);
    for (size_t i = 0; i <= sim->instance.columns.count; i++)
        values[i] = isfinite(values[i]) ? values[i] : 0;
}

/* Takes the next step, and cuts it at its first event. */
static void take_step(Sim *sim)
{
    RunStatus *status = &sim->status;
    Error cause;
    double end = status->from = status->to;
    bool taken = sim->integrator ? driver_step(sim, &end, &cause)
                                 : sim_engine(sim)->scheme->step(&sim->instance, &end, &cause);
    sim_forget_samples(sim);
    if (!taken) {
        sim_end_at(sim, status->to, SIM_FAILED, &cause);
        return;
    }
    status->to = end;
    status->step = end - status->from;
    events_find(sim);
}

static Outcome return_at(Sim *sim, double t, Outcome outcome)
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
        double clear = status->to;
        if (trigger && trigger_search(trigger, sim, until, budget, &clear))
            return return_at(sim, clear, SIM_TRIPPED);
        if (until <= clear || (clear == status->to && status->ending != SIM_BUSY))
            return return_at(sim, fmin(until, clear), SIM_REACHED);
        if (!budget_remains(budget))
            return return_at(sim, clear, SIM_BUSY);
        budget_spend(budget, sim->step_cost);
        Error cause;
        bool is_cut = status->cut.pending;
        bool trips = is_cut && trigger && trigger_meets_cut(trigger, sim);
        if (is_cut && !events_pass_cut(sim, &cause))
            sim_end_at(sim, status->to, SIM_FAILED, &cause);
        else if (trips ||
                 (is_cut && trigger && trigger->reports_events && sim->instance.events.count > 0))
            return return_at(sim, status->to, SIM_TRIPPED);
        else
            take_step(sim);
    }
}

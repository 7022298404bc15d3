#include "core/sim/ledger.h"

#include <float.h>

#include "core/ode/noise.h"

/* As shares of the energy in play. Errors are taken to add up, step by step, with this to spare;
 * but less than the first is never worth a word, and more than the second always is. A fixed step
 * has no tolerance, and is held to the second. */
#define FINEST_ACCURACY 1e-7
#define COARSEST_ACCURACY 1e-3
#define ERROR_PER_TOLERANCE 10

enum { LEAST_ROUNDINGS = 64 };

/* Beyond this share, the energy is not T + V. */
#define JACOBI_GAP 1e-9

double ledger_balance(const Sim *sim)
{
    const Instance *instance = &sim->instance;
    return instance->values[instance->places.energy] - instance->values[instance->places.work];
}

static double steps_taken(const Sim *sim)
{
    return sim->integrator ? sim->integrator->state.controller->total : 0;
}

static double accuracy_asked(const Sim *sim)
{
    if (!sim->integrator)
        return sim_engine(sim)->scheme->accuracy;
    if (sim->integrator->dt > 0)
        return COARSEST_ACCURACY;
    double each = ERROR_PER_TOLERANCE * sim->integrator->tolerance;
    return fmax(fmax(FINEST_ACCURACY, each), fmin(each * steps_taken(sim), COARSEST_ACCURACY));
}

/* The samples may have missed the quickest moments, which the steps have not. */
static double energy_in_play(const Sim *sim)
{
    double scale = sim->status.peak_kinetic;
    if (!sim->integrator)
        return fmax(scale, fabs(sim->instance.values[sim->instance.places.work]));
    const Layout *layout = sim->integrator->layout;
    const IntegratorState *state = &sim->integrator->state;
    for (size_t i = 0; i < layout->v.count; i++)
        scale = fmax(scale, pow(state->weight[i] * state->largest[layout->v.first + i], 2) / 2);
    for (size_t i = layout->ledger.first; i < slice_end(layout->ledger); i++)
        scale = fmax(scale, fmax(state->largest[i], fabs(sim->y[i])));
    return scale;
}

static double allow_for_rounding(Sim *sim)
{
    RunStatus *status = &sim->status;
    const Engine *engine = sim_engine(sim);
    double size = fabs(status->first_balance) + fabs(status->edits) + fabs(ledger_balance(sim));
    if (engine->energy_rounding)
        size = fmax(size, engine->energy_rounding(&sim->instance));
    status->rounding = fmax(status->rounding, size);
    double allowed =
        DBL_EPSILON * status->rounding * (LEAST_ROUNDINGS + steps_taken(sim)) + sqrt(DBL_MIN);
    Integrator *integrator = sim->integrator;
    if (!integrator)
        return allowed;
    double power = noise_in_power(integrator, noise_find_load(integrator),
                                  integrator->state.controller->longest_of_all);
    double t = sim->sampled;
    sim->sampled = NAN; /* the engine has been elsewhere */
    sim_sample(sim, t);
    return allowed + LEAST_ROUNDINGS * power * t;
}

void ledger_check(Sim *sim, bool after_jump)
{
    RunStatus *status = &sim->status;
    const double *values = sim->instance.values;
    const ColumnLayout *places = &sim->instance.places;
    status->peak_kinetic = fmax(status->peak_kinetic, values[places->kinetic]);
    if (places->potential != NOT_FOUND) {
        double potential = values[places->potential];
        double gap = fabs(values[places->kinetic] + potential - values[places->energy]);
        status->jacobi |= gap > JACOBI_GAP * (status->peak_kinetic + fabs(potential));
    }

    double drift = ledger_balance(sim) - status->first_balance;
    status->accuracy = fmax(status->accuracy, accuracy_asked(sim));
    /* What strayed while the motion had barely begun no longer counts. */
    if (fabs(status->drift.size) < FINEST_ACCURACY * status->peak_kinetic)
        status->drift.size = 0;
    if (!(fabs(drift) > fmax(status->accuracy * status->peak_kinetic, fabs(status->drift.size))))
        return;
    if (status->drift.size == 0) {
        if (fabs(drift) <= status->accuracy * energy_in_play(sim) + allow_for_rounding(sim))
            return;
        status->drift.since = sim->sampled;
        status->drift.by_jump = after_jump;
    }
    status->drift.size = drift;
}

/* The terms of the energy move far more than their sum, so intervals on its formula say little. But
 * it leaves its chord only as the accounts leave theirs. */
Interval ledger_range(Sim *sim, size_t column)
{
    const ColumnLayout *places = &sim->instance.places;
    if (column != places->energy && column != places->work)
        return INTERVAL_ENTIRE;
    const IntegratorState *state = &sim->integrator->state;
    Interval accounts[ACCOUNT_COUNT];
    double sag = 0;
    for (Account account = 0; account < ACCOUNT_COUNT; account++) {
        size_t index = sim->integrator->layout->ledger.first + account;
        accounts[account] = integrator_range(sim->integrator, index);
        sag += fmin(state->y[0][index], state->y[1][index]) - accounts[account].low;
    }
    if (column == places->work)
        return (Interval){
            (accounts[ACCOUNT_DRIVING].low - accounts[ACCOUNT_HEAT].high) + sim->status.edits,
            (accounts[ACCOUNT_DRIVING].high - accounts[ACCOUNT_HEAT].low) + sim->status.edits};
    double ends[2];
    for (size_t end = 0; end < 2; end++) {
        sim_sample(sim, end ? state->controller->to : state->controller->from);
        ends[end] = sim->instance.values[column];
    }
    Interval chord = interval_of(ends[0], ends[1]);
    return isfinite(ends[1] - ends[0]) ? (Interval){chord.low - sag, chord.high + sag}
                                       : INTERVAL_ENTIRE;
}

Ledger sim_ledger(const Sim *sim)
{
    const RunStatus *status = &sim->status;
    const double *values = sim->instance.values;
    const ColumnLayout *places = &sim->instance.places;
    Ledger ledger = {.kinetic = values[places->kinetic],
                     .energy = values[places->energy],
                     .work = values[places->work],
                     .edits = status->edits,
                     .jacobi = status->jacobi};
    ledger.potential =
        places->potential == NOT_FOUND ? ledger.energy - ledger.kinetic : values[places->potential];
    ledger.heat = sim->integrator ? sim->y[sim->integrator->layout->ledger.first + ACCOUNT_HEAT]
                                  : ledger.edits - ledger.work;
    double error = fabs(ledger_balance(sim) - status->first_balance) / status->peak_kinetic;
    ledger.error = isfinite(error) ? error : 0;
    return ledger;
}

static const char *likely_cause(const Sim *sim)
{
    if (sim->status.drift.by_jump)
        return "it jumped at an event, as it does if T is not quadratic in the rates, or L jumps "
               "with one";
    if (sim->instance.stepping.method == METHOD_EULER)
        return "Euler's method does not keep the energy";
    if (!sim->integrator || sim->integrator->dt > 0)
        return "the step is too long: choose a shorter --dt";
    if (sim_constraint_count(sim) > 0)
        return "the constraints may be close to singular; try a smaller --tol";
    return "the motion may have come close to a singularity; try a smaller --tol";
}

bool sim_drift(const Sim *sim, Error *warning)
{
    const RunStatus *status = &sim->status;
    if (status->drift.size == 0)
        return false;
    const char *unit = sim->instance.columns.items[sim->instance.places.energy].unit.name;
    error_set(warning, "energy - work is not kept, and strays by %.3g%s%s: %s", status->drift.size,
              *unit ? " " : "", unit, likely_cause(sim));
    error_at_time(warning, ERROR_LEDGER, status->drift.since);
    return true;
}

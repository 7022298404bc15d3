/* Kinetic damping: a copy is let go from rest, and stopped each time its kinetic energy peaks. That
 * needs nothing but the motion, so it also serves with constraints and contacts. */
#include "lab/potential_well.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "draw/must.h"
#include "lab/key_budget.h"

enum { ALLOWANCE = KEY_BUDGET / 5, LEAST_STEPS = 100, MOST_FALLS = 60 };

static const double tolerance = 1e-7, end_of_time = 1e18;

/* A peak that is this share of the highest shows in none of the panel's digits. */
static const double settled = 1e-7;

/* Returns the peak of the kinetic energy, or nan if the fall does not end. */
static double fall_from_rest(Sim *sim, double *phase, size_t *budget)
{
    Error ignored;
    memcpy(phase, sim_phase(sim), sim_degrees(sim) * sizeof *phase);
    if (!sim_place(sim, phase, &ignored))
        return NAN;
    for (double peak = 0; *budget > 0;) {
        size_t one_step = 1;
        if (sim_advance(sim, end_of_time, NULL, &one_step) != SIM_BUSY)
            return NAN;
        budget_spend(budget, 2 * sim_step_cost(sim)); /* to read the ledger costs as much again */
        double kinetic = sim_ledger(sim).kinetic;
        if (kinetic <= peak)
            return peak;
        peak = kinetic;
    }
    return NAN;
}

static double descend(Sim *sim)
{
    double *phase = must(array_new(2 * sim_degrees(sim), sizeof *phase));
    size_t budget = ALLOWANCE;
    double highest = 0, peak = INFINITY;
    for (int falls = 0; falls < MOST_FALLS && peak > settled * highest; falls++) {
        peak = fall_from_rest(sim, phase, &budget);
        highest = fmax(highest, peak);
    }
    free(phase);
    return peak <= settled * highest ? sim_ledger(sim).potential : NAN;
}

double potential_well_bottom(const Sim *sim)
{
    if (sim_degrees(sim) == 0)
        return 0;
    if (sim_depends_on_time(sim) || sim_step_cost(sim) > ALLOWANCE / LEAST_STEPS)
        return NAN;
    Error ignored;
    Sim *copy = sim_clone(sim);
    bool is_ready = copy && sim_set_stepping(copy, (Stepping){.tolerance = tolerance}, &ignored);
    double bottom = is_ready ? descend(copy) : NAN;
    sim_free(copy);
    return bottom;
}

#include "lab/bounds_lookahead.h"

#include <math.h>

#include "draw/must.h"
#include "lab/budget.h"

/* It looks 6 and 40 of the user's seconds ahead, or as far as a fifth of a second of work goes. */
enum { SOON_SAMPLES = 200, ALL_SAMPLES = 1300, ALLOWANCE = 200000000 };

/* Not a round number, lest it meet a driven system always in the same phase. */
static const double sample_interval = 0.0307;

/* Steady drift doubles its reach in twice the time, and bounded motion adds little. */
static const double drift_growth = 1.6;

Reach reach_of(const Sim *sim, const Scene *scene)
{
    Ledger ledger = sim_ledger(sim);
    return (Reach){hull_of(scene), ledger.kinetic, ledger.potential, ledger.potential};
}

void reach_merge(Reach *reach, const Reach *other)
{
    hull_merge(&reach->hull, &other->hull);
    reach->most_kinetic = fmax(reach->most_kinetic, other->most_kinetic);
    reach->least_potential = fmin(reach->least_potential, other->least_potential);
    reach->most_potential = fmax(reach->most_potential, other->most_potential);
}

void scout_send(Scout *scout, const Sim *sim, const Scene *scene, double pace)
{
    sim_free(scout->sim);
    Reach now = reach_of(sim, scene);
    *scout = (Scout){.sim = must(sim_clone(sim)),
                     .scene = scout->scene,
                     .start = sim_time(sim),
                     .pace = pace,
                     .allowance = ALLOWANCE,
                     .soon = now,
                     .all = now};
}

void scout_destroy(Scout *scout)
{
    sim_free(scout->sim);
    scene_destroy(&scout->scene);
    *scout = (Scout){0};
}

static double sample_time(const Scout *scout, size_t sample)
{
    return scout->start + (double)sample * sample_interval * scout->pace;
}

static void take_sample(Scout *scout, size_t *budget)
{
    sim_draw(scout->sim, &scout->scene);
    budget_spend(budget, 1000 + 40 * scout->scene.points.count);
    Reach now = reach_of(scout->sim, &scout->scene);
    reach_merge(&scout->all, &now);
    if (++scout->samples <= SOON_SAMPLES)
        scout->soon = scout->all;
    if (scout->samples == ALL_SAMPLES / 2)
        scout->halfway_size = hull_size(&scout->all.hull);
}

bool scout_advance(Scout *scout, size_t *budget)
{
    while (scout->sim && *budget > 0) {
        size_t before = *budget;
        Outcome outcome =
            sim_advance(scout->sim, sample_time(scout, scout->samples + 1), NULL, budget);
        if (outcome == SIM_REACHED || outcome == SIM_STOPPED)
            take_sample(scout, budget);
        budget_spend(&scout->allowance, before - *budget);
        if (outcome == SIM_STOPPED || outcome == SIM_FAILED || scout->allowance == 0 ||
            scout->samples == ALL_SAMPLES) {
            double size = hull_size(&scout->all.hull);
            bool grew = scout->samples == ALL_SAMPLES && size > drift_growth * scout->halfway_size;
            bool blew_up = outcome == SIM_FAILED && size > 10 * hull_size(&scout->soon.hull);
            scout->drifts = grew || blew_up;
            sim_free(scout->sim);
            scout->sim = NULL;
            return true;
        }
    }
    return false;
}

const Reach *scout_report(const Scout *scout)
{
    return scout->sim || scout->drifts ? &scout->soon : &scout->all;
}

double scout_soon_until(const Scout *scout)
{
    return sample_time(scout, SOON_SAMPLES);
}

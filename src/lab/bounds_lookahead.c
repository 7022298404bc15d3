#include "lab/bounds_lookahead.h"

#include <math.h>

#include "lab/framing.h"
#include "lab/key_budget.h"
#include "lab/potential_well.h"

/* It looks 6 and 40 of the user's seconds ahead, or as far as a fifth of a second of work goes. */
enum { SOON_SAMPLES = 200, ALL_SAMPLES = 1300, ALLOWANCE = 200000000 };

/* With dearer steps than this it would learn nothing, and hold up a key. So it does not look. */
enum { LONGEST_STEP = ALLOWANCE / 20 };

/* Not a round number, lest it meet a driven system always in the same phase. */
static const double sample_interval = 0.0307;

/* Steady drift doubles its reach in twice the time, and bounded motion adds little. */
static const double drift_growth = 1.6;

MotionBounds bounds_of(const Sim *sim, const Scene *scene)
{
    Ledger ledger = sim_ledger(sim);
    Point anchor;
    Hull entourage = framing_anchor(scene, &anchor) > 0 ? hull_of_moving(scene, anchor) : (Hull){0};
    return (MotionBounds){hull_of(scene), entourage, ledger.kinetic, ledger.potential,
                          ledger.potential};
}

void bounds_merge(MotionBounds *reach, const MotionBounds *other)
{
    hull_merge(&reach->hull, &other->hull);
    hull_merge(&reach->entourage, &other->entourage);
    reach->most_kinetic = fmax(reach->most_kinetic, other->most_kinetic);
    reach->least_potential = fmin(reach->least_potential, other->least_potential);
    reach->most_potential = fmax(reach->most_potential, other->most_potential);
}

void lookahead_start(BoundsLookahead *lookahead, const Sim *sim, const Scene *scene,
                     double time_scale)
{
    sim_free(lookahead->sim);
    MotionBounds now = bounds_of(sim, scene);
    now.least_potential = fmin(now.least_potential, potential_well_bottom(sim));
    *lookahead =
        (BoundsLookahead){.sim = sim_step_cost(sim) <= LONGEST_STEP ? sim_clone(sim) : NULL,
                          .scene = lookahead->scene,
                          .start = sim_time(sim),
                          .time_scale = time_scale,
                          .allowance = ALLOWANCE,
                          .vectors = lookahead->vectors,
                          .vector_squares = pow(vectors_largest(scene, lookahead->vectors), 2),
                          .soon = now,
                          .all = now};
}

void lookahead_destroy(BoundsLookahead *lookahead)
{
    sim_free(lookahead->sim);
    scene_destroy(&lookahead->scene);
    *lookahead = (BoundsLookahead){0};
}

static double sample_time(const BoundsLookahead *lookahead, size_t sample)
{
    return lookahead->start + (double)sample * sample_interval * lookahead->time_scale;
}

static void take_sample(BoundsLookahead *lookahead, size_t *budget)
{
    Vectors vectors = lookahead->samples < SOON_SAMPLES ? lookahead->vectors : VECTORS_NONE;
    draw_for_vectors(lookahead->sim, vectors, lookahead->time_scale, &lookahead->scene);
    lookahead->vector_squares += pow(vectors_largest(&lookahead->scene, vectors), 2);
    budget_spend(budget, 1000 + 40 * lookahead->scene.points.count);
    MotionBounds now = bounds_of(lookahead->sim, &lookahead->scene);
    bounds_merge(&lookahead->all, &now);
    if (++lookahead->samples <= SOON_SAMPLES)
        lookahead->soon = lookahead->all;
    if (lookahead->samples == ALL_SAMPLES / 2)
        lookahead->halfway_size = hull_size(&lookahead->all.hull);
}

bool lookahead_advance(BoundsLookahead *lookahead, size_t *budget)
{
    while (lookahead->sim && *budget > 0) {
        size_t before = *budget;
        Outcome outcome = sim_advance(lookahead->sim,
                                      sample_time(lookahead, lookahead->samples + 1), NULL, budget);
        if (outcome == SIM_REACHED || outcome == SIM_STOPPED)
            take_sample(lookahead, budget);
        budget_spend(&lookahead->allowance, before - *budget);
        if (outcome == SIM_STOPPED || outcome == SIM_FAILED || lookahead->allowance == 0 ||
            lookahead->samples == ALL_SAMPLES) {
            double size = hull_size(&lookahead->all.hull);
            bool grew =
                lookahead->samples == ALL_SAMPLES && size > drift_growth * lookahead->halfway_size;
            bool blew_up = outcome == SIM_FAILED && size > 10 * hull_size(&lookahead->soon.hull);
            lookahead->drifts = grew || blew_up;
            sim_free(lookahead->sim);
            lookahead->sim = NULL;
            return true;
        }
    }
    return false;
}

const MotionBounds *lookahead_bounds(const BoundsLookahead *lookahead)
{
    return lookahead->sim || lookahead->drifts ? &lookahead->soon : &lookahead->all;
}

double lookahead_soon_until(const BoundsLookahead *lookahead)
{
    return sample_time(lookahead, SOON_SAMPLES);
}

/* The root mean square, since a greatest value would let one jolt shrink every other arrow. */
double lookahead_usual_vector(const BoundsLookahead *lookahead)
{
    return sqrt(lookahead->vector_squares / (1 + fmin((double)lookahead->samples, SOON_SAMPLES)));
}

void draw_for_vectors(Sim *sim, Vectors vectors, double time_scale, Scene *scene)
{
    if (vectors == VECTORS_VELOCITY || vectors == VECTORS_ACCELERATION)
        sim_draw_rates(sim, time_scale, scene);
    else
        sim_draw(sim, scene);
}

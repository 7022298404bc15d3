#include "core/sim/driver.h"

#include <string.h>

#include "core/ode/integrator.h"

/* An adaptive RK4 step takes 11 evaluations; this also covers the sums between them. */
enum { EVALUATIONS_PER_STEP = 12, STEP_OVERHEAD = 100 };

/* A close pass needs minute steps too, but only some thousands. */
enum { MOST_CRAWLING_REVIEWS = 200 };

static IntegratorState track_of(const Sim *sim)
{
    return track_view(sim->degrees, sim->state);
}

bool driver_create(Sim *sim, Ode ode, size_t evaluation_cost, Error *error)
{
    sim->degrees = ode.n;
    sim->state_size = track_size(ode.n);
    sim->step_cost = EVALUATIONS_PER_STEP * evaluation_cost + STEP_OVERHEAD;
    sim->integrator = integrator_new(ode);
    return sim->integrator || error_no_memory(error);
}

static bool explain_fault(Sim *sim, double t, const double *y, Error *error)
{
    const Engine *engine = sim->system->engine;
    for (size_t i = 0; y && i < 2 * sim->degrees; i++)
        if (!(fabs(y[i]) < 1e100))
            return error_set(error, "%s has grown without bound, and is no longer finite%s",
                             sim->columns.items[1 + i].name,
                             sim->stepping.dt > 0 ? ": a shorter --dt may help" : "");
    if (y && engine->diagnose && !engine->diagnose(sim, t, y, error))
        return false;
    return error_set(error, "the accelerations are no longer finite");
}

bool driver_resume(Sim *sim, Error *error)
{
    const Engine *engine = sim->system->engine;
    IntegratorState track = track_of(sim);
    double t = track.pace->to;
    if (engine->constrain && !engine->constrain(sim, t, track.y[1], error))
        return false;
    if (!integrator_resume(sim->integrator, &track))
        return explain_fault(sim, t, track.y[1], error);
    return true;
}

bool driver_start(Sim *sim, const double *phase, const double *inertia, Error *error)
{
    IntegratorState track = track_of(sim);
    integrator_start(sim->integrator, &track, phase, inertia);
    return driver_resume(sim, error) || error_at_time(error, ERROR_MOTION, 0);
}

static bool explain_crawl(Sim *sim, const IntegratorState *track, Error *error)
{
    const Engine *engine = sim->system->engine;
    const StepController *pace = track->pace;
    return !engine->explain_crawl ||
           engine->explain_crawl(sim, pace->to, track->y[1], pace->to - pace->from, error);
}

static bool refuse_short_step(Sim *sim, const IntegratorState *track, Error *error)
{
    if (!explain_crawl(sim, track, error))
        return false;
    size_t n = sim->degrees;
    size_t fastest = 0;
    for (size_t i = 0; i < n; i++)
        if (fabs(track->slope[1][i]) * track->weight[i] >
            fabs(track->slope[1][fastest]) * track->weight[fastest])
            fastest = i;
    return error_set(error,
                     "the step has shrunk to nothing: the motion is singular here, with %s = %.6g "
                     "and %s = %.6g",
                     sim->columns.items[1 + fastest].name, track->y[1][fastest],
                     sim->columns.items[1 + n + fastest].name, track->y[1][n + fastest]);
}

/* Now and then, makes sure that the steps are getting somewhere. Short steps alone may be a quick
 * oscillation; with many rejections among them they are kinks that come ever faster. */
static bool review(Sim *sim, const IntegratorState *track, Error *error)
{
    StepController *pace = track->pace;
    double mean_step = (pace->to - pace->reviewed) / pace->steps;
    bool struggling = pace->rejections > pace->steps / 5;
    pace->reviewed = pace->to;
    pace->steps = pace->rejections = 0;
    if (sim->stepping.dt > 0 || sim->stepping.method == METHOD_EULER)
        return true;
    if (!(mean_step > 1e-13 * pace->to))
        return refuse_short_step(sim, track, error);
    pace->crawling =
        mean_step < (struggling ? 1e-4 : 1e-6) * pace->longest ? pace->crawling + 1 : 0;
    if (pace->crawling > MOST_CRAWLING_REVIEWS)
        return error_set(error,
                         "the step has shrunk to %.1g s and stays there: some force is far too "
                         "stiff, or chatters; soften it, or fix the step with --dt",
                         mean_step);
    integrator_measure_noise(sim->integrator, &sim->stepping, track);
    return explain_crawl(sim, track, error);
}

bool driver_step(Sim *sim, double *end, Error *error)
{
    IntegratorState track = track_of(sim);
    if (track.pace->steps >= PACE_REVIEW_INTERVAL && !review(sim, &track, error))
        return false;
    StepResult result = integrator_step(sim->integrator, &sim->stepping, &track);
    *end = track.pace->to;
    if (result == STEP_TOO_SHORT)
        return refuse_short_step(sim, &track, error);
    if (result == STEP_TOO_LONG)
        return error_set(error, "the stages of gauss do not settle: choose a shorter --dt");
    if (result == STEP_NOT_FINITE) {
        double t;
        const double *y = integrator_find_fault(sim->integrator, &sim->stepping, &track, &t);
        return explain_fault(sim, t, y, error);
    }
    return true;
}

void driver_sample(Sim *sim, double t)
{
    IntegratorState track = track_of(sim);
    const double *y = integrator_sample(sim->integrator, &sim->stepping, &track, t);
    sim->values[0] = t;
    memcpy(sim->values + 1, y, 2 * sim->degrees * sizeof *y);
    sim->values[sim->work_value] = y[2 * sim->degrees];
    sim->system->engine->observe(sim, t, y);
}

void driver_settle(Sim *sim, double t)
{
    IntegratorState track = track_of(sim);
    integrator_settle(sim->integrator, &sim->stepping, &track, t);
}

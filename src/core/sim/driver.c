#include "core/sim/driver.h"

#include <stdlib.h>
#include <string.h>

#include "core/algebra/features.h"
#include "core/ode/noise.h"
#include "core/sim/crossing.h"
#include "core/sim/events.h"
#include "core/sim/ledger.h"

/* A close pass needs minute steps too, but only some thousands. */
enum { MOST_CRAWLING_REVIEWS = 200 };

/* In steps: roughly the work of a cut, with its search and its restart. */
enum { FAILURE_COST = 8 };

/* A motion is lively if a step changes some part of it by this share of its size. */
#define LIVELY_SHARE 1e-4

/* Steps crawl if they are this share of the longest so far; or the second, if more than the third
 * share of them fail or are cut. Short steps alone may be a quick oscillation; with many failures
 * among them they are kinks that come ever faster. */
#define CRAWL_SHARE 1e-6
#define STRUGGLING_CRAWL_SHARE 1e-4
#define STRUGGLING_FAILURES 0.2

/* Steps of this share of t leave it only three digits to change in. */
#define HOPELESS_SHARE 1e-13

/* Its cube is still finite. */
#define RUNAWAY 1e100

void driver_measure(Sim *sim)
{
    sim->state_size = integrator_state_size(&sim->instance.dynamics.layout);
}

bool driver_create(Sim *sim)
{
    const Dynamics *dynamics = &sim->instance.dynamics;
    sim->integrator = integrator_new(dynamics, sim->state);
    sim->y = array_new(dynamics->layout.size, sizeof *sim->y);
    sim->instance.derivative = array_new(dynamics->layout.derivative_size, sizeof(double));
    sim->new_modes = array_new(dynamics->layout.modes.count, sizeof *sim->new_modes);
    sim->readings =
        array_new(dynamics->guards ? dynamics->guards->guards.count : 0, sizeof *sim->readings);
    sim->is_near = array_new(dynamics->guards ? dynamics->guards->guards.count : 0, sizeof(bool));
    sim->features =
        array_new(dynamics->features ? dynamics->features->tape.nodes.count : 0, sizeof(Enclosure));
    if (!sim->integrator || !sim->y || !sim->instance.derivative || !sim->new_modes ||
        !sim->is_near || !sim->readings || !sim->features)
        return false;
    sim->instance.modes = sim->integrator->state.modes;
    sim->instance.largest = sim->integrator->state.largest;
    sim->instance.weight = sim->integrator->state.weight;
    return !dynamics->guards || monitor_init(&sim->guards, dynamics->guards);
}

void driver_destroy(Sim *sim)
{
    integrator_free(sim->integrator);
    free(sim->y);
    free(sim->instance.derivative);
    free(sim->new_modes);
    free(sim->is_near);
    free(sim->readings);
    free(sim->features);
    free(sim->guards.nodes);
}

bool driver_heeds_feature(const Sim *sim, size_t feature)
{
    const FeatureSet *set = sim->instance.dynamics.features;
    return sim->features[set->tape.roots.items[set->features.count + feature]].ends[0] != 0 &&
           (sim->integrator->dt == 0 || set->features.items[feature].narrow);
}

/* The method may change at any step; see ode/stiffness.h. */
static void take_method(Sim *sim)
{
    sim->step_cost = method_step_cost(sim->integrator->method, &sim->instance.dynamics);
    sim->instance.fixed_step = sim->integrator->dt;
    sim->instance.tolerance = sim->integrator->dt > 0 ? 0 : sim->integrator->tolerance;
}

void driver_prepare(Sim *sim)
{
    const FeatureSet *set = sim->instance.dynamics.features;
    integrator_choose(sim->integrator, sim->instance.stepping);
    take_method(sim);
    if (sim->guards.set)
        monitor_prepare(&sim->guards, sim, sim->instance.modes);
    sim->has_features = false;
    if (!set)
        return;
    Variables constants = {.of[VARIABLE_SETTING] = setup_values(sim->instance.setup)};
    interval_tape_prepare(&set->tape, &constants, sim->features);
    for (size_t i = 0; i < set->features.count; i++)
        sim->has_features |= driver_heeds_feature(sim, i);
}

static bool resolves_features(void *context, double fineness)
{
    Sim *sim = context;
    const FeatureSet *set = sim->instance.dynamics.features;
    bound_over_step(sim, &set->tape, sim->features);
    for (size_t i = 0; i < set->features.count; i++)
        if (feature_is_swept(set->features.items[i].rule,
                             sim->features[set->tape.roots.items[i]].range, fineness) &&
            driver_heeds_feature(sim, i))
            return false;
    return true;
}

bool driver_step_is_short(Sim *sim, double fineness)
{
    return !sim_has_long_steps(sim) && (!sim->has_features || resolves_features(sim, fineness));
}

static const char *name_of(const Sim *sim, size_t index)
{
    return sim->instance.columns.items[column_of_state(&sim->instance.places, index)].name;
}

static bool explain_fault(Sim *sim, double t, const double *y, Error *error)
{
    const Engine *engine = sim_engine(sim);
    for (size_t i = 0; !isnan(t) && i < sim->integrator->layout->ledger.first; i++)
        if (!(fabs(y[i]) < RUNAWAY))
            return error_set(error, "%s has grown without bound, and is no longer finite%s",
                             name_of(sim, i),
                             sim->instance.stepping.dt > 0 ? ": a shorter --dt may help" : "");
    if (!isnan(t) && engine->diagnose && !engine->diagnose(&sim->instance, t, y, error))
        return false;
    return error_set(error, "the accelerations are no longer finite");
}

bool driver_restart(Sim *sim, Error *error)
{
    const IntegratorState *state = &sim->integrator->state;
    sim_forget_samples(sim);
    return integrator_restart(sim->integrator) ||
           explain_fault(sim, state->controller->to, state->y[1], error);
}

bool driver_resume(Sim *sim, Error *error)
{
    const Engine *engine = sim_engine(sim);
    const IntegratorState *state = &sim->integrator->state;
    integrator_forget(sim->integrator);
    events_release_modes(sim);
    if (engine->constrain &&
        !engine->constrain(&sim->instance, state->controller->to, state->y[1], error))
        return false;
    events_hold_modes(sim);
    return driver_restart(sim, error);
}

bool driver_start(Sim *sim, Error *error)
{
    double *inertia = sim->integrator->state.weight;
    events_release_modes(sim);
    sim_engine(sim)->start(&sim->instance, sim->integrator->state.y[1], inertia);
    if (!driver_resume(sim, error))
        return error_at_time(error, ERROR_MOTION, 0);
    integrator_take_scales(sim->integrator, inertia);
    return true;
}

static bool explain_crawl(Sim *sim, double h, Error *error)
{
    const Engine *engine = sim_engine(sim);
    const IntegratorState *state = &sim->integrator->state;
    return !engine->explain_crawl ||
           engine->explain_crawl(&sim->instance, state->controller->to, state->y[1], h, error);
}

bool driver_refuse_chatter(Sim *sim, Error *error)
{
    return explain_crawl(sim, sim->status.step, error) &&
           error_set(error, "some force chatters, flipping back and forth with no end: if it is "
                            "dry friction, write a friction line in its place; if it is a corner, "
                            "a contact for each side");
}

static bool refuse_short_step(Sim *sim, Error *error)
{
    const IntegratorState *state = &sim->integrator->state;
    if (!explain_crawl(sim, state->controller->last, error))
        return false;
    const Layout *layout = sim->integrator->layout;
    if (layout->q.count == 0)
        return error_set(error, "the step has shrunk to nothing: the motion is singular here");
    size_t fastest = 0;
    for (size_t i = 0; i < layout->q.count; i++)
        if (fabs(state->derivative[1][i]) * state->weight[i] >
            fabs(state->derivative[1][fastest]) * state->weight[fastest])
            fastest = i;
    size_t rate = layout->v.first + fastest;
    return error_set(error,
                     "the step has shrunk to nothing: the motion is singular here, with %s = %.6g "
                     "and %s = %.6g",
                     name_of(sim, fastest), state->y[1][fastest], name_of(sim, rate),
                     state->y[1][rate]);
}

/* A long free flight says nothing against the short steps of a lively motion that follows it. */
static double usual_step(const Sim *sim, double mean_step)
{
    const Layout *layout = sim->integrator->layout;
    const IntegratorState *state = &sim->integrator->state;
    for (size_t i = 0; i < layout->ledger.first; i++) {
        double slope = i < layout->v.first ? state->y[1][layout->v.first + i]
                                           : state->derivative[1][layout_row(layout, i)];
        if (mean_step * fabs(slope) > LIVELY_SHARE * state->largest[i])
            return state->controller->longest;
    }
    return state->controller->longest_of_all;
}

/* Now and then, checks the ledger and makes sure that the steps are getting somewhere. */
static bool review(Sim *sim, Error *error)
{
    StepController *controller = sim->integrator->state.controller;
    double mean_step = (controller->to - controller->reviewed) / controller->steps;
    double failures = controller->rejections / controller->steps;
    bool is_whole = controller->steps >= REVIEW_INTERVAL;
    controller->reviewed = controller->to;
    controller->steps = controller->rejections = controller->unresolved = 0;
    sim_sample(sim, controller->to);
    ledger_check(sim, false);
    if (sim->integrator->dt > 0)
        return true;
    /* Not before the noise has been measured, which may be all that holds the steps back. */
    bool is_hopeless = is_whole && !(mean_step > HOPELESS_SHARE * controller->to);
    if (is_hopeless && controller->crawling > 0)
        return refuse_short_step(sim, error);
    double crawl = (failures > STRUGGLING_FAILURES ? STRUGGLING_CRAWL_SHARE : CRAWL_SHARE) *
                   usual_step(sim, mean_step);
    double effort = 1 + FAILURE_COST * failures;
    controller->crawling =
        is_hopeless || mean_step < effort * crawl ? controller->crawling + effort : 0;
    if (controller->crawling > MOST_CRAWLING_REVIEWS)
        return error_set(error,
                         "the step has shrunk to %.1g s and stays there: some force is far too "
                         "stiff, or chatters; soften it, or %s",
                         mean_step,
                         sim->integrator->method != METHOD_RADAU ? "try --method radau"
                                                                 : "fix the step with --dt");
    noise_measure(sim->integrator, controller->crawling > 0 || failures > STRUGGLING_FAILURES);
    return explain_crawl(sim, controller->last, error);
}

bool driver_step(Sim *sim, double *end, Error *error)
{
    Integrator *integrator = sim->integrator;
    if (controller_review_is_due(integrator->state.controller) && !review(sim, error))
        return false;
    StepResult result = integrator_step(
        integrator, (FeatureTest){sim->has_features ? resolves_features : NULL, sim});
    /* Rounding in a steep force looks like a singularity until it has been measured. */
    StepController *controller = integrator->state.controller;
    if (result == STEP_TOO_SHORT && integrator->dt == 0 && controller->crawling == 0) {
        controller->crawling = 1;
        controller->forced = 0;
        noise_measure(integrator, true);
        return driver_step(sim, end, error);
    }
    *end = controller->to;
    take_method(sim);
    switch (result) {
    case STEP_TAKEN: break;
    case STEP_TOO_SHORT: return refuse_short_step(sim, error);
    case STEP_TOO_LONG:
        return error_set(error, "the stages of %s do not settle: choose a shorter --dt",
                         method_name(integrator->method));
    case STEP_NOT_FINITE:
        return explain_fault(sim, integrator->fault.t, integrator->fault.y, error);
    }
    return true;
}

void driver_sample(Sim *sim, double t)
{
    Instance *instance = &sim->instance;
    const Dynamics *dynamics = &instance->dynamics;
    const double *accounts = sim->y + dynamics->layout.ledger.first;
    integrator_sample(sim->integrator, t, sim->y);
    memcpy(instance->values + instance->places.q.first, sim->y,
           slice_end(dynamics->layout.v) * sizeof *sim->y);
    memcpy(instance->values + instance->places.vars.first,
           sim->y + dynamics->layout.variables.first,
           dynamics->layout.variables.count * sizeof *sim->y);
    instance->values[instance->places.work] = accounts[ACCOUNT_DRIVING] - accounts[ACCOUNT_HEAT];
    dynamics->outputs(dynamics->context, t, sim->y, instance->values);
}

#include "core/ode/stepper.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/linalg/vector.h"
#include "core/ode/noise.h"
#include "core/ode/onset.h"
#include "core/ode/real.h"
#include "core/ode/stiffness.h"

#include "core/ode/step_kernel.h"

/* Half the spacing of the doubles: no step can do better. */
#define LEAST_TOLERANCE 1e-16

/* The stages of a step that is not of a decent length are set apart by few roundings, so it is held
 * to no finer a tolerance than this. */
#define MINUTE_STEP_TOLERANCE 5e-14

/* The first step, as a share of the time in which the start changes by its own size. */
#define FIRST_STEP_SHARE 3e-3

/* A cusp in a force may call for a step shorter than t can show, which is then forced through with
 * a small error. A singularity would need many such steps, and large errors. */
enum { MOST_FORCED_STEPS = 8 };
#define LARGEST_FORCED_ERROR 1e-7

/* A divisor that passes right through 0 is never resolved. So features shorten a step only to this
 * many times the shortest. */
#define FEATURE_LEAST_STEP 64

/* The parts of a divided fixed step have no error estimate to refine them, so they start fine. */
#define DIVIDED_FINENESS (1.0 / 16)

static size_t greatest_state(const Layout *layout)
{
    size_t greatest = 0;
    for (Method method = 0; method < METHOD_AUTO; method++) {
        size_t size = method_stepper(method)->state_size(layout);
        greatest = size > greatest ? size : greatest;
    }
    return greatest;
}

size_t integrator_state_size(const Layout *layout)
{
    return sizeof(StepController) / sizeof(double) + 3 * layout->size +
           2 * layout->derivative_size + layout->modes.count + 2 * layout->q.count +
           greatest_state(layout);
}

static IntegratorState view_state(const Layout *layout, double *memory)
{
    IntegratorState state = {
        .controller = (StepController *)carve(&memory, sizeof(StepController) / sizeof(double))};
    for (size_t end = 0; end < 2; end++) {
        state.y[end] = carve(&memory, layout->size);
        state.derivative[end] = carve(&memory, layout->derivative_size);
    }
    state.modes = carve(&memory, layout->modes.count);
    state.largest = carve(&memory, layout->size);
    state.weight = carve(&memory, layout->q.count);
    state.noise = carve(&memory, layout->q.count);
    state.method = memory;
    return state;
}

Integrator *integrator_new(const Dynamics *dynamics, double *state)
{
    const Layout *layout = &dynamics->layout;
    Integrator *integrator = calloc(1, sizeof *integrator + 3 * layout->size * sizeof(double));
    if (!integrator)
        return NULL;
    integrator->dynamics = dynamics;
    integrator->layout = layout;
    integrator->state = view_state(layout, state);
    double *memory = integrator->memory;
    integrator->error = carve(&memory, layout->size);
    integrator->size = carve(&memory, layout->size);
    integrator->fault.y = carve(&memory, layout->size);
    return integrator;
}

void integrator_free(Integrator *integrator)
{
    if (integrator)
        free(integrator->scratch);
    free(integrator);
}

static Method first_method(const Integrator *integrator, Stepping stepping)
{
    return stepping.method == METHOD_AUTO ? method_quickest(integrator->dynamics, stepping)
                                          : stepping.method;
}

/* The scratch, and after it the dense output. */
static size_t room_for(const Layout *layout, Method method)
{
    const Stepper *stepper = method_stepper(method);
    return stepper->scratch_size(layout) + (stepper->degree + 1) * layout->size;
}

/* RK4's room also serves for finding faults, noise and stiffness. */
bool integrator_reserve(Integrator *integrator, Stepping stepping)
{
    const Layout *layout = integrator->layout;
    const Method methods[] = {METHOD_RK4, first_method(integrator, stepping),
                              stiffness_may_switch(layout, stepping) ? METHOD_RADAU : METHOD_RK4};
    size_t room = 0;
    for (size_t i = 0; i < COUNT(methods); i++)
        room = room_for(layout, methods[i]) > room ? room_for(layout, methods[i]) : room;
    if (room <= integrator->room)
        return true;
    double *scratch = calloc(room, sizeof *scratch);
    if (!scratch)
        return false;
    free(integrator->scratch);
    integrator->scratch = scratch;
    integrator->room = room;
    return true;
}

void integrator_choose(Integrator *integrator, Stepping stepping)
{
    StepController *controller = integrator->state.controller;
    integrator->stepping = stepping;
    if (!stiffness_may_switch(integrator->layout, stepping))
        controller->stiff = 0;
    integrator->method = controller->stiff != 0 ? METHOD_RADAU : first_method(integrator, stepping);
    const Stepper *stepper = integrator->stepper = method_stepper(integrator->method);
    integrator->tolerance =
        stepping.tolerance > 0 ? fmax(stepping.tolerance, LEAST_TOLERANCE) : stepper->tolerance;
    integrator->interpolant = (Interpolant){
        stepper->degree, integrator->scratch + stepper->scratch_size(integrator->layout)};
    integrator->dt = stepping.dt > 0 ? stepping.dt : stepper->dt;
    integrator->has_interpolant = false;
}

bool integrator_has_long_steps(const Integrator *integrator)
{
    return integrator->stepper->long_steps;
}

/* A state and its derivative follow each other in memory. */
static void copy_end(Integrator *integrator, size_t to)
{
    const Layout *layout = integrator->layout;
    memcpy(integrator->state.y[to], integrator->state.y[1 - to],
           (layout->size + layout->derivative_size) * sizeof(double));
}

bool integrator_complete(Integrator *integrator)
{
    const Dynamics *dynamics = integrator->dynamics;
    const IntegratorState *state = &integrator->state;
    double t = state->controller->to;
    if (dynamics->project)
        dynamics->project(dynamics->context, t, state->y[1]);
    dynamics->derivative(dynamics->context, t, state->y[1], state->derivative[1]);
    return vector_is_finite(dynamics->layout.size + dynamics->layout.derivative_size, state->y[1]);
}

void integrator_find_sizes(Integrator *integrator, double *y)
{
    error_sizes(integrator->layout, rows(y), rows(integrator->state.largest),
                rows(integrator->state.weight), rows(integrator->size));
}

double integrator_error_ratio(const Integrator *integrator, double *error, double h,
                              RoundingGain gain)
{
    const IntegratorState *state = &integrator->state;
    double longest = real_max(h, state->controller->longest);
    double ratio;
    if (state->controller->noisy_step > 0)
        noise_allow_in_ledger(integrator, gain.noise * h, error);
    bool is_decent = h > DECENT_STEP * controller_shortest(state->controller);
    double tolerance =
        is_decent ? integrator->tolerance : real_max(integrator->tolerance, MINUTE_STEP_TOLERANCE);
    error_ratios(integrator->layout, tolerance, gain, &h, &longest, rows(state->noise),
                 rows(integrator->size), 1, (Row *[]){rows(error)}, rows(&ratio));
    return ratio;
}

/* Only now is it known that the motion goes on from there: an event may cut a step. */
static void accept_end(Integrator *integrator)
{
    const Dynamics *dynamics = integrator->dynamics;
    const IntegratorState *state = &integrator->state;
    for (size_t i = 0; i < dynamics->layout.size; i++)
        state->largest[i] = real_max(fabs(state->y[1][i]), state->largest[i]);
    if (dynamics->accept)
        dynamics->accept(dynamics->context, state->controller->to, state->y[1]);
}

void integrator_truncate(Integrator *integrator, double t)
{
    const IntegratorState *state = &integrator->state;
    integrator_sample(integrator, t, integrator->size);
    memcpy(state->y[1], integrator->size, integrator->layout->size * sizeof(double));
    state->controller->from = state->controller->to = t;
}

bool integrator_restart(Integrator *integrator)
{
    integrator->has_interpolant = false;
    if (integrator->stepper->restart)
        integrator->stepper->restart(integrator);
    if (!integrator_complete(integrator))
        return false;
    copy_end(integrator, 0);
    return true;
}

void integrator_forget(Integrator *integrator)
{
    StepController *controller = integrator->state.controller;
    controller->origin = controller->reviewed = controller->to;
    controller->count = controller->part = controller->steps = controller->rejections = 0;
    controller->crawling = controller->forced = controller->unresolved = controller->noisy_step = 0;
    controller->load = 0;
    memset(integrator->state.noise, 0, integrator->layout->q.count * sizeof(double));
}

static double weighed_size(const IntegratorState *state, size_t n, const double *numbers)
{
    double size = 0;
    for (size_t i = 0; i < n; i++)
        size = fmax(size, fabs(numbers[i]) * state->weight[i]);
    return size;
}

/* A first step that is too long costs a few rejections, and one too short a few steps. */
void integrator_take_scales(Integrator *integrator, const double *inertia)
{
    const Layout *layout = integrator->layout;
    const IntegratorState *state = &integrator->state;
    size_t n = layout->q.count;
    for (size_t i = 0; i < n; i++)
        state->weight[i] = inertia[i] > 0 ? sqrt(inertia[i]) : 0;
    double q = weighed_size(state, n, state->y[1]);
    double v = weighed_size(state, n, state->y[1] + layout->v.first);
    double a = weighed_size(state, n, state->derivative[1]);
    const double times[] = {fmax(v / a, sqrt(q / a)), q / v};
    state->controller->unscaled = v == 0 && a == 0;
    state->controller->examine_at = REVIEW_INTERVAL;
    state->controller->next = PLAIN_FIRST_STEP;
    for (size_t i = COUNT(times); i-- > 0;)
        if (times[i] > 0 && isfinite(times[i]))
            state->controller->next = FIRST_STEP_SHARE * times[i];
}

/* Whether a step that cannot be made shorter is to be taken despite its error. */
static bool may_force(Integrator *integrator, double ratio)
{
    StepController *controller = integrator->state.controller;
    bool slight = ratio * integrator->tolerance < LARGEST_FORCED_ERROR;
    /* What is allowed for noise makes the ratio too hopeful. */
    for (size_t i = 0; i < integrator->layout->ledger.first; i++)
        slight &= fabs(integrator->error[i]) < LARGEST_FORCED_ERROR * integrator->size[i];
    return !isnan(ratio) && (slight || controller->from < OPENING_STEP) &&
           ++controller->forced <= MOST_FORCED_STEPS;
}

static bool passes_over_a_feature(Integrator *integrator, FeatureTest features, bool is_least)
{
    StepController *controller = integrator->state.controller;
    if (!features.passes || controller->unresolved >= MOST_UNRESOLVED_STEPS ||
        features.passes(features.context, controller->part > 0 ? DIVIDED_FINENESS : 1))
        return false;
    controller->unresolved += is_least;
    return !is_least;
}

/* A fixed step may have failed only because it ran into one. It has no end, so Euler's stands in.
 */
static bool coasts_over_a_feature(Integrator *integrator, FeatureTest features, StepSpan span,
                                  double least)
{
    const IntegratorState *state = &integrator->state;
    const Stepper *stepper = integrator->stepper;
    copy_end(integrator, 1);
    euler_step(integrator->layout, span.length, state->y[0], state->derivative[0], state->y[1]);
    integrator->stepper = &euler_stepper;
    bool passes = passes_over_a_feature(integrator, features, span.length <= least);
    integrator->stepper = stepper;
    return passes;
}

static StepResult give_up(Integrator *integrator, StepSpan span, StepResult result)
{
    if (result == STEP_NOT_FINITE)
        rk4_find_fault(integrator, span.length);
    integrator->state.controller->to = integrator->state.controller->from;
    copy_end(integrator, 1);
    return result;
}

StepResult integrator_step(Integrator *integrator, FeatureTest features)
{
    StepController *controller = integrator->state.controller;
    double dt = integrator->dt;
    accept_end(integrator);
    if (controller->total >= controller->examine_at && controller->from < controller->to)
        stiffness_examine(integrator);
    controller_begin(controller, dt);
    copy_end(integrator, 0);
    double shortest = controller_shortest(controller);
    StepSpan span = controller_propose(controller, dt);
    double least = FEATURE_LEAST_STEP * shortest;

    for (;; span = controller_propose(controller, dt)) {
        if (!(span.end > controller->from))
            return give_up(integrator, span, STEP_TOO_SHORT);
        controller->to = span.end;
        integrator->has_interpolant = false;
        double ratio = integrator->stepper->attempt(integrator, span.length);

        if (!(ratio <= 1) && dt > 0 && coasts_over_a_feature(integrator, features, span, least)) {
            controller_halve(controller, span, dt);
            continue;
        }
        if (!(ratio <= 1) && (dt > 0 || controller->next <= shortest)) {
            if (isnan(ratio))
                return give_up(integrator, span, STEP_NOT_FINITE);
            if (dt > 0 || !may_force(integrator, ratio))
                return give_up(integrator, span, dt > 0 ? STEP_TOO_LONG : STEP_TOO_SHORT);
            ratio = 0;
        }
        double excess = dt > 0 ? 0 : integrator->stepper->excess(ratio);
        if (!(excess <= 1)) {
            controller_reject(controller, span, excess);
            onset_take_scales(integrator, span);
        } else if (passes_over_a_feature(integrator, features, span.length <= least)) {
            controller_halve(controller, span, dt);
        } else {
            controller_accept(controller, span, excess);
            return STEP_TAKEN;
        }
    }
}

/* The classical Runge-Kutta method, with step doubling for its error, and Hermite's quintic through
 * the start, the middle and the end for its dense output (Hairer, Norsett and Wanner, Solving
 * Ordinary Differential Equations I, II.1, II.4 and II.6). It remembers the middle. */
#include <string.h>

#include "core/base/memory.h"
#include "core/linalg/vector.h"
#include "core/ode/evaluator.h"

#include "core/ode/rk4_kernel.h"

static size_t state_size(const Layout *layout)
{
    return layout->size + layout->derivative_size;
}

static size_t scratch_size(const Layout *layout)
{
    return evaluator_size(layout) + layout->derivative_size;
}

static inline Rk4 kernel_of(Integrator *integrator)
{
    const Layout *layout = integrator->layout;
    Row *middle = rows(integrator->state.method);
    return (Rk4){.evaluator = evaluator_of(integrator),
                 .sum = rows(integrator->scratch) + evaluator_size(layout),
                 .middle = middle,
                 .middle_slope = middle + layout->size};
}

static double attempt(Integrator *integrator, double h)
{
    const IntegratorState *state = &integrator->state;
    const double *t = &state->controller->from;
    Rk4 rk = kernel_of(integrator);
    if (integrator->dt > 0) {
        rk4_step(&rk, t, &h, rows(state->y[0]), rows(state->derivative[0]), rows(state->y[1]));
        return integrator_complete(integrator) ? 0 : NAN;
    }
    rk4_doubled_step(&rk, t, &h, rows(state->y[0]), rows(state->derivative[0]), rows(state->y[1]),
                     rows(integrator->error));
    /* Half of the error arose in the first half. */
    vector_add(integrator->layout->size, *rk.middle, 0.5, integrator->error);
    if (!integrator_complete(integrator))
        return NAN;
    integrator_find_sizes(integrator, state->y[1]);
    return integrator_error_ratio(integrator, integrator->error, h, RK4_GAIN);
}

static Interval derivative_range(const Integrator *integrator, size_t row)
{
    Interval ends = integrator_derivative_range(integrator, row);
    const double *middle_slope = integrator->state.method + integrator->layout->size;
    return integrator->dt > 0 ? ends : interval_with(ends, middle_slope[row]);
}

/* A fixed step has no middle until it is asked for. */
static void find_middle(Integrator *integrator, const Rk4 *rk, double h)
{
    const IntegratorState *state = &integrator->state;
    const Dynamics *dynamics = integrator->dynamics;
    const double *t = &state->controller->from;
    double half = h / 2;
    rk4_step(rk, t, &half, rows(state->y[0]), rows(state->derivative[0]), rk->middle);
    if (dynamics->project)
        dynamics->project(dynamics->context, *t + half, *rk->middle);
    dynamics->derivative(dynamics->context, *t + half, *rk->middle, *rk->middle_slope);
}

static void interpolate(Integrator *integrator, double h)
{
    const Layout *layout = integrator->layout;
    const IntegratorState *state = &integrator->state;
    Rk4 rk = kernel_of(integrator);
    if (integrator->dt > 0)
        find_middle(integrator, &rk, h);
    for (size_t i = 0; i < layout->size; i++) {
        double *terms = interpolant_terms(&integrator->interpolant, i);
        double start = terms[0] = state->y[0][i];
        double slope = terms[1] = scaled_slope(layout, h, state->y[0], state->derivative[0], i);
        /* What the tangent at the start misses of the value and slope, midway and at the end. */
        double a = (*rk.middle[i] - start) - slope / 2;
        double b = scaled_slope(layout, h, *rk.middle, *rk.middle_slope, i) - slope;
        double c = (state->y[1][i] - start) - slope;
        double d = scaled_slope(layout, h, state->y[1], state->derivative[1], i) - slope;
        terms[2] = 16 * a - 8 * b + 7 * c - d;
        terms[3] = -32 * a + 32 * b - 34 * c + 5 * d;
        terms[4] = 16 * a - 40 * b + 52 * c - 8 * d;
        terms[5] = 16 * b - 24 * c + 4 * d;
    }
}

static void evaluate_and_watch(void *context)
{
    Integrator *integrator = context;
    const Layout *layout = integrator->layout;
    Evaluator evaluator = evaluator_of(integrator);
    evaluate_stage(context);
    if (!isnan(integrator->fault.t) || vector_is_finite(layout->derivative_size, *evaluator.slope))
        return;
    integrator->fault.t = **evaluator.time;
    memcpy(integrator->fault.y, evaluator.stage, layout->size * sizeof(double));
}

void rk4_find_fault(Integrator *integrator, double h)
{
    const IntegratorState *state = &integrator->state;
    Rk4 rk = kernel_of(integrator);
    rk.evaluator.evaluate = evaluate_and_watch;
    integrator->fault.t = NAN;
    rk4_doubled_step(&rk, &state->controller->from, &h, rows(state->y[0]),
                     rows(state->derivative[0]), rows(integrator->size), rows(integrator->error));
    evaluate_at(&rk.evaluator, &state->controller->to, rows(state->y[1]));
}

/* It loses about its tolerance in energy for each radian of the fastest oscillation. */
const Stepper rk4_stepper = {
    .name = "rk4",
    .tolerance = 5e-14,
    .stiff_phase = 1,
    .degree = 5,
    .state_size = state_size,
    .scratch_size = scratch_size,
    .attempt = attempt,
    .excess = rk4_excess,
    .derivative_range = derivative_range,
    .interpolate = interpolate,
};

/* Euler's method. It has no error estimate: it is there to go wrong. */
#include "core/ode/stepper.h"

void euler_step(const Layout *layout, double h, const double *y, const double *derivative,
                double *out)
{
    for (size_t i = 0; i < layout->size; i++)
        out[i] = y[i] + scaled_slope(layout, h, y, derivative, i);
}

static size_t no_memory(const Layout *layout)
{
    (void)layout;
    return 0;
}

static double attempt(Integrator *integrator, double h)
{
    const IntegratorState *state = &integrator->state;
    euler_step(integrator->layout, h, state->y[0], state->derivative[0], state->y[1]);
    return integrator_complete(integrator) ? 0 : NAN;
}

static void interpolate(Integrator *integrator, double h)
{
    (void)h;
    const IntegratorState *state = &integrator->state;
    for (size_t i = 0; i < integrator->layout->size; i++) {
        double *terms = interpolant_terms(&integrator->interpolant, i);
        terms[0] = state->y[0][i];
        terms[1] = state->y[1][i] - state->y[0][i];
    }
}

const Stepper euler_stepper = {
    .name = "euler",
    .dt = 0.01,
    .degree = 1,
    .state_size = no_memory,
    .scratch_size = no_memory,
    .attempt = attempt,
    .derivative_range = integrator_derivative_range,
    .interpolate = interpolate,
};

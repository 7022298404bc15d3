/* Reading the motion within the latest step. */
#include "core/ode/real.h"
#include "core/ode/stepper.h"

#include "core/ode/step_kernel.h"

static void integrate(Integrator *integrator, size_t index, double h, const double *slope)
{
    double *terms = interpolant_terms(&integrator->interpolant, index);
    terms[0] = integrator->state.y[0][index];
    for (size_t power = 1; power <= integrator->interpolant.degree; power++)
        terms[power] = h * slope[power - 1] / (double)power;
}

void integrator_integrate_row(Integrator *integrator, size_t row, double h, const double *shares,
                              double *samples)
{
    Interpolant *interpolant = &integrator->interpolant;
    const double *end = integrator->state.y[1];
    size_t n = integrator->layout->q.count;
    polynomial_fit(interpolant->degree - 2, shares, samples);
    integrate(integrator, n + row, h, samples);
    if (row < n) {
        integrate(integrator, row, h, interpolant_terms(interpolant, n + row));
        interpolant_pin_end(interpolant, row, end[row]);
    }
    interpolant_pin_end(interpolant, n + row, end[n + row]);
}

static const Interpolant *interpolant_of(Integrator *integrator)
{
    const StepController *controller = integrator->state.controller;
    if (!integrator->has_interpolant)
        integrator->stepper->interpolate(integrator, controller->to - controller->from);
    integrator->has_interpolant = true;
    return &integrator->interpolant;
}

double integrator_value(Integrator *integrator, size_t index, double t)
{
    const StepController *controller = integrator->state.controller;
    if (t >= controller->to || t <= controller->from)
        return integrator->state.y[t >= controller->to][index];
    return interpolant_value(interpolant_of(integrator), index,
                             (t - controller->from) / (controller->to - controller->from));
}

void integrator_sample(Integrator *integrator, double t, double *y)
{
    const Dynamics *dynamics = integrator->dynamics;
    const StepController *controller = integrator->state.controller;
    for (size_t i = 0; i < dynamics->layout.size; i++)
        y[i] = integrator_value(integrator, i, t);
    if (dynamics->project && t > controller->from && t < controller->to)
        dynamics->project(dynamics->context, t, y);
}

Interval integrator_derivative_range(const Integrator *integrator, size_t row)
{
    return interval_of(integrator->state.derivative[0][row], integrator->state.derivative[1][row]);
}

Interval integrator_range(const Integrator *integrator, size_t index)
{
    const Layout *layout = integrator->layout;
    const IntegratorState *state = &integrator->state;
    Interval row = integrator->stepper->derivative_range(integrator, layout_row(layout, index));
    RealRange range =
        step_range(layout, index, state->controller->to - state->controller->from,
                   state->y[0][index], state->y[1][index], (RealRange){row.low, row.high});
    return (Interval){range.low, range.high};
}

Interval integrator_slope(Integrator *integrator, size_t index, Interval times)
{
    const StepController *controller = integrator->state.controller;
    double h = controller->to - controller->from;
    Interval shares = {(times.low - controller->from) / h, (times.high - controller->from) / h};
    Interval slope = interpolant_slope(interpolant_of(integrator), index, shares);
    return (Interval){slope.low / h, slope.high / h};
}

/* A sixth difference over a short stretch of the motion leaves nothing but rounding. The least of a
 * few stretches leaves out the one that may hold a sudden force. */
#include "core/ode/noise.h"

#include <string.h>

#include "core/base/memory.h"
#include "core/linalg/vector.h"
#include "core/ode/stepper.h"

enum { STRETCHES = 3, PERTURBATIONS = 6, POWER_ROUNDINGS = 16 };

static const double WEIGHTS[] = {1, -6, 15, -20, 15, -6, 1};
static const double WEIGHTS_LENGTH = 30; /* the root of the sum of their squares */

/* Noise below this share of an acceleration holds no step back. */
static const double HARMLESS = 1e-12;

/* A step over which an acceleration or a rate changes by more than this share is too long to be a
 * stretch. */
static const double STEADY = 1e-3;

/* A sound step of high order is such a long one; one that noise has cut is not. */
static double choose_spacing(const Integrator *integrator)
{
    const IntegratorState *state = &integrator->state;
    bool long_step = false;
    for (size_t i = 0; integrator->stepper->long_steps && i < integrator->layout->q.count; i++)
        long_step |= fabs(state->derivative[1][i] - state->derivative[0][i]) >
                         STEADY * fabs(state->derivative[1][i]) ||
                     state->controller->last * fabs(state->derivative[1][i]) >
                         STEADY * state->largest[integrator->layout->v.first + i];
    return state->controller->last / (long_step ? 400 : 4);
}

static void measure_by_differences(Integrator *integrator)
{
    const Dynamics *dynamics = integrator->dynamics;
    const IntegratorState *state = &integrator->state;
    size_t n = dynamics->layout.q.count;
    double spacing = choose_spacing(integrator);
    double *y = integrator->size;
    double *derivative = integrator->error;
    double *difference = integrator->scratch;
    for (size_t stretch = 0; stretch < STRETCHES; stretch++) {
        memset(difference, 0, n * sizeof *difference);
        for (size_t k = 0; k < COUNT(WEIGHTS); k++) {
            size_t point = stretch * COUNT(WEIGHTS) + k;
            double ahead = spacing * (double)point;
            euler_step(&dynamics->layout, ahead, state->y[1], state->derivative[1], y);
            dynamics->derivative(dynamics->context, state->controller->to + ahead, y, derivative);
            for (size_t i = 0; i < n; i++)
                difference[i] += WEIGHTS[k] * derivative[i];
        }
        for (size_t i = 0; i < n; i++) {
            double noise = fabs(difference[i]) / WEIGHTS_LENGTH;
            if (!(noise > HARMLESS * fabs(state->derivative[1][i]) && isfinite(noise)))
                noise = 0;
            state->noise[i] = stretch == 0 ? noise : fmin(noise, state->noise[i]);
        }
    }
}

/* A force that is all cancellation comes in stairs, between which the differences see nothing.
 * Rounding it at random does see them (Vignes's stochastic arithmetic). */
static void measure_by_perturbing(Integrator *integrator)
{
    const Dynamics *dynamics = integrator->dynamics;
    const IntegratorState *state = &integrator->state;
    const double *plain = state->derivative[1];
    double *y = integrator->size;
    double *perturbed = integrator->error;
    for (uint64_t seed = 1; seed <= PERTURBATIONS; seed++) {
        for (size_t i = 0; i < dynamics->layout.size; i++)
            y[i] = state->y[1][i] * ((seed + 1) >> i % 3 & 1 ? 1 + DBL_EPSILON : 1);
        dynamics->probe(dynamics->context, state->controller->to * (seed % 2 ? 1 + DBL_EPSILON : 1),
                        y, seed, perturbed);
        for (size_t i = 0; i < dynamics->layout.q.count; i++) {
            double noise = fabs(perturbed[i] - plain[i]);
            if (noise > state->noise[i] && noise > HARMLESS * fabs(plain[i]) && isfinite(noise))
                state->noise[i] = noise;
        }
    }
}

/* In the metric of the masses. */
static double speed_of(const Integrator *integrator)
{
    const double *rates = integrator->state.y[1] + integrator->layout->v.first;
    double sum = 0;
    for (size_t i = 0; i < integrator->layout->q.count; i++)
        sum += pow(integrator->state.weight[i] * rates[i], 2);
    return sqrt(sum);
}

/* The slope of the power by the rates, along a few lines. */
double noise_find_load(Integrator *integrator)
{
    const Dynamics *dynamics = integrator->dynamics;
    const IntegratorState *state = &integrator->state;
    const Layout *layout = integrator->layout;
    size_t row = layout_account_row(layout, ACCOUNT_DRIVING);
    double speed = speed_of(integrator);
    double *y = integrator->size;
    double load = 0;
    for (size_t line = 0; speed > 0 && line < PERTURBATIONS; line++) {
        memcpy(y, state->y[1], layout->size * sizeof *y);
        for (size_t i = line; i < layout->q.count; i += PERTURBATIONS)
            y[layout->v.first + i] += state->weight[i] > 0 ? speed / state->weight[i] : 0;
        dynamics->derivative(dynamics->context, state->controller->to, y, integrator->error);
        load = fmax(load, fabs(integrator->error[row] - state->derivative[1][row]) / speed);
    }
    return isfinite(load) ? load : 0;
}

/* The load's rounding gives a speed of its own in the course of a step. */
double noise_in_power(const Integrator *integrator, double load, double h)
{
    return POWER_ROUNDINGS * DBL_EPSILON * load * (speed_of(integrator) + load * h);
}

void noise_measure(Integrator *integrator, bool in_trouble)
{
    const IntegratorState *state = &integrator->state;
    StepController *controller = state->controller;
    measure_by_differences(integrator);
    if (in_trouble && integrator->dynamics->probe)
        measure_by_perturbing(integrator);
    controller->load = in_trouble || controller->load > 0 ? noise_find_load(integrator) : 0;
    double power = state->derivative[1][layout_account_row(integrator->layout, ACCOUNT_DRIVING)];
    if (!(noise_in_power(integrator, controller->load, controller->last) > HARMLESS * fabs(power)))
        controller->load = 0;
    bool noisy = vector_largest(integrator->layout->q.count, state->noise) + controller->load > 0;
    controller->noisy_step = noisy ? controller->next : 0;
}

void noise_allow_in_ledger(const Integrator *integrator, double exposure, double *error)
{
    const Layout *layout = integrator->layout;
    const IntegratorState *state = &integrator->state;
    const StepController *controller = state->controller;
    double work =
        exposure * noise_in_power(integrator, controller->load, controller->to - controller->from);
    for (size_t i = 0; i < layout->q.count; i++)
        work += exposure * state->noise[i] * state->weight[i] * state->weight[i] *
                fabs(state->y[1][layout->v.first + i]);
    for (size_t i = layout->ledger.first; i < layout->size; i++)
        error[i] = copysign(fdim(fabs(error[i]), work), error[i]);
}

/* A sixth difference over a short stretch of the motion leaves nothing but rounding. The least of a
 * few stretches leaves out the one that may hold a sudden force. */
#include "core/ode/noise.h"

#include <string.h>

#include "core/base/memory.h"
#include "core/ode/stepper.h"

enum { STRETCHES = 3 };

static const double WEIGHTS[] = {1, -6, 15, -20, 15, -6, 1};
static const double WEIGHTS_LENGTH = 30; /* the root of the sum of their squares */

/* Noise below this share of an acceleration holds no step back. */
static const double HARMLESS = 1e-12;

/* A step over which an acceleration changes by more than this share is too long to be a stretch. */
static const double STEADY = 1e-3;

/* A sound step of high order is such a long one; one that noise has cut is not. */
static double choose_spacing(const Integrator *integrator)
{
    const IntegratorState *state = &integrator->state;
    bool long_step = false;
    for (size_t i = 0; integrator->stepper->long_steps && i < integrator->layout->q.count; i++)
        long_step |= fabs(state->derivative[1][i] - state->derivative[0][i]) >
                     STEADY * fabs(state->derivative[1][i]);
    return state->controller->last / (long_step ? 400 : 4);
}

void noise_measure(Integrator *integrator)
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
            double ahead = spacing * (double)(stretch * COUNT(WEIGHTS) + k);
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

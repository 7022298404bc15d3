#include "core/ode/state.h"

#include <string.h>

#include "core/base/memory.h"
#include "core/ode/gauss.h"

size_t track_size(size_t n)
{
    return sizeof(StepController) / sizeof(double) + 5 * (2 * n + 1) +
           (2 + GAUSS_STAGES) * (n + 1) + 2 * n + 1;
}

IntegratorState track_view(size_t n, double *memory)
{
    IntegratorState track = {
        .pace = (StepController *)carve(&memory, sizeof(StepController) / sizeof(double))};
    for (size_t end = 0; end < 2; end++) {
        track.y[end] = carve(&memory, 2 * n + 1);
        track.slope[end] = carve(&memory, n + 1);
        track.carry[end] = carve(&memory, 2 * n + 1);
    }
    track.largest = carve(&memory, 2 * n + 1);
    track.weight = carve(&memory, n);
    track.noise = carve(&memory, n);
    track.stages = carve(&memory, GAUSS_STAGES * (n + 1));
    track.solved = memory;
    return track;
}

/* A sixth difference over a short stretch of the motion leaves nothing but rounding. The least of
 * a few stretches leaves out the one that may hold a jump in the force. */
void track_measure_noise(const IntegratorState *track, const Ode *ode, Method method,
                         double *scratch)
{
    static const double weights[] = {1, -6, 15, -20, 15, -6, 1};
    enum { STRETCHES = 3, SPREAD = 30 /* the root of the weights' squares */ };
    size_t n = ode->n;
    /* A sound Gauss step is far too long to be such a stretch; one that noise has cut is not. */
    bool long_step = false;
    for (size_t i = 0; method == METHOD_GAUSS && i < n; i++)
        long_step |=
            fabs(track->slope[1][i] - track->slope[0][i]) > 1e-3 * fabs(track->slope[1][i]);
    double spacing = (track->pace->to - track->pace->from) / (long_step ? 400 : 4);
    double *state = scratch;
    double *slope = state + (2 * n + 1);
    double *difference = slope + (n + 1);
    for (size_t stretch = 0; stretch < STRETCHES; stretch++) {
        memset(difference, 0, n * sizeof *difference);
        for (size_t k = 0; k < COUNT(weights); k++) {
            size_t sample = stretch * COUNT(weights) + k;
            double ahead = spacing * (double)sample;
            euler_step(n, ahead, track->y[1], track->slope[1], state);
            ode->accelerate(ode->context, track->pace->to + ahead, state, slope);
            for (size_t i = 0; i < n; i++)
                difference[i] += weights[k] * slope[i];
        }
        for (size_t i = 0; i < n; i++) {
            double noise = fabs(difference[i]) / SPREAD;
            if (!(noise > 1e-12 * fabs(track->slope[1][i]) && isfinite(noise)))
                noise = 0;
            track->noise[i] = stretch == 0 ? noise : fmin(noise, track->noise[i]);
        }
    }
}

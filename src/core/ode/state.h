/* All that an integrator remembers of one motion. */
#pragma once

#include "core/ode/step_control.h"

/* A view of track_size(n) doubles that belong to the caller and can be copied as they are. Index 0
 * is the start of the latest step and index 1 its end. */
typedef struct {
    StepController *pace;
    double *y[2], *slope[2];
    double *largest; /* by variable: the largest size that it has had */
    double *weight;  /* by coordinate: the root of its inertia */
    double *noise;   /* by coordinate: how much its acceleration jitters from rounding */
    double *carry[2], *stages, *solved; /* for Gauss; *solved is the length of the stages' step */
} IntegratorState;

size_t track_size(size_t n);
IntegratorState track_view(size_t n, double *memory);

/* Measures the noise anew. Forces that nearly cancel, as in a tremble about an equilibrium, may be
 * less exact than the tolerance; steps that tried to resolve their rounding would crawl. `scratch`
 * has room for two states. */
void track_measure_noise(const IntegratorState *track, const Ode *ode, Method method,
                         double *scratch);

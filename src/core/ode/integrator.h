/* Steps an Ode by any of the methods. All that it remembers is in an IntegratorState. */
#pragma once

#include "core/ode/state.h"

typedef struct Integrator Integrator;

Integrator *integrator_new(Ode ode); /* NULL if memory ran out */
void integrator_free(Integrator *integrator);

/* The tolerance in force. */
double integrator_tolerance(const Integrator *integrator, const Stepping *stepping);

/* Starts a zeroed track at t = 0; integrator_resume must follow. */
void integrator_start(Integrator *integrator, const IntegratorState *track, const double *phase,
                      const double *inertia);

/* Makes the instant t, within the latest step, both of its ends. */
void integrator_settle(Integrator *integrator, const Stepping *stepping,
                       const IntegratorState *track, double t);

/* Prepares to go on from a settled track whose state or equations may have changed. False if the
 * equations have no answer there. */
bool integrator_resume(Integrator *integrator, const IntegratorState *track);

typedef enum {
    STEP_TAKEN,
    STEP_NOT_FINITE, /* the equations have no answer just ahead; see integrator_find_fault */
    STEP_TOO_SHORT,  /* the error cannot be met */
    STEP_TOO_LONG    /* a fixed step on which Gauss's iteration does not settle */
} StepResult;

/* Unless a step was taken, the latest one stays as it was. */
StepResult integrator_step(Integrator *integrator, const Stepping *stepping,
                           const IntegratorState *track);

/* See track_measure_noise. */
void integrator_measure_noise(Integrator *integrator, const Stepping *stepping,
                              const IntegratorState *track);

/* After STEP_NOT_FINITE: the first state ahead that has no finite slope, and its time; or NULL. */
const double *integrator_find_fault(Integrator *integrator, const Stepping *stepping,
                                    const IntegratorState *track, double *t);

/* The state at a time within the latest step, good until the next call. */
const double *integrator_sample(Integrator *integrator, const Stepping *stepping,
                                const IntegratorState *track, double t);

/* Steps a Dynamics by any of the methods, and reads the motion within the latest step. */
#pragma once

#include "core/base/interval.h"
#include "core/ode/collocation.h"
#include "core/ode/interpolant.h"
#include "core/ode/methods.h"
#include "core/ode/step_control.h"
#include "core/ode/stepping.h"

/* All that an integrator remembers: a view of integrator_state_size doubles, which belong to the
 * caller and can be copied as they are. Index 0 is the start of the latest step and 1 its end. */
typedef struct {
    StepController *controller;
    double *y[2], *derivative[2];
    double *modes;
    double *largest; /* by variable: the largest size that it has had */
    double *weight;  /* by coordinate: the root of its inertia */
    double *noise;   /* by coordinate: how much its acceleration jitters from rounding */
    double *method;  /* the stepper's own */
} IntegratorState;

typedef struct {
    const Dynamics *dynamics;
    const Layout *layout;
    IntegratorState state;

    /* From integrator_choose. */
    Stepping stepping;
    Method method; /* the one at work: never METHOD_AUTO */
    const struct Stepper *stepper;
    double tolerance;
    double dt; /* 0 unless the steps are fixed */

    /* After STEP_NOT_FINITE: the first state ahead with no finite derivative. If none was found,
     * `t` is nan. */
    struct {
        double t, *y;
    } fault;

    Interpolant interpolant;
    bool has_interpolant;
    double *error, *size, *scratch;
    size_t room; /* at `scratch`, in doubles */
    GaussRule gauss_rules[MOST_BLOCKS];
    double memory[];
} Integrator;

size_t integrator_state_size(const Layout *layout);

/* The dynamics and the state must outlive it. NULL if memory ran out. */
Integrator *integrator_new(const Dynamics *dynamics, double *state);
void integrator_free(Integrator *integrator);

/* Makes room for every method that a stepping may come to use. False if memory ran out, and then it
 * is as it was; otherwise integrator_choose must follow. */
bool integrator_reserve(Integrator *integrator, Stepping stepping);

/* Call it also whenever the state has been overwritten. Changing the method or the
 * step also calls for integrator_restart. */
void integrator_choose(Integrator *integrator, Stepping stepping);

/* Whether the method's order is so high that no parabola follows the motion over a step. */
bool integrator_has_long_steps(const Integrator *integrator);

/* Makes the instant t, within the latest step, both of its ends. The state is then in y[1], where
 * it may be changed; integrator_restart must follow. */
void integrator_truncate(Integrator *integrator, double t);

/* Prepares to go on from y[1]. False if the equations have no answer there. */
bool integrator_restart(Integrator *integrator);

/* After an edit: fixed steps count from here, and what was learnt of the motion is dropped. */
void integrator_forget(Integrator *integrator);

/* Follows the first integrator_restart of a zeroed state. `inertia` is the diagonal of the mass
 * matrix, which tells how the coordinates compare in size. */
void integrator_take_scales(Integrator *integrator, const double *inertia);

/* Whether the attempt, which is for now the latest step, is short enough to see every feature of
 * the forces. At a `fineness` below 1 it must be shorter still, by that factor. May be NULL. */
typedef struct {
    bool (*passes)(void *context, double fineness);
    void *context;
} FeatureTest;

typedef enum {
    STEP_TAKEN,
    STEP_NOT_FINITE, /* the equations have no answer just ahead; see `fault` */
    STEP_TOO_SHORT,  /* the error cannot be met */
    STEP_TOO_LONG    /* a fixed step on which an iteration does not settle */
} StepResult;

/* Unless a step was taken, the end of the last one becomes both ends. */
StepResult integrator_step(Integrator *integrator, FeatureTest features);

/* The dense output of the latest step, at a time within it. Only a whole state is projected. */
double integrator_value(Integrator *integrator, size_t index, double t);
void integrator_sample(Integrator *integrator, double t, double *y);

/* Bounds: a quick one on y[index] over the latest step, which needs no dense output, and one on its
 * derivative over a part of that step. */
Interval integrator_range(const Integrator *integrator, size_t index);
Interval integrator_slope(Integrator *integrator, size_t index, Interval times);

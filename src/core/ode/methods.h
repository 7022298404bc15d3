/* The table of methods, and the choice among them. */
#pragma once

#include "core/ode/dynamics.h"
#include "core/ode/stepping.h"

/* Radau's matrices are dense, so it takes at most this many coordinates and vars. */
enum { RADAU_LIMIT = 256 };

static inline bool layout_suits_radau(const Layout *layout)
{
    return layout->v.count + layout->variables.count <= RADAU_LIMIT;
}

/* For any but METHOD_AUTO. */
const struct Stepper *method_stepper(Method method);

/* What METHOD_AUTO stands for, while the motion is not stiff. */
Method method_quickest(const Dynamics *dynamics, Stepping stepping);

/* Of a step with its error estimate, roughly, in nanoseconds. */
size_t method_step_cost(Method method, const Dynamics *dynamics);

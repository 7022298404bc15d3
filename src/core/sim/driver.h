/* Stepping for the engines whose state is coordinates and rates: the typed models and the chain.
 * Such an engine puts driver_step, driver_sample and driver_settle in its table, and has `observe`.
 */
#pragma once

#include "core/system/engine.h"

/* For Engine.create: sets the degrees, state_size and step_cost, and makes the integrator, which
 * Sim frees. `evaluation_cost` is that of Ode.accelerate, in nanoseconds. */
bool driver_create(Sim *sim, Ode ode, size_t evaluation_cost, Error *error);

/* For Engine.start. `phase` is the coordinates and then the rates; `inertia` is the diagonal of the
 * mass matrix, which tells the step control how the coordinates compare in size. */
bool driver_start(Sim *sim, const double *phase, const double *inertia, Error *error);

bool driver_step(Sim *sim, double *end, Error *error);
void driver_sample(Sim *sim, double t);
void driver_settle(Sim *sim, double t);

/* Moves a settled state onto its constraints and checks that it can go on; for Engine.resume. */
bool driver_resume(Sim *sim, Error *error);

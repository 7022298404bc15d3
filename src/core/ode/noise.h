/* Forces that nearly cancel, as in a tremble about an equilibrium, may be less exact than the
 * tolerance. Steps that tried to resolve their rounding would crawl, so it is measured and allowed
 * for. */
#pragma once

#include "core/ode/integrator.h"

/* Sets IntegratorState.noise from the motion just beyond the latest step. If the steps are in
 * trouble, it also looks for the stairs of a force that is all cancellation. */
void noise_measure(Integrator *integrator, bool in_trouble);

/* Applied forces may nearly balance, as in Atwood's machine, and then so do their powers. The load
 * is their size before that, in the metric of the masses, at the latest step's end. The second
 * gives the rounding that it leaves in the power, for steps of length h. */
double noise_find_load(Integrator *integrator);
double noise_in_power(const Integrator *integrator, double load, double h);

/* The power is as noisy as the forces. This takes what that explains off the accounts' errors, for
 * a step that is exposed to the noise for a given time. */
void noise_allow_in_ledger(const Integrator *integrator, double exposure, double *error);

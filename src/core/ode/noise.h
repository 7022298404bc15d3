/* Forces that nearly cancel, as in a tremble about an equilibrium, may be less exact than the
 * tolerance. Steps that tried to resolve their rounding would crawl, so it is measured and allowed
 * for. */
#pragma once

#include "core/ode/integrator.h"

/* Sets IntegratorState.noise from the motion just beyond the latest step. */
void noise_measure(Integrator *integrator);

/* Going over to Radau's method, and back, when the user has left the method open.
 *
 * Motion is stiff when its steps are as short as its quickest mode demands, though that mode is
 * still and the rest is slow. All that decides it is in the StepController, so the choice is the
 * same however the motion is watched, saved or put on lanes. */
#pragma once

#include "core/ode/integrator.h"

bool stiffness_may_switch(const Layout *layout, Stepping stepping);

/* Looks at the latest step, once StepController.examine_at has come, and may change the method. */
void stiffness_examine(Integrator *integrator);

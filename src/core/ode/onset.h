/* A force that sets in while all is at rest has nothing to be measured against but itself. */
#pragma once

#include "core/ode/integrator.h"

/* After a rejected attempt. If the start was at rest and this is the first force, gives the state
 * the sizes that the force ahead will bring. */
void onset_take_scales(Integrator *integrator, StepSpan span);

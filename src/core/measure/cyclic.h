/* Cyclic coordinates: those that nothing depends on, and no force acts along. */
#pragma once

#include "core/sim/sim.h"

/* Marks them, at the sim's present parameters. The algebra need not show it: x^2 + y^2 with
 * x = r cos(phi) and y = r sin(phi) is free of phi. Fails if the system has no symbolic form. */
bool cyclic_find(const Sim *sim, bool *cyclic, Error *error);

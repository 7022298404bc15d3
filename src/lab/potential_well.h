/* The bottom of the well that a motion lies in, from which the lab counts potential energy. The
 * lowest that the motion has reached would not do alone: a conserved total would creep upwards. */
#pragma once

#include "core/sim/sim.h"

/* The potential there; nan if there is no well, or if it cannot be found within a key's time.
 * With no coordinates to search, it is the system's own 0: the solid's is unstrained on the floor.
 */
double potential_well_bottom(const Sim *sim);

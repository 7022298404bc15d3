/* How fast to play a system so that people can follow it, be it an atom or a planet. */
#pragma once

#include "core/sim/sim.h"

/* The system's seconds for each of the user's: 1 where real time will do, or else a power of ten.
 * It tries the start of the motion on a copy. */
double time_scale_find(const Sim *sim);

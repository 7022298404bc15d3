/* Reads the period of a drive off a system's equations. */
#pragma once

#include "core/sim/sim.h"

/* The period of the slowest sine or cosine of w t + phase in the equations of motion, at the sim's
 * parameters. 0 if there is none, the system has no symbolic form, or memory ran out. */
double drive_period(const Sim *sim);

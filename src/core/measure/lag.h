/* How far a steady swing is behind the force that drives it. */
#pragma once

#include "core/sim/sim.h"

/* A swing of one of the sim's columns. */
typedef struct {
    size_t column;
    double period, peak_time, middle;
} Swing;

/* The phase, from 0 to 2 pi, by which the swing's peak follows that of the fundamental of the
 * generalized force: on its own coordinate if that is driven, or else on the one that is driven
 * hardest. It is nan if no force has the swing's period. */
double lag_behind_drive(const Sim *sim, Swing swing);

/* The model's own guards: its stops and its switches. For sim/ only. */
#pragma once

#include "core/sim/running.h"

/* Lets every switch follow its argument, for a state that is about to jump. */
void events_release_modes(Sim *sim);

/* Holds every switch on the side where it is now. */
void events_hold_modes(Sim *sim);

/* After the state has jumped: stops the motion if some stop holds already. */
void events_check_stops(Sim *sim);

/* The values in which a guard causes nothing; all values if it is not being watched. */
Interval events_band(const Sim *sim, size_t guard);

/* Ends the latest step at its first event. */
void events_find(Sim *sim);

/* Takes the motion through status.cut. */
bool events_pass_cut(Sim *sim, Error *error);

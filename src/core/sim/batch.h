/* Advances many running copies of one system together: on lanes where the system has them, and in
 * turn where it has not. Either way each ends exactly, to the bit, as sim_advance would leave it.
 */
#pragma once

#include "core/sim/trigger.h"

enum { CONVOY_LANES = 64 };

/* One call of sim_advance. It is under way while `sim` is set and `outcome` is SIM_BUSY. */
typedef struct {
    Sim *sim;
    double until;
    Trigger *trigger; /* may be NULL */
    Outcome outcome;
} Leg;

typedef struct Convoy Convoy;

/* For sims of the prototype's system and stepping, at any parameters. NULL if memory ran out. */
Convoy *convoy_new(const Sim *prototype);
void convoy_free(Convoy *convoy);

/* How many legs it pays to have under way: CONVOY_LANES, or 1 without lanes. */
size_t convoy_width(const Convoy *convoy);

/* Advances the legs that are under way, at most CONVOY_LANES, until one or more has ended or the
 * optional budget has run out. Deal with those that ended, start new legs in their places, and call
 * again with the same array. Until its leg ends a sim must be left alone. */
void convoy_advance(Convoy *convoy, Leg *legs, size_t count, size_t *budget);

/* Brings the sims of unfinished legs up to date and lets go of them. */
void convoy_release(Convoy *convoy, Leg *legs, size_t count);

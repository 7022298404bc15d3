/* Advances many running copies of one system together: on lanes where the system has them, and in
 * turn where it has not. Either way each ends exactly, to the bit, as sim_advance would leave it.
 */
#pragma once

#include "core/sim/trigger.h"

enum { BATCH_LANES = 32 };

/* One call of sim_advance. It is under way while `sim` is set and `outcome` is SIM_BUSY. */
typedef struct {
    Sim *sim;
    double until;
    Trigger *trigger; /* may be NULL */
    Outcome outcome;
} AdvanceRequest;

typedef struct Batch Batch;

/* For sims of the prototype's system and stepping, at any parameters. NULL if memory ran out. */
Batch *batch_new(const Sim *prototype);
void batch_free(Batch *batch);

/* How many requests it pays to have under way: BATCH_LANES, or 1 without lanes. */
size_t batch_width(const Batch *batch);

/* How many steps have been tried on lanes so far. */
size_t batch_lane_steps(const Batch *batch);

/* Advances the requests that are under way, at most BATCH_LANES, until one or more has ended or the
 * optional budget has run out. Deal with those that ended, start new requests in their places, and
 * call again with the same array. Until its request ends a sim must be left alone. */
void batch_advance(Batch *batch, AdvanceRequest *requests, size_t count, size_t *budget);

/* Brings the sims of unfinished requests up to date and lets go of them. */
void batch_release(Batch *batch, AdvanceRequest *requests, size_t count);

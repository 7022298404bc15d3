/* A photogate: the times and speeds at which a comparison comes true. A sim takes one trigger at a
 * time, so each gate follows the run with a copy of its own. */
#pragma once

#include "core/sim/trigger.h"
#include "lab/apparatus/measurement.h"

enum { PASSAGES_KEPT = 3 };

typedef struct {
    double t, speed;
} Passage;

typedef struct {
    Text comparison;
    Trigger *trigger;
    Sim *follower;
    size_t rate_column;                   /* of the coordinate that it names, or NOT_FOUND */
    size_t count;                         /* of all the passages */
    Passage first, latest[PASSAGES_KEPT]; /* the newest first */
} Photogate;

/* Takes "A > B", "A < B", or "A = B" for a rise through B. After a failure there is nothing to
 * destroy. */
bool photogate_init(Photogate *gate, const Sim *sim, const char *comparison, Error *error);
void photogate_destroy(Photogate *gate);

/* Forgets the passages, and goes on from the sim's present state. */
void photogate_reset(Photogate *gate, const Sim *sim);

/* Runs on to `t`; false if the budget ran out first. */
bool photogate_follow(Photogate *gate, double t, size_t *budget);

/* Adds `time` and `speed`, each followed by the suffix. */
void photogate_read(const Photogate *gate, Passage passage, const char *suffix, Measurements *out);

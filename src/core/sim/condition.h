/* The inside of conditions and triggers, for systems/ only. */
#pragma once

#include <float.h>
#include <math.h>

#include "core/sim/trigger.h"

enum { CONDITION_NODE_LIMIT = 4096 };

struct Condition {
    Arena arena;
    ConditionKind kind;
    Formula margin; /* A - B for a crossing */
};

/* Finds out whether the margin winds with an angle. */
void trigger_prime(Trigger *trigger, Sim *sim);

/* From the sim's values; it is positive past the event. */
double trigger_margin(const Trigger *trigger, const Sim *sim);

/* The last part of that, from the condition's formula or the column's distance past its level. */
static inline double trigger_shape(const Trigger *trigger, double distance)
{
    if (trigger->condition && trigger->condition->kind == CONDITION_HOLDS)
        return distance;
    /* Being on the crossing counts as past it, so that a start there is no event. */
    return (trigger->wraps ? remainder(distance, 2 * M_PI) : distance) + DBL_MIN;
}

static inline bool trigger_holds_at_once(const Trigger *trigger)
{
    return trigger->condition && trigger->condition->kind == CONDITION_HOLDS &&
           trigger->wire.margin > 0;
}

/* Whether an angle has passed the far side of its circle, where the margin jumps. */
static inline bool trigger_wrapped(const Trigger *trigger, double margin)
{
    return trigger->wraps && fabs(margin - trigger->wire.margin) > M_PI;
}

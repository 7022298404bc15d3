/* Events for sim_advance to locate in time. */
#pragma once

#include "core/ode/roots.h"
#include "core/sim/sim.h"

typedef enum {
    CONDITION_HOLDS,   /* "abs(theta2) > pi": trips at the first instant that it is true */
    CONDITION_CROSSING /* "theta1 = 0": trips each time the left side rises through the right */
} ConditionKind;

/* Compiled against a sim's column names and parameters. Immutable, so threads may share it; it
 * serves every sim with the same columns. */
typedef struct Condition Condition;

Condition *condition_parse(const Sim *sim, const char *text, ConditionKind kind, Error *error);
void condition_free(Condition *condition);

/* Owns nothing, and belongs to one sim. Make it anew when the sim's state jumps (a restart, an
 * edit, a restore), or when the sim has advanced without it. A crossing of a coordinate that wraps
 * comes once a turn, and a start on the crossing does not count. */
typedef struct Trigger {
    const Condition *condition; /* or else: */
    size_t column;
    double level, direction;
    bool wraps, primed;
    Tripwire wire;
} Trigger;

Trigger trigger_on_condition(const Condition *condition);

/* Trips each time the column passes `level`, rising if `direction` is 1 and falling if it is -1. */
Trigger trigger_on_column(const Sim *sim, size_t column, double level, double direction);

/* Events for sim_advance to locate in time: guards that report, and never change the motion. */
#pragma once

#include "core/sim/sim.h"

typedef enum {
    CONDITION_HOLDS,   /* "abs(theta2) > pi": trips at the first instant that it is true */
    CONDITION_CROSSING /* "theta1 = 0": trips each time the left side rises through the right */
} ConditionKind;

/* It serves any sim with the columns of the one that it was made for, but one at a time. A crossing
 * of an angle that wraps comes once a turn. A start on the crossing does not count, and nor does a
 * leap across it at a pole or at the cut of atan2. */
typedef struct Trigger Trigger;

/* Both give NULL on failure. */
Trigger *trigger_parse(const Sim *sim, const char *text, ConditionKind kind, Error *error);
Trigger *trigger_on_column(const Sim *sim, size_t column, Error *error);

/* This one trips just after each instant at which sim_events has something to tell. */
Trigger *trigger_on_events(const Sim *sim, Error *error);

void trigger_free(Trigger *trigger);

/* Whether it is a long formula in the rates, whose bounds over a long step are far too wide. */
bool trigger_is_hard_to_bound(const Trigger *trigger);

/* Call it for another sim, when the sim's state has jumped (a restart, an edit, a restore), or when
 * the sim has advanced without the trigger. */
void trigger_reset(Trigger *trigger);

/* Whether the motion has since reached the edge of a condition such as y < 0, but was kept there by
 * a contact, a friction or a jump. */
bool trigger_has_touched(const Trigger *trigger);

/* The rest is for a trigger on a column. These two say what it awaits, and reset it: that the
 * column passes a level, or stops moving, while it rises (a `direction` of 1) or falls (-1). */
void trigger_await_level(Trigger *trigger, double level, double direction);
void trigger_await_turning(Trigger *trigger, double direction);

/* Whether the column's rate has a formula, which a turning point needs; and its present value. */
bool trigger_has_rate(const Trigger *trigger);
double trigger_rate(Trigger *trigger, Sim *sim);

/* Where events may move the column or its rate, it also trips just after each of them. Then
 * whether the latest trip was one, and how far that moved the column. */
bool trigger_reports_jumps(const Trigger *trigger);
bool trigger_was_jump(const Trigger *trigger);
double trigger_leap(Trigger *trigger, Sim *sim);

/* A watch that is an atan2 also trips at each quarter of a turn, so that its turns can be counted.
 * This is whether the latest trip was only that. */
bool trigger_was_quarter_turn(const Trigger *trigger);

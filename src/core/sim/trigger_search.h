/* The inside of a Trigger. For sim/ only. */
#pragma once

#include "core/sim/crossing.h"
#include "core/sim/trigger.h"

/* A condition has only the first guard. */
enum { TRIGGER_LEVEL, TRIGGER_TURNING, TRIGGER_QUARTER_TURN, TRIGGER_GUARDS };

/* What the guards of a column take as modes. */
enum { AWAITED_LEVEL, AWAITED_DIRECTION, AWAITS_LEVEL, AWAITS_TURNING, TRIGGER_MODES };

struct Trigger {
    GuardSet set;
    Monitor monitor;
    double modes[TRIGGER_MODES];
    bool has_rate, reports_events, reports_jumps;
    size_t column;

    /* The rest is set when it first meets its sim. */
    bool armed, has_touched;
    bool periodic; /* the first guard is an angle, so its bands are whole turns */
    Interval bands[TRIGGER_GUARDS];
    double searched; /* up to this time the guards stay in their bands */

    /* What comes then, if it has been found; and which guard's it is, or else the latest was. */
    Crossing next;
    size_t guard;

    bool has_jumped; /* the latest trip was that of `reports_jumps` */
    double before_jump;
};

/* Searches the latest step. True if the trigger trips by `until`, and then `t` is when. Otherwise
 * `t` is how far it is known not to: `until` or more, the end of the step, or where the budget ran
 * out. The same instants are found, to the bit, however the time is cut up. */
bool trigger_search(Trigger *trigger, Sim *sim, double until, size_t *budget, double *t);

/* Call it before a cut is passed. True if the trigger is to trip just after, whatever happens. */
bool trigger_meets_cut(Trigger *trigger, Sim *sim);

/* What is compiled for a model's contacts, frictions and rules, and for jumps in its Lagrangian. */
#pragma once

#include "core/algebra/switches.h"
#include "core/ode/layout.h"

/* A gap, a part of a slip, a constraint or a switch's argument, as outputs of TAPE_ROWS. Its rate
 * is w = J q' + drive, and w' = J q'' + bias. The entries of J that are not 0 come last. */
enum { ROW_VALUE, ROW_RATE, ROW_DRIVE, ROW_BIAS, ROW_ENTRIES };

typedef struct {
    size_t output;
    Slice entries; /* in ContactPlan.indices: their coordinates */
} RowPlan;

/* Outputs of TAPE_LIMITS: the two limits of a friction, and then their slopes by each force in
 * turn. */
enum { LIMIT_KINETIC, LIMIT_STATIC, LIMIT_COUNT };

typedef struct {
    size_t output;
    Slice forces; /* in ContactPlan.indices: the multipliers that the limits use */
} LimitPlan;

/* Further outputs of TAPE_ROWS, for each contact. */
enum { CONTACT_BOUNCE, CONTACT_REGION, CONTACT_OUTPUTS };

/* The modes of each. A slack is how far a guard must pass 0, so that rounding does not fire it. */
enum {
    CONTACT_CLOSED,
    CONTACT_SIDE, /* -1 while it is open; 1 while the body is past it; 0 if closed or out of its
                     region */
    CONTACT_GAP_SLACK,
    CONTACT_FORCE_SLACK,
    CONTACT_MODES
};

enum {
    FRICTION_STUCK,
    FRICTION_SLIDING,  /* it acts at a limit; if neither is set its contact is open */
    FRICTION_HELD,     /* at the static limit, since other rows keep it from moving */
    FRICTION_STARTING, /* a slip in a plane that is still too slow to show its direction */
    FRICTION_FORCE_SLACK,
    FRICTION_SLIP_SLACK,
    FRICTION_LEAST_SLIP, /* along its direction: below this, a slide ends or is looked at again */
    FRICTION_SINCE,      /* when it began to be held, or to start */
    FRICTION_GROWTH,     /* how quickly the speed must have grown since then, to end that */
    FRICTION_DIRECTION,
    FRICTION_MODES = FRICTION_DIRECTION + 3
};

enum {
    RULE_SIDE,  /* of its condition */
    RULE_ARMED, /* the condition has been false */
    RULE_NEXT,  /* for `every`: the number of the next firing */
    RULE_LAST,  /* when it last fired; 0 if never */
    RULE_LONGEST_WAIT,
    RULE_MODES
};

/* In slacks: the speed at which a friction that was held or starting is plainly sliding. */
enum { SLIDING_SLACKS = 8 };

/* A force this many times its slack has diverged: Painleve's paradox. */
#define JAM_RATIO 1e17

typedef struct {
    bool is_needed, has_jumps, has_jumping_gaps, is_timed;
    size_t multiplier_count;
    LIST(RowPlan) rows; /* by multiplier; then, with jumps, by the mode of each switch */
    LIST(LimitPlan) limits;
    LIST(size_t) indices;
    LIST(size_t) rule_outputs;   /* in TAPE_RULES: its interval, and then the value of each reset */
    LIST(const char *) subjects; /* the name behind each guard from `first_guard` on */
    LIST(bool) has_edge; /* by coordinate, then by rate: it is in a row; empty if none can be */
    size_t contact_outputs, first_guard;
    size_t acceleration_mode; /* the greatest that an event has seen */
    size_t engaged_mode;      /* how many contacts are closed, and frictions act */
    Slice contact_modes, friction_modes, rule_modes;
} ContactPlan;

struct Program;

/* These follow each other. `drafts` gets the outputs of the plan's tapes, by TapeName; `switches`
 * are those of the motion. The second returns the number of modes, given how many there are so far.
 * If memory runs out the graph becomes unsound. */
void plan_draft(struct Program *program, const Switches *switches, ExprList *drafts);
size_t plan_place_modes(struct Program *program, size_t mode_count);
void plan_add_guards(struct Program *program);

void plan_destroy(ContactPlan *plan);

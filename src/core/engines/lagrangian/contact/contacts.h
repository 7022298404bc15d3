/* Contacts, friction, rules and jumps in the Lagrangian: a motion that is smooth within each mode.
 * For contact/ only; the rest of the engine needs only hooks.h.
 *
 * Constraints, gaps and slips are rows. With their forces u, the rows' accelerations are
 * w = W u + w0, where W = J H^-1 J^T; and with impulses for u, so are their rates. So one Problem
 * serves the motion, the choice of a mode, impacts and projection. */
#pragma once

#include "core/engines/lagrangian/program.h"

typedef enum { ITEM_CONSTRAINT, ITEM_CONTACT, ITEM_FRICTION } ItemKind;

/* One of those in a problem, with the mode that it is taken to be in. */
typedef struct {
    ItemKind kind;
    size_t subject;
    Slice rows;                            /* in the problem */
    bool is_free;                          /* the chooser may change its mode */
    bool active;                           /* closed or stuck, so that its w is 0 */
    bool is_static;                        /* a friction that is held to its static limit */
    bool follows;                          /* a friction in a plane that opposes its own w */
    double direction[FRICTION_MOST_PARTS]; /* of a slide */
    double least;                          /* the force of a contact that is open */
} Item;

typedef struct {
    Item *items;
    size_t count, row_count, capacity;
    bool overflowed;
    bool impulsive;  /* a limit is then only its part that grows with the forces */
    double widening; /* a factor on the limits */
    size_t *row_of;  /* by multiplier: its row, or NOT_FOUND */

    /* By row. */
    size_t *multiplier;
    double *mobility;       /* n each: H^-1 J^T */
    double *delassus;       /* `capacity` each: W */
    double *start;          /* w0 */
    double *force, *result; /* u and w */

    /* For problem_solve. */
    size_t *pivots, *swaps, rank;
    double condition; /* of the pivots' W, roughly */
    double *factors, *basis, *matrix, *step;
    const double *limits; /* from TAPE_LIMITS, at the latest forces */
    double *idle_limits;  /* and with no forces */
} Problem;

/* What the chooser has tried. */
typedef struct {
    uint64_t *visited;
    struct Flip {
        size_t item;
        Item before;
    } * path;
} Trail;

typedef struct Contacts {
    Workspace *work;
    const Model *model;
    const ContactPlan *plan;
    Dynamics smooth; /* with nothing touching */
    Problem problem;
    Trail trail;

    /* From contacts_look. */
    double t;
    const double *y, *rows;
    double *free_motion; /* the derivative with no row's force */

    /* The slice of TAPE_ROWS for the rows that bear a force; see mode_motion.c. */
    struct {
        Tape tape;
        Instruction *code;
        bool *has_row, *is_needed; /* by multiplier; scratch, by slot */
    } engaged;

    /* From contacts_survey: sizes in the metric of the masses, and the share that is nothing. */
    double speed, acceleration, precision;

    double *before, *old_modes, *old_forces; /* a state, its modes and its multipliers */
    double *scratch;                         /* 3 n, and two for each row of a problem */
    bool *touching;                          /* by contact */
    bool reports;                            /* events are being noted */
} Contacts;

static inline double *contact_modes(const Contacts *contacts, size_t contact)
{
    return contacts->work->instance->modes + contacts->plan->contact_modes.first +
           contact * CONTACT_MODES;
}

static inline bool contact_is_closed(const Contacts *contacts, size_t contact)
{
    return contact_modes(contacts, contact)[CONTACT_CLOSED] != 0;
}

static inline double *friction_modes(const Contacts *contacts, size_t friction)
{
    return contacts->work->instance->modes + contacts->plan->friction_modes.first +
           friction * FRICTION_MODES;
}

static inline double *account(const Contacts *contacts, double *y, Account which)
{
    return y + contacts->smooth.layout.ledger.first + which;
}

/* rows.c */

/* Evaluates all at a state, which must stay where it is. False if the masses are singular there. */
bool contacts_look(Contacts *contacts, double t, const double *y);

/* The same for the rows in a slice of TAPE_ROWS alone. */
bool contacts_look_at(Contacts *contacts, const Tape *rows, double t, const double *y);

/* Of a row of the plan, at that state: one of its outputs, and J x. */
double row_output(const Contacts *contacts, size_t row, size_t which);
double row_along(const Contacts *contacts, size_t row, const double *x);
void row_mobility(const Contacts *contacts, size_t row, double *mobility);

double contact_output(const Contacts *contacts, size_t contact, size_t which);

/* Fills in a friction's slip, and returns its length. */
double friction_slip(const Contacts *contacts, size_t friction, double *slip);

bool contact_is_in_region(const Contacts *contacts, size_t contact);

/* Looks, and also finds what counts as nothing there, for the slacks. That of a force is for a row
 * in the problem. */
bool contacts_survey(Contacts *contacts, double t, const double *y, Error *error);
double row_gap_slack(const Contacts *contacts, size_t row);
double row_rate_slack(const Contacts *contacts, size_t row);
double row_force_slack(const Contacts *contacts, size_t row);
bool row_is_creeping(const Contacts *contacts, size_t row); /* its rate squared is nothing */
double force_tolerance(const Contacts *contacts);           /* in the metric of the masses */

double contacts_slack(void *context, double t, size_t index); /* for the Dynamics */

double contacts_energy(Contacts *contacts, double t, const double *y);

/* problem.c */

bool problem_init(Contacts *contacts);
void problem_destroy(Problem *problem);

/* Starts one with the constraints. An item that is added is active, and not free. */
void problem_begin(Contacts *contacts, bool impulsive);
Item *problem_add(Contacts *contacts, ItemKind kind, size_t subject);

/* Whether a friction's limits may be other than 0, given the items that are in the problem, or only
 * the active ones. */
bool problem_bears(Contacts *contacts, size_t friction, bool active_only);

/* Takes an output of each row as w0; for ROW_BIAS, with the free acceleration added. */
void problem_pose(Contacts *contacts, size_t which);

/* x += H^-1 J^T forces. What cancels to within rounding becomes 0. */
void problem_apply(const Contacts *contacts, const double *forces, double *x);

/* Appends the names of the items. */
void problem_name_items(const Contacts *contacts, Error *error);

/* problem_solve.c */

/* Finds the forces and the results in the items' modes, and leaves the former in the multipliers
 * too. Redundant rows get the forces of least norm, which equal springs would give. False if there
 * are none. */
bool problem_solve(Contacts *contacts);

/* Of the latest solution. */
double item_limit(const Contacts *contacts, const Item *item);
bool item_depends_on_active_rows(Problem *problem, const Item *item);

/* chooser.c */

bool trail_init(Trail *trail);
void trail_destroy(Trail *trail);

/* Finds modes for the free items in which no rule is broken by more than `tolerance`, in the metric
 * of the masses, and solves. False if it finds none. */
bool problem_choose(Contacts *contacts, double tolerance);

/* impact.c */

/* These change the rates of y, which must be the state that was looked at, book the energy, and
 * look again. The first leaves nothing approaching. The second strikes with no approach, where no
 * mode exists. The third brings to rest what would only make endless small bounces, if anything
 * would. */
bool impact_resolve(Contacts *contacts, double *y, Error *error);
bool impact_jam(Contacts *contacts, double *y);
bool impact_capture(Contacts *contacts, double *y);

/* settle.c and separate.c */

/* Takes a state through its impacts, unless `gently`, and chooses the modes that follow. */
bool contacts_settle(Contacts *contacts, double t, double *y, bool gently, Error *error);

/* Moves a state out of the contacts that it is inside. */
bool contacts_separate(Contacts *contacts, double t, double *y, Error *error);

bool friction_has_no_slip(const Contacts *contacts, size_t friction);

/* mode_motion.c */

/* Makes the gaps and the rates of the problem's active items 0. */
void problem_project(Contacts *contacts, const Tape *rows, double t, double *y);

void mode_count_engaged(Contacts *contacts); /* after the modes have been set */
void mode_derivative(void *context, double t, const double *y, double *out);
bool mode_projects(void *context);
void mode_project(void *context, double t, double *y);
void mode_follow_slips(Contacts *contacts, double t, const double *y);

/* rules.c */

/* Notes an event of this instant; the impulses of one that comes again add up. */
void contacts_report(Contacts *contacts, EventKind kind, size_t subject, double impulse);

bool rules_restart(Contacts *contacts, double t, const double *y, Error *error);
void rules_arm(Contacts *contacts, double t);

/* Fires the rules that are due, and those on the events that have been noted from `first` on. Their
 * values come from contacts->before. Sets `changed` if any has fired. */
bool rules_fire(Contacts *contacts, double t, double *y, size_t first, bool *changed, Error *error);

/* jump.c */

/* Takes the new modes, and the motion across any jump that they make in the Lagrangian. */
void jump_pass(Contacts *contacts, double t, double *y, const Transition *transition);

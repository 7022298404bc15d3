/* From a state that has met an event to the modes in which it goes on. */
#include <string.h>

#include "core/engines/lagrangian/contact/contacts.h"
#include "core/linalg/vector.h"

enum { MOST_TRIES = 16 };

/* A guard fires at this share of the gap that counts as touching. */
#define GAP_GUARD_SHARE 0.125

/* A slip in a plane follows its acceleration until its speed is this share of what its friction
 * would take away in the time since it began. Before that, its own direction would be too stiff to
 * step. */
#define STARTING_SHARE 1e-3

/* As a share of t, the step that a start must then allow: far above the rounding of t. */
#define STARTING_STEP_SHARE 1e-9

/* A force that sets in from nothing underflows at first, and may then have either sign. */
#define LEAST_FORCE_SLACK 1e-130

/* In slacks: a limit below this is plainly negative. */
enum { NEGATIVE_SLACKS = 500 };

bool friction_has_no_slip(const Contacts *contacts, size_t friction)
{
    double slip[FRICTION_MOST_PARTS];
    double slack =
        fmax(row_rate_slack(contacts, contacts->model->frictions.items[friction].multiplier),
             friction_modes(contacts, friction)[FRICTION_SLIP_SLACK]);
    bool was_held_in_a_plane = friction_modes(contacts, friction)[FRICTION_HELD] != 0 &&
                               contacts->model->frictions.items[friction].size > 1;
    return friction_slip(contacts, friction, slip) <=
           2 * slack * (was_held_in_a_plane ? SLIDING_SLACKS : 1);
}

/* A body that is past a contact when that comes into being waits until it is clear. */
static bool find_touching(Contacts *contacts, Error *error)
{
    for (size_t c = 0; c < contacts->model->contacts.count; c++) {
        const Contact *contact = &contacts->model->contacts.items[c];
        double *modes = contact_modes(contacts, c);
        double bounce = contact_output(contacts, c, CONTACT_BOUNCE);
        if (!(bounce >= 0 && bounce <= 1))
            return error_at(error, contact->place,
                            "the bounce of %s is %g, but must be from 0 to 1", contact->name,
                            bounce);
        double gap = row_output(contacts, contact->multiplier, ROW_VALUE);
        double slack = row_gap_slack(contacts, contact->multiplier);
        bool was_there = modes[CONTACT_SIDE] < 0 || modes[CONTACT_CLOSED] != 0;
        if (isnan(gap) && contact_is_in_region(contacts, c))
            return error_at(error, contact->place, "the gap of %s has no value here",
                            contact->name);
        if (was_there && contacts->plan->has_jumping_gaps && contact_is_in_region(contacts, c) &&
            gap < -slack / sqrt(contacts->precision))
            return error_at(error, contact->place,
                            "the gap of %s jumps, and the body is then inside it: give the side of "
                            "a step a contact of its own, with while",
                            contact->name);
        modes[CONTACT_SIDE] = !contact_is_in_region(contacts, c) ? 0
                              : !was_there && gap < -slack       ? 1
                                                                 : -1;
        modes[CONTACT_GAP_SLACK] = isfinite(slack) ? GAP_GUARD_SHARE * slack : 0;
        contacts->touching[c] = modes[CONTACT_SIDE] < 0 && gap <= slack;
    }
    return true;
}

/* Another's event need not end a friction's start. */
static bool is_still_starting(const Contacts *contacts, size_t friction, double speed)
{
    const double *modes = friction_modes(contacts, friction);
    return modes[FRICTION_STARTING] != 0 &&
           speed < modes[FRICTION_GROWTH] * (contacts->t - modes[FRICTION_SINCE]);
}

/* The contacts that touch at rest and the frictions with no slip are free; other frictions slide.
 */
static void pose_candidates(Contacts *contacts)
{
    const Model *model = contacts->model;
    problem_begin(contacts, false);
    for (size_t c = 0; c < model->contacts.count; c++) {
        size_t row = model->contacts.items[c].multiplier;
        if (contacts->touching[c] &&
            fabs(row_output(contacts, row, ROW_RATE)) <= 2 * row_rate_slack(contacts, row))
            problem_add(contacts, ITEM_CONTACT, c)->is_free = true;
    }
    for (size_t f = 0; f < model->frictions.count; f++) {
        if (!problem_bears(contacts, f, false))
            continue;
        Item *item = problem_add(contacts, ITEM_FRICTION, f);
        item->active = item->is_free = item->is_static = friction_has_no_slip(contacts, f);
        double speed = friction_slip(contacts, f, item->direction);
        vector_scale(item->rows.count, item->direction, item->active ? 0 : 1 / speed);
        item->follows = !item->active && is_still_starting(contacts, f, speed);
    }
    problem_pose(contacts, ROW_BIAS);
}

/* A friction at its limit that the others keep from moving has not broken loose. */
static bool is_held(Contacts *contacts, const Item *item)
{
    Problem *problem = &contacts->problem;
    double reach = sqrt(problem->delassus[item->rows.first * (problem->capacity + 1)]);
    double acceleration = vector_length(item->rows.count, problem->result + item->rows.first);
    return item_depends_on_active_rows(problem, item) ||
           (item->follows && acceleration <= force_tolerance(contacts) / 2 * reach);
}

/* A friction that follows its acceleration and has none is held, or slides on along its slip.
 * Returns whether there was one. */
static bool end_false_starts(Contacts *contacts)
{
    Problem *problem = &contacts->problem;
    bool found = false;
    for (Item *item = problem->items; item < problem->items + problem->count; item++) {
        if (item->active || item->is_static || !item->follows || !is_held(contacts, item))
            continue;
        found = true;
        item->follows = item->is_static = item->is_free;
        if (!item->is_free)
            vector_scale(item->rows.count, item->direction,
                         1 / friction_slip(contacts, item->subject, item->direction));
    }
    return found;
}

/* Static limits come first. What breaks loose gets its kinetic limit, and the choice is made again.
 */
static bool choose_accelerations(Contacts *contacts)
{
    Problem *problem = &contacts->problem;
    for (size_t round = 0; round <= 4 * problem->count; round++) {
        if (!problem_choose(contacts, force_tolerance(contacts) / 2))
            return false;
        bool loosened = false;
        for (Item *item = problem->items; item < problem->items + problem->count; item++)
            if (item->is_static && !item->active && !is_held(contacts, item)) {
                item->is_static = false;
                loosened = true;
            }
        if (!loosened && !end_false_starts(contacts))
            return true;
    }
    return false;
}

static bool has_diverged(const Contacts *contacts)
{
    const Problem *problem = &contacts->problem;
    for (const Item *item = problem->items; item < problem->items + problem->count; item++) {
        double slack = row_force_slack(contacts, problem->multiplier[item->rows.first]);
        if (item->kind == ITEM_CONTACT && slack > 0 &&
            problem->force[item->rows.first] > slack * JAM_RATIO / 2)
            return true;
    }
    return false;
}

/* With the forces as the multipliers now have them. */
static bool check_limits(Contacts *contacts, Error *error)
{
    const double *outputs = workspace_run(contacts->work, TAPE_LIMITS, contacts->t, contacts->y);
    for (size_t f = 0; f < contacts->model->frictions.count; f++) {
        const Friction *friction = &contacts->model->frictions.items[f];
        const double *limits = outputs + contacts->plan->limits.items[f].output;
        if (contacts->problem.row_of[friction->multiplier] == NOT_FOUND)
            continue;
        double slack = NEGATIVE_SLACKS * fmin(row_force_slack(contacts, friction->multiplier),
                                              friction_modes(contacts, f)[FRICTION_FORCE_SLACK]);
        if (!(limits[LIMIT_KINETIC] >= -slack))
            return error_at(error, friction->place,
                            "the limit of the friction %s has become negative", friction->name);
        if (!(limits[LIMIT_STATIC] >= limits[LIMIT_KINETIC] - slack))
            return error_at(error, friction->place,
                            "the static limit of the friction %s is less than its kinetic one",
                            friction->name);
    }
    return true;
}

static const Item *item_at(const Problem *problem, size_t multiplier)
{
    for (size_t i = 0; problem->row_of[multiplier] != NOT_FOUND && i < problem->count; i++)
        if (problem->items[i].rows.first == problem->row_of[multiplier])
            return &problem->items[i];
    return NULL;
}

static void keep_contact(Contacts *contacts, size_t contact)
{
    size_t row = contacts->model->contacts.items[contact].multiplier;
    const Item *item = item_at(&contacts->problem, row);
    double *modes = contact_modes(contacts, contact);
    bool closed = item && item->active;
    if (closed != (modes[CONTACT_CLOSED] != 0))
        contacts_report(contacts, closed ? EVENT_HITS : EVENT_LEAVES, contact, 0);
    modes[CONTACT_CLOSED] = closed;
    if (closed) {
        modes[CONTACT_SIDE] = 0;
        modes[CONTACT_FORCE_SLACK] = fmax(row_force_slack(contacts, row), LEAST_FORCE_SLACK);
    } else if (contacts->touching[contact] && row_is_creeping(contacts, row)) {
        /* It would lie on its guard for long enough that rounding fires it. */
        modes[CONTACT_GAP_SLACK] += fmax(-row_output(contacts, row, ROW_VALUE), 0);
    }
}

static void keep_friction(Contacts *contacts, size_t friction)
{
    const Problem *problem = &contacts->problem;
    size_t row = contacts->model->frictions.items[friction].multiplier;
    const Item *item = problem_bears(contacts, friction, true) ? item_at(problem, row) : NULL;
    double *modes = friction_modes(contacts, friction);
    bool gripped = modes[FRICTION_STUCK] + modes[FRICTION_HELD] != 0;
    double since = modes[FRICTION_SINCE];
    memset(modes, 0, FRICTION_MODES * sizeof *modes);
    if (!item)
        return;
    bool held = !item->active && item->is_static;
    if ((item->active || held) != gripped)
        contacts_report(contacts, gripped ? EVENT_SLIPS : EVENT_STICKS, friction, 0);
    modes[FRICTION_STUCK] = item->active;
    modes[FRICTION_SLIDING] = !item->active;
    modes[FRICTION_HELD] = held;
    modes[FRICTION_STARTING] = !item->active && !held && item->follows;
    modes[FRICTION_FORCE_SLACK] = row_force_slack(contacts, row);
    modes[FRICTION_SLIP_SLACK] = row_rate_slack(contacts, row);
    modes[FRICTION_SINCE] = contacts->t;
    /* A slip in a plane turns ever faster as it dies, so it is ended just short of 0. */
    bool turns = item->rows.count > 1 && !held && !item->follows;
    modes[FRICTION_LEAST_SLIP] = (turns ? 1 : -1) * modes[FRICTION_SLIP_SLACK];
    if (modes[FRICTION_STARTING] != 0) {
        modes[FRICTION_GROWTH] = STARTING_SHARE * item_limit(contacts, item) *
                                 problem->delassus[item->rows.first * (problem->capacity + 1)];
        /* A step is stable only once the speed is more than that step takes away. */
        double step = fmax(contacts->work->instance->fixed_step, STARTING_STEP_SHARE * contacts->t);
        modes[FRICTION_SINCE] = item->is_free ? contacts->t - step / STARTING_SHARE : since;
    }
    memcpy(modes + FRICTION_DIRECTION, item->direction, sizeof item->direction);
}

static void keep_modes(Contacts *contacts)
{
    for (size_t c = 0; c < contacts->model->contacts.count; c++)
        keep_contact(contacts, c);
    for (size_t f = 0; f < contacts->model->frictions.count; f++)
        keep_friction(contacts, f);
    mode_count_engaged(contacts);
}

/* What is at rest to within the precision is made so exactly. */
static void pose_at_rest(Contacts *contacts, double t, double *y)
{
    pose_candidates(contacts);
    for (size_t i = 0; i < contacts->problem.count; i++)
        if (contacts->problem.items[i].is_free) {
            problem_project(contacts, &contacts->work->program->tapes[TAPE_ROWS], t, y);
            contacts_look(contacts, t, y);
            pose_candidates(contacts);
            return;
        }
}

static bool refuse_modes(Contacts *contacts, Error *error)
{
    /* A negative coefficient is the likelier cause. */
    pose_candidates(contacts);
    for (size_t k = 0; k < contacts->plan->multiplier_count; k++)
        contacts->work->multipliers[k] = 1;
    if (!check_limits(contacts, error))
        return false;
    error_set(error, "there is no consistent way to go on: ");
    problem_name_items(contacts, error);
    return error_append(error, " cannot all hold");
}

bool contacts_settle(Contacts *contacts, double t, double *y, bool gently, Error *error)
{
    if (contacts->plan->multiplier_count == contacts->work->m)
        return true;
    if (!contacts_survey(contacts, t, y, error) || !find_touching(contacts, error))
        return false;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        if (!gently && !impact_resolve(contacts, y, error))
            return false;
        pose_at_rest(contacts, t, y);
        bool chosen = choose_accelerations(contacts);
        if (!chosen && gently) {
            problem_begin(contacts, false);
            keep_modes(contacts);
            return true;
        }
        if (!gently && (!chosen || has_diverged(contacts))) {
            if (!impact_jam(contacts, y))
                break;
        } else if (gently || !impact_capture(contacts, y)) {
            keep_modes(contacts);
            return check_limits(contacts, error);
        }
    }
    return refuse_modes(contacts, error);
}

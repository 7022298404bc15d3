/* Impacts, by Poisson's law with Coulomb's friction: the contacts are compressed to rest, and then
 * each gives back `bounce` times its impulse. Newton's law can create energy where there is
 * friction, and so, rarely, can Poisson's; the bounce is then cut until it does not.
 *
 * An impact goes in rounds. Each takes together every contact that is approaching, and every one
 * that touches and has no bounce. That passes a blow along Newton's cradle, and lets a rod land
 * flat. */
#include <string.h>

#include "core/engines/lagrangian/contact/contacts.h"
#include "core/linalg/vector.h"

/* Once the approach has fallen to this share of the first, or after this many rounds, one round
 * with no bounce ends it: an inelastic collapse. */
#define COLLAPSE_SHARE 1e-6
enum { MOST_ROUNDS = 20000, ENERGY_BISECTIONS = 40 };

/* A jam lies on the very edge of the cone of friction. */
#define JAM_WIDENING (1 + 1e-6)

typedef enum { ROUND_ELASTIC, ROUND_PLASTIC, ROUND_JAM } RoundKind;

static size_t row_of_contact(const Contacts *contacts, size_t contact)
{
    return contacts->model->contacts.items[contact].multiplier;
}

static double approach(const Contacts *contacts, size_t contact)
{
    size_t row = row_of_contact(contacts, contact);
    double speed = -row_output(contacts, row, ROW_RATE);
    return contacts->touching[contact] && speed > 2 * row_rate_slack(contacts, row) ? speed : 0;
}

/* What impulses give to the rows: the sum of p (w before + w after) / 2. Heat is minus this. */
static double energy_gain(const Contacts *contacts, const double *impulses)
{
    const Problem *problem = &contacts->problem;
    double gain = 0;
    for (size_t k = 0; k < problem->row_count; k++)
        gain += impulses[k] *
                (row_output(contacts, problem->multiplier[k], ROW_RATE) + problem->result[k]) / 2;
    return gain;
}

static void deliver(Contacts *contacts, const double *impulses, double *y)
{
    const Problem *problem = &contacts->problem;
    *account(contacts, y, ACCOUNT_HEAT) -= energy_gain(contacts, impulses);
    for (size_t k = 0; k < problem->row_count; k++)
        *account(contacts, y, ACCOUNT_DRIVING) -=
            impulses[k] * row_output(contacts, problem->multiplier[k], ROW_DRIVE);
    problem_apply(contacts, impulses, y + contacts->smooth.layout.v.first);
    contacts_look(contacts, contacts->t, y);
}

static double rate_tolerance(const Contacts *contacts)
{
    return contacts->precision * contacts->speed / 4;
}

/* The second phase, with every bounce scaled by `share`. Adds the first phase's impulses to its
 * own. */
static bool restitute(Contacts *contacts, const double *compression, double share, double *total)
{
    Problem *problem = &contacts->problem;
    for (Item *item = problem->items; item < problem->items + problem->count; item++) {
        if (item->kind == ITEM_CONTACT)
            item->least = share * contact_output(contacts, item->subject, CONTACT_BOUNCE) *
                          fmax(compression[item->rows.first], 0);
        item->active = item->least == 0;
    }
    bool chosen = problem_choose(contacts, rate_tolerance(contacts));
    for (size_t k = 0; k < problem->row_count; k++)
        total[k] = compression[k] + problem->force[k];
    return chosen;
}

static bool rebound(Contacts *contacts, const double *compression, double *total)
{
    Problem *problem = &contacts->problem;
    double rounding = rate_tolerance(contacts) * contacts->speed / 16;
    memcpy(problem->start, problem->result, problem->row_count * sizeof *total);
    if (restitute(contacts, compression, 1, total) && energy_gain(contacts, total) <= rounding)
        return true;
    double sound = 0;
    for (int halvings = 1; halvings <= ENERGY_BISECTIONS; halvings++) {
        double share = sound + ldexp(1, -halvings);
        if (restitute(contacts, compression, share, total) && energy_gain(contacts, total) <= 0)
            sound = share;
    }
    return restitute(contacts, compression, sound, total);
}

static bool strike(Contacts *contacts, double *y, RoundKind kind)
{
    Problem *problem = &contacts->problem;
    const Model *model = contacts->model;
    problem_begin(contacts, true);
    problem->widening = kind == ROUND_JAM ? JAM_WIDENING : 1;
    for (size_t c = 0; c < model->contacts.count; c++)
        if (contacts->touching[c] && (kind != ROUND_ELASTIC || approach(contacts, c) > 0 ||
                                      contact_output(contacts, c, CONTACT_BOUNCE) == 0))
            problem_add(contacts, ITEM_CONTACT, c)->is_free = true;
    for (size_t f = 0; f < model->frictions.count; f++)
        if (problem_bears(contacts, f, false))
            problem_add(contacts, ITEM_FRICTION, f)->is_free = true;
    problem_pose(contacts, ROW_RATE);
    if (!problem_choose(contacts, rate_tolerance(contacts)))
        return false;

    double *compression = contacts->scratch;
    double *total = compression + problem->row_count;
    memcpy(compression, problem->force, problem->row_count * sizeof *total);
    memcpy(total, problem->force, problem->row_count * sizeof *total);
    if (kind == ROUND_ELASTIC && !rebound(contacts, compression, total))
        return false;
    bool felt = false;
    for (const Item *item = problem->items; item < problem->items + problem->count; item++) {
        size_t row = item->rows.first;
        bool struck = total[row] * sqrt(problem->delassus[row * (problem->capacity + 1)]) >
                      rate_tolerance(contacts);
        if (item->kind == ITEM_CONTACT &&
            (kind == ROUND_JAM ? struck : approach(contacts, item->subject) > 0))
            contacts_report(contacts, EVENT_HITS, item->subject, total[row]);
        felt |= struck;
    }
    deliver(contacts, total, y);
    return felt || kind != ROUND_JAM;
}

bool impact_resolve(Contacts *contacts, double *y, Error *error)
{
    double first = 0;
    for (int round = 0;; round++) {
        double quickest = 0;
        for (size_t c = 0; c < contacts->model->contacts.count; c++)
            quickest = contacts->touching[c] ? fmax(quickest, approach(contacts, c)) : quickest;
        if (quickest == 0)
            return true;
        first = fmax(first, quickest);
        bool collapses = quickest <= COLLAPSE_SHARE * first || round == MOST_ROUNDS;
        if (!collapses && strike(contacts, y, ROUND_ELASTIC))
            continue;
        if (strike(contacts, y, ROUND_PLASTIC) && collapses)
            return true;
        error_set(error, "no impulse can keep the bodies out of each other: ");
        problem_name_items(contacts, error);
        return error_append(error, " cannot all hold");
    }
}

bool impact_jam(Contacts *contacts, double *y)
{
    return strike(contacts, y, ROUND_JAM);
}

/* Whether a contact that is parting is pressed back, and would rise by next to nothing. */
static bool would_fall_back(const Contacts *contacts, size_t contact, const double *acceleration)
{
    size_t row = row_of_contact(contacts, contact);
    if (!contacts->touching[contact] || contacts->problem.row_of[row] != NOT_FOUND)
        return false;
    double rate = row_output(contacts, row, ROW_RATE);
    double pressing =
        -(row_along(contacts, row, acceleration) + row_output(contacts, row, ROW_BIAS));
    return pressing > 0 && (rate * rate < 2 * pressing * row_gap_slack(contacts, row) ||
                            row_is_creeping(contacts, row));
}

/* The impulse that cancels the rate carries its sliding friction, as the bounces that it stands for
 * would have. Without that, a skidding ball would be left wrong by the root of the precision. */
bool impact_capture(Contacts *contacts, double *y)
{
    Problem *problem = &contacts->problem;
    const Model *model = contacts->model;
    double *acceleration = contacts->scratch;
    memcpy(acceleration, contacts->free_motion, contacts->work->n * sizeof *y);
    problem_apply(contacts, problem->force, acceleration);
    size_t count = problem->count;
    for (size_t c = 0; c < model->contacts.count; c++)
        if (would_fall_back(contacts, c, acceleration))
            problem_add(contacts, ITEM_CONTACT, c);
    if (problem->count == count)
        return false;

    problem->impulsive = true;
    for (size_t f = 0; f < model->frictions.count; f++)
        if (problem->row_of[model->frictions.items[f].multiplier] == NOT_FOUND &&
            problem_bears(contacts, f, false))
            problem_add(contacts, ITEM_FRICTION, f);
    for (Item *item = problem->items; item < problem->items + problem->count; item++) {
        if (item->kind != ITEM_FRICTION)
            continue;
        double speed = friction_slip(contacts, item->subject, item->direction);
        bool still = friction_has_no_slip(contacts, item->subject);
        item->active = still && item->active && problem_bears(contacts, item->subject, true);
        item->follows = item->is_static = false;
        vector_scale(item->rows.count, item->direction, still ? 0 : 1 / speed);
    }
    problem_pose(contacts, ROW_RATE);
    if (problem_solve(contacts))
        deliver(contacts, problem->force, y);
    return true;
}

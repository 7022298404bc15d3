/* The smooth motion within one mode. With nothing touching, it is the engine's own. */
#include <string.h>

#include "core/engines/lagrangian/contact/contacts.h"
#include "core/linalg/vector.h"

enum { MOST_PROJECTIONS = 8 };

/* After a move of this share of the state, what is left is its square. */
#define CONVERGED_SHARE 1e-9

/* In slacks: a slip that is this quick shows its own direction. */
enum { DIRECTED_SLACKS = 4 };

static bool is_smooth(const Contacts *contacts)
{
    return contacts->work->instance->modes[contacts->plan->engaged_mode] == 0;
}

static bool acts(const Contacts *contacts, size_t friction)
{
    const double *modes = friction_modes(contacts, friction);
    return modes[FRICTION_STUCK] + modes[FRICTION_SLIDING] != 0;
}

void mode_count_engaged(Contacts *contacts)
{
    size_t count = 0;
    for (size_t c = 0; c < contacts->model->contacts.count; c++)
        count += contact_is_closed(contacts, c);
    for (size_t f = 0; f < contacts->model->frictions.count; f++)
        count += acts(contacts, f);
    contacts->work->instance->modes[contacts->plan->engaged_mode] = (double)count;
}

/* Returns whether that is news. */
static bool note_row(Contacts *contacts, size_t row, bool is_engaged)
{
    bool was_engaged = contacts->engaged.has_row[row];
    contacts->engaged.has_row[row] = is_engaged;
    return is_engaged != was_engaged;
}

/* Of many contacts few are closed at once, so only their part of the tape is run. The modes also
 * change when a snapshot is restored, so they are compared each time. */
static const Tape *engaged_rows(Contacts *contacts)
{
    const Model *model = contacts->model;
    bool changed = false;
    for (size_t k = 0; k < model->constraints.count; k++)
        changed |= note_row(contacts, model->constraints.items[k].multiplier, true);
    for (size_t c = 0; c < model->contacts.count; c++)
        changed |=
            note_row(contacts, model->contacts.items[c].multiplier, contact_is_closed(contacts, c));
    for (size_t f = 0; f < model->frictions.count; f++)
        for (size_t part = 0; part < model->frictions.items[f].size; part++)
            changed |=
                note_row(contacts, model->frictions.items[f].multiplier + part, acts(contacts, f));
    if (!changed)
        return &contacts->engaged.tape;

    const Tape *all = &contacts->work->program->tapes[TAPE_ROWS];
    bool *is_needed = memset(contacts->engaged.is_needed, 0, all->slot_count * sizeof(bool));
    for (size_t k = 0; k < contacts->plan->multiplier_count; k++) {
        RowPlan row = contacts->plan->rows.items[k];
        for (size_t i = 0; contacts->engaged.has_row[k] && i < ROW_ENTRIES + row.entries.count; i++)
            is_needed[all->first_output + row.output + i] = true;
    }
    contacts->engaged.tape = tape_slice(all, is_needed, contacts->engaged.code);
    return &contacts->engaged.tape;
}

/* A slip in a plane keeps to the side where its step began, so that it passes smoothly through 0.
 */
static void aim(const Contacts *contacts, Item *item, const double *modes)
{
    size_t size = item->rows.count;
    double slip[FRICTION_MOST_PARTS];
    double speed = friction_slip(contacts, item->subject, slip);
    memcpy(item->direction, modes + FRICTION_DIRECTION, sizeof item->direction);
    if (size == 1 || item->follows || item->is_static || speed == 0)
        return;
    double side = copysign(1, vector_dot(size, slip, item->direction));
    for (size_t part = 0; part < size; part++)
        item->direction[part] = side * slip[part] / speed;
}

static void pose_modes(Contacts *contacts)
{
    problem_begin(contacts, false);
    for (size_t c = 0; c < contacts->model->contacts.count; c++)
        if (contact_is_closed(contacts, c))
            problem_add(contacts, ITEM_CONTACT, c);
    for (size_t f = 0; f < contacts->model->frictions.count; f++) {
        const double *modes = friction_modes(contacts, f);
        if (!acts(contacts, f))
            continue;
        Item *item = problem_add(contacts, ITEM_FRICTION, f);
        item->active = modes[FRICTION_STUCK] != 0;
        item->is_static = modes[FRICTION_HELD] != 0;
        item->follows = modes[FRICTION_STARTING] != 0 || (item->is_static && item->rows.count > 1);
        aim(contacts, item, modes);
    }
}

/* The engine leaves the constraints' forces first, in their own order. */
static void number_multipliers(Contacts *contacts)
{
    double *multipliers = contacts->work->multipliers;
    size_t m = contacts->work->m;
    memcpy(contacts->scratch, multipliers, m * sizeof *multipliers);
    memset(multipliers, 0, contacts->plan->multiplier_count * sizeof *multipliers);
    for (size_t k = 0; k < m; k++)
        multipliers[contacts->model->constraints.items[k].multiplier] = contacts->scratch[k];
}

void mode_derivative(void *context, double t, const double *y, double *out)
{
    Contacts *contacts = ((Workspace *)context)->contacts;
    const Layout *layout = &contacts->smooth.layout;
    const Problem *problem = &contacts->problem;
    if (is_smooth(contacts)) {
        contacts->smooth.derivative(context, t, y, out);
        number_multipliers(contacts);
        return;
    }
    bool solved = contacts_look_at(contacts, engaged_rows(contacts), t, y);
    if (solved) {
        pose_modes(contacts);
        problem_pose(contacts, ROW_BIAS);
        solved = problem_solve(contacts);
    }
    memcpy(out, contacts->free_motion, layout->derivative_size * sizeof *out);
    if (!solved) {
        vector_scale(layout->derivative_size, out, NAN);
        return;
    }
    problem_apply(contacts, problem->force, out);
    for (const Item *item = problem->items; item < problem->items + problem->count; item++)
        for (size_t k = item->rows.first; k < slice_end(item->rows); k++) {
            size_t row = problem->multiplier[k];
            out[layout_account_row(layout, ACCOUNT_DRIVING)] -=
                problem->force[k] * row_output(contacts, row, ROW_DRIVE);
            if (!item->active && (!item->is_static || item->follows))
                out[layout_account_row(layout, ACCOUNT_HEAT)] -=
                    problem->force[k] * row_output(contacts, row, ROW_RATE);
        }
}

/* Poses the same items at the state that has been looked at since. */
static void pose_again(Contacts *contacts)
{
    Problem *problem = &contacts->problem;
    size_t count = problem->count;
    problem_begin(contacts, false);
    for (size_t i = problem->count; i < count; i++) {
        Item kept = problem->items[i];
        *problem_add(contacts, kept.kind, kept.subject) = kept;
    }
}

static bool has_position(const Contacts *contacts, const Item *item)
{
    return item->kind == ITEM_CONTACT ||
           (item->kind == ITEM_CONSTRAINT &&
            !contacts->model->constraints.items[item->subject].rolling);
}

/* Meanwhile `is_free` keeps whether an item is active. With no direction, a friction exerts
 * nothing. */
static bool cancel(Contacts *contacts, size_t which, double *x)
{
    Problem *problem = &contacts->problem;
    for (Item *item = problem->items; item < problem->items + problem->count; item++) {
        item->is_free = item->active;
        item->active = item->active && (which == ROW_RATE || has_position(contacts, item));
        item->follows = false;
        memset(item->direction, 0, sizeof item->direction);
    }
    problem_pose(contacts, which);
    bool solved = problem_solve(contacts);
    if (solved)
        problem_apply(contacts, problem->force, x);
    for (Item *item = problem->items; item < problem->items + problem->count; item++)
        item->active = item->is_free;
    return solved;
}

void problem_project(Contacts *contacts, const Tape *rows, double t, double *y)
{
    size_t n = contacts->work->n;
    double *move = contacts->scratch;
    for (int round = 0; round < MOST_PROJECTIONS; round++) {
        memcpy(move, y, n * sizeof *y);
        if (!cancel(contacts, ROW_VALUE, y))
            return;
        vector_add(n, move, -1, y);
        bool is_done = vector_largest(n, move) <= CONVERGED_SHARE * vector_largest(n, y);
        if (vector_largest(n, move) > 0 && !contacts_look_at(contacts, rows, t, y))
            return;
        if (is_done)
            break;
        pose_again(contacts);
    }
    cancel(contacts, ROW_RATE, y + contacts->smooth.layout.v.first);
}

bool mode_projects(void *context)
{
    const Contacts *contacts = ((Workspace *)context)->contacts;
    return contacts->smooth.project || !is_smooth(contacts);
}

void mode_project(void *context, double t, double *y)
{
    Contacts *contacts = ((Workspace *)context)->contacts;
    if (is_smooth(contacts)) {
        if (contacts->smooth.project)
            contacts->smooth.project(context, t, y);
    } else if (contacts_look_at(contacts, engaged_rows(contacts), t, y)) {
        pose_modes(contacts);
        problem_project(contacts, &contacts->engaged.tape, t, y);
    }
}

void mode_follow_slips(Contacts *contacts, double t, const double *y)
{
    bool has_rows = false;
    for (size_t f = 0; f < contacts->model->frictions.count; f++) {
        double *modes = friction_modes(contacts, f);
        size_t size = contacts->model->frictions.items[f].size;
        if (size == 1 || modes[FRICTION_SLIDING] == 0)
            continue;
        if (!has_rows)
            contacts->rows = workspace_run(contacts->work, TAPE_ROWS, t, y);
        has_rows = true;
        double slip[FRICTION_MOST_PARTS];
        double speed = friction_slip(contacts, f, slip);
        for (size_t part = 0; speed > DIRECTED_SLACKS * modes[FRICTION_SLIP_SLACK] && part < size;
             part++)
            modes[FRICTION_DIRECTION + part] = slip[part] / speed;
        /* A fixed step cannot follow a dying slip, so it is cut each time that the speed halves. */
        if (contacts->work->instance->fixed_step > 0 && modes[FRICTION_LEAST_SLIP] > 0)
            modes[FRICTION_LEAST_SLIP] = fmax(modes[FRICTION_SLIP_SLACK], speed / 2);
    }
}

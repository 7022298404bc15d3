/* A jump in the Lagrangian, as the limit of a steep change.
 *
 * Across a jump in time the momenta are kept, and the energy's change is work. Across a surface in
 * the coordinates an impulse acts along its normal, of the size that keeps the energy; if none can,
 * the motion is reflected. That gives a potential step, Snell's law and Galileo's peg. */
#include <string.h>

#include "core/engines/lagrangian/contact/contacts.h"
#include "core/linalg/vector.h"

/* Takes out of a change of the rates what the constraints and the closed contacts forbid. */
static void restrain(Contacts *contacts, double *change)
{
    Problem *problem = &contacts->problem;
    for (size_t k = 0; k < problem->row_count; k++)
        problem->start[k] = row_along(contacts, problem->multiplier[k], change);
    if (problem->row_count > 0 && problem_solve(contacts))
        problem_apply(contacts, problem->force, change);
}

static bool pose_rigid_rows(Contacts *contacts, double t, const double *y)
{
    if (!contacts_look(contacts, t, y))
        return false;
    problem_begin(contacts, true);
    for (size_t c = 0; c < contacts->model->contacts.count; c++)
        if (contact_is_closed(contacts, c))
            problem_add(contacts, ITEM_CONTACT, c);
    return true;
}

/* Fills in how the rates answer an impulse along a surface's normal, and returns how its own does.
 */
static double respond(Contacts *contacts, size_t surface, double *response)
{
    row_mobility(contacts, surface, response);
    restrain(contacts, response);
    return row_along(contacts, surface, response);
}

static void strike_surface(Contacts *contacts, size_t surface, double impulse,
                           const double *response, double *y)
{
    vector_add(contacts->work->n, y + contacts->smooth.layout.v.first, impulse, response);
    *account(contacts, y, ACCOUNT_DRIVING) -= impulse * row_output(contacts, surface, ROW_DRIVE);
}

/* The row of a switch that has changed, by choice the one that fired. NOT_FOUND if that is one on
 * the rates, which has no surface. */
static size_t find_surface(const Contacts *contacts, const Transition *transition)
{
    const GuardSet *guards = contacts->smooth.guards;
    const ContactPlan *plan = contacts->plan;
    size_t found = NOT_FOUND;
    for (size_t i = 0; i < plan->first_guard; i++) {
        const Guard *guard = &guards->guards.items[i];
        if (guard->action == GUARD_TRANSITION &&
            plan->multiplier_count + guard->index < plan->rows.count &&
            islessgreater(contacts->old_modes[guard->index], transition->modes[guard->index]) &&
            !graph_uses(&contacts->work->program->equations.graph, guard->expr, USES_RATE) &&
            (found == NOT_FOUND || i == transition->guard))
            found = plan->multiplier_count + guard->index;
    }
    return found;
}

static void reflect(Contacts *contacts, size_t surface, double t, double *y)
{
    Workspace *work = contacts->work;
    Slice v = contacts->smooth.layout.v;
    double *response = contacts->scratch;
    memcpy(work->instance->modes, contacts->old_modes, work->program->switch_count * sizeof *y);
    memcpy(y + v.first, contacts->before + v.first, v.count * sizeof *y);
    pose_rigid_rows(contacts, t, y);
    double give = respond(contacts, surface, response);
    strike_surface(contacts, surface, -2 * row_output(contacts, surface, ROW_RATE) / give, response,
                   y);
}

void jump_pass(Contacts *contacts, double t, double *y, const Transition *transition)
{
    Workspace *work = contacts->work;
    const Layout *layout = &contacts->smooth.layout;
    size_t n = work->n;
    size_t bytes = layout->modes.count * sizeof *y;
    double *change = contacts->scratch;
    double energy = 0;
    if (contacts->plan->has_jumps) {
        memcpy(contacts->old_modes, work->instance->modes, bytes);
        memcpy(change, workspace_run(work, TAPE_MOMENTA, t, y), n * sizeof *y);
        energy = contacts_energy(contacts, t, y);
    }
    memcpy(work->instance->modes, transition->modes, bytes);
    if (!contacts->plan->has_jumps)
        return;
    vector_add(n, change, -1, workspace_run(work, TAPE_MOMENTA, t, y));
    double rise = contacts_energy(contacts, t, y) - energy;
    if (transition->after_jump) {
        *account(contacts, y, ACCOUNT_DRIVING) += rise;
        return;
    }
    size_t surface = find_surface(contacts, transition);
    if ((rise == 0 && vector_largest(n, change) == 0) || surface == NOT_FOUND ||
        !pose_rigid_rows(contacts, t, y))
        return;

    double heading = row_output(contacts, surface, ROW_RATE);
    constrained_solve_inertia(&work->solver, change);
    restrain(contacts, change);
    vector_add(n, y + layout->v.first, 1, change);
    rise = contacts_energy(contacts, t, y) - energy;
    double rate = heading + row_along(contacts, surface, change);
    double *response = change;
    double give = respond(contacts, surface, response);
    /* rise + impulse rate + impulse^2 give / 2 = 0 */
    double left = rate * rate - 2 * give * rise;
    if (!(give > 0))
        *account(contacts, y, ACCOUNT_DRIVING) += rise;
    else if (left > 0)
        strike_surface(contacts, surface, (copysign(sqrt(left), heading) - rate) / give, response,
                       y);
    else
        reflect(contacts, surface, t, y);
}

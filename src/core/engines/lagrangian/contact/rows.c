/* The rows at a state, and what counts as nothing in them. */
#include <float.h>
#include <string.h>

#include "core/engines/lagrangian/contact/contacts.h"
#include "core/linalg/vector.h"

/* A gap or a rate is nothing at this share of its size: a little more than a step's error, within
 * these bounds. */
#define ERRORS_IN_NOTHING 20
#define FINEST_PRECISION 1e-12
#define COARSEST_PRECISION 1e-6

/* The share for a force, which no step's error touches. */
#define FORCE_PRECISION 1e-10

/* Forces may cancel at an event, as at the foot of a swing, though their rounding does not. So this
 * share of the greatest so far still counts. */
#define REMEMBERED_SHARE 1e-3

/* For a start at rest at 0, which has no size: far below any in physics, and safe to square. */
#define LEAST_GAP_SLACK 1e-100

/* An event is located to within this share of t. */
#define TIME_PRECISION (64 * DBL_EPSILON)

/* A row is taken as 0 within two slacks, and the masses may have changed since the start. */
enum { SLACKS_PAST_AN_EDGE = 8 };

bool contacts_look(Contacts *contacts, double t, const double *y)
{
    return contacts_look_at(contacts, &contacts->work->program->tapes[TAPE_ROWS], t, y);
}

bool contacts_look_at(Contacts *contacts, const Tape *rows, double t, const double *y)
{
    Workspace *work = contacts->work;
    contacts->t = t;
    contacts->y = y;
    contacts->rows = workspace_run_slice(work, TAPE_ROWS, rows, t, y);
    return solve_free_motion(work, t, y, contacts->free_motion);
}

double row_output(const Contacts *contacts, size_t row, size_t which)
{
    return contacts->rows[contacts->plan->rows.items[row].output + which];
}

double contact_output(const Contacts *contacts, size_t contact, size_t which)
{
    return contacts->rows[contacts->plan->contact_outputs + contact * CONTACT_OUTPUTS + which];
}

typedef struct {
    size_t count;
    const size_t *coordinates;
    const double *values;
} Entries;

static Entries entries_of(const Contacts *contacts, size_t row)
{
    RowPlan plan = contacts->plan->rows.items[row];
    if (plan.entries.count == 0)
        return (Entries){0};
    return (Entries){plan.entries.count, contacts->plan->indices.items + plan.entries.first,
                     contacts->rows + plan.output + ROW_ENTRIES};
}

double row_along(const Contacts *contacts, size_t row, const double *x)
{
    Entries entries = entries_of(contacts, row);
    double sum = 0;
    for (size_t i = 0; i < entries.count; i++)
        sum += entries.values[i] * x[entries.coordinates[i]];
    return sum;
}

void row_mobility(const Contacts *contacts, size_t row, double *mobility)
{
    Entries entries = entries_of(contacts, row);
    memset(mobility, 0, contacts->work->n * sizeof *mobility);
    for (size_t i = 0; i < entries.count; i++)
        mobility[entries.coordinates[i]] = entries.values[i];
    constrained_solve_inertia(&contacts->work->solver, mobility);
}

double friction_slip(const Contacts *contacts, size_t friction, double *slip)
{
    const Friction *own = &contacts->model->frictions.items[friction];
    for (size_t part = 0; part < own->size; part++)
        slip[part] = row_output(contacts, own->multiplier + part, ROW_RATE);
    return vector_length(own->size, slip);
}

static double size_of(const Contacts *contacts, size_t index)
{
    return fmax(contacts->work->instance->largest[index], fabs(contacts->y[index]));
}

/* The root of the row's entry in W, roughly: it turns sizes in the metric of the masses into its
 * own. */
static double row_reach(const Contacts *contacts, size_t row)
{
    Entries entries = entries_of(contacts, row);
    double sum = 0;
    for (size_t i = 0; i < entries.count; i++) {
        double mass = solve_own_mass(contacts->work, entries.coordinates[i]);
        sum += mass > 0 ? entries.values[i] * entries.values[i] / mass : 0;
    }
    return sqrt(sum);
}

static void take_in_row(Contacts *contacts, size_t row, double force)
{
    double reach = row_reach(contacts, row);
    double bias = fabs(row_output(contacts, row, ROW_BIAS));
    if (reach > 0)
        contacts->acceleration = fmax(contacts->acceleration, fmax(bias / reach, force * reach));
}

static double precision_of(const Instance *instance)
{
    return fmin(fmax(ERRORS_IN_NOTHING * instance->tolerance, FINEST_PRECISION),
                COARSEST_PRECISION);
}

static void take_scales(Contacts *contacts)
{
    Workspace *work = contacts->work;
    const Model *model = contacts->model;
    double speed = 0;
    double acceleration = 0;
    for (size_t i = 0; i < work->n; i++) {
        double mass = fmax(solve_own_mass(work, i), 0);
        speed += mass * pow(size_of(contacts, contacts->smooth.layout.v.first + i), 2);
        acceleration += mass * pow(contacts->free_motion[i], 2);
    }
    contacts->speed = sqrt(speed);
    contacts->acceleration = sqrt(acceleration);
    contacts->precision = precision_of(work->instance);

    for (size_t c = 0; c < model->contacts.count; c++) {
        size_t row = model->contacts.items[c].multiplier;
        if (row_output(contacts, row, ROW_VALUE) <= row_gap_slack(contacts, row))
            take_in_row(contacts, row, 0);
    }
    memset(work->multipliers, 0, contacts->plan->multiplier_count * sizeof *work->multipliers);
    const double *limits = workspace_run(work, TAPE_LIMITS, contacts->t, contacts->y);
    double *idle = contacts->problem.idle_limits;
    for (size_t f = 0; f < model->frictions.count; f++) {
        memcpy(idle + f * LIMIT_COUNT, limits + contacts->plan->limits.items[f].output,
               LIMIT_COUNT * sizeof *idle);
        take_in_row(contacts, model->frictions.items[f].multiplier,
                    idle[f * LIMIT_COUNT + LIMIT_STATIC]);
    }
    double *greatest = &work->instance->modes[contacts->plan->acceleration_mode];
    *greatest = fmax(*greatest, contacts->acceleration);
    contacts->acceleration = fmax(contacts->acceleration, REMEMBERED_SHARE * *greatest);
}

bool contacts_survey(Contacts *contacts, double t, const double *y, Error *error)
{
    if (!contacts_look(contacts, t, y))
        return diagnose_terms(contacts->work, t, y, error) &&
               error_set(error, "the equations of motion are no longer finite");
    take_scales(contacts);
    return true;
}

bool contact_is_in_region(const Contacts *contacts, size_t contact)
{
    return contact_output(contacts, contact, CONTACT_REGION) > 0;
}

double row_gap_slack(const Contacts *contacts, size_t row)
{
    Entries entries = entries_of(contacts, row);
    double size = 0;
    for (size_t i = 0; i < entries.count; i++)
        size += fabs(entries.values[i]) * size_of(contacts, entries.coordinates[i]);
    return LEAST_GAP_SLACK + contacts->precision * size +
           TIME_PRECISION * contacts->t * fabs(row_output(contacts, row, ROW_DRIVE));
}

double row_rate_slack(const Contacts *contacts, size_t row)
{
    double speed = contacts->precision * contacts->speed +
                   TIME_PRECISION * contacts->t * contacts->acceleration;
    return speed * row_reach(contacts, row) +
           contacts->precision * fabs(row_output(contacts, row, ROW_DRIVE));
}

/* It reads only the state, for the motion must not depend on where it was last looked at. */
double contacts_slack(void *context, double t, size_t index)
{
    const Workspace *work = context;
    const Instance *instance = work->instance;
    const ContactPlan *plan = &work->program->contacts;
    size_t n = work->n;
    if (index >= 2 * n || !plan->has_edge.items[index])
        return 0;
    const double *largest = instance->largest;
    if (index < n)
        return SLACKS_PAST_AN_EDGE *
               (precision_of(instance) * largest[index] + TIME_PRECISION * t * largest[n + index]);
    double speed = 0;
    for (size_t i = 0; i < n; i++)
        speed = hypot(speed, instance->weight[i] * largest[n + i]);
    return SLACKS_PAST_AN_EDGE / instance->weight[index - n] *
           (precision_of(instance) * speed +
            TIME_PRECISION * t * instance->modes[plan->acceleration_mode]);
}

bool row_is_creeping(const Contacts *contacts, size_t row)
{
    return row_output(contacts, row, ROW_RATE) <
           row_rate_slack(contacts, row) / sqrt(contacts->precision);
}

double force_tolerance(const Contacts *contacts)
{
    return FORCE_PRECISION * contacts->acceleration;
}

double row_force_slack(const Contacts *contacts, size_t row)
{
    const Problem *problem = &contacts->problem;
    double own = problem->delassus[problem->row_of[row] * (problem->capacity + 1)];
    return own > 0 ? force_tolerance(contacts) / sqrt(own) : 0;
}

double contacts_energy(Contacts *contacts, double t, const double *y)
{
    return workspace_run(contacts->work, TAPE_ENERGIES, t, y)[ENERGY_TOTAL];
}

/* Keeps a state on its constraints, by the change that is least when weighed by the masses. */
#include "core/engines/lagrangian/program.h"

#include <math.h>
#include <string.h>

#include "core/linalg/cholesky.h"
#include "core/ode/projection.h"

enum { START_ROUNDS = 200 };

/* As a share of the state: too little to tell the user of, and it may be rounding in a state that
 * is all but 0. */
#define NEGLIGIBLE_SHARE 1e-9

#define LEAST_SLIDE 1e-3
#define PARTNER_SHARE 1e-6 /* of the largest part in a direction, for a constraint to be named */

typedef struct {
    bool settled;
    size_t dependent; /* a constraint that adds no direction to those before it, or NOT_FOUND */
} Projection;

static double largest(size_t n, const double *x)
{
    double size = 0;
    for (size_t i = 0; i < n; i++)
        size = fabs(x[i]) > size || isnan(x[i]) ? fabs(x[i]) : size;
    return size;
}

static Projection factor(Workspace *work, size_t count, bool holonomic_only)
{
    if (solve_factor_inertia(work) != NOT_FOUND)
        return (Projection){false, NOT_FOUND};
    size_t dependent = solve_factor_schur(work, count, holonomic_only);
    return (Projection){dependent == NOT_FOUND, dependent};
}

/* Adds the change that cancels the terms from `first` on. */
static void cancel(Workspace *work, size_t first, double *x)
{
    for (size_t k = 0; k < work->m; k++)
        work->solver.residual[k] = -work->terms[first + k];
    constrained_correct(&work->solver, x);
}

/* Newton's method for the first `count` constraints. */
static Projection project_positions(Workspace *work, double t, double *y, size_t count, int rounds)
{
    size_t n = work->n;
    double *change = work->scratch;
    double size = 0;
    for (int round = 0; round < rounds; round++) {
        work->terms = workspace_run(work, TAPE_TERMS, t, y);
        Projection projection = factor(work, count, true);
        if (!projection.settled)
            return projection;
        memset(change, 0, n * sizeof *change);
        cancel(work, work->program->layout.residual, change);
        if (!isfinite(largest(n, change)))
            break;
        size = fmax(size, largest(n, y));
        for (size_t i = 0; i < n; i++)
            y[i] += change[i];
        if (largest(n, change) <=
            (round < PROJECTION_ROUNDS ? PROJECTION_CONVERGED : NEGLIGIBLE_SHARE) * size)
            return projection;
    }
    return (Projection){false, NOT_FOUND};
}

static Projection project_rates(Workspace *work, double *y, size_t count)
{
    Projection projection = factor(work, count, false);
    if (projection.settled)
        cancel(work, work->program->layout.slip, y + work->n);
    return projection;
}

bool constrain_plainly(Workspace *work, double t, double *y)
{
    bool settled = project_positions(work, t, y, work->m, PROJECTION_ROUNDS).settled;
    return project_rates(work, y, work->m).settled && settled;
}

void constrain_after_step(void *context, double t, double *y)
{
    Workspace *work = context;
    if (!dead_centre_is_near(work, solve_factor(work, t, y)) || !dead_centre_project(work, t, y))
        constrain_plainly(work, t, y);
}

static double weighed_distance(const Workspace *work, const double *a, const double *b)
{
    double sum = 0;
    const Sparsity *sparsity = &work->program->equations.sparsity;
    for (size_t i = 0; i < work->n; i++)
        for (size_t k = sparsity->starts[i]; k < sparsity->starts[i + 1]; k++) {
            size_t j = sparsity->columns.items[k];
            sum += (i == j ? 1 : 2) * work->terms[k] * (a[i] - b[i]) * (a[j] - b[j]);
        }
    return sum;
}

/* Newton's method lands somewhere on a curved constraint: slide along it towards `wanted`. */
static void slide_nearer(Workspace *work, double t, double *y, const double *wanted, double *trial)
{
    size_t n = work->n;
    double share = 1;
    for (int round = 0; round < START_ROUNDS && share > LEAST_SLIDE; round++) {
        work->terms = workspace_run(work, TAPE_TERMS, t, y);
        if (!factor(work, work->m, true).settled)
            return;
        double distance = weighed_distance(work, y, wanted);
        for (size_t i = 0; i < work->program->state.ledger.first; i++)
            trial[i] = i < n ? share * (wanted[i] - y[i]) : y[i];
        for (size_t k = 0; k < work->m; k++)
            work->solver.residual[k] = -constrained_along(&work->solver, k, trial);
        constrained_correct(&work->solver, trial);
        if (largest(n, trial) <= NEGLIGIBLE_SHARE * share * largest(n, y))
            return;
        for (size_t i = 0; i < n; i++)
            trial[i] += y[i];
        if (project_positions(work, t, trial, work->m, 2 * PROJECTION_ROUNDS).settled &&
            weighed_distance(work, trial, wanted) < distance)
            memcpy(y, trial, n * sizeof *y);
        else
            share /= 2;
    }
}

static Projection project(Workspace *work, double t, double *y, size_t count)
{
    Projection projection = project_positions(work, t, y, count, START_ROUNDS);
    work->terms = workspace_run(work, TAPE_TERMS, t, y);
    return projection.settled ? project_rates(work, y, count) : projection;
}

static const Constraint *constraint_at(const Workspace *work, size_t k)
{
    return &work->program->equations.model->constraints.items[k];
}

static bool is_met(const Workspace *work, size_t k, const double *y)
{
    const TermLayout *layout = &work->program->layout;
    double slope = largest(work->n, work->terms + layout->jacobian + k * work->n);
    double size = largest(work->n, constraint_at(work, k)->rolling ? y + work->n : y);
    return fabs(work->terms[layout->residual + k]) <= NEGLIGIBLE_SHARE * slope * size;
}

/* Lists the earlier constraints out of which the k-th's direction is made. */
static void name_partners(Workspace *work, size_t k, Error *error)
{
    double most = 0;
    bool factored = factor(work, k, false).settled;
    for (size_t l = 0; l < work->m; l++)
        work->solver.residual[l] =
            constrained_along(&work->solver, k, work->solver.mobility + l * work->n);
    if (factored)
        cholesky_solve(work->m, work->solver.schur, work->solver.residual);
    for (size_t l = 0; l < k; l++) {
        const double *row = work->terms + work->program->layout.jacobian + l * work->n;
        work->solver.residual[l] =
            factored ? fabs(work->solver.residual[l]) * largest(work->n, row) : 1;
        most = fmax(most, work->solver.residual[l]);
    }
    const char *gap = "";
    for (size_t l = 0; l < k; l++)
        if (work->solver.residual[l] >= PARTNER_SHARE * most) {
            error_append(error, "%s%s", gap, constraint_at(work, l)->name);
            gap = " and ";
        }
}

bool constrain_refuse(Workspace *work, size_t k, const double *y, Error *error)
{
    const Constraint *constraint = constraint_at(work, k);
    const double *row = work->terms + work->program->layout.jacobian + k * work->n;
    if (k == 0 || largest(work->n, row) == 0)
        return error_at(
            error, constraint->place,
            largest(work->n, row) == 0
                ? "the constraint %s has no direction here, as its gradient is 0: choose other "
                  "starting values"
                : "the constraint %s cannot be met: no point near the start satisfies it",
            constraint->name);
    bool met = is_met(work, k, y);
    error_at(error, constraint->place,
             met ? "the constraint %s is redundant here: it only repeats "
                 : "the constraint %s contradicts ",
             constraint->name);
    name_partners(work, k, error);
    return error_append(error,
                        met ? ", so remove one" : ": no point near the start meets them all");
}

static void note_move(Workspace *work, const double *y, const double *wanted, const bool *broken)
{
    Instance *instance = work->instance;
    size_t n = work->n;
    const char *gap = "the start breaks the constraint ";
    instance->note = (Error){0};
    for (size_t k = 0; k < work->m; k++)
        if (broken[k]) {
            error_append(&instance->note, "%s%s", gap, constraint_at(work, k)->name);
            gap = " and ";
        }
    gap = ", so it was moved to the nearest that does not: ";
    for (size_t i = 0; instance->note.message[0] && i < 2 * n; i++)
        if (fabs(y[i] - wanted[i]) > NEGLIGIBLE_SHARE * largest(n, i < n ? y : y + n)) {
            error_append(&instance->note, "%s%s = %.6g", gap,
                         instance->columns.items[instance->places.q.first + i].name, y[i]);
            gap = ", ";
        }
}

/* Takes the constraints in one by one, so as to name the first that cannot be met. */
static bool project_in_turn(Workspace *work, double t, double *y, double *kept, Error *error)
{
    size_t bytes = 2 * work->n * sizeof *y;
    for (size_t k = 0; k < work->m; k++) {
        memcpy(kept, y, bytes);
        if (project(work, t, y, k + 1).settled)
            continue;
        for (size_t l = 0; l <= k; l++)
            if (!is_met(work, l, y))
                memcpy(y, kept, bytes);
        return diagnose_terms(work, t, y, error) && constrain_refuse(work, k, y, error);
    }
    return true;
}

bool constrain_from_afar(Instance *instance, double t, double *y, Error *error)
{
    Workspace *work = instance->data;
    size_t n = work->n;
    if (work->m == 0)
        return diagnose_terms(work, t, y, error);

    double *wanted = work->scratch + work->program->state.size;
    double *trial = wanted + work->program->state.size;
    memcpy(wanted, y, 2 * n * sizeof *y);
    work->terms = workspace_run(work, TAPE_TERMS, t, y);
    bool broken[MODEL_CONSTRAINT_LIMIT] = {0};
    bool far = false;
    for (size_t k = 0; k < work->m; k++) {
        const double *row = work->terms + work->program->layout.jacobian + k * n;
        double slip = fabs(work->terms[work->program->layout.slip + k]);
        far |= !is_met(work, k, y);
        broken[k] =
            !is_met(work, k, y) || slip > NEGLIGIBLE_SHARE * largest(n, row) * largest(n, y + n);
    }
    if (!far && t > 0 && dead_centre_is_near(work, solve_factor(work, t, y)) &&
        dead_centre_project(work, t, y))
        return true;
    if (!project(work, t, y, work->m).settled) {
        memcpy(y, wanted, 2 * n * sizeof *y);
        if (!project_in_turn(work, t, y, trial, error))
            return false;
    }
    if (far) {
        memcpy(y + n, wanted + n, n * sizeof *y);
        slide_nearer(work, t, y, wanted, trial);
        project(work, t, y, work->m);
    }
    if (t == 0)
        note_move(work, y, wanted, broken);
    return true;
}

/* Keeps a state on its constraints, by the change that is least when weighed by the masses. */
#include "core/engines/lagrangian/program.h"

#include <math.h>
#include <string.h>

#include "core/linalg/cholesky.h"

enum { STEP_ROUNDS = 8, START_ROUNDS = 200 };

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

static Projection factor(Body *body, size_t count, bool holonomic_only)
{
    if (solve_factor_inertia(body) != NOT_FOUND)
        return (Projection){false, NOT_FOUND};
    size_t dependent = solve_factor_schur(body, count, holonomic_only);
    return (Projection){dependent == NOT_FOUND, dependent};
}

/* Adds the change that cancels the terms from `first` on. */
static void cancel(Body *body, size_t first, double *x)
{
    for (size_t k = 0; k < body->m; k++)
        body->shortfall[k] = -body->terms[first + k];
    solve_correct(body, x);
}

/* Newton's method for the first `count` constraints. */
static Projection project_positions(Body *body, double t, double *y, size_t count, int rounds)
{
    size_t n = body->n;
    double *change = body->scratch;
    double size = 0;
    for (int round = 0; round < rounds; round++) {
        body->terms = body_run(body, TAPE_TERMS, t, y);
        Projection projection = factor(body, count, true);
        if (!projection.settled)
            return projection;
        memset(change, 0, n * sizeof *change);
        cancel(body, body->program->layout.residual, change);
        if (!isfinite(largest(n, change)))
            break;
        size = fmax(size, largest(n, y));
        for (size_t i = 0; i < n; i++)
            y[i] += change[i];
        /* What is left is the square of this; or it is rounding, in a state that is all but 0. */
        if (largest(n, change) <= (round < STEP_ROUNDS ? 1e-12 : 1e-9) * size)
            return projection;
    }
    return (Projection){false, NOT_FOUND};
}

static Projection project_rates(Body *body, double *y, size_t count)
{
    Projection projection = factor(body, count, false);
    if (projection.settled)
        cancel(body, body->program->layout.slip, y + body->n);
    return projection;
}

void constrain_after_step(void *context, double t, double *y)
{
    Body *body = context;
    project_positions(body, t, y, body->m, STEP_ROUNDS);
    project_rates(body, y, body->m);
}

static double weighed_distance(const Body *body, const double *a, const double *b)
{
    double sum = 0;
    for (size_t i = 0; i < body->n; i++)
        for (size_t j = 0; j <= i; j++)
            sum +=
                (i == j ? 1 : 2) * body->terms[lower_index(i, j)] * (a[i] - b[i]) * (a[j] - b[j]);
    return sum;
}

/* Newton's method lands somewhere on a curved constraint: slide along it towards `wanted`. */
static void slide_nearer(Body *body, double t, double *y, const double *wanted, double *trial)
{
    size_t n = body->n;
    double share = 1;
    for (int round = 0; round < START_ROUNDS && share > 1e-3; round++) {
        body->terms = body_run(body, TAPE_TERMS, t, y);
        if (!factor(body, body->m, true).settled)
            return;
        double distance = weighed_distance(body, y, wanted);
        for (size_t i = 0; i < 2 * n; i++)
            trial[i] = i < n ? share * (wanted[i] - y[i]) : y[i];
        for (size_t k = 0; k < body->m; k++)
            body->shortfall[k] = -solve_along(body, k, trial);
        solve_correct(body, trial);
        if (largest(n, trial) <= 1e-9 * share * largest(n, y))
            return;
        for (size_t i = 0; i < n; i++)
            trial[i] += y[i];
        if (project_positions(body, t, trial, body->m, 2 * STEP_ROUNDS).settled &&
            weighed_distance(body, trial, wanted) < distance)
            memcpy(y, trial, n * sizeof *y);
        else
            share /= 2;
    }
}

static Projection project(Body *body, double t, double *y, size_t count)
{
    Projection projection = project_positions(body, t, y, count, START_ROUNDS);
    body->terms = body_run(body, TAPE_TERMS, t, y);
    return projection.settled ? project_rates(body, y, count) : projection;
}

static const Constraint *constraint_at(const Body *body, size_t k)
{
    return &body->program->equations.model->constraints.items[k];
}

static bool is_met(const Body *body, size_t k, const double *y)
{
    const TermLayout *layout = &body->program->layout;
    double slope = largest(body->n, body->terms + layout->jacobian + k * body->n);
    double size = largest(body->n, constraint_at(body, k)->rolling ? y + body->n : y);
    return fabs(body->terms[layout->residual + k]) <= 1e-9 * slope * size;
}

/* Lists the earlier constraints out of which the k-th's direction is made. */
static void name_partners(Body *body, size_t k, Problem *problem)
{
    double most = 0;
    bool factored = factor(body, k, false).settled;
    for (size_t l = 0; l < body->m; l++)
        body->shortfall[l] = solve_along(body, k, body->reach + l * body->n);
    if (factored)
        cholesky_solve(body->m, body->schur, body->shortfall);
    for (size_t l = 0; l < k; l++) {
        const double *row = body->terms + body->program->layout.jacobian + l * body->n;
        body->shortfall[l] = factored ? fabs(body->shortfall[l]) * largest(body->n, row) : 1;
        most = fmax(most, body->shortfall[l]);
    }
    const char *gap = "";
    for (size_t l = 0; l < k; l++)
        if (body->shortfall[l] >= 1e-6 * most) {
            problem_append(problem, "%s%s", gap, constraint_at(body, l)->name);
            gap = " and ";
        }
}

bool constrain_refuse(Body *body, size_t k, const double *y, Problem *problem)
{
    const Constraint *constraint = constraint_at(body, k);
    const double *row = body->terms + body->program->layout.jacobian + k * body->n;
    if (k == 0 || largest(body->n, row) == 0)
        return problem_at(
            problem, constraint->place,
            largest(body->n, row) == 0
                ? "the constraint %s has no direction here, as its gradient is 0: choose other "
                  "starting values"
                : "the constraint %s cannot be met: no point near the start satisfies it",
            constraint->name);
    bool met = is_met(body, k, y);
    problem_at(problem, constraint->place,
               met ? "the constraint %s is redundant here: it only repeats "
                   : "the constraint %s contradicts ",
               constraint->name);
    name_partners(body, k, problem);
    return problem_append(problem,
                          met ? ", so remove one" : ": no point near the start meets them all");
}

static void note_move(Body *body, const double *y, const double *wanted, const bool *broken)
{
    Sim *sim = body->sim;
    size_t n = body->n;
    const char *gap = "the start breaks the constraint ";
    sim->note = (Problem){0};
    for (size_t k = 0; k < body->m; k++)
        if (broken[k]) {
            problem_append(&sim->note, "%s%s", gap, constraint_at(body, k)->name);
            gap = " and ";
        }
    gap = ", so it was moved to the nearest that does not: ";
    for (size_t i = 0; sim->note.message[0] && i < 2 * n; i++)
        if (fabs(y[i] - wanted[i]) > 1e-9 * largest(n, i < n ? y : y + n)) {
            problem_append(&sim->note, "%s%s = %.6g", gap, sim->columns.items[1 + i].name, y[i]);
            gap = ", ";
        }
}

/* Takes the constraints in one by one, so as to name the first that cannot be met. */
static bool project_in_turn(Body *body, double t, double *y, double *kept, Problem *problem)
{
    size_t bytes = 2 * body->n * sizeof *y;
    for (size_t k = 0; k < body->m; k++) {
        memcpy(kept, y, bytes);
        if (project(body, t, y, k + 1).settled)
            continue;
        for (size_t l = 0; l <= k; l++)
            if (!is_met(body, l, y))
                memcpy(y, kept, bytes);
        return diagnose_terms(body, t, y, problem) && constrain_refuse(body, k, y, problem);
    }
    return true;
}

bool constrain_from_afar(Sim *sim, double t, double *y, Problem *problem)
{
    Body *body = sim->body;
    size_t n = body->n;
    if (body->m == 0)
        return diagnose_terms(body, t, y, problem);

    double *wanted = body->scratch + (2 * n + 1);
    double *trial = wanted + (2 * n + 1);
    memcpy(wanted, y, 2 * n * sizeof *y);
    body->terms = body_run(body, TAPE_TERMS, t, y);
    bool broken[MODEL_CONSTRAINT_LIMIT] = {0};
    bool far = false;
    for (size_t k = 0; k < body->m; k++) {
        const double *row = body->terms + body->program->layout.jacobian + k * n;
        double slip = fabs(body->terms[body->program->layout.slip + k]);
        far |= !is_met(body, k, y);
        broken[k] = !is_met(body, k, y) || slip > 1e-9 * largest(n, row) * largest(n, y + n);
    }
    if (!project(body, t, y, body->m).settled) {
        memcpy(y, wanted, 2 * n * sizeof *y);
        if (!project_in_turn(body, t, y, trial, problem))
            return false;
    }
    if (far) {
        memcpy(y + n, wanted + n, n * sizeof *y);
        slide_nearer(body, t, y, wanted, trial);
        project(body, t, y, body->m);
    }
    if (t == 0)
        note_move(body, y, wanted, broken);
    return true;
}

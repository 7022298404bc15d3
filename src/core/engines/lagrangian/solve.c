/* Solves  A q'' = b + J^T multipliers,  J q'' = bias  by Cholesky on the Schur complement.
 *
 * Adding J^T rho (J q'' - bias), which is 0, turns A into H = A + J^T rho J. That is positive
 * definite even where a constrained coordinate has no mass of its own. */
#include "core/engines/lagrangian/program.h"

#include <math.h>
#include <string.h>

#include "core/linalg/cholesky.h"

/* Rounding in H's solution keeps a redundant constraint's pivot above Cholesky's own threshold. */
#define LEAST_SCHUR_PIVOT 1e-11

static double dot(size_t n, const double *a, const double *b)
{
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

static const double *jacobian_row(const Workspace *work, size_t k)
{
    return work->terms + work->program->layout.jacobian + k * work->n;
}

/* rho is the mass that the constraint acts on, so that J^T rho J compares with A in any units. */
static double penalty(const Workspace *work, const double *row)
{
    double inverse_mass = 0;
    double heaviest = 0;
    for (size_t i = 0; i < work->n; i++) {
        double mass = work->terms[lower_index(i, i)];
        inverse_mass += mass > 0 ? row[i] * row[i] / mass : 0;
        heaviest = fmax(heaviest, mass);
    }
    double rho = inverse_mass > 0 ? 1 / inverse_mass
                                  : (heaviest > 0 ? heaviest : 1) / dot(work->n, row, row);
    return isfinite(rho) ? rho : 0;
}

size_t solve_factor_inertia(Workspace *work)
{
    size_t n = work->n;
    for (size_t i = 0; i < n; i++)
        memcpy(work->inertia + i * n, work->terms + lower_index(i, 0), (i + 1) * sizeof(double));
    for (size_t k = 0; k < work->m; k++) {
        const double *row = jacobian_row(work, k);
        double rho = work->penalty[k] = penalty(work, row);
        for (size_t i = 0; i < n; i++)
            for (size_t j = 0; row[i] != 0 && j <= i; j++)
                work->inertia[i * n + j] += rho * row[i] * row[j];
    }
    return cholesky_factor(n, work->inertia);
}

/* S = J H^-1 J^T. A constraint that is left out gets a row of the identity and no reach. */
size_t solve_factor_schur(Workspace *work, size_t count, bool holonomic_only)
{
    size_t n = work->n;
    size_t m = work->m;
    const Constraint *constraints = work->program->equations.model->constraints.items;
    double *diagonal = work->residual;
    for (size_t k = 0; k < m; k++) {
        double *mobility = work->mobility + k * n;
        bool taken = k < count && !(holonomic_only && constraints[k].rolling);
        for (size_t i = 0; i < n; i++)
            mobility[i] = taken ? jacobian_row(work, k)[i] : 0;
        cholesky_solve(n, work->inertia, mobility);
        for (size_t l = 0; l <= k; l++)
            work->schur[k * m + l] =
                taken ? dot(n, jacobian_row(work, k), work->mobility + l * n) : l == k;
        diagonal[k] = work->schur[k * m + k];
    }
    size_t failed = cholesky_factor(m, work->schur);
    for (size_t k = 0; k < m && k < failed; k++)
        if (work->schur[k * m + k] * diagonal[k] * LEAST_SCHUR_PIVOT > 1)
            return k;
    return failed;
}

void solve_correct(Workspace *work, double *x)
{
    cholesky_solve(work->m, work->schur, work->residual);
    for (size_t k = 0; k < work->m; k++)
        for (size_t i = 0; i < work->n; i++)
            x[i] += work->residual[k] * work->mobility[k * work->n + i];
}

double solve_along(const Workspace *work, size_t constraint, const double *x)
{
    return dot(work->n, jacobian_row(work, constraint), x);
}

void solve_accelerations(void *context, double t, const double *y, double *out)
{
    Workspace *work = context;
    size_t n = work->n;
    size_t m = work->m;
    const Layout *state = &work->program->state;
    const TermLayout *layout = &work->program->layout;
    const double *terms = work->terms = workspace_run(work, TAPE_TERMS, t, y);
    if (solve_factor_inertia(work) != NOT_FOUND ||
        solve_factor_schur(work, m, false) != NOT_FOUND) {
        for (size_t i = 0; i < state->derivative_size; i++)
            out[i] = NAN;
        for (size_t k = 0; k < m; k++)
            work->multipliers[k] = NAN;
        return;
    }

    memcpy(out, terms + layout->force,
           state->derivative_size * sizeof *out); /* b, and the accounts */
    for (size_t k = 0; k < m; k++)
        for (size_t i = 0; i < n; i++)
            out[i] += work->penalty[k] * terms[layout->bias + k] * jacobian_row(work, k)[i];
    cholesky_solve(n, work->inertia, out);
    for (size_t k = 0; k < m; k++)
        work->residual[k] = terms[layout->bias + k] - solve_along(work, k, out);
    solve_correct(work, out);

    /* J q' is 0 unless the constraint itself moves; summing its rounding would only add noise. */
    for (size_t k = 0; k < m; k++) {
        work->multipliers[k] = work->residual[k];
        if (work->program->driven[k])
            out[layout_account_row(state, ACCOUNT_DRIVING)] +=
                work->multipliers[k] * solve_along(work, k, y + n);
    }
}

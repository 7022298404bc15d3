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

static const double *jacobian_row(const Body *body, size_t k)
{
    return body->terms + body->program->layout.jacobian + k * body->n;
}

/* rho is the mass that the constraint acts on, so that J^T rho J compares with A in any units. */
static double stiffening(const Body *body, const double *row)
{
    double mobility = 0;
    double heaviest = 0;
    for (size_t i = 0; i < body->n; i++) {
        double mass = body->terms[lower_index(i, i)];
        mobility += mass > 0 ? row[i] * row[i] / mass : 0;
        heaviest = fmax(heaviest, mass);
    }
    double rho =
        mobility > 0 ? 1 / mobility : (heaviest > 0 ? heaviest : 1) / dot(body->n, row, row);
    return isfinite(rho) ? rho : 0;
}

size_t solve_factor_inertia(Body *body)
{
    size_t n = body->n;
    for (size_t i = 0; i < n; i++)
        memcpy(body->inertia + i * n, body->terms + lower_index(i, 0), (i + 1) * sizeof(double));
    for (size_t k = 0; k < body->m; k++) {
        const double *row = jacobian_row(body, k);
        double rho = body->stiffening[k] = stiffening(body, row);
        for (size_t i = 0; i < n; i++)
            for (size_t j = 0; row[i] != 0 && j <= i; j++)
                body->inertia[i * n + j] += rho * row[i] * row[j];
    }
    return cholesky_factor(n, body->inertia);
}

/* S = J H^-1 J^T. A constraint that is left out gets a row of the identity and no reach. */
size_t solve_factor_schur(Body *body, size_t count, bool holonomic_only)
{
    size_t n = body->n;
    size_t m = body->m;
    const Constraint *constraints = body->program->equations.model->constraints.items;
    double *diagonal = body->shortfall;
    for (size_t k = 0; k < m; k++) {
        double *reach = body->reach + k * n;
        bool taken = k < count && !(holonomic_only && constraints[k].rolling);
        for (size_t i = 0; i < n; i++)
            reach[i] = taken ? jacobian_row(body, k)[i] : 0;
        cholesky_solve(n, body->inertia, reach);
        for (size_t l = 0; l <= k; l++)
            body->schur[k * m + l] =
                taken ? dot(n, jacobian_row(body, k), body->reach + l * n) : l == k;
        diagonal[k] = body->schur[k * m + k];
    }
    size_t failed = cholesky_factor(m, body->schur);
    for (size_t k = 0; k < m && k < failed; k++)
        if (body->schur[k * m + k] * diagonal[k] * LEAST_SCHUR_PIVOT > 1)
            return k;
    return failed;
}

void solve_correct(Body *body, double *x)
{
    cholesky_solve(body->m, body->schur, body->shortfall);
    for (size_t k = 0; k < body->m; k++)
        for (size_t i = 0; i < body->n; i++)
            x[i] += body->shortfall[k] * body->reach[k * body->n + i];
}

double solve_along(const Body *body, size_t constraint, const double *x)
{
    return dot(body->n, jacobian_row(body, constraint), x);
}

void solve_accelerations(void *context, double t, const double *y, double *out)
{
    Body *body = context;
    size_t n = body->n;
    size_t m = body->m;
    const TermLayout *layout = &body->program->layout;
    const double *terms = body->terms = body_run(body, TAPE_TERMS, t, y);
    if (solve_factor_inertia(body) != NOT_FOUND ||
        solve_factor_schur(body, m, false) != NOT_FOUND) {
        for (size_t i = 0; i <= n; i++)
            out[i] = NAN;
        for (size_t k = 0; k < m; k++)
            body->multipliers[k] = NAN;
        return;
    }

    memcpy(out, terms + layout->force, (n + 1) * sizeof *out); /* b, and the power after it */
    for (size_t k = 0; k < m; k++)
        for (size_t i = 0; i < n; i++)
            out[i] += body->stiffening[k] * terms[layout->bias + k] * jacobian_row(body, k)[i];
    cholesky_solve(n, body->inertia, out);
    for (size_t k = 0; k < m; k++)
        body->shortfall[k] = terms[layout->bias + k] - solve_along(body, k, out);
    solve_correct(body, out);

    /* J q' is 0 unless the constraint itself moves; summing its rounding would only add noise. */
    for (size_t k = 0; k < m; k++) {
        body->multipliers[k] = body->shortfall[k];
        if (body->program->driven[k])
            out[n] += body->multipliers[k] * solve_along(body, k, y + n);
    }
}

#include "core/linalg/constrained.h"

#include <stdlib.h>

#include "core/linalg/cholesky.h"
#include "core/linalg/vector.h"

/* Rounding in H's solution keeps a redundant row's pivot above Cholesky's own threshold. */
#define LEAST_SCHUR_PIVOT 1e-11

bool constrained_init(Constrained *system, size_t n, size_t m)
{
    double *memory = array_new(n * n + m * (n + m + 2), sizeof *memory);
    *system = (Constrained){n, m, .inertia = memory, .taken = array_new(m, sizeof(bool))};
    if (!memory || !system->taken)
        return false;
    memory += n * n;
    system->penalty = carve(&memory, m);
    system->mobility = carve(&memory, m * n);
    system->schur = carve(&memory, m * m);
    system->residual = memory;
    for (size_t k = 0; k < m; k++)
        system->taken[k] = true;
    return true;
}

void constrained_destroy(Constrained *system)
{
    free(system->inertia);
    free(system->taken);
}

/* rho is the mass that the row acts on, so that J^T rho J compares with A in any units. */
static double penalty(const Constrained *system, const double *row)
{
    double inverse_mass = 0;
    double heaviest = 0;
    for (size_t i = 0; i < system->n; i++) {
        double mass = system->inertia[i * system->n + i];
        inverse_mass += mass > 0 ? row[i] * row[i] / mass : 0;
        heaviest = fmax(heaviest, mass);
    }
    double rho = inverse_mass > 0 ? 1 / inverse_mass
                                  : (heaviest > 0 ? heaviest : 1) / vector_dot(system->n, row, row);
    return isfinite(rho) ? rho : 0;
}

size_t constrained_factor_inertia(Constrained *system)
{
    size_t n = system->n;
    for (size_t k = 0; k < system->m; k++)
        system->penalty[k] = penalty(system, system->jacobian + k * n);
    for (size_t k = 0; k < system->m; k++) {
        const double *row = system->jacobian + k * n;
        for (size_t i = 0; i < n; i++)
            if (row[i] != 0)
                vector_add(i + 1, system->inertia + i * n, system->penalty[k] * row[i], row);
    }
    return cholesky_factor(n, system->inertia);
}

void constrained_solve_inertia(const Constrained *system, double *vector)
{
    cholesky_solve(system->n, system->inertia, vector);
}

double constrained_along(const Constrained *system, size_t row, const double *x)
{
    return vector_dot(system->n, system->jacobian + row * system->n, x);
}

double constrained_pivot(const Constrained *system, size_t row)
{
    return 1 / system->schur[row * system->m + row];
}

/* A row that is not taken gets a row of the identity, and no mobility. */
size_t constrained_factor_rows(Constrained *system)
{
    size_t n = system->n;
    size_t m = system->m;
    double *diagonal = system->residual;
    for (size_t k = 0; k < m; k++) {
        double *mobility = system->mobility + k * n;
        for (size_t i = 0; i < n; i++)
            mobility[i] = system->taken[k] ? system->jacobian[k * n + i] : 0;
        constrained_solve_inertia(system, mobility);
        for (size_t l = 0; l <= k; l++)
            system->schur[k * m + l] =
                system->taken[k] ? constrained_along(system, k, system->mobility + l * n) : l == k;
        diagonal[k] = system->schur[k * m + k];
    }
    size_t failed = cholesky_factor(m, system->schur);
    for (size_t k = 0; k < m && k < failed; k++)
        if (constrained_pivot(system, k) < LEAST_SCHUR_PIVOT * diagonal[k])
            return k;
    return failed;
}

void constrained_correct(Constrained *system, double *x)
{
    cholesky_solve(system->m, system->schur, system->residual);
    for (size_t k = 0; k < system->m; k++)
        vector_add(system->n, x, system->residual[k], system->mobility + k * system->n);
}

void constrained_solve_free(const Constrained *system, double *x, const double *c)
{
    for (size_t k = 0; c && k < system->m; k++)
        vector_add(system->n, x, system->penalty[k] * c[k], system->jacobian + k * system->n);
    constrained_solve_inertia(system, x);
}

void constrained_solve(Constrained *system, double *x, const double *c)
{
    constrained_solve_free(system, x, c);
    for (size_t k = 0; k < system->m; k++)
        system->residual[k] = (c ? c[k] : 0) - constrained_along(system, k, x);
    constrained_correct(system, x);
}

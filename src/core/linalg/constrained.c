#include "core/linalg/constrained.h"

#include <stdlib.h>

#include "core/linalg/cholesky.h"
#include "core/linalg/vector.h"

/* Rounding in H's solution keeps a redundant row's pivot above Cholesky's own threshold. */
#define LEAST_SCHUR_PIVOT 1e-11

/* The dense factoring takes several products at once, so only a narrow band is quicker. */
enum { LEAST_WIDTHS_IN_MATRIX = 8, SMALLEST_BANDED = 32 };

bool constrained_init(Constrained *system, size_t n, size_t m)
{
    double *memory = array_new(n * n + m * (n + m + 2), sizeof *memory);
    *system =
        (Constrained){n, m, .inertia = memory, .own_band = n, .taken = array_new(m, sizeof(bool))};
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

/* From the first entry that is not 0 to just past the last. */
static void find_span(size_t n, const double *row, size_t *first, size_t *end)
{
    for (*end = n; *end > 0 && row[*end - 1] == 0;)
        --*end;
    for (*first = 0; *first < *end && row[*first] == 0;)
        ++*first;
}

/* Makes room in the band for each row's J^T rho J. */
static void widen_band(Constrained *system)
{
    size_t n = system->n, band = system->own_band;
    for (size_t k = 0; k < system->m && band < n; k++) {
        size_t first, end;
        find_span(n, system->jacobian + k * n, &first, &end);
        band = end - first > band + 1 ? end - first - 1 : band;
    }
    system->band = n >= SMALLEST_BANDED && band * LEAST_WIDTHS_IN_MATRIX < n ? band : n;
    for (size_t i = system->own_band + 1; i < n; i++)
        for (size_t j = i > system->band ? i - system->band : 0; j < i - system->own_band; j++)
            system->inertia[i * n + j] = 0;
}

size_t constrained_factor_inertia(Constrained *system)
{
    size_t n = system->n;
    for (size_t k = 0; k < system->m; k++)
        system->penalty[k] = penalty(system, system->jacobian + k * n);
    widen_band(system);
    for (size_t k = 0; k < system->m; k++) {
        const double *row = system->jacobian + k * n;
        size_t first, end;
        find_span(n, row, &first, &end);
        for (size_t i = first; i < end; i++)
            if (row[i] != 0)
                vector_add(i + 1 - first, system->inertia + i * n + first,
                           system->penalty[k] * row[i], row + first);
    }
    return system->band < n ? cholesky_factor_band(n, system->band, system->inertia)
                            : cholesky_factor(n, system->inertia);
}

void constrained_solve_inertia(const Constrained *system, double *vector)
{
    cholesky_solve_band(system->n, system->band, system->inertia, vector);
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

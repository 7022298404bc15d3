/* Solves  A x = b + J^T multipliers,  J x = c  by Cholesky on the Schur complement.
 *
 * Adding J^T rho (J x - c), which is 0, turns A into H = A + J^T rho J: the augmented Lagrangian.
 * That is positive definite even where a constrained coordinate has no mass of its own. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t n, m;
    const double *jacobian; /* m by n; the caller sets it before factoring */
    double *inertia;        /* n by n: the caller fills its lower triangle with A */
    size_t own_band;        /* how far from the diagonal that goes; n at first */
    bool *taken;            /* m: the rows that count; all of them at first */

    size_t band;      /* of the factors */
    double *penalty;  /* m: rho */
    double *mobility; /* m by n: H^-1 J^T */
    double *schur;    /* m by m: the factors of J H^-1 J^T */
    double *residual; /* m: see constrained_correct */
} Constrained;

/* False if memory ran out. Destroy it either way. */
bool constrained_init(Constrained *system, size_t n, size_t m);
void constrained_destroy(Constrained *system);

/* Call them in this order. Each returns NOT_FOUND, or else the coordinate or the row that depends
 * on those before it. */
size_t constrained_factor_inertia(Constrained *system);
size_t constrained_factor_rows(Constrained *system);

/* Turns b into H^-1 b. */
void constrained_solve_inertia(const Constrained *system, double *vector);

/* How far a row is from depending on those before it: its pivot in the Schur complement. */
double constrained_pivot(const Constrained *system, size_t row);

double constrained_along(const Constrained *system, size_t row, const double *x); /* of J x */

/* Adds to x the change, least when weighed by the masses, that adds `residual` to J x. The residual
 * becomes the multipliers of that change. */
void constrained_correct(Constrained *system, double *x);

/* Turns b into H^-1 (b + J^T rho c), to which the multipliers add their mobilities. It needs only
 * the inertia to be factored. A NULL c is 0. */
void constrained_solve_free(const Constrained *system, double *x, const double *c);

/* Turns b into x, and leaves the multipliers in `residual`. */
void constrained_solve(Constrained *system, double *x, const double *c);

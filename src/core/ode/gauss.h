/* Gauss-Legendre collocation with 8 stages, of order 16 (Hairer, Lubich and Wanner, Geometric
 * Numerical Integration, II.1.3 and VIII.5-6). The unknowns are the slopes at the stages: number i
 * of stage k is at [i * GAUSS_STAGES + k], so that all stages are evaluated together in lanes. */
#pragma once

#include "core/ode/ode.h"

enum { GAUSS_STAGES = ODE_STAGE_LANES };

/* With time running from 0 to 1 over a step, and l[j] the polynomial that is 1 at node j and 0 at
 * the others. In a matrix, row j holds what slope j contributes. */
typedef struct {
    double node[GAUSS_STAGES];
    double once[GAUSS_STAGES][GAUSS_STAGES];   /* the integral of l[j] up to each node */
    double twice[GAUSS_STAGES][GAUSS_STAGES];  /* that matrix squared */
    double powers[GAUSS_STAGES][GAUSS_STAGES]; /* l[j] in powers of (time - 1/2) */
    double weight[GAUSS_STAGES], weight_twice[GAUSS_STAGES]; /* the same integrals up to 1 */
    double at_start[GAUSS_STAGES], at_end[GAUSS_STAGES];     /* l[j](0) and l[j](1) */
} GaussRule;

void gauss_rule_init(GaussRule *rule);

typedef struct {
    const GaussRule *rule;
    const Ode *ode;
    double t, h;
    const double *y, *carry; /* the start is y + carry, which holds what rounding took from y */
    const double *size;      /* by variable: what the tolerance is relative to */
    double tolerance;
    double *slopes;  /* a guess; then the answer */
    double *scratch; /* gauss_scratch_size numbers */
} GaussStep;

static inline size_t gauss_scratch_size(size_t n)
{
    return (3 * n + 1) * (GAUSS_STAGES + 1) + 1;
}

/* A guess for a step that starts at `offset` and is `stretch` long, in units of a solved one. */
WIDE_DECLARE(void, gauss_extrapolate,
             (const GaussRule *rule, size_t n, const double *solved, double offset, double stretch,
              double *guess));

/* Iterates on the slopes. False if they do not settle. */
WIDE_DECLARE(bool, gauss_solve, (const GaussStep *step));

/* The state at the end of a solved step, by compensated sums. */
void gauss_finish(const GaussStep *step, double *y, double *carry);

/* Estimates the error from the defect: how far the stages' polynomial misses the true slopes at the
 * two ends. If the defect is a share r of the slope's variation, the error goes as r^2 of it, since
 * the order is twice the number of stages. At a jump in the force r is near 1. */
void gauss_error(const GaussStep *step, const double *first, const double *last, double *error);

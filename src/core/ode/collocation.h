/* Gauss-Legendre collocation (Hairer, Lubich and Wanner, Geometric Numerical Integration, II.1.3
 * and VIII.5-6). The unknowns are the derivatives at the stages. These come in blocks of
 * STAGE_LANES, which are evaluated together: row i of stage k of a block is at
 * [i * STAGE_LANES + k]. */
#pragma once

#include "core/base/isa.h"
#include "core/ode/dynamics.h"

enum { MOST_BLOCKS = 2, MOST_STAGES = MOST_BLOCKS * STAGE_LANES };

/* A change in an iteration that no longer shrinks is rounding if it is less than this share; else
 * the step is too long. */
#define LARGEST_ROUNDING 1e-10

/* With time running from 0 to 1 over a step, and l[j] the polynomial that is 1 at node j and 0 at
 * the others. In a matrix, row j holds what stage j contributes. */
typedef struct {
    size_t blocks; /* 0 until it has been worked out */
    double node[MOST_STAGES];
    double once[MOST_STAGES][MOST_STAGES];   /* the integral of l[j] up to each node */
    double twice[MOST_STAGES][MOST_STAGES];  /* that matrix squared */
    double powers[MOST_STAGES][MOST_STAGES]; /* l[j] in powers of (time - 1/2) */
    double weight[MOST_STAGES], weight_twice[MOST_STAGES]; /* the same integrals up to 1 */
    double at_start[MOST_STAGES], at_end[MOST_STAGES];     /* l[j](0) and l[j](1) */
} GaussRule;

void gauss_rule_init(GaussRule *rule, size_t blocks);

typedef struct {
    const GaussRule *rule;
    const Dynamics *dynamics;
    double t, h;
    const double *y, *carry; /* the start is y + carry, which holds what rounding took from y */
    const double *size;      /* by variable: what the tolerance is relative to */
    double tolerance;
    double *stages;  /* a guess; then the answer */
    double *scratch; /* dynamics_stage_scratch_size numbers */
} Collocation;

static inline size_t collocation_block_size(const Layout *layout)
{
    return layout->derivative_size * STAGE_LANES;
}

/* Reads the polynomials of one solved block at the times offset + stretch * nodes[k], to guess the
 * stages of another. */
WIDE_DECLARE(void, collocation_guess,
             (const GaussRule *rule, size_t row_count, const double *solved, double offset,
              double stretch, const double *nodes, double *guess));

/* Iterates on the stages. False if they do not settle. */
WIDE_DECLARE(bool, collocation_solve, (const Collocation *step));

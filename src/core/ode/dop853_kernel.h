/* A step of Dormand and Prince's pair, written once for one state and for lanes. It needs what
 * step_kernel.h does. */
#pragma once

#include "core/base/isa.h"
#include "core/ode/dop853_tableau.h"
#include "core/ode/step_kernel.h"

/* Its weights are large and alternate, so its estimate feels rounding more than RK4's does. */
#define DOP853_GAIN ((RoundingGain){30, 10})

/* See dop853_error. Fitted on the double pendulum, where it also halves the rejections. */
#define DOP853_LEAST_SHARE 0.2

typedef struct {
    Evaluator evaluator;
    Row *slopes[DOP853_DENSE_STAGES]; /* of the whole state, by stage */
} Dop853;

/* Unrolled, so that the zeros of a row of weights cost nothing. */
static ALWAYS_INLINE Real dop853_weigh(const Dop853 *pair, const double *weights, size_t count,
                                       size_t i, size_t k)
{
    Real sum = weights[0] * pair->slopes[0][i][k];
#pragma GCC unroll 16
    for (size_t j = 1; j < count; j++)
        if (weights[j] != 0)
            sum += weights[j] * pair->slopes[j][i][k];
    return sum;
}

static inline void dop853_keep_slope(const Dop853 *pair, size_t stage, Row *y, Row *derivative)
{
    const Layout *layout = pair->evaluator.layout;
    size_t n = layout->q.count;
    Row *slope = pair->slopes[stage];
    for (size_t i = 0; i < n; i++)
        EACH_REAL slope[i][k] = y[n + i][k];
    for (size_t i = 0; i < layout->derivative_size; i++)
        EACH_REAL slope[n + i][k] = derivative[i][k];
}

static ALWAYS_INLINE void dop853_stage(const Dop853 *pair, size_t stage, const Real *t,
                                       const Real *restrict h, Row *restrict y)
{
    const Evaluator *evaluator = &pair->evaluator;
    const Layout *layout = evaluator->layout;
    Row *state = evaluator->stage;
    EACH_REAL evaluator->time[0][k] = t[k] + DOP853_NODES[stage] * h[k];
    for (size_t i = 0, count = layout->ledger.first; i < count; i++)
#pragma GCC unroll 4
        for (size_t k = 0; k < REAL_WIDTH; k++)
            state[i][k] = y[i][k] + h[k] * dop853_weigh(pair, DOP853_MATRIX[stage], stage, i, k);
    evaluator->evaluate(evaluator->context);
    dop853_keep_slope(pair, stage, state, evaluator->slope);
}

/* `errors` takes two states: how far the steps of orders 5 and 3 are from this one. */
static inline void dop853_step(const Dop853 *pair, const Real *t, const Real *h, Row *y, Row *first,
                               Row *out, Row *const errors[2])
{
    dop853_keep_slope(pair, 0, y, first);
#pragma GCC unroll 16
    for (size_t stage = 1; stage < DOP853_STAGES; stage++)
        dop853_stage(pair, stage, t, h, y);
    for (size_t i = 0; i < pair->evaluator.layout->size; i++)
        for (size_t k = 0; k < REAL_WIDTH; k++) {
            Real mean = dop853_weigh(pair, DOP853_MATRIX[DOP853_STAGES], DOP853_STAGES, i, k);
            Real fifth = dop853_weigh(pair, DOP853_ERRORS[0], DOP853_STAGES, i, k);
            Real third = dop853_weigh(pair, DOP853_ERRORS[1], DOP853_STAGES, i, k);
            out[i][k] = y[i][k] + h[k] * mean;
            errors[0][i][k] = h[k] * fifth;
            errors[1][i][k] = h[k] * third;
        }
}

/* The two errors go as h^6 and h^4, so that the authors' blend of them goes as h^8. But in a long
 * step the first may pass through 0, and the blend then misses the error a thousandfold. So it is
 * kept above a share of the square of the second, which also goes as h^8. */
static inline Real dop853_error(double tolerance, Real fifth, Real third)
{
    Real blend = fifth * (fifth / (fifth + 0.1 * third + DBL_MIN));
    return real_max((DOP853_LEAST_SHARE * tolerance * third) * third, blend);
}

static inline Real dop853_excess(Real error_ratio)
{
    return real_sqrt(real_sqrt(real_sqrt(error_ratio)));
}

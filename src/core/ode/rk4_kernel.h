/* Classical RK4 and its error estimate, written once for one state and for lanes. It needs what
 * step_kernel.h does. */
#pragma once

#include "core/ode/step_kernel.h"

#define RK4_GAIN ((RoundingGain){1, 1})

typedef struct {
    Evaluator evaluator;
    Row *sum;                   /* scratch for a derivative */
    Row *middle, *middle_slope; /* a doubled step leaves its middle here */
} Rk4;

/* Evaluates at y + h (rates, slope), where those two may be the last stage's. */
static inline void rk4_stage(const Rk4 *rk, const Real *t, const Real *restrict h, Row *restrict y,
                             Row *rates, Row *slope)
{
    size_t n = rk->evaluator.layout->q.count;
    Row *stage = rk->evaluator.stage;
    EACH_REAL rk->evaluator.time[0][k] = t[k] + h[k];
    for (size_t i = 0; i < n; i++)
        EACH_REAL
        {
            stage[i][k] = y[i][k] + h[k] * rates[i][k];
            stage[n + i][k] = y[n + i][k] + h[k] * slope[i][k];
        }
    for (size_t i = rk->evaluator.layout->variables.first; i < rk->evaluator.layout->ledger.first;
         i++)
        EACH_REAL stage[i][k] = y[i][k] + h[k] * slope[i - n][k];
    rk->evaluator.evaluate(rk->evaluator.context);
}

static inline void rk4_step(const Rk4 *rk, const Real *t, const Real *h, Row *y, Row *first,
                            Row *out)
{
    size_t n = rk->evaluator.layout->q.count;
    size_t count = rk->evaluator.layout->derivative_size;
    Row *slope = rk->evaluator.slope;
    Row *sum = rk->sum;
    Row half;
    Row sixth;
    EACH_REAL
    {
        half[k] = 0.5 * h[k];
        sixth[k] = h[k] * (1.0 / 6);
    }
    rk4_stage(rk, t, half, y, y + n, first);
    for (size_t i = 0; i < count; i++)
        EACH_REAL sum[i][k] = slope[i][k];
    rk4_stage(rk, t, half, y, rk->evaluator.stage + n, slope);
    for (size_t i = 0; i < count; i++)
        EACH_REAL sum[i][k] += slope[i][k];
    rk4_stage(rk, t, h, y, rk->evaluator.stage + n, slope);

    /* The coordinates' four slopes are rates, each a sum of accelerations that are at hand. */
    for (size_t i = 0; i < n; i++)
        EACH_REAL out[i][k] = y[i][k] + h[k] * (y[n + i][k] + sixth[k] * (first[i][k] + sum[i][k]));
    for (size_t i = 0; i < count; i++)
        EACH_REAL out[n + i][k] =
            y[n + i][k] + sixth[k] * ((first[i][k] + slope[i][k]) + 2 * sum[i][k]);
}

/* One step and two half steps: their difference over 15 is the error of the halves, which is also
 * taken off them (Richardson). Unlike an embedded estimate, it sees a sudden force. */
static inline void rk4_doubled_step(const Rk4 *rk, const Real *t, const Real *h, Row *y, Row *first,
                                    Row *out, Row *error)
{
    Row half;
    Row later;
    EACH_REAL
    {
        half[k] = 0.5 * h[k];
        later[k] = t[k] + half[k];
    }
    rk4_step(rk, t, h, y, first, error);
    rk4_step(rk, t, half, y, first, rk->middle);
    evaluate_at(&rk->evaluator, later, rk->middle);
    for (size_t i = 0; i < rk->evaluator.layout->derivative_size; i++)
        EACH_REAL rk->middle_slope[i][k] = rk->evaluator.slope[i][k];
    rk4_step(rk, later, half, rk->middle, rk->middle_slope, out);
    for (size_t i = 0; i < rk->evaluator.layout->size; i++)
        EACH_REAL
        {
            error[i][k] = (out[i][k] - error[i][k]) * (1.0 / 15);
            out[i][k] += error[i][k];
        }
}

/* The factor by which a step was too long. The error goes as h^5; the power 3/16 is near enough to
 * 1/5, and needs only square roots. */
static inline Real rk4_excess(Real error_ratio)
{
    Real eighth_root = real_sqrt(real_sqrt(real_sqrt(error_ratio)));
    return eighth_root * real_sqrt(eighth_root);
}

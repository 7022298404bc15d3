/* Classical RK4 and its error estimate, written once for one state and for lanes.
 *
 * Before including this, define the type Real (double or Wide), REAL_WIDTH (how many of them a
 * variable's row has), and real_abs, real_max and real_min. States are laid out as in Ode, and a
 * slope is the n accelerations and the power. */
#pragma once

#include <float.h>
#include <stddef.h>

#define EACH_REAL _Pragma("GCC unroll 8") for (size_t k = 0; k < REAL_WIDTH; k++)

typedef Real Row[REAL_WIDTH];

typedef struct {
    size_t n;
    void (*evaluate)(void *context); /* fills `slope` for the state in `time` and `stage` */
    void *context;
    Row *time, *stage, *slope;
    Row *sum, *middle, *middle_slope; /* scratch: a slope, a state and a slope */
} Rk4;

static inline void rk4_evaluate_at(const Rk4 *rk, const Real *t, Row *y)
{
    EACH_REAL rk->time[0][k] = t[k];
    for (size_t i = 0; i < 2 * rk->n; i++)
        EACH_REAL rk->stage[i][k] = y[i][k];
    rk->evaluate(rk->context);
}

/* Evaluates at y + h (rates, accelerations), where those two may be the last stage's. */
static inline void rk4_stage(const Rk4 *rk, const Real *t, const Real *h, Row *y, Row *rates,
                             Row *accelerations)
{
    size_t n = rk->n;
    Row *stage = rk->stage;
    EACH_REAL rk->time[0][k] = t[k] + h[k];
    for (size_t i = 0; i < n; i++)
        EACH_REAL
        {
            stage[i][k] = y[i][k] + h[k] * rates[i][k];
            stage[n + i][k] = y[n + i][k] + h[k] * accelerations[i][k];
        }
    rk->evaluate(rk->context);
}

static inline void rk4_step(const Rk4 *rk, const Real *t, const Real *h, Row *y, Row *first,
                            Row *out)
{
    size_t n = rk->n;
    Row *slope = rk->slope;
    Row *sum = rk->sum;
    Row half;
    Row sixth;
    EACH_REAL
    {
        half[k] = 0.5 * h[k];
        sixth[k] = h[k] * (1.0 / 6);
    }
    rk4_stage(rk, t, half, y, y + n, first);
    for (size_t i = 0; i <= n; i++)
        EACH_REAL sum[i][k] = slope[i][k];
    rk4_stage(rk, t, half, y, rk->stage + n, slope);
    for (size_t i = 0; i <= n; i++)
        EACH_REAL sum[i][k] += slope[i][k];
    rk4_stage(rk, t, h, y, rk->stage + n, slope);

    /* The coordinates' four slopes are rates, each a sum of accelerations that are at hand. */
    for (size_t i = 0; i < n; i++)
        EACH_REAL out[i][k] = y[i][k] + h[k] * (y[n + i][k] + sixth[k] * (first[i][k] + sum[i][k]));
    for (size_t i = 0; i <= n; i++)
        EACH_REAL out[n + i][k] =
            y[n + i][k] + sixth[k] * ((first[i][k] + slope[i][k]) + 2 * sum[i][k]);
}

/* One step and two half steps: their difference over 15 is the error of the halves, which is also
 * taken off them (Richardson). Unlike an embedded estimate, it sees a jump in the force. */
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
    rk4_evaluate_at(rk, later, rk->middle);
    for (size_t i = 0; i <= rk->n; i++)
        EACH_REAL rk->middle_slope[i][k] = rk->slope[i][k];
    rk4_step(rk, later, half, rk->middle, rk->middle_slope, out);
    for (size_t i = 0; i <= 2 * rk->n; i++)
        EACH_REAL
        {
            error[i][k] = (out[i][k] - error[i][k]) * (1.0 / 15);
            out[i][k] += error[i][k];
        }
}

/* The size against which each variable's error counts: the largest that it has had, now included.
 *
 * One that has barely stirred would demand the impossible, so it borrows a thousandth of the
 * largest of its kind. Kinds mix lengths and angles, hence that size must be large both as a plain
 * number and weighed by `weight`, the root of the inertia. The work borrows the kinetic energy. */
static inline void error_sizes(size_t n, Row *y, Row *largest, Row *weight, Row *size)
{
    const Real zero = {0};
    for (size_t k = 0; k < REAL_WIDTH; k++) {
        Real weighed = zero;
        for (size_t kind = 0; kind < 2 * n; kind += n) {
            Real plain = weighed = zero;
            for (size_t i = 0; i < n; i++) {
                Real own = size[kind + i][k] =
                    real_max(real_abs(y[kind + i][k]), largest[kind + i][k]);
                plain = real_max(own, plain);
                weighed = real_max(own * weight[i][k], weighed);
            }
            for (size_t i = 0; i < n; i++) {
                Real borrowed = 1e-3 * real_min(weighed / weight[i][k], plain);
                size[kind + i][k] = real_max(borrowed, size[kind + i][k]) + 1e-280;
            }
        }
        Real work = real_max(real_abs(y[2 * n][k]), largest[2 * n][k]);
        size[2 * n][k] = real_max(weighed * weighed, work) + 1e-280;
    }
}

/* The largest error over what is allowed, or nan if any is not finite. A rate may also be wrong by
 * about what one rounding error in its coordinate does to it in a step: eps q (h omega)^2 / h;
 * and by what the measured noise in its acceleration does. */
static inline void error_ratio(size_t n, double tolerance, const Real *h, const Real *longest,
                               Row *noise, Row *error, Row *size, Real *ratio)
{
    const Real zero = {0};
    for (size_t k = 0; k < REAL_WIDTH; k++) {
        Real rounding = 1e-3 * DBL_EPSILON / longest[k];
        Real worst = zero;
        Real poison = zero;
        for (size_t i = 0; i <= 2 * n; i++) {
            Real allowed = tolerance * size[i][k];
            if (i >= n && i < 2 * n)
                allowed += rounding * size[i - n][k] + h[k] * noise[i - n][k];
            else if (i < n)
                allowed += h[k] * h[k] * noise[i][k];
            worst = real_max(real_abs(error[i][k]) / allowed, worst);
            poison += 0 * error[i][k];
        }
        ratio[k] = worst + poison;
    }
}

/* What is asked of every step, written once for one state and for lanes: its error, and its range.
 *
 * Before including this, define the type Real (double or Wide), REAL_WIDTH (how many of them a
 * variable's row has), and real_abs, real_max, real_min and real_sqrt. */
#pragma once

#include <float.h>

#include "core/base/isa.h"
#include "core/ode/layout.h"
#include "core/ode/step_control.h"

#define EACH_REAL _Pragma("GCC unroll 8") for (size_t k = 0; k < REAL_WIDTH; k++)

typedef Real Row[REAL_WIDTH];

static inline Row *rows(double *numbers)
{
    return (Row *)numbers;
}

/* Where an explicit method has its stages evaluated. */
typedef struct {
    const Layout *layout;
    void (*evaluate)(void *context); /* fills `slope` for the state in `time` and `stage` */
    void *context;
    Row *time, *stage, *slope;
} Evaluator;

static inline void evaluate_at(const Evaluator *evaluator, const Real *t, Row *y)
{
    EACH_REAL evaluator->time[0][k] = t[k];
    for (size_t i = 0; i < evaluator->layout->ledger.first; i++)
        EACH_REAL evaluator->stage[i][k] = y[i][k];
    evaluator->evaluate(evaluator->context);
}

/* A variable that has barely stirred is given this share of the size of its kin. */
#define BORROWED_SHARE 1e-3

/* Keeps a size of 0 out of a division, with room to multiply by any tolerance. */
#define LEAST_SIZE 1e-280

/* A var has no kin, and one that sets in as a high power of t needs some size to start from. This
 * is far below any physical quantity in SI. */
#define LEAST_VAR_SIZE 1e-40

/* The size against which each variable's error counts: the largest that it has had, now included.
 *
 * One that has barely stirred would demand the impossible, so it borrows from the largest of its
 * kind. Kinds mix lengths and angles, hence that size must be large both as a plain number and
 * weighed by `weight`, the root of the inertia. The accounts borrow the kinetic energy. */
static inline void error_sizes(const Layout *layout, Row *y, Row *largest, Row *weight, Row *size)
{
    const Real zero = {0};
    size_t n = layout->q.count;
    for (size_t k = 0; k < REAL_WIDTH; k++) {
        Real weighed = zero;
        for (size_t kind = 0; kind < slice_end(layout->v); kind += n) {
            Real plain = weighed = zero;
            for (size_t i = 0; i < n; i++) {
                Real own = size[kind + i][k] =
                    real_max(real_abs(y[kind + i][k]), largest[kind + i][k]);
                plain = real_max(own, plain);
                weighed = real_max(own * weight[i][k], weighed);
            }
            for (size_t i = 0; i < n; i++) {
                Real borrowed = BORROWED_SHARE * real_min(weighed / weight[i][k], plain);
                size[kind + i][k] = real_max(borrowed, size[kind + i][k]) + LEAST_SIZE;
            }
        }
        for (size_t i = layout->variables.first; i < layout->size; i++) {
            Real borrowed = i < layout->ledger.first ? zero + LEAST_VAR_SIZE : weighed * weighed;
            size[i][k] =
                real_max(borrowed, real_max(real_abs(y[i][k]), largest[i][k])) + LEAST_SIZE;
        }
    }
}

/* (h omega)^2 of a step that its error holds back, roughly. */
#define STEP_PHASE_SQUARED 1e-3

enum { MOST_ESTIMATES = 2 };

/* For each estimate, its largest error over what is allowed, or nan if any is not finite. A rate
 * may also be wrong by about what one rounding error in its coordinate does to it in a step: eps q
 * (h omega)^2 / h; and by what the measured noise in its acceleration does, unless that is NULL. */
static ALWAYS_INLINE void error_ratios(const Layout *layout, double tolerance, RoundingGain gain,
                                       const Real *h, const Real *longest, Row *noise, Row *size,
                                       size_t count, Row *const *errors, Row *ratios)
{
    const Real zero = {0};
    size_t n = layout->q.count;
    for (size_t k = 0; k < REAL_WIDTH; k++) {
        Real rounding = gain.rounding * STEP_PHASE_SQUARED * DBL_EPSILON / longest[k];
        Real exposure = gain.noise * h[k];
        Real worst[MOST_ESTIMATES] = {zero, zero};
        Real poison[MOST_ESTIMATES] = {zero, zero};
        for (size_t i = 0; i < layout->size; i++) {
            Real allowed = tolerance * size[i][k];
            if (i < n && noise)
                allowed += h[k] * exposure * noise[i][k];
            else if (i >= n && i < slice_end(layout->v))
                allowed += noise ? rounding * size[i - n][k] + exposure * noise[i - n][k]
                                 : rounding * size[i - n][k];
#pragma GCC unroll 2
            for (size_t e = 0; e < count; e++) {
                worst[e] = real_max(real_abs(errors[e][i][k]) / allowed, worst[e]);
                poison[e] += 0 * errors[e][i][k];
            }
        }
#pragma GCC unroll 2
        for (size_t e = 0; e < count; e++)
            ratios[e][k] = worst[e] + poison[e];
    }
}

typedef struct {
    Real low, high;
} RealRange;

static inline RealRange range_of(Real a, Real b)
{
    return (RealRange){real_min(a, b), real_max(a, b)};
}

static inline RealRange range_with(RealRange range, Real x)
{
    return (RealRange){real_min(x, range.low), real_max(x, range.high)};
}

/* Bounds y[index] over a step from its ends and from the range of its row of the derivative, as the
 * method sampled that. A coordinate sags from its chord by at most h^2 q''/8, and anything else by
 * h/4 times the spread of its derivative. Both are widened for what lies between the samples. */
static inline RealRange step_range(const Layout *layout, size_t index, Real h, Real start, Real end,
                                   RealRange derivative)
{
    const Real zero = {0};
    RealRange chord = range_of(start, end);
    if (index < layout->v.first) {
        Real reach = 0.2 * h * h;
        return (RealRange){chord.low - reach * real_max(derivative.high, zero),
                           chord.high - reach * real_min(derivative.low, zero)};
    }
    RealRange change =
        range_with((RealRange){h * derivative.low, h * derivative.high}, end - start);
    Real sag = 0.5 * (change.high - change.low);
    return (RealRange){chord.low - sag, chord.high + sag};
}

#include "core/ode/gauss.h"

#include "core/base/wide.h"

enum { S = GAUSS_STAGES, MOST_ROUNDS = 60, MOST_SETBACKS = 5 };

#define EACH_VECTOR _Pragma("GCC unroll 4") for (size_t k = 0; k < S; k += WIDE_COUNT)

/* Part of the sum of slopes[j] * matrix[j], added as a tree to keep the chain of additions short.
 */
static ALWAYS_INLINE Wide combine(const double (*matrix)[S], const double *slopes, size_t k)
{
    Wide terms[S];
#pragma GCC unroll 8
    for (size_t j = 0; j < S; j++)
        terms[j] = slopes[j] * wide_load(matrix[j] + k);
    return ((terms[0] + terms[1]) + (terms[2] + terms[3])) +
           ((terms[4] + terms[5]) + (terms[6] + terms[7]));
}

void WIDE_NAME(gauss_extrapolate)(const GaussRule *rule, size_t n, const double *solved,
                                  double offset, double stretch, double *guess)
{
    for (size_t i = 0; i <= n; i++) {
        double powers[S];
        EACH_VECTOR wide_store(powers + k, combine(rule->powers, solved + i * S, k));
        EACH_VECTOR
        {
            Wide x = (offset - 0.5) + stretch * wide_load(rule->node + k);
            Wide sum = wide_all(powers[S - 1]);
            for (size_t p = S - 1; p-- > 0;)
                sum = sum * x + powers[p];
            wide_store(guess + i * S + k, sum);
        }
    }
}

/* q' = q'0 + h once q'',  and  q = q0 + h node q'0 + h^2 twice q''. */
static void place_stages(const GaussStep *step, double *states)
{
    const GaussRule *rule = step->rule;
    size_t n = step->ode->n;
    double h = step->h;
    for (size_t i = 0; i < n; i++) {
        const double *slopes = step->slopes + i * S;
        double q = step->y[i];
        double rate = step->y[n + i];
        EACH_VECTOR
        {
            Wide drift = rate * wide_load(rule->node + k) + h * combine(rule->twice, slopes, k);
            Wide gain = h * combine(rule->once, slopes, k);
            wide_store(states + i * S + k, q + (h * drift + step->carry[i]));
            wide_store(states + (n + i) * S + k, rate + (gain + step->carry[n + i]));
        }
    }
}

static void evaluate_stages(const Ode *ode, const double *times, const double *states,
                            double *slopes, double *scratch)
{
    if (ode->accelerate_stages) {
        ode->accelerate_stages(ode->context, times, states, slopes);
        return;
    }
    double *slope = scratch + 2 * ode->n + 1;
    for (size_t k = 0; k < S; k++) {
        for (size_t i = 0; i < 2 * ode->n; i++)
            scratch[i] = states[i * S + k];
        ode->accelerate(ode->context, times[k], scratch, slope);
        for (size_t i = 0; i <= ode->n; i++)
            slopes[i * S + k] = slope[i];
    }
}

/* Takes the new slopes. Returns the largest change that they make to a rate, relative to its size;
 * nan if one is not finite. */
static double take_slopes(const GaussStep *step, const double *fresh)
{
    size_t n = step->ode->n;
    Wide worst = wide_all(0);
    Wide poison = wide_all(0);
    for (size_t i = 0; i <= n; i++)
        EACH_VECTOR
        {
            Wide slope = wide_load(fresh + i * S + k);
            Wide change = wide_abs(slope - wide_load(step->slopes + i * S + k));
            wide_store(step->slopes + i * S + k, slope);
            poison += 0 * slope;
            if (i < n)
                worst = wide_max(change / (step->size[n + i] / step->h + wide_abs(slope)), worst);
        }
    double largest = 0;
    double sum = 0;
    for (int k = 0; k < WIDE_COUNT; k++) {
        largest = worst[k] > largest ? worst[k] : largest;
        sum += poison[k];
    }
    return largest + sum;
}

bool WIDE_NAME(gauss_solve)(const GaussStep *step)
{
    size_t n = step->ode->n;
    double *states = step->scratch;
    double *fresh = states + 2 * n * S;
    double times[S];
    EACH_VECTOR wide_store(times + k, step->t + step->h * wide_load(step->rule->node + k));

    double least = INFINITY;
    for (int round = 0, setbacks = 0; round < MOST_ROUNDS; round++) {
        place_stages(step, states);
        evaluate_stages(step->ode, times, states, fresh, fresh + (n + 1) * S);
        double change = take_slopes(step, fresh);
        if (!(change > step->tolerance))
            return !isnan(change);
        /* A change that no longer shrinks is rounding, if it is small; else the step is too long.
         */
        if (change >= least && least < 1e-10)
            return true;
        setbacks = change < least ? 0 : setbacks + 1;
        if (setbacks == MOST_SETBACKS)
            break;
        least = fmin(least, change);
    }
    return least * least < step->tolerance;
}

#include "core/ode/collocation.h"

#include "core/base/wide.h"

enum { S = STAGE_LANES, MOST_ROUNDS = 60, MOST_SETBACKS = 5 };

#define EACH_VECTOR _Pragma("GCC unroll 4") for (size_t k = 0; k < S; k += WIDE_COUNT)

/* Part of the sum of stages[j] * matrix[j], added as a tree to keep the chain of additions short.
 */
static ALWAYS_INLINE Wide combine_block(const double (*matrix)[MOST_STAGES], const double *stages,
                                        size_t column)
{
    Wide terms[S];
#pragma GCC unroll 8
    for (size_t j = 0; j < S; j++)
        terms[j] = stages[j] * wide_load(matrix[j] + column);
    return ((terms[0] + terms[1]) + (terms[2] + terms[3])) +
           ((terms[4] + terms[5]) + (terms[6] + terms[7]));
}

/* The same over all blocks; a row's second block is `stride` further on. */
static ALWAYS_INLINE Wide combine(const double (*matrix)[MOST_STAGES], const double *stages,
                                  size_t blocks, size_t stride, size_t column)
{
    Wide sum = combine_block(matrix, stages, column);
    return blocks == 1 ? sum : sum + combine_block(matrix + S, stages + stride, column);
}

void WIDE_NAME(collocation_guess)(const GaussRule *rule, size_t row_count, const double *solved,
                                  double offset, double stretch, const double *nodes, double *guess)
{
    for (size_t i = 0; i < row_count; i++) {
        double powers[S];
        EACH_VECTOR wide_store(powers + k, combine_block(rule->powers, solved + i * S, k));
        EACH_VECTOR
        {
            Wide x = (offset - 0.5) + stretch * wide_load(nodes + k);
            Wide sum = wide_all(powers[S - 1]);
            for (size_t p = S - 1; p-- > 0;)
                sum = sum * x + powers[p];
            wide_store(guess + i * S + k, sum);
        }
    }
}

/* q' = q'0 + h once q'',  and  q = q0 + h node q'0 + h^2 twice q''. */
static ALWAYS_INLINE void place_stages(const Collocation *step, size_t blocks, size_t block,
                                       double *states)
{
    const GaussRule *rule = step->rule;
    const Layout *layout = &step->dynamics->layout;
    size_t n = layout->q.count;
    size_t stride = collocation_block_size(layout);
    size_t first = block * S;
    double h = step->h;
    for (size_t i = 0; n + i < layout->ledger.first; i++) {
        const double *stages = step->stages + i * S;
        double rate = step->y[n + i];
        EACH_VECTOR
        {
            Wide gain = h * combine(rule->once, stages, blocks, stride, first + k);
            wide_store(states + (n + i) * S + k, rate + (gain + step->carry[n + i]));
        }
        if (i >= n)
            continue;
        EACH_VECTOR
        {
            Wide drift = rate * wide_load(rule->node + first + k) +
                         h * combine(rule->twice, stages, blocks, stride, first + k);
            wide_store(states + i * S + k, step->y[i] + (h * drift + step->carry[i]));
        }
    }
}

/* Takes the new stages of a block. Returns the largest change that they make to a rate or a
 * variable, relative to its size; nan if one is not finite. */
static ALWAYS_INLINE double take_stages(const Collocation *step, double *stages,
                                        const double *fresh)
{
    const Layout *layout = &step->dynamics->layout;
    size_t n = layout->q.count;
    size_t moving = layout->ledger.first - n;
    size_t count = layout->derivative_size;
    Wide worst = wide_all(0);
    Wide sum = wide_all(0);
    for (size_t row = 0; row < count; row++)
        EACH_VECTOR
        {
            Wide stage = wide_load(fresh + row * S + k);
            if (row < moving) {
                Wide change = step->h * wide_abs(stage - wide_load(stages + row * S + k));
                worst = wide_max(change / (step->size[n + row] + step->h * wide_abs(stage)), worst);
            }
            wide_store(stages + row * S + k, stage);
            sum += 0 * stage;
        }
    double largest = 0;
#pragma GCC unroll 4
    for (int k = 0; k < WIDE_COUNT; k++)
        largest = worst[k] > largest ? worst[k] : largest;
    return wide_any(sum != 0) ? NAN : largest;
}

/* One round over the blocks. */
static ALWAYS_INLINE double iterate(const Collocation *step, size_t blocks)
{
    double *inputs = dynamics_stage_inputs(step->dynamics, step->scratch);
    double largest = 0;
    for (size_t block = 0; block < blocks; block++) {
        EACH_VECTOR wide_store(inputs + k,
                               step->t + step->h * wide_load(step->rule->node + block * S + k));
        place_stages(step, blocks, block, inputs + S);
        double change = take_stages(
            step, step->stages + block * collocation_block_size(&step->dynamics->layout),
            dynamics_evaluate_stages(step->dynamics, S, step->scratch));
        largest = change > largest || isnan(change) ? change : largest;
    }
    return largest;
}

static ALWAYS_INLINE bool solve(const Collocation *step, size_t blocks)
{
    double least = INFINITY;
    for (int round = 0, setbacks = 0; round < MOST_ROUNDS; round++) {
        double change = iterate(step, blocks);
        if (!(change > step->tolerance))
            return !isnan(change);
        /* At this rate the next round would be within the tolerance. */
        if (round > 1 && change * change < step->tolerance * least)
            return true;
        if (change >= least && least < LARGEST_ROUNDING)
            return true;
        setbacks = change < least ? 0 : setbacks + 1;
        if (setbacks == MOST_SETBACKS)
            break;
        least = fmin(least, change);
    }
    return least * least < step->tolerance;
}

bool WIDE_NAME(collocation_solve)(const Collocation *step)
{
    return step->rule->blocks == 1 ? solve(step, 1) : solve(step, MOST_BLOCKS);
}

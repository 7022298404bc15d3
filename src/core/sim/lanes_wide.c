#include "core/sim/lanes.h"

#include "core/base/wide.h"
#include "core/sim/condition.h"

typedef Wide Real;
enum { REAL_WIDTH = LANE_COUNT / WIDE_COUNT };
#define real_abs wide_abs
#define real_max wide_max
#define real_min wide_min

#include "core/ode/rk4_kernel.h"

static Row *rows(double *numbers)
{
    return (Row *)numbers;
}

static void evaluate(void *context)
{
    LaneBlock *block = context;
    WIDE_NAME(tape_run_many)(block->motion, block->motion_slots);
}

/* What each lane's attempt came to. */
typedef struct {
    _Alignas(Wide) double t[LANE_COUNT], h[LANE_COUNT], end[LANE_COUNT], longest[LANE_COUNT];
    _Alignas(Wide) double ratio[LANE_COUNT]; /* the error over what is allowed; nan if not finite */
    _Alignas(Wide) int64_t accepted[LANE_COUNT];
    const double *next, *margins;
} Attempts;

static void attempt(LaneBlock *block, Attempts *attempts)
{
    size_t n = block->n;
    size_t size = 2 * n + 1;
    Row *inputs = rows(block->motion_slots);
    Row *next = rows(block->scratch);
    Row *error = next + size;
    Row *sizes = error + size;
    Row *middle = sizes + size;
    Rk4 rk = {n,
              evaluate,
              block,
              inputs,
              inputs + 1,
              inputs + block->motion->first_output,
              middle + size,
              middle,
              middle + size + n + 1};
    const Real *t = *rows(attempts->t);
    const Real *h = *rows(attempts->h);
    Real *ratio = *rows(attempts->ratio);
    if (block->dt > 0) {
        rk4_step(&rk, t, h, rows(block->y), rows(block->slope), next);
        EACH_REAL ratio[k] = wide_all(0);
    } else {
        rk4_doubled_step(&rk, t, h, rows(block->y), rows(block->slope), next, error);
        error_sizes(n, next, rows(block->largest), rows(block->weight), sizes);
        error_ratio(n, block->tolerance, h, *rows(attempts->longest), rows(block->noise), error,
                    sizes, ratio);
    }
    rk4_evaluate_at(&rk, *rows(attempts->end), next);
    for (size_t i = 0; i < size; i++)
        EACH_REAL ratio[k] += 0 * next[i][k];
    for (size_t i = 0; i <= n; i++)
        EACH_REAL ratio[k] += 0 * rk.slope[i][k];

    if (block->guards->output_count > 0) {
        memcpy(block->guard_slots, inputs, size * sizeof(Row));
        WIDE_NAME(tape_run_many)(block->guards, block->guard_slots);
    }
    attempts->next = block->scratch;
    attempts->margins = block->guard_slots + block->guards->first_output * LANE_COUNT;
}

/* Moves the lane's wires on to the end of the step, unless one of them has something to look into.
 */
static bool pass_guards(const LaneBlock *block, Lane *lane, const Attempts *attempts, size_t k)
{
    double end = attempts->end[k];
    const double *margins = attempts->margins + k;
    for (size_t i = 0; i < block->stop_count; i++)
        if (tripwire_is_near(lane->stops[i], end, margins[i * LANE_COUNT]))
            return false;
    if (lane->has_trigger) {
        Trigger *trigger = &lane->trigger;
        double distance =
            trigger->condition
                ? margins[block->stop_count * LANE_COUNT]
                : trigger->direction *
                      (attempts->next[(trigger->column - 1) * LANE_COUNT + k] - trigger->level);
        double margin = trigger_shape(trigger, distance);
        if (trigger_wrapped(trigger, margin) || tripwire_is_near(trigger->wire, end, margin))
            return false;
        trigger->wire = tripwire_moved(trigger->wire, end, margin);
    }
    for (size_t i = 0; i < block->stop_count; i++)
        lane->stops[i] = tripwire_moved(lane->stops[i], end, margins[i * LANE_COUNT]);
    return true;
}

/* Does what integrator_step would. False if the lane must leave. */
static bool judge(LaneBlock *block, Attempts *attempts, size_t k)
{
    Lane *lane = &block->lanes[k];
    StepController *pace = &lane->pace;
    bool adaptive = block->dt == 0;
    if (isnan(attempts->ratio[k]) || !(attempts->end[k] < lane->until) ||
        !(attempts->end[k] > pace->to))
        return false;
    if (adaptive && (pace->steps >= PACE_REVIEW_INTERVAL || pace->next <= pace_shortest(pace)))
        return false;
    double excess = adaptive ? rk4_excess(attempts->ratio[k]) : 0;
    if (excess <= 1 && !pass_guards(block, lane, attempts, k))
        return false;
    if (adaptive)
        pace_adapt(pace, attempts->h[k], excess);
    if (excess <= 1) {
        pace_accept(pace, attempts->end[k]);
        attempts->accepted[k] = -1;
    }
    return true;
}

static void commit(LaneBlock *block, const Attempts *attempts)
{
    const WideMask *accepted = (const WideMask *)attempts->accepted;
    Row *y = rows(block->y);
    Row *next = rows(block->scratch);
    Row *slope = rows(block->slope);
    Row *next_slope = rows(block->motion_slots) + block->motion->first_output;
    Row *largest = rows(block->largest);
    for (size_t i = 0; i <= 2 * block->n; i++)
        EACH_REAL y[i][k] = wide_select(accepted[k], next[i][k], y[i][k]);
    for (size_t i = 0; i <= block->n; i++)
        EACH_REAL slope[i][k] = wide_select(accepted[k], next_slope[i][k], slope[i][k]);
    for (size_t i = 0; block->dt == 0 && i <= 2 * block->n; i++)
        EACH_REAL largest[i][k] = wide_max(wide_abs(y[i][k]), largest[i][k]);
}

uint32_t WIDE_NAME(lanes_step)(LaneBlock *block)
{
    Attempts attempts;
    for (size_t k = 0; k < LANE_COUNT; k++) {
        const StepController *pace = &block->lanes[k].pace;
        attempts.t[k] = pace->to;
        attempts.end[k] = pace_end(pace, block->dt);
        attempts.h[k] = block->dt > 0 ? block->dt : attempts.end[k] - pace->to;
        attempts.longest[k] = attempts.h[k] > pace->longest ? attempts.h[k] : pace->longest;
        attempts.accepted[k] = 0;
    }
    attempt(block, &attempts);
    uint32_t leaving = 0;
    for (size_t k = 0; k < LANE_COUNT; k++)
        if (block->loaded >> k & 1 && !judge(block, &attempts, k))
            leaving |= (uint32_t)1 << k;
    commit(block, &attempts);
    return leaving;
}

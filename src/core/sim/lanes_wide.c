#include "core/sim/lanes.h"

#include "core/base/wide.h"
#include "core/system/engine.h"

typedef Wide Real;
enum { REAL_WIDTH = LANE_COUNT / WIDE_COUNT };
#define real_abs wide_abs
#define real_max wide_max
#define real_min wide_min

#include "core/ode/rk4_kernel.h"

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
    Row *next;
    Rk4 rk;
} Attempts;

static void attempt(LaneBlock *block, Attempts *attempts)
{
    const Layout *layout = &block->layout;
    Row *inputs = rows(block->motion_slots);
    Row *next = attempts->next = rows(block->scratch);
    Row *error = next + layout->size;
    Row *sizes = error + layout->size;
    Row *middle = sizes + layout->size;
    Rk4 rk = attempts->rk = (Rk4){.layout = layout,
                                  .evaluate = evaluate,
                                  .context = block,
                                  .time = inputs,
                                  .stage = inputs + 1,
                                  .slope = inputs + block->motion->first_output,
                                  .sum = middle + layout->size,
                                  .middle = middle,
                                  .middle_slope = middle + layout->size + layout->derivative_size};
    const Real *t = *rows(attempts->t);
    const Real *h = *rows(attempts->h);
    Real *ratio = *rows(attempts->ratio);
    if (block->dt > 0) {
        rk4_step(&rk, t, h, rows(block->y), rows(block->derivative), next);
        EACH_REAL ratio[k] = wide_all(0);
    } else {
        rk4_doubled_step(&rk, t, h, rows(block->y), rows(block->derivative), next, error);
        error_sizes(layout, next, rows(block->largest), rows(block->weight), sizes);
        error_ratio(layout, block->tolerance, h, *rows(attempts->longest), rows(block->noise),
                    error, sizes, ratio);
    }
    rk4_evaluate_at(&rk, *rows(attempts->end), next);
    for (size_t i = 0; i < layout->size; i++)
        EACH_REAL ratio[k] += 0 * next[i][k];
    for (size_t i = 0; i < layout->derivative_size; i++)
        EACH_REAL ratio[k] += 0 * rk.slope[i][k];
}

/* As integrator_range does. */
static void bound_input(const LaneBlock *block, Attempts *attempts, Node input, Row *range)
{
    const Real *t = *rows(attempts->t);
    const Real *end = *rows(attempts->end);
    if (input.kind == VARIABLE_TIME) {
        EACH_REAL range[0][k] = t[k], range[1][k] = end[k];
        return;
    }
    size_t index = state_index(&block->layout, input);
    size_t row = layout_row(&block->layout, index);
    Row *first = rows(block->derivative);
    Row *middle = block->dt > 0 ? first : attempts->rk.middle_slope;
    for (size_t k = 0; k < REAL_WIDTH; k++) {
        RealRange seen =
            range_with(range_of(first[row][k], attempts->rk.slope[row][k]), middle[row][k]);
        RealRange bound = step_range(&block->layout, index, end[k] - t[k], rows(block->y)[index][k],
                                     attempts->next[index][k], seen);
        range[0][k] = bound.low;
        range[1][k] = bound.high;
    }
}

/* As feature_is_swept does. */
static inline WideMask sweeps(const FeatureRule *rule, RealRange argument, RealRange window)
{
    Wide nearest = wide_max(wide_max(argument.low, -argument.high), wide_all(0));
    return (argument.high >= window.low) & (argument.low <= window.high) &
           (argument.high - argument.low > rule->absolute + rule->relative * nearest);
}

/* A bit for each lane whose step may hold an event, or pass over a feature. */
static uint32_t find_alarms(const LaneBlock *block, const LaneWatch *watch, Attempts *attempts)
{
    const IntervalTape *tape = watch->tape;
    Row *ranges = rows(watch->ranges);
    Row poison = {{0}};
    for (size_t i = 0; i < tape->whole.inputs.count; i++) {
        size_t node = tape->whole.inputs.items[i];
        bound_input(block, attempts, tape->nodes.items[node], ranges + 2 * node);
    }
    WIDE_NAME(interval_tape_bound_many)(tape, watch->ranges, (double *)poison);
    uint32_t alarms = 0;
    for (size_t k = 0; k < REAL_WIDTH; k++) {
        WideMask alarm = poison[k] != 0;
        for (size_t i = 0; i < watch->count; i++) {
            Row *own = ranges + 2 * (size_t)tape->roots.items[i];
            RealRange range = {own[0][k], own[1][k]};
            RealRange band = {rows(watch->bands)[2 * i][k], rows(watch->bands)[2 * i + 1][k]};
            alarm |= watch->features ? sweeps(watch->features[i].rule, range, band)
                                     : (range.low < band.low) | (range.high > band.high);
        }
        alarms |= (uint32_t)wide_bits(alarm) << k * WIDE_COUNT;
    }
    return alarms & watch->lanes;
}

/* Does what integrator_step would. False if the lane must leave. */
static bool judge(LaneBlock *block, Attempts *attempts, size_t k, bool alarmed)
{
    StepController *controller = &block->controllers[k];
    StepSpan span = {attempts->end[k], attempts->h[k]};
    if (isnan(attempts->ratio[k]) || !(span.end < block->until[k] && span.end > controller->from) ||
        controller_needs_care(controller, block->dt))
        return false;
    double excess = block->dt > 0 ? 0 : rk4_excess(attempts->ratio[k]);
    if (excess > 1) {
        controller_reject(controller, span, excess);
    } else if (!alarmed) {
        controller_accept(controller, span, excess);
        attempts->accepted[k] = -1;
    }
    return excess > 1 || !alarmed;
}

static void commit(LaneBlock *block, const Attempts *attempts)
{
    const WideMask *accepted = (const WideMask *)attempts->accepted;
    Row *y = rows(block->y);
    Row *derivative = rows(block->derivative);
    Row *largest = rows(block->largest);
    for (size_t i = 0; i < block->layout.size; i++)
        EACH_REAL
        {
            y[i][k] = wide_select(accepted[k], attempts->next[i][k], y[i][k]);
            largest[i][k] = wide_max(wide_abs(y[i][k]), largest[i][k]);
        }
    for (size_t i = 0; i < block->layout.derivative_size; i++)
        EACH_REAL derivative[i][k] =
            wide_select(accepted[k], attempts->rk.slope[i][k], derivative[i][k]);
}

uint32_t WIDE_NAME(lanes_step)(LaneBlock *block)
{
    Attempts attempts;
    for (size_t k = 0; k < LANE_COUNT; k++) {
        StepController *controller = &block->controllers[k];
        controller_begin(controller, block->dt);
        StepSpan span = controller_propose(controller, block->dt);
        attempts.t[k] = controller->from;
        attempts.end[k] = span.end;
        attempts.h[k] = span.length;
        attempts.longest[k] = span.length > controller->longest ? span.length : controller->longest;
        attempts.accepted[k] = 0;
    }
    attempt(block, &attempts);
    uint32_t alarms = 0;
    for (size_t i = 0; i < WATCH_COUNT; i++)
        if (block->watches[i].lanes)
            alarms |= find_alarms(block, &block->watches[i], &attempts);
    uint32_t leaving = 0;
    for (size_t k = 0; k < LANE_COUNT; k++)
        if (block->loaded >> k & 1 && !judge(block, &attempts, k, alarms >> k & 1))
            leaving |= (uint32_t)1 << k;
    commit(block, &attempts);
    return leaving;
}

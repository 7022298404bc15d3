/* Bounding the guards and the features over the steps of a block. */
#include "core/sim/lane_attempts.h"

#include "core/system/engine.h"

/* As integrator_range does. */
static void bound_input(const LaneBlock *block, const Attempts *attempts, Node input, Row *range)
{
    if (input.kind == VARIABLE_TIME) {
        EACH_REAL range[0][k] = attempts->t[k], range[1][k] = attempts->end[k];
        return;
    }
    size_t index = state_index(&block->layout, input);
    size_t row = layout_row(&block->layout, index);
    for (size_t k = 0; k < REAL_WIDTH; k++) {
        RealRange seen =
            range_of(rows(block->derivative)[row][k], attempts->next_derivative[row][k]);
        for (size_t i = 0; i < attempts->sample_count; i++)
            seen = range_with(seen, attempts->samples[i][row][k]);
        RealRange bound = step_range(&block->layout, index, attempts->end[k] - attempts->t[k],
                                     rows(block->y)[index][k], attempts->next[index][k], seen);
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

static uint32_t find_alarms(const LaneBlock *block, const LaneWatch *watch,
                            const Attempts *attempts)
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

uint32_t WIDE_NAME(lanes_find_alarms)(const LaneBlock *block, const Attempts *attempts)
{
    uint32_t alarms = 0;
    for (size_t i = 0; i < WATCH_COUNT; i++)
        if (block->watches[i].lanes)
            alarms |= find_alarms(block, &block->watches[i], attempts);
    return alarms;
}

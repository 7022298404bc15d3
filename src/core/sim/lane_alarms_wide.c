/* Bounding the guards and the features over the steps of a block. */
#include "core/sim/lane_attempts.h"

/* As integrator_range does. */
static void bound_state(const LaneBlock *block, const Attempts *attempts, size_t index, Row *range)
{
    size_t row = layout_row(&block->layout, index);
    RealRange seen[REAL_WIDTH];
    EACH_REAL seen[k] =
        range_of(rows(block->derivative)[row][k], attempts->next_derivative[row][k]);
    for (size_t i = 0; i < attempts->sample_count; i++)
        EACH_REAL seen[k] = range_with(seen[k], attempts->samples[i][row][k]);
    const Layout layout = block->layout;
    const Real *start = rows(block->y)[index];
    const Real *end = attempts->next[index];
    EACH_REAL
    {
        RealRange bound = step_range(&layout, index, attempts->end[k] - attempts->t[k], start[k],
                                     end[k], seen[k]);
        range[0][k] = bound.low;
        range[1][k] = bound.high;
    }
}

/* As ledger_range does. */
static void bound_ledger(const LaneBlock *block, const Attempts *attempts, bool of_energy,
                         Row *range)
{
    const Layout *layout = &block->layout;
    Row accounts[ACCOUNT_COUNT][2] = {0};
    Row sag = {0};
    for (size_t index = layout->ledger.first; index < layout->size; index++) {
        Row *own = accounts[index - layout->ledger.first];
        bound_state(block, attempts, index, own);
        EACH_REAL sag[k] +=
            wide_min(rows(block->y)[index][k], attempts->next[index][k]) - own[0][k];
    }
    for (size_t k = 0; k < REAL_WIDTH; k++) {
        if (of_energy) {
            Wide start = rows(block->energy)[0][k];
            RealRange ends = range_of(start, attempts->energy[k]);
            range[0][k] = ends.low - sag[k] + 0 * start;
            range[1][k] = ends.high + sag[k] + 0 * start;
            continue;
        }
        for (size_t end = 0; end < 2; end++)
            range[end][k] =
                (accounts[ACCOUNT_DRIVING][end][k] - accounts[ACCOUNT_HEAT][1 - end][k]) +
                rows(block->other_work)[0][k];
    }
}

static void bound_input(const LaneBlock *block, const Attempts *attempts, Node input, Row *range)
{
    if (input.kind == VARIABLE_TIME)
        EACH_REAL range[0][k] = attempts->t[k], range[1][k] = attempts->end[k];
    else if (input.kind == VARIABLE_COLUMN)
        bound_ledger(block, attempts, input.index == block->energy_column, range);
    else
        bound_state(block, attempts, state_index(&block->layout, input), range);
}

/* The reverse of feature_is_swept. This and the next fail for a bound that is nan, unless the lane
 * does not care. */
static inline WideMask is_resolved(const FeatureRule *rule, RealRange argument, RealRange window)
{
    Wide nearest = wide_max(wide_max(argument.low, -argument.high), wide_all(0));
    return (argument.high < window.low) | (argument.low > window.high) |
           (window.low > window.high) |
           (argument.high - argument.low <= rule->absolute + rule->relative * nearest);
}

static inline WideMask is_within(RealRange range, RealRange band)
{
    return ((range.low >= band.low) | (band.low == -INFINITY)) &
           ((range.high <= band.high) | (band.high == INFINITY));
}

static uint32_t find_alarms(const LaneBlock *block, const LaneWatch *watch,
                            const Attempts *attempts)
{
    const IntervalTape *tape = watch->tape;
    Row *ranges = rows(watch->ranges);
    for (size_t i = 0; i < tape->whole.inputs.count; i++) {
        size_t node = tape->whole.inputs.items[i];
        bound_input(block, attempts, tape->nodes.items[node], ranges + 2 * node);
    }
    WIDE_NAME(interval_tape_bound_many)(tape, watch->ranges);
    uint32_t alarms = 0;
    for (size_t i = 0; i < watch->count; i++) {
        Row *own = ranges + 2 * (size_t)tape->roots.items[i];
        Row *bands = rows(watch->bands) + 2 * i;
        EACH_REAL
        {
            RealRange range = {own[0][k], own[1][k]};
            RealRange band = {bands[0][k], bands[1][k]};
            WideMask calm = watch->features ? is_resolved(watch->features[i].rule, range, band)
                                            : is_within(range, band);
            alarms |= (uint32_t)wide_bits(~calm) << k * WIDE_COUNT;
        }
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

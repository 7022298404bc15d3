/* What integrator_step does in an uneventful step, on vectors. */
#include "core/sim/lane_attempts.h"

#include "core/ode/dop853_kernel.h"
#include "core/ode/projection.h"
#include "core/ode/rk4_kernel.h"

static void evaluate(void *context)
{
    LaneBlock *block = context;
    WIDE_NAME(tape_run_many)(block->tapes[LANE_MOTION].tape, block->tapes[LANE_MOTION].slots);
}

/* Returns the outputs of a tape at the end of the attempts. */
static Row *run_at_end(const LaneBlock *block, LaneRole role, const Attempts *attempts)
{
    LaneTape own = block->tapes[role];
    Row *inputs = rows(own.slots);
    EACH_REAL inputs[0][k] = attempts->end[k];
    for (size_t i = 0; i < block->layout.ledger.first; i++)
        EACH_REAL inputs[1 + i][k] = attempts->next[i][k];
    WIDE_NAME(tape_run_many)(own.tape, own.slots);
    return inputs + own.tape->first_output;
}

/* Each lane takes as many rounds as it needs. One that does not converge becomes nan. */
static void project(const LaneBlock *block, Attempts *attempts)
{
    size_t n = block->layout.q.count;
    Row *next = attempts->next;
    uint32_t unsettled = block->loaded;
    for (int round = 0; unsettled && round < PROJECTION_ROUNDS; round++) {
        Row *change = run_at_end(block, LANE_PROJECTION, attempts);
        for (size_t k = 0; k < REAL_WIDTH; k++) {
            WideMask moves = wide_mask(unsettled >> k * WIDE_COUNT);
            Wide size = wide_all(0);
            Wide largest_change = wide_all(0);
            for (size_t i = 0; i < n; i++) {
                size = wide_max(wide_abs(next[i][k]), size);
                largest_change = wide_max(wide_abs(change[i][k]), largest_change);
            }
            for (size_t i = 0; i < 2 * n; i++)
                next[i][k] = wide_select(moves, next[i][k] + change[i][k], next[i][k]);
            unsettled &= ~((uint32_t)wide_bits(largest_change <= PROJECTION_CONVERGED * size)
                           << k * WIDE_COUNT);
        }
    }
    EACH_REAL next[0][k] =
        wide_select(wide_mask(unsettled >> k * WIDE_COUNT), wide_all(NAN), next[0][k]);
}

static bool reads_energy(const LaneBlock *block)
{
    for (size_t i = 0; i < WATCH_COUNT; i++)
        if (block->watches[i].lanes && block->watches[i].reads_energy)
            return true;
    return false;
}

static inline Wide shortest_step(Wide from)
{
    Wide least = wide_select(from < OPENING_STEP, wide_all(OPENING_STEP), wide_all(LEAST_STEP));
    return wide_max(SHORTEST_SHARE * from, least);
}

/* As controller_begin and controller_propose do. */
static void propose(LaneBlock *block, Attempts *attempts)
{
    Row *control = rows(block->control);
    Wide dt = wide_all(block->dt);
    for (size_t k = 0; k < REAL_WIDTH; k++) {
        Wide from = attempts->t[k] = control[CONTROL_TO][k];
        if (block->dt == 0) {
            attempts->end[k] = from + wide_max(control[CONTROL_NEXT][k], shortest_step(from));
            attempts->h[k] = attempts->end[k] - from;
            continue;
        }
        Wide origin = control[CONTROL_ORIGIN][k];
        Wide count = control[CONTROL_COUNT][k];
        count = control[CONTROL_COUNT][k] = count + wide_ones(from >= origin + (count + 1) * dt);
        attempts->end[k] = origin + (count + 1) * dt;
        attempts->h[k] = wide_select(from == origin + count * dt, dt, attempts->end[k] - from);
    }
}

/* The states of the scratch. What a step has done with is used again, to stay within the cache. */
enum { SCRATCH_SIZES, SCRATCH_ERRORS, SCRATCH_KEPT = SCRATCH_ERRORS + MOST_ESTIMATES };

_Static_assert(SCRATCH_KEPT + DOP853_STAGES - DOP853_FIRST_WEIGHED <= LANE_SCRATCH_STATES,
               "the stages must fit");

static Row *scratch_state(const LaneBlock *block, size_t index)
{
    return rows(block->scratch) + index * block->layout.size;
}

static inline Evaluator evaluator_of(LaneBlock *block)
{
    LaneTape motion = block->tapes[LANE_MOTION];
    Row *inputs = rows(motion.slots);
    return (Evaluator){&block->layout,
                       evaluate,
                       block,
                       .time = inputs,
                       .stage = inputs + 1,
                       .slope = inputs + motion.tape->first_output};
}

static void step_by_rk4(LaneBlock *block, Attempts *attempts)
{
    Rk4 rk = {evaluator_of(block), .sum = scratch_state(block, SCRATCH_SIZES),
              .middle = scratch_state(block, SCRATCH_KEPT),
              .middle_slope = scratch_state(block, SCRATCH_KEPT + 1)};
    Row *y = rows(block->y);
    if (block->dt > 0) {
        rk4_step(&rk, attempts->t, attempts->h, y, rows(block->derivative), attempts->next);
        return;
    }
    rk4_doubled_step(&rk, attempts->t, attempts->h, y, rows(block->derivative), attempts->next,
                     scratch_state(block, SCRATCH_ERRORS));
    attempts->samples[attempts->sample_count++] = rk.middle_slope;
}

/* Stages 1 and 2 are done with once 4 has been made, and 3 and 4 once the last has. */
static void step_by_dop853(LaneBlock *block, Attempts *attempts)
{
    Row *errors[] = {scratch_state(block, SCRATCH_ERRORS),
                     scratch_state(block, SCRATCH_ERRORS + 1)};
    Dop853 pair = {evaluator_of(block),
                   {scratch_state(block, SCRATCH_SIZES), scratch_state(block, SCRATCH_KEPT),
                    scratch_state(block, SCRATCH_KEPT + 1), errors[0], errors[1]}};
    for (size_t stage = DOP853_FIRST_WEIGHED; stage < DOP853_STAGES; stage++) {
        pair.slopes[stage] = scratch_state(block, SCRATCH_KEPT + stage - DOP853_FIRST_WEIGHED);
        attempts->samples[attempts->sample_count++] = pair.slopes[stage] + block->layout.v.first;
    }
    dop853_step(&pair, attempts->t, attempts->h, rows(block->y), rows(block->derivative),
                attempts->next, errors);
}

/* A motion with noise to allow for does not come on lanes. */
static void find_excess(const LaneBlock *block, Attempts *attempts)
{
    const Layout *layout = &block->layout;
    Row *sizes = scratch_state(block, SCRATCH_SIZES);
    Row *errors[] = {scratch_state(block, SCRATCH_ERRORS),
                     scratch_state(block, SCRATCH_ERRORS + 1)};
    Row longest;
    Row ratios[MOST_ESTIMATES];
    EACH_REAL longest[k] = wide_max(attempts->h[k], rows(block->control)[CONTROL_LONGEST][k]);
    error_sizes(layout, attempts->next, rows(block->largest), rows(block->weight), sizes);
    if (block->method == METHOD_RK4) {
        error_ratios(layout, block->tolerance, RK4_GAIN, attempts->h, longest, NULL, sizes, 1,
                     errors, ratios);
        EACH_REAL attempts->excess[k] = rk4_excess(ratios[0][k]);
    } else {
        error_ratios(layout, block->tolerance, DOP853_GAIN, attempts->h, longest, NULL, sizes, 2,
                     errors, ratios);
        EACH_REAL attempts->excess[k] =
            dop853_excess(dop853_error(block->tolerance, ratios[0][k], ratios[1][k]));
    }
}

static void attempt(LaneBlock *block, Attempts *attempts)
{
    const Layout *layout = &block->layout;
    Evaluator evaluator = evaluator_of(block);
    Row *next = attempts->next = evaluator.stage; /* where its derivative is to be taken */
    Row *slope = attempts->next_derivative = evaluator.slope;
    attempts->sample_count = 0;
    (block->method == METHOD_RK4 ? step_by_rk4 : step_by_dop853)(block, attempts);
    if (block->tapes[LANE_PROJECTION].tape)
        project(block, attempts);
    EACH_REAL evaluator.time[0][k] = attempts->end[k];
    evaluate(block);
    if (reads_energy(block)) {
        Row *energies = run_at_end(block, LANE_ENERGY, attempts);
        EACH_REAL attempts->energy[k] =
            energies[block->tapes[LANE_ENERGY].tape->output_count - 1][k];
    }
    if (block->dt == 0)
        find_excess(block, attempts);
    /* A sum that overflows only makes its lane leave. */
    Row sum = {0};
    for (size_t i = 0; i < layout->size; i++)
        EACH_REAL sum[k] += next[i][k];
    for (size_t i = 0; i < layout->derivative_size; i++)
        EACH_REAL sum[k] += slope[i][k];
    EACH_REAL attempts->excess[k] =
        (block->dt == 0 ? attempts->excess[k] : wide_all(0)) + 0 * sum[k];
}

/* As controller_reject and controller_accept do. */
static inline void adapt(Row *control, const Attempts *attempts, size_t k, WideMask rejected,
                         WideMask accepted)
{
    Wide h = attempts->h[k];
    Wide excess = attempts->excess[k];
    WideMask held_back = accepted & (excess > STEP_SAFETY / MOST_GROWTH);
    Wide next = wide_select(accepted, MOST_GROWTH * h, control[CONTROL_NEXT][k]);
    if (wide_any(held_back | rejected)) {
        Wide shorter = h * wide_max(STEP_SAFETY / excess, wide_all(MOST_SHRINKAGE));
        next = wide_select(held_back | rejected, shorter, next);
        control[CONTROL_LONGEST][k] =
            wide_max(wide_where(held_back, h), control[CONTROL_LONGEST][k]);
        control[CONTROL_REJECTIONS][k] += wide_ones(rejected);
    }
    control[CONTROL_NEXT][k] = next;
    control[CONTROL_LONGEST_OF_ALL][k] =
        wide_max(wide_where(accepted, h), control[CONTROL_LONGEST_OF_ALL][k]);
    control[CONTROL_TO][k] = wide_select(accepted, attempts->end[k], control[CONTROL_TO][k]);
    control[CONTROL_LAST][k] = wide_select(accepted, h, control[CONTROL_LAST][k]);
    control[CONTROL_TOTAL][k] += wide_ones(accepted);
}

/* Returns a bit for each lane that must leave. */
static uint32_t judge(LaneBlock *block, const Attempts *attempts, uint32_t alarms,
                      WideMask *accepted)
{
    Row *control = rows(block->control);
    uint32_t staying = 0;
    for (size_t k = 0; k < REAL_WIDTH; k++) {
        Wide end = attempts->end[k];
        WideMask plain = (end < control[CONTROL_UNTIL][k]) & (end > attempts->t[k]) &
                         (control[CONTROL_TOTAL][k] < control[CONTROL_DUE][k]);
        if (block->dt == 0)
            plain &= attempts->h[k] > DECENT_STEP * shortest_step(attempts->t[k]);
        WideMask rejected = plain & (attempts->excess[k] > 1);
        accepted[k] = plain & (attempts->excess[k] <= 1) & ~wide_mask(alarms >> k * WIDE_COUNT);
        adapt(control, attempts, k, rejected, accepted[k]);
        staying |= (uint32_t)wide_bits(rejected | accepted[k]) << k * WIDE_COUNT;
    }
    return block->loaded & ~staying;
}

static inline void commit_row(const WideMask *accepted, const Real *restrict from,
                              Real *restrict to)
{
    EACH_REAL to[k] = wide_select(accepted[k], from[k], to[k]);
}

static void commit(LaneBlock *block, const Attempts *attempts, const WideMask *restrict accepted)
{
    Row *restrict y = rows(block->y);
    Row *restrict largest = rows(block->largest);
    for (size_t i = 0, count = block->layout.size; i < count; i++) {
        commit_row(accepted, attempts->next[i], y[i]);
        EACH_REAL largest[i][k] = wide_max(wide_abs(y[i][k]), largest[i][k]);
    }
    for (size_t i = 0, count = block->layout.derivative_size; i < count; i++)
        commit_row(accepted, attempts->next_derivative[i], rows(block->derivative)[i]);
    if (reads_energy(block))
        commit_row(accepted, attempts->energy, *rows(block->energy));
}

uint32_t WIDE_NAME(lanes_step)(LaneBlock *block)
{
    Attempts attempts;
    WideMask accepted[REAL_WIDTH];
    propose(block, &attempts);
    attempt(block, &attempts);
    uint32_t leaving =
        judge(block, &attempts, WIDE_NAME(lanes_find_alarms)(block, &attempts), accepted);
    commit(block, &attempts, accepted);
    return leaving;
}

#include "core/sim/lane_transfer.h"

#include <stdlib.h>

#include "core/sim/driver.h"
#include "core/sim/events.h"
#include "core/sim/trigger_search.h"

static bool adopt_tape(LaneTape *own, const Tape *tape)
{
    free(own->slots);
    *own = (LaneTape){tape, tape ? array_new(tape->slot_count * LANE_COUNT, sizeof(double)) : NULL};
    return !tape || own->slots;
}

bool block_init(LaneBlock *block, const Sim *prototype)
{
    const Integrator *integrator = prototype->integrator;
    const Layout *layout = integrator->layout;
    size_t scratch_rows = LANE_SCRATCH_STATES * layout->size;
    size_t row_count = scratch_rows + 2 * layout->size + layout->derivative_size + layout->q.count +
                       CONTROL_ROWS + 2;
    double *memory = array_new(row_count * LANE_COUNT, sizeof(double));
    *block = (LaneBlock){.layout = *layout,
                         .method = integrator->method,
                         .dt = integrator->dt,
                         .tolerance = integrator->tolerance,
                         .energy_column = prototype->instance.places.energy,
                         .work_column = prototype->instance.places.work};
    if (!memory)
        return false;
    block->y = carve(&memory, layout->size * LANE_COUNT);
    block->largest = carve(&memory, layout->size * LANE_COUNT);
    block->derivative = carve(&memory, layout->derivative_size * LANE_COUNT);
    block->weight = carve(&memory, layout->q.count * LANE_COUNT);
    block->energy = carve(&memory, LANE_COUNT);
    block->other_work = carve(&memory, LANE_COUNT);
    block->control = carve(&memory, (size_t)CONTROL_ROWS * LANE_COUNT);
    block->scratch = memory;
    for (LaneRole role = 0; role < LANE_ROLES; role++)
        if (!adopt_tape(&block->tapes[role],
                        sim_engine(prototype)->lanes(&prototype->instance, role, NULL)))
            return false;
    return true;
}

void block_destroy(LaneBlock *block)
{
    free(block->y);
    for (LaneRole role = 0; role < LANE_ROLES; role++)
        free(block->tapes[role].slots);
    for (size_t i = 0; i < WATCH_COUNT; i++) {
        free(block->watches[i].ranges);
        free(block->watches[i].bands);
    }
}

const Tape *lane_motion(const Sim *sim)
{
    return sim_engine(sim)->lanes ? sim_engine(sim)->lanes(&sim->instance, LANE_MOTION, NULL)
                                  : NULL;
}

bool block_adopt_motion(LaneBlock *block, const Tape *motion)
{
    Layout *layout = &block->layout;
    bool is_conservative = true;
    for (Account account = 0; account < ACCOUNT_COUNT; account++)
        is_conservative &= tape_output_is_zero(motion, layout_account_row(layout, account));
    layout->size = is_conservative ? layout->ledger.first : slice_end(layout->ledger);
    layout->derivative_size = layout->size - layout->q.count;
    return adopt_tape(&block->tapes[LANE_MOTION], motion);
}

static bool is_column(Node input, size_t column)
{
    return input.kind == VARIABLE_COLUMN && input.index == column;
}

static bool can_bound(const LaneBlock *block, const IntervalTape *tape)
{
    for (size_t i = 0; i < tape->whole.inputs.count; i++) {
        Node input = tape->nodes.items[tape->whole.inputs.items[i]];
        if (input.kind != VARIABLE_TIME && state_index(&block->layout, input) == NOT_FOUND &&
            !is_column(input, block->energy_column) && !is_column(input, block->work_column))
            return false;
    }
    return true;
}

bool block_suits(const LaneBlock *block, const AdvanceRequest *request)
{
    const Sim *sim = request->sim;
    if (lane_motion(sim) != block->tapes[LANE_MOTION].tape ||
        sim->integrator->method != block->method || sim->integrator->dt != block->dt ||
        sim->integrator->tolerance != block->tolerance ||
        (sim->guards.set && !can_bound(block, &sim->guards.set->tape)))
        return false;
    if (!request->trigger)
        return true;
    const LaneWatch *watch = &block->watches[WATCH_TRIGGER];
    const IntervalTape *tape = &request->trigger->set.tape;
    return watch->lanes ? interval_tape_equals(watch->tape, tape) : can_bound(block, tape);
}

bool lane_is_ready(const AdvanceRequest *request)
{
    const Sim *sim = request->sim;
    const Trigger *trigger = request->trigger;
    const Integrator *integrator = sim->integrator;
    bool stirred = integrator->dt > 0 || integrator->state.controller->unscaled == 0;
    return stirred && lanes_have_method(integrator->method) && !sim->status.cut.pending &&
           sim->status.ending == SIM_BUSY &&
           controller_plain_steps(integrator->state.controller) > 0 &&
           request->until - sim->status.to > 2 * sim_step_size(sim) &&
           (!trigger || (trigger->armed && trigger->searched == sim->status.to &&
                         trigger->next.kind == CROSSING_NONE));
}

static void scatter(double *rows, size_t lane, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        rows[i * LANE_COUNT + lane] = numbers[i];
}

static void gather(double *numbers, const double *rows, size_t lane, size_t count)
{
    for (size_t i = 0; i < count; i++)
        numbers[i] = rows[i * LANE_COUNT + lane];
}

static void set_pair(double *pairs, size_t index, size_t lane, Interval interval)
{
    scatter(pairs + 2 * index * LANE_COUNT, lane, (double[]){interval.low, interval.high}, 2);
}

static bool reserve_pairs(double **pairs, size_t *capacity, size_t count)
{
    if (count <= *capacity && *pairs)
        return true;
    free(*pairs);
    *pairs = array_new(2 * count * LANE_COUNT, sizeof(double));
    *capacity = count;
    return *pairs != NULL;
}

/* The caller sets the bands. A watch that is in use has room already, as all its tapes are alike.
 */
static bool join_watch(LaneWatch *watch, size_t lane, const IntervalTape *tape, size_t count,
                       const Enclosure *nodes)
{
    if (!reserve_pairs(&watch->ranges, &watch->node_capacity, tape->nodes.count) ||
        !reserve_pairs(&watch->bands, &watch->root_capacity, count))
        return false;
    watch->tape = tape;
    watch->count = count;
    watch->lanes |= (uint32_t)1 << lane;
    for (size_t i = 0; i < tape->constants.count; i++)
        set_pair(watch->ranges, tape->constants.items[i], lane,
                 nodes[tape->constants.items[i]].range);
    return true;
}

static bool join_watches(LaneBlock *block, size_t lane, const AdvanceRequest *request)
{
    const Sim *sim = request->sim;
    const FeatureSet *features = sim->instance.dynamics.features;
    LaneWatch *watch = &block->watches[WATCH_FEATURES];
    if (sim->has_features) {
        if (!join_watch(watch, lane, &features->tape, features->features.count, sim->features))
            return false;
        watch->features = features->features.items;
        for (size_t i = 0; i < watch->count; i++)
            set_pair(watch->bands, i, lane,
                     driver_heeds_feature(sim, i) ? watch->features[i].rule->window
                                                  : (Interval){INFINITY, -INFINITY});
    }
    const GuardSet *guards = sim->guards.set;
    watch = &block->watches[WATCH_GUARDS];
    if (guards && guards->guards.count > 0) {
        if (!join_watch(watch, lane, &guards->tape, guards->guards.count, sim->guards.nodes))
            return false;
        for (size_t i = 0; i < watch->count; i++)
            set_pair(watch->bands, i, lane, events_band(sim, i));
    }
    const Trigger *trigger = request->trigger;
    watch = &block->watches[WATCH_TRIGGER];
    if (trigger) {
        if (!join_watch(watch, lane, &trigger->set.tape, trigger->set.guards.count,
                        trigger->monitor.nodes))
            return false;
        for (size_t i = 0; i < watch->count; i++)
            set_pair(watch->bands, i, lane, trigger->bands[i]);
    }
    return true;
}

static void clear_lane(LaneBlock *block, size_t lane)
{
    block->loaded &= ~((uint32_t)1 << lane);
    for (size_t i = 0; i < WATCH_COUNT; i++)
        block->watches[i].lanes &= block->loaded;
}

static void load_control(LaneBlock *block, size_t lane, const StepController *controller,
                         double until)
{
    const double control[CONTROL_ROWS] = {[CONTROL_TO] = controller->to,
                                          [CONTROL_LAST] = controller->last,
                                          [CONTROL_NEXT] = controller->next,
                                          [CONTROL_LONGEST] = controller->longest,
                                          [CONTROL_LONGEST_OF_ALL] = controller->longest_of_all,
                                          [CONTROL_TOTAL] = controller->total,
                                          [CONTROL_ORIGIN] = controller->origin,
                                          [CONTROL_COUNT] = controller->count,
                                          [CONTROL_REJECTIONS] = controller->rejections,
                                          [CONTROL_UNTIL] = until,
                                          [CONTROL_DUE] = controller->total +
                                                          controller_plain_steps(controller)};
    scatter(block->control, lane, control, CONTROL_ROWS);
}

static void store_control(const LaneBlock *block, size_t lane, StepController *controller)
{
    double control[CONTROL_ROWS];
    gather(control, block->control, lane, CONTROL_ROWS);
    controller->from = controller->to = control[CONTROL_TO];
    controller->last = control[CONTROL_LAST];
    controller->next = control[CONTROL_NEXT];
    controller->longest = control[CONTROL_LONGEST];
    controller->longest_of_all = control[CONTROL_LONGEST_OF_ALL];
    controller->steps += control[CONTROL_TOTAL] - controller->total;
    controller->total = control[CONTROL_TOTAL];
    controller->count = control[CONTROL_COUNT];
    controller->rejections = control[CONTROL_REJECTIONS];
}

static void load_tape(LaneBlock *block, size_t lane, const Sim *sim, LaneRole role)
{
    const double *prepared;
    LaneTape own = block->tapes[role];
    if (!sim_engine(sim)->lanes(&sim->instance, role, &prepared))
        return;
    tape_prepare_lane(own.tape, prepared, own.slots, LANE_COUNT, lane);
    scatter(own.slots + state_inputs(&block->layout).first[VARIABLE_MODE] * LANE_COUNT, lane,
            sim->instance.modes, block->layout.modes.count);
}

static void load_ledger(LaneBlock *block, size_t lane, Sim *sim)
{
    const Layout *layout = &block->layout;
    const double *accounts = sim->integrator->state.y[1] + layout->ledger.first;
    double still = layout->size > layout->ledger.first
                       ? 0
                       : accounts[ACCOUNT_DRIVING] - accounts[ACCOUNT_HEAT];
    block->other_work[lane] = still + sim->status.edits;
    for (LaneWatch *watch = block->watches; watch < block->watches + WATCH_COUNT; watch++) {
        if (!(watch->lanes >> lane & 1))
            continue;
        const ExprList *inputs = &watch->tape->whole.inputs;
        watch->reads_energy = false;
        for (size_t i = 0; i < inputs->count; i++)
            watch->reads_energy |=
                is_column(watch->tape->nodes.items[inputs->items[i]], block->energy_column);
        if (watch->reads_energy) {
            load_tape(block, lane, sim, LANE_ENERGY);
            sim_sample(sim, sim->status.to);
            block->energy[lane] = sim->instance.values[block->energy_column];
        }
    }
}

bool load_lane(LaneBlock *block, size_t lane, const AdvanceRequest *request)
{
    Sim *sim = request->sim;
    const Dynamics *dynamics = &sim->instance.dynamics;
    const Layout *layout = &block->layout;
    const IntegratorState *state = &sim->integrator->state;
    if (!join_watches(block, lane, request)) {
        clear_lane(block, lane);
        return false;
    }
    if (dynamics->accept)
        dynamics->accept(dynamics->context, sim->status.to, state->y[1]);
    load_tape(block, lane, sim, LANE_MOTION);
    load_tape(block, lane, sim, LANE_PROJECTION);
    load_ledger(block, lane, sim);
    for (size_t i = 0; i < layout->size; i++)
        block->largest[i * LANE_COUNT + lane] = fmax(state->largest[i], fabs(state->y[1][i]));
    scatter(block->y, lane, state->y[1], layout->size);
    scatter(block->derivative, lane, state->derivative[1], layout->derivative_size);
    scatter(block->weight, lane, state->weight, layout->q.count);
    load_control(block, lane, state->controller, request->until);
    block->loaded |= (uint32_t)1 << lane;
    return true;
}

void store_lane(LaneBlock *block, size_t lane, const AdvanceRequest *requests)
{
    Sim *sim = requests[lane].sim;
    const Layout *layout = &block->layout;
    const IntegratorState *state = &sim->integrator->state;
    gather(state->y[1], block->y, lane, layout->size);
    gather(state->largest, block->largest, lane, layout->size);
    gather(state->derivative[1], block->derivative, lane, layout->derivative_size);
    store_control(block, lane, state->controller);
    double t = state->controller->to;
    sim->status.now = sim->status.from = sim->status.to = t;
    sim->status.step = state->controller->last;
    sim_forget_samples(sim);
    if (requests[lane].trigger)
        requests[lane].trigger->searched = t;
    clear_lane(block, lane);

    /* The tape must be that of a trigger which is still in use. */
    LaneWatch *watch = &block->watches[WATCH_TRIGGER];
    if (watch->lanes)
        watch->tape = &requests[__builtin_ctz(watch->lanes)].trigger->set.tape;
}

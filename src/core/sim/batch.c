#include "core/sim/batch.h"

#include <stdlib.h>
#include <string.h>

#include "core/ode/integrator.h"
#include "core/sim/condition.h"
#include "core/sim/lanes.h"
#include "core/system/engine.h"

enum { BLOCK_COUNT = BATCH_LANES / LANE_COUNT };

/* A block's step costs about as much as this many steps of one state. */
enum { BLOCK_COST = 6 };

struct Batch {
    const Model *model;
    Stepping stepping;
    size_t step_cost;
    bool has_lanes;
    LaneBlock blocks[BLOCK_COUNT];

    Tape guards;
    double *guard_prepared;
    LIST(Node) condition; /* the one in `guards`, copied since its owner may free it */
};

static bool is_state_only(Formula formula)
{
    return formula.count > 0 &&
           !(formula.nodes[formula.count - 1].uses & (USES_COLUMN | USES_MULTIPLIER));
}

static bool is_compiled(const Batch *batch, Formula formula)
{
    if (formula.count != batch->condition.count)
        return false;
    for (size_t i = 0; i < formula.count; i++) {
        Node a = formula.nodes[i];
        Node b = batch->condition.items[i];
        if (a.op != b.op || a.a != b.a || a.b != b.b)
            return false;
    }
    return true;
}

static bool compile_guards(Batch *batch, Formula condition)
{
    const Model *model = batch->model;
    Graph graph;
    Expr margins[LANE_MOST_STOPS + 1];
    size_t count = model->stops.count;
    for (size_t i = 0; i < count; i++)
        margins[i] = model->stops.items[i].margin;
    bool compiled = graph_init_copy(&graph, &model->graph);
    if (compiled && condition.count > 0)
        margins[count++] = formula_insert(&condition, &graph);
    tape_destroy(&batch->guards);
    compiled =
        compiled && graph.health == GRAPH_SOUND &&
        tape_compile(&batch->guards, &graph, state_inputs(batch->blocks[0].n, 0), margins, count);
    graph_destroy(&graph);

    free(batch->guard_prepared);
    batch->guard_prepared = tape_new_slots(&batch->guards);
    for (size_t b = 0; b < BLOCK_COUNT; b++) {
        free(batch->blocks[b].guard_slots);
        batch->blocks[b].guard_slots =
            array_new(batch->guards.slot_count * LANE_COUNT, sizeof(double));
        compiled = compiled && batch->blocks[b].guard_slots;
    }
    batch->condition.count = 0;
    for (size_t i = 0; compiled && i < condition.count; i++)
        compiled = LIST_ADD(batch->condition, condition.nodes[i]);
    return batch->has_lanes = compiled && batch->guard_prepared;
}

static bool block_init(LaneBlock *block, const Batch *batch, const Sim *sim)
{
    size_t n = sim->degrees;
    size_t row_count = 2 * (2 * n + 1) + (n + 1) + 2 * n + lanes_scratch_rows(n);
    *block = (LaneBlock){.n = n,
                         .stop_count = batch->model->stops.count,
                         .dt = sim->stepping.dt,
                         .tolerance = integrator_tolerance(sim->integrator, &sim->stepping),
                         .guards = &batch->guards,
                         .y = array_new(row_count * LANE_COUNT, sizeof(double))};
    if (!block->y)
        return false;
    block->largest = block->y + (2 * n + 1) * LANE_COUNT;
    block->slope = block->largest + (2 * n + 1) * LANE_COUNT;
    block->weight = block->slope + (n + 1) * LANE_COUNT;
    block->noise = block->weight + n * LANE_COUNT;
    block->scratch = block->noise + n * LANE_COUNT;
    return true;
}

static const Tape *motion_of(const Sim *sim)
{
    const double *prepared;
    return sim->system->engine->lanes ? sim->system->engine->lanes(sim, &prepared) : NULL;
}

static bool adopt_motion(Batch *batch, const Tape *motion)
{
    for (size_t b = 0; b < BLOCK_COUNT; b++) {
        LaneBlock *block = &batch->blocks[b];
        free(block->motion_slots);
        block->motion = motion;
        block->motion_slots = array_new(motion->slot_count * LANE_COUNT, sizeof(double));
        batch->has_lanes = batch->has_lanes && block->motion_slots;
    }
    return batch->has_lanes;
}

Batch *batch_new(const Sim *prototype)
{
    Batch *batch = calloc(1, sizeof *batch);
    if (!batch)
        return NULL;
    batch->model = prototype->system->model;
    batch->stepping = prototype->stepping;
    batch->step_cost = prototype->step_cost * BLOCK_COST;
    const Tape *motion = motion_of(prototype);
    if (!motion || prototype->stepping.method != METHOD_RK4 ||
        batch->model->stops.count > LANE_MOST_STOPS)
        return batch;
    bool made = true;
    for (size_t b = 0; made && b < BLOCK_COUNT; b++)
        made = block_init(&batch->blocks[b], batch, prototype);
    if (made && compile_guards(batch, (Formula){0}) && adopt_motion(batch, motion))
        return batch;
    batch_free(batch);
    return NULL;
}

void batch_free(Batch *batch)
{
    if (!batch)
        return;
    for (size_t b = 0; b < BLOCK_COUNT; b++) {
        free(batch->blocks[b].y);
        free(batch->blocks[b].motion_slots);
        free(batch->blocks[b].guard_slots);
    }
    tape_destroy(&batch->guards);
    free(batch->guard_prepared);
    free(batch->condition.items);
    free(batch);
}

size_t batch_width(const Batch *batch)
{
    return batch->has_lanes ? BATCH_LANES : 1;
}

static bool is_under_way(const AdvanceRequest *request)
{
    return request->sim && request->outcome == SIM_BUSY;
}

static bool is_loaded(const Batch *batch, size_t index)
{
    return batch->blocks[index / LANE_COUNT].loaded >> index % LANE_COUNT & 1;
}

static bool is_empty(const Batch *batch)
{
    for (size_t b = 0; b < BLOCK_COUNT; b++)
        if (batch->blocks[b].loaded)
            return false;
    return true;
}

static bool suits_lanes(Batch *batch, const AdvanceRequest *request)
{
    const Stepping *own = &request->sim->stepping;
    if (!batch->has_lanes || motion_of(request->sim) != batch->blocks[0].motion ||
        own->method != METHOD_RK4 || own->dt != batch->stepping.dt ||
        own->tolerance != batch->stepping.tolerance)
        return false;
    if (!request->trigger)
        return true;
    const Condition *condition = request->trigger->condition;
    if (!condition)
        return request->trigger->column >= 1 &&
               request->trigger->column <= 2 * request->sim->degrees;
    return is_state_only(condition->margin) &&
           (is_compiled(batch, condition->margin) ||
            (is_empty(batch) && compile_guards(batch, condition->margin)));
}

/* Whether an advance that has just taken a step is likely to have uneventful ones ahead. */
static bool has_quiet_steps_ahead(const AdvanceRequest *request)
{
    const Sim *sim = request->sim;
    IntegratorState track = track_view(sim->degrees, sim->state);
    bool stirred = sim->stepping.dt > 0;
    for (size_t i = 0; i < sim->degrees; i++)
        stirred |= track.largest[sim->degrees + i] > 0;
    return stirred && request->until - sim->status.to > 2 * sim->status.step;
}

static void copy_strided(double *to, size_t to_stride, const double *from, size_t from_stride,
                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i * to_stride] = from[i * from_stride];
}

static void load_lane(Batch *batch, size_t index, const AdvanceRequest *request)
{
    LaneBlock *block = &batch->blocks[index / LANE_COUNT];
    size_t k = index % LANE_COUNT;
    const Sim *sim = request->sim;
    size_t n = block->n;
    const double *prepared;
    sim->system->engine->lanes(sim, &prepared);
    tape_prepare_lane(block->motion, prepared, block->motion_slots, LANE_COUNT, k);
    tape_prepare(&batch->guards, setup_values(sim->setup), batch->guard_prepared);
    tape_prepare_lane(&batch->guards, batch->guard_prepared, block->guard_slots, LANE_COUNT, k);

    IntegratorState track = track_view(n, sim->state);
    copy_strided(block->y + k, LANE_COUNT, track.y[1], 1, 2 * n + 1);
    copy_strided(block->largest + k, LANE_COUNT, track.largest, 1, 2 * n + 1);
    copy_strided(block->slope + k, LANE_COUNT, track.slope[1], 1, n + 1);
    copy_strided(block->weight + k, LANE_COUNT, track.weight, 1, n);
    copy_strided(block->noise + k, LANE_COUNT, track.noise, 1, n);
    Lane *lane = &block->lanes[k];
    lane->pace = *track.pace;
    lane->until = request->until;
    memcpy(lane->stops, sim->stop_wires, block->stop_count * sizeof(Tripwire));
    lane->has_trigger = request->trigger != NULL;
    if (request->trigger)
        lane->trigger = *request->trigger;
    block->loaded |= (uint32_t)1 << k;
}

/* Only the end of the latest step comes back, so the sim's present moves there. */
static void store_lane(Batch *batch, size_t index, const AdvanceRequest *request)
{
    LaneBlock *block = &batch->blocks[index / LANE_COUNT];
    size_t k = index % LANE_COUNT;
    const Lane *lane = &block->lanes[k];
    Sim *sim = request->sim;
    size_t n = block->n;
    IntegratorState track = track_view(n, sim->state);
    copy_strided(track.y[1], 1, block->y + k, LANE_COUNT, 2 * n + 1);
    copy_strided(track.largest, 1, block->largest + k, LANE_COUNT, 2 * n + 1);
    copy_strided(track.slope[1], 1, block->slope + k, LANE_COUNT, n + 1);
    *track.pace = lane->pace;
    memcpy(sim->stop_wires, lane->stops, block->stop_count * sizeof(Tripwire));
    if (request->trigger)
        *request->trigger = lane->trigger;
    sim->status.now = sim->status.from = sim->status.to = lane->pace.to;
    sim->status.step = lane->pace.to - lane->pace.from;
    sim->sampled = NAN;
    block->loaded &= ~((uint32_t)1 << k);
}

/* Takes an advance through its eventful steps, until it ends or can board. */
static void step_alone(Batch *batch, size_t index, AdvanceRequest *request, bool shared,
                       size_t *budget)
{
    if (!shared || !suits_lanes(batch, request)) {
        request->outcome = sim_advance(request->sim, request->until, request->trigger, budget);
        return;
    }
    do {
        size_t one_step = 1;
        request->outcome = sim_advance(request->sim, request->until, request->trigger, &one_step);
        budget_spend(budget, request->sim->step_cost);
    } while (request->outcome == SIM_BUSY && !has_quiet_steps_ahead(request) &&
             budget_remains(budget));
    if (request->outcome == SIM_BUSY && has_quiet_steps_ahead(request))
        load_lane(batch, index, request);
}

/* Steps the blocks until some lane has to leave. */
static void step_blocks(Batch *batch, AdvanceRequest *requests, size_t *budget)
{
    for (bool eventful = false; !eventful && !is_empty(batch) && budget_remains(budget);)
        for (size_t b = 0; b < BLOCK_COUNT; b++) {
            if (!batch->blocks[b].loaded)
                continue;
            uint32_t leaving = WIDE_PICK(lanes_step, batch->stepping.isa)(&batch->blocks[b]);
            budget_spend(budget, batch->step_cost);
            eventful |= leaving != 0;
            for (size_t index = b * LANE_COUNT; leaving; leaving >>= 1, index++)
                if (leaving & 1)
                    store_lane(batch, index, &requests[index]);
        }
}

/* Lanes share one tape. Where the requests differ it is the fuller, which most of a sweep needs. */
static void choose_motion(Batch *batch, AdvanceRequest *requests, size_t count)
{
    const Tape *current = batch->blocks[0].motion;
    const Tape *fullest = is_empty(batch) ? NULL : current;
    for (size_t i = 0; i < count; i++) {
        const Tape *own =
            is_under_way(&requests[i]) && !is_loaded(batch, i) ? motion_of(requests[i].sim) : NULL;
        if (own && (!fullest || own->cost > fullest->cost))
            fullest = own;
    }
    if (fullest && fullest != current) {
        batch_release(batch, requests, count);
        adopt_motion(batch, fullest);
    }
}

void batch_advance(Batch *batch, AdvanceRequest *requests, size_t count, size_t *budget)
{
    size_t under_way = 0;
    for (size_t i = 0; i < count; i++)
        under_way += is_under_way(&requests[i]);
    bool shared = under_way >= BLOCK_COST;
    if (!shared)
        batch_release(batch, requests, count);
    else if (batch->has_lanes)
        choose_motion(batch, requests, count);

    for (bool ended = under_way == 0; !ended && budget_remains(budget);) {
        for (size_t i = 0; i < count && budget_remains(budget); i++)
            if (is_under_way(&requests[i]) && !is_loaded(batch, i)) {
                step_alone(batch, i, &requests[i], shared, budget);
                ended |= requests[i].outcome != SIM_BUSY;
            }
        if (!ended)
            step_blocks(batch, requests, budget);
    }
}

void batch_release(Batch *batch, AdvanceRequest *requests, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_loaded(batch, i)) {
            store_lane(batch, i, &requests[i]);
            sim_observe(requests[i].sim, requests[i].sim->status.to);
        }
}

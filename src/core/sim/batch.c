#include "core/sim/batch.h"

#include <stdlib.h>

#include "core/sim/lane_transfer.h"
#include "core/sim/running.h"

enum { BLOCK_COUNT = BATCH_LANES / LANE_COUNT };

/* A block's step costs about as much as this many steps of one state. */
enum { BLOCK_COST = 6 };

/* A block takes up to so many steps in a row, while it is in the cache. */
enum { TURN_STEPS = 64 };

/* Lanes that have left are served a few at a time, while that code is in the cache. So one in this
 * many may stand idle. */
enum { LANES_PER_IDLE = 20 };

struct Batch {
    const System *system; /* a sim that has been rebuilt for other counts steps alone */
    Isa isa;
    size_t step_cost, lane_steps;
    bool has_lanes;
    uint64_t eventful; /* a bit for each request whose next step no lane can take */
    double *scratch;
    LaneBlock blocks[BLOCK_COUNT];
};

static bool adopt_motion(Batch *batch, const Tape *motion)
{
    for (size_t b = 0; b < BLOCK_COUNT; b++)
        batch->has_lanes = batch->has_lanes && block_adopt_motion(&batch->blocks[b], motion);
    return batch->has_lanes;
}

Batch *batch_new(const Sim *prototype)
{
    Batch *batch = calloc(1, sizeof *batch);
    if (!batch)
        return NULL;
    batch->system = prototype->system;
    batch->isa = prototype->instance.stepping.isa;
    batch->step_cost = prototype->step_cost * BLOCK_COST;
    const Tape *motion = lane_motion(prototype);
    if (!motion || !lanes_have_method(prototype->integrator->method))
        return batch;
    batch->scratch =
        array_new(lanes_scratch_rows(prototype->integrator->layout) * LANE_COUNT, sizeof(double));
    batch->has_lanes = batch->scratch != NULL;
    for (size_t b = 0; b < BLOCK_COUNT; b++)
        batch->has_lanes =
            batch->has_lanes && block_init(&batch->blocks[b], prototype, batch->scratch);
    if (adopt_motion(batch, motion))
        return batch;
    batch_free(batch);
    return NULL;
}

void batch_free(Batch *batch)
{
    for (size_t b = 0; batch && b < BLOCK_COUNT; b++)
        block_destroy(&batch->blocks[b]);
    if (batch)
        free(batch->scratch);
    free(batch);
}

size_t batch_lane_steps(const Batch *batch)
{
    return batch->lane_steps;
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

static void unload(Batch *batch, size_t index, const AdvanceRequest *requests)
{
    size_t lane = index % LANE_COUNT;
    store_lane(&batch->blocks[index / LANE_COUNT], lane, requests + (index - lane));
}

/* Takes a request through its eventful steps, until it ends or can join a lane. */
static void step_alone(Batch *batch, size_t index, AdvanceRequest *request, bool shared,
                       size_t *budget)
{
    LaneBlock *block = &batch->blocks[index / LANE_COUNT];
    if (!shared || !batch->has_lanes || !block_suits(block, request)) {
        request->outcome = sim_advance(request->sim, request->until, request->trigger, budget);
        return;
    }
    size_t steps = batch->eventful >> index & 1;
    batch->eventful &= ~((uint64_t)1 << index);
    do {
        budget_spend(budget, steps * request->sim->step_cost);
        request->outcome = sim_advance(request->sim, request->until, request->trigger, &steps);
        steps = 1;
    } while (request->outcome == SIM_BUSY &&
             !(lane_is_ready(request) && load_lane(block, index % LANE_COUNT, request)) &&
             budget_remains(budget));
}

/* Returns a bit for each lane that must leave. */
static uint32_t take_turn(Batch *batch, LaneBlock *block, size_t *budget)
{
    uint32_t leaving = 0;
    size_t steps = 0;
    for (; !leaving && steps < TURN_STEPS && (steps == 0 || budget_remains(budget)); steps++) {
        leaving = WIDE_PICK(lanes_step, batch->isa)(block);
        budget_spend(budget, batch->step_cost);
    }
    batch->lane_steps +=
        steps * (size_t)__builtin_popcount(block->loaded) - (size_t)__builtin_popcount(leaving);
    return leaving;
}

/* Steps the blocks until some lanes have had to leave. */
static void step_blocks(Batch *batch, AdvanceRequest *requests, size_t *budget)
{
    size_t loaded = 0;
    for (size_t b = 0; b < BLOCK_COUNT; b++)
        loaded += (size_t)__builtin_popcount(batch->blocks[b].loaded);
    for (size_t left = 0;
         left <= loaded / LANES_PER_IDLE && !is_empty(batch) && budget_remains(budget);)
        for (size_t b = 0; b < BLOCK_COUNT; b++) {
            uint32_t leaving =
                batch->blocks[b].loaded ? take_turn(batch, &batch->blocks[b], budget) : 0;
            left += (size_t)__builtin_popcount(leaving);
            batch->eventful |= (uint64_t)leaving << b * LANE_COUNT;
            for (; leaving; leaving &= leaving - 1)
                unload(batch, b * LANE_COUNT + (size_t)__builtin_ctz(leaving), requests);
        }
}

/* Lanes share one tape. Where the requests differ it is the fuller, which most of a sweep needs. */
static void choose_motion(Batch *batch, AdvanceRequest *requests, size_t count)
{
    const Tape *current = batch->blocks[0].tapes[LANE_MOTION].tape;
    const Tape *fullest = is_empty(batch) ? NULL : current;
    for (size_t i = 0; i < count; i++) {
        const Tape *own = is_under_way(&requests[i]) && !is_loaded(batch, i) &&
                                  requests[i].sim->system == batch->system
                              ? lane_motion(requests[i].sim)
                              : NULL;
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
            unload(batch, i, requests);
            sim_observe(requests[i].sim, requests[i].sim->status.to);
        }
}

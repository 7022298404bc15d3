#include "core/sim/batch.h"

#include <stdlib.h>

#include "core/sim/lane_transfer.h"
#include "core/sim/running.h"

_Static_assert((int)BATCH_LANES == (int)LANE_COUNT, "each request has its lane");

/* A block's step costs about as much as this many steps of one state. */
enum { BLOCK_COST = 6 };

/* Lanes that have left are served a few at a time, while that code is in the cache. So one in this
 * many may stand idle. */
enum { LANES_PER_IDLE = 16 };

struct Batch {
    const System *system; /* a sim that has been rebuilt for other counts steps alone */
    Isa isa;
    size_t step_cost, lane_steps;
    bool has_lanes;
    uint32_t eventful; /* a bit for each request whose next step no lane can take */
    LaneBlock block;
};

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
    batch->has_lanes =
        block_init(&batch->block, prototype) && block_adopt_motion(&batch->block, motion);
    if (batch->has_lanes)
        return batch;
    batch_free(batch);
    return NULL;
}

void batch_free(Batch *batch)
{
    if (batch)
        block_destroy(&batch->block);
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
    return batch->block.loaded >> index & 1;
}

/* Takes a request through its eventful steps, until it ends or can join a lane. */
static void step_alone(Batch *batch, size_t index, AdvanceRequest *request, bool shared,
                       size_t *budget)
{
    LaneBlock *block = &batch->block;
    if (!shared || !batch->has_lanes || !block_suits(block, request)) {
        request->outcome = sim_advance(request->sim, request->until, request->trigger, budget);
        return;
    }
    size_t steps = batch->eventful >> index & 1;
    batch->eventful &= ~((uint32_t)1 << index);
    do {
        budget_spend(budget, steps * request->sim->step_cost);
        request->outcome = sim_advance(request->sim, request->until, request->trigger, &steps);
        steps = 1;
    } while (request->outcome == SIM_BUSY &&
             !(lane_is_ready(request) && load_lane(block, index, request)) &&
             budget_remains(budget));
}

/* Steps the block until some lanes have had to leave. */
static void step_together(Batch *batch, const AdvanceRequest *requests, size_t *budget)
{
    LaneBlock *block = &batch->block;
    int busy = __builtin_popcount(block->loaded);
    int least_busy = busy - busy / LANES_PER_IDLE;
    while (busy > 0 && busy >= least_busy && budget_remains(budget)) {
        uint32_t leaving = WIDEST_PICK(lanes_step, batch->isa)(block);
        budget_spend(budget, batch->step_cost);
        batch->eventful |= leaving;
        for (; leaving; leaving &= leaving - 1, busy--)
            store_lane(block, (size_t)__builtin_ctz(leaving), requests);
        batch->lane_steps += (size_t)busy;
    }
}

/* Lanes share one tape. Where the requests differ it is the fuller, which most of a sweep needs. */
static void choose_motion(Batch *batch, AdvanceRequest *requests, size_t count)
{
    const Tape *current = batch->block.tapes[LANE_MOTION].tape;
    const Tape *fullest = batch->block.loaded ? current : NULL;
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
        batch->has_lanes = block_adopt_motion(&batch->block, fullest);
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
            step_together(batch, requests, budget);
    }
}

void batch_release(Batch *batch, AdvanceRequest *requests, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_loaded(batch, i)) {
            store_lane(&batch->block, i, requests);
            sim_observe(requests[i].sim, requests[i].sim->status.to);
        }
}

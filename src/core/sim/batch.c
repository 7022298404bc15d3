#include "core/sim/batch.h"

#include <stdlib.h>
#include <string.h>

#include "core/ode/integrator.h"
#include "core/sim/condition.h"
#include "core/sim/lanes.h"
#include "core/system/engine.h"

enum { BLOCK_COUNT = CONVOY_LANES / LANE_COUNT };

/* A block's step costs about as much as this many steps of one state. */
enum { BLOCK_COST = 6 };

struct Convoy {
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

static bool is_compiled(const Convoy *convoy, Formula formula)
{
    if (formula.count != convoy->condition.count)
        return false;
    for (size_t i = 0; i < formula.count; i++) {
        Node a = formula.nodes[i];
        Node b = convoy->condition.items[i];
        if (a.op != b.op || a.a != b.a || a.b != b.b)
            return false;
    }
    return true;
}

static bool compile_guards(Convoy *convoy, Formula condition)
{
    const Model *model = convoy->model;
    Graph graph;
    Expr margins[LANE_MOST_STOPS + 1];
    size_t count = model->stops.count;
    for (size_t i = 0; i < count; i++)
        margins[i] = model->stops.items[i].margin;
    bool compiled = graph_init_copy(&graph, &model->graph);
    if (compiled && condition.count > 0)
        margins[count++] = formula_insert(&condition, &graph);
    tape_destroy(&convoy->guards);
    compiled =
        compiled && graph.health == GRAPH_SOUND &&
        tape_compile(&convoy->guards, &graph, state_inputs(convoy->blocks[0].n, 0), margins, count);
    graph_destroy(&graph);

    free(convoy->guard_prepared);
    convoy->guard_prepared = tape_new_slots(&convoy->guards);
    for (size_t b = 0; b < BLOCK_COUNT; b++) {
        free(convoy->blocks[b].guard_slots);
        convoy->blocks[b].guard_slots =
            array_new(convoy->guards.slot_count * LANE_COUNT, sizeof(double));
        compiled = compiled && convoy->blocks[b].guard_slots;
    }
    convoy->condition.count = 0;
    for (size_t i = 0; compiled && i < condition.count; i++)
        compiled = LIST_ADD(convoy->condition, condition.nodes[i]);
    return convoy->has_lanes = compiled && convoy->guard_prepared;
}

static bool block_init(LaneBlock *block, const Convoy *convoy, const Sim *sim)
{
    size_t n = sim->degrees;
    size_t row_count = 2 * (2 * n + 1) + (n + 1) + 2 * n + lanes_scratch_rows(n);
    *block = (LaneBlock){.n = n,
                         .stop_count = convoy->model->stops.count,
                         .dt = sim->stepping.dt,
                         .tolerance = integrator_tolerance(sim->integrator, &sim->stepping),
                         .guards = &convoy->guards,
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

static bool adopt_motion(Convoy *convoy, const Tape *motion)
{
    for (size_t b = 0; b < BLOCK_COUNT; b++) {
        LaneBlock *block = &convoy->blocks[b];
        free(block->motion_slots);
        block->motion = motion;
        block->motion_slots = array_new(motion->slot_count * LANE_COUNT, sizeof(double));
        convoy->has_lanes = convoy->has_lanes && block->motion_slots;
    }
    return convoy->has_lanes;
}

Convoy *convoy_new(const Sim *prototype)
{
    Convoy *convoy = calloc(1, sizeof *convoy);
    if (!convoy)
        return NULL;
    convoy->model = prototype->system->model;
    convoy->stepping = prototype->stepping;
    convoy->step_cost = prototype->step_cost * BLOCK_COST;
    const Tape *motion = motion_of(prototype);
    if (!motion || prototype->stepping.method != METHOD_RK4 ||
        convoy->model->stops.count > LANE_MOST_STOPS)
        return convoy;
    bool made = true;
    for (size_t b = 0; made && b < BLOCK_COUNT; b++)
        made = block_init(&convoy->blocks[b], convoy, prototype);
    if (made && compile_guards(convoy, (Formula){0}) && adopt_motion(convoy, motion))
        return convoy;
    convoy_free(convoy);
    return NULL;
}

void convoy_free(Convoy *convoy)
{
    if (!convoy)
        return;
    for (size_t b = 0; b < BLOCK_COUNT; b++) {
        free(convoy->blocks[b].y);
        free(convoy->blocks[b].motion_slots);
        free(convoy->blocks[b].guard_slots);
    }
    tape_destroy(&convoy->guards);
    free(convoy->guard_prepared);
    free(convoy->condition.items);
    free(convoy);
}

size_t convoy_width(const Convoy *convoy)
{
    return convoy->has_lanes ? CONVOY_LANES : 1;
}

static bool is_under_way(const Leg *leg)
{
    return leg->sim && leg->outcome == SIM_BUSY;
}

static bool is_aboard(const Convoy *convoy, size_t index)
{
    return convoy->blocks[index / LANE_COUNT].aboard >> index % LANE_COUNT & 1;
}

static bool is_empty(const Convoy *convoy)
{
    for (size_t b = 0; b < BLOCK_COUNT; b++)
        if (convoy->blocks[b].aboard)
            return false;
    return true;
}

static bool suits_lanes(Convoy *convoy, const Leg *leg)
{
    const Stepping *own = &leg->sim->stepping;
    if (!convoy->has_lanes || motion_of(leg->sim) != convoy->blocks[0].motion ||
        own->method != METHOD_RK4 || own->dt != convoy->stepping.dt ||
        own->tolerance != convoy->stepping.tolerance)
        return false;
    if (!leg->trigger)
        return true;
    const Condition *condition = leg->trigger->condition;
    if (!condition)
        return leg->trigger->column >= 1 && leg->trigger->column <= 2 * leg->sim->degrees;
    return is_state_only(condition->margin) &&
           (is_compiled(convoy, condition->margin) ||
            (is_empty(convoy) && compile_guards(convoy, condition->margin)));
}

/* Whether a leg that has just taken a step is likely to have uneventful ones ahead. */
static bool is_cruising(const Leg *leg)
{
    const Sim *sim = leg->sim;
    Track track = track_view(sim->degrees, sim->state);
    bool stirred = sim->stepping.dt > 0;
    for (size_t i = 0; i < sim->degrees; i++)
        stirred |= track.largest[sim->degrees + i] > 0;
    return stirred && leg->until - sim->course.to > 2 * sim->course.step;
}

static void copy_strided(double *to, size_t to_stride, const double *from, size_t from_stride,
                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i * to_stride] = from[i * from_stride];
}

static void board(Convoy *convoy, size_t index, const Leg *leg)
{
    LaneBlock *block = &convoy->blocks[index / LANE_COUNT];
    size_t k = index % LANE_COUNT;
    const Sim *sim = leg->sim;
    size_t n = block->n;
    const double *prepared;
    sim->system->engine->lanes(sim, &prepared);
    tape_prepare_lane(block->motion, prepared, block->motion_slots, LANE_COUNT, k);
    tape_prepare(&convoy->guards, setup_values(sim->setup), convoy->guard_prepared);
    tape_prepare_lane(&convoy->guards, convoy->guard_prepared, block->guard_slots, LANE_COUNT, k);

    Track track = track_view(n, sim->state);
    copy_strided(block->y + k, LANE_COUNT, track.y[1], 1, 2 * n + 1);
    copy_strided(block->largest + k, LANE_COUNT, track.largest, 1, 2 * n + 1);
    copy_strided(block->slope + k, LANE_COUNT, track.slope[1], 1, n + 1);
    copy_strided(block->weight + k, LANE_COUNT, track.weight, 1, n);
    copy_strided(block->noise + k, LANE_COUNT, track.noise, 1, n);
    Lane *lane = &block->lanes[k];
    lane->pace = *track.pace;
    lane->until = leg->until;
    memcpy(lane->stops, sim->stop_wires, block->stop_count * sizeof(Tripwire));
    lane->has_trigger = leg->trigger != NULL;
    if (leg->trigger)
        lane->trigger = *leg->trigger;
    block->aboard |= (uint32_t)1 << k;
}

/* Only the end of the latest step comes back, so the sim's present moves there. */
static void alight(Convoy *convoy, size_t index, const Leg *leg)
{
    LaneBlock *block = &convoy->blocks[index / LANE_COUNT];
    size_t k = index % LANE_COUNT;
    const Lane *lane = &block->lanes[k];
    Sim *sim = leg->sim;
    size_t n = block->n;
    Track track = track_view(n, sim->state);
    copy_strided(track.y[1], 1, block->y + k, LANE_COUNT, 2 * n + 1);
    copy_strided(track.largest, 1, block->largest + k, LANE_COUNT, 2 * n + 1);
    copy_strided(track.slope[1], 1, block->slope + k, LANE_COUNT, n + 1);
    *track.pace = lane->pace;
    memcpy(sim->stop_wires, lane->stops, block->stop_count * sizeof(Tripwire));
    if (leg->trigger)
        *leg->trigger = lane->trigger;
    sim->course.now = sim->course.from = sim->course.to = lane->pace.to;
    sim->course.step = lane->pace.to - lane->pace.from;
    sim->sampled = NAN;
    block->aboard &= ~((uint32_t)1 << k);
}

static void spend(size_t *budget, size_t cost)
{
    if (budget)
        *budget -= *budget < cost ? *budget : cost;
}

/* Takes a leg through its eventful steps, until it ends or can board. */
static void attend(Convoy *convoy, size_t index, Leg *leg, bool in_company, size_t *budget)
{
    if (!in_company || !suits_lanes(convoy, leg)) {
        leg->outcome = sim_advance(leg->sim, leg->until, leg->trigger, budget);
        return;
    }
    do {
        size_t one_step = 1;
        leg->outcome = sim_advance(leg->sim, leg->until, leg->trigger, &one_step);
        spend(budget, leg->sim->step_cost);
    } while (leg->outcome == SIM_BUSY && !is_cruising(leg) && (!budget || *budget > 0));
    if (leg->outcome == SIM_BUSY && is_cruising(leg))
        board(convoy, index, leg);
}

/* Steps the blocks until some lane has to leave. */
static void cruise(Convoy *convoy, Leg *legs, size_t *budget)
{
    for (bool eventful = false; !eventful && !is_empty(convoy) && (!budget || *budget > 0);)
        for (size_t b = 0; b < BLOCK_COUNT; b++) {
            if (!convoy->blocks[b].aboard)
                continue;
            uint32_t leaving = WIDE_PICK(lanes_step, convoy->stepping.isa)(&convoy->blocks[b]);
            spend(budget, convoy->step_cost);
            eventful |= leaving != 0;
            for (size_t index = b * LANE_COUNT; leaving; leaving >>= 1, index++)
                if (leaving & 1)
                    alight(convoy, index, &legs[index]);
        }
}

/* Lanes share one tape. Where the legs differ it is the fuller, which most of a sweep needs. */
static void choose_motion(Convoy *convoy, Leg *legs, size_t count)
{
    const Tape *current = convoy->blocks[0].motion;
    const Tape *fullest = is_empty(convoy) ? NULL : current;
    for (size_t i = 0; i < count; i++) {
        const Tape *own =
            is_under_way(&legs[i]) && !is_aboard(convoy, i) ? motion_of(legs[i].sim) : NULL;
        if (own && (!fullest || own->cost > fullest->cost))
            fullest = own;
    }
    if (fullest && fullest != current) {
        convoy_release(convoy, legs, count);
        adopt_motion(convoy, fullest);
    }
}

void convoy_advance(Convoy *convoy, Leg *legs, size_t count, size_t *budget)
{
    size_t under_way = 0;
    for (size_t i = 0; i < count; i++)
        under_way += is_under_way(&legs[i]);
    bool in_company = under_way >= BLOCK_COST;
    if (!in_company)
        convoy_release(convoy, legs, count);
    else if (convoy->has_lanes)
        choose_motion(convoy, legs, count);

    for (bool ended = under_way == 0; !ended && (!budget || *budget > 0);) {
        for (size_t i = 0; i < count && (!budget || *budget > 0); i++)
            if (is_under_way(&legs[i]) && !is_aboard(convoy, i)) {
                attend(convoy, i, &legs[i], in_company, budget);
                ended |= legs[i].outcome != SIM_BUSY;
            }
        if (!ended)
            cruise(convoy, legs, budget);
    }
}

void convoy_release(Convoy *convoy, Leg *legs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_aboard(convoy, i)) {
            alight(convoy, i, &legs[i]);
            sim_observe(legs[i].sim, legs[i].sim->course.to);
        }
}

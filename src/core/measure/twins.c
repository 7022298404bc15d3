#include "core/measure/twins.h"

#include <math.h>
#include <stdlib.h>

#include "core/measure/state_norm.h"

/* Free twins part for good, so the exponent comes from a task that keeps its own twin near. */
struct Twins {
    size_t count;
    Sim *sims[TWINS_LIMIT + 1]; /* the twins, and after them the original motion */
    AdvanceRequest requests[TWINS_LIMIT + 1];
    Batch *batch;
    Sim *measured;
    Task *estimate;
    Arena arena;
    StateNorm norm;
    bool under_way;
    double goal, time, separation;
};

static bool populate(Twins *twins, const Sim *sim, double hair, Error *error)
{
    Instrument instrument = {.kind = &instrument_lyapunov, .time.seconds = INFINITY};
    twins->estimate = task_new(&instrument, sim, (RowSink){0}, error);
    if (!twins->estimate)
        return false;
    twins->measured = sim_clone(sim);
    twins->batch = batch_new(sim);
    if (!twins->measured || !twins->batch || !norm_init(&twins->norm, sim, &twins->arena))
        return error_no_memory(error);
    instrument_tune(&instrument, true, twins->measured);
    task_begin(twins->estimate, twins->measured);

    norm_pick_direction(&twins->norm, sim);
    for (size_t i = 0; i <= twins->count; i++) {
        twins->sims[i] = sim_clone(sim);
        if (!twins->sims[i])
            return error_no_memory(error);
        if (i < twins->count &&
            !norm_displace(&twins->norm, sim, hair * (double)(i + 1), twins->sims[i], error))
            return false;
    }
    twins->time = sim_time(sim);
    twins->separation = norm_compare(&twins->norm, sim, twins->sims[0]);
    return true;
}

Twins *twins_new(const Sim *sim, size_t count, double hair, Error *error)
{
    if (count < 1 || count > TWINS_LIMIT) {
        error_set(error, "there can be from 1 to %d twins", TWINS_LIMIT);
        return NULL;
    }
    Twins *twins = calloc(1, sizeof *twins);
    if (!twins) {
        error_no_memory(error);
        return NULL;
    }
    twins->count = count;
    if (populate(twins, sim, hair, error))
        return twins;
    twins_free(twins);
    return NULL;
}

void twins_free(Twins *twins)
{
    if (!twins)
        return;
    batch_free(twins->batch);
    for (size_t i = 0; i <= twins->count; i++)
        sim_free(twins->sims[i]);
    task_free(twins->estimate);
    sim_free(twins->measured);
    arena_destroy(&twins->arena);
    free(twins);
}

static bool any_is_busy(const AdvanceRequest *requests, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (requests[i].sim && requests[i].outcome == SIM_BUSY)
            return true;
    return false;
}

static bool finish_stretch(Twins *twins, size_t *budget)
{
    size_t count = twins->count + 1;
    for (size_t first = 0; first < count; first += BATCH_LANES) {
        AdvanceRequest *requests = twins->requests + first;
        size_t width = count - first < BATCH_LANES ? count - first : BATCH_LANES;
        while (any_is_busy(requests, width) && budget_remains(budget))
            batch_advance(twins->batch, requests, width, budget);
        batch_release(twins->batch, requests, width); /* so that they can be drawn */
    }
    for (size_t i = 0; i < count; i++) {
        bool arrived = sim_time(twins->sims[i]) >= twins->goal;
        bool ended =
            twins->requests[i].outcome == SIM_STOPPED || twins->requests[i].outcome == SIM_FAILED;
        if (!arrived && !ended)
            twins->requests[i] = (AdvanceRequest){twins->sims[i], twins->goal, NULL, SIM_BUSY};
    }
    if (any_is_busy(twins->requests, count))
        return false;
    TaskState state = task_advance(twins->estimate, twins->goal, budget);
    if (state == TASK_RUNNING && budget && *budget == 0)
        return false;

    const Sim *original = twins->sims[twins->count];
    twins->time = twins->goal;
    if (sim_time(original) == sim_time(twins->sims[0]))
        twins->separation = norm_compare(&twins->norm, original, twins->sims[0]);
    return true;
}

bool twins_advance(Twins *twins, double until, size_t *budget)
{
    while (twins->under_way || twins->time < until) {
        for (size_t i = 0; !twins->under_way && i <= twins->count; i++)
            twins->requests[i] = (AdvanceRequest){twins->sims[i], until, NULL, SIM_BUSY};
        twins->goal = twins->under_way ? twins->goal : until;
        twins->under_way = !finish_stretch(twins, budget);
        if (twins->under_way)
            return false;
    }
    return true;
}

size_t twins_count(const Twins *twins)
{
    return twins->count;
}

Sim *twins_sim(const Twins *twins, size_t index)
{
    return twins->sims[index];
}

double twins_time(const Twins *twins)
{
    return twins->time;
}

double twins_separation(const Twins *twins)
{
    return twins->separation;
}

double twins_exponent(const Twins *twins)
{
    return lyapunov_reading(twins->estimate);
}

LyapunovVerdict twins_verdict(const Twins *twins)
{
    return lyapunov_verdict(twins->estimate);
}

#include "core/measure/twins.h"

#include <math.h>
#include <stdlib.h>

#include "core/measure/lyapunov.h"
#include "core/measure/state_norm.h"

/* Free twins part for good, so the exponent comes from a task that keeps its own twin near. */
struct Twins {
    size_t count;
    Sim *sims[TWINS_LIMIT + 1]; /* the twins, and after them the original motion */
    Leg legs[TWINS_LIMIT + 1];
    Convoy *convoy;
    Sim *measured;
    Task *estimate;
    Arena arena;
    Gauge gauge;
    bool under_way;
    double goal, time, separation;
};

static bool populate(Twins *twins, const Sim *sim, double hair, Problem *problem)
{
    Instrument instrument = {.kind = &instrument_lyapunov, .time.seconds = INFINITY};
    twins->estimate = task_new(&instrument, sim, (RowSink){0}, problem);
    if (!twins->estimate)
        return false;
    twins->measured = sim_clone(sim);
    twins->convoy = convoy_new(sim);
    if (!twins->measured || !twins->convoy || !gauge_init(&twins->gauge, sim, &twins->arena))
        return problem_no_memory(problem);
    task_begin(twins->estimate, twins->measured);

    gauge_pick_direction(&twins->gauge, sim);
    for (size_t i = 0; i <= twins->count; i++) {
        twins->sims[i] = sim_clone(sim);
        if (!twins->sims[i])
            return problem_no_memory(problem);
        if (i < twins->count &&
            !gauge_displace(&twins->gauge, sim, hair * (double)(i + 1), twins->sims[i], problem))
            return false;
    }
    twins->time = sim_time(sim);
    twins->separation = gauge_compare(&twins->gauge, sim, twins->sims[0]);
    return true;
}

Twins *twins_new(const Sim *sim, size_t count, double hair, Problem *problem)
{
    if (count < 1 || count > TWINS_LIMIT) {
        problem_set(problem, "there can be from 1 to %d twins", TWINS_LIMIT);
        return NULL;
    }
    Twins *twins = calloc(1, sizeof *twins);
    if (!twins) {
        problem_no_memory(problem);
        return NULL;
    }
    twins->count = count;
    if (populate(twins, sim, hair, problem))
        return twins;
    twins_free(twins);
    return NULL;
}

void twins_free(Twins *twins)
{
    if (!twins)
        return;
    if (twins->convoy) {
        convoy_release(twins->convoy, twins->legs, twins->count + 1);
        convoy_free(twins->convoy);
    }
    for (size_t i = 0; i <= twins->count; i++)
        sim_free(twins->sims[i]);
    task_free(twins->estimate);
    sim_free(twins->measured);
    arena_destroy(&twins->arena);
    free(twins);
}

static bool any_is_busy(const Twins *twins)
{
    for (size_t i = 0; i <= twins->count; i++)
        if (twins->legs[i].sim && twins->legs[i].outcome == SIM_BUSY)
            return true;
    return false;
}

static bool finish_stretch(Twins *twins, size_t *budget)
{
    size_t count = twins->count + 1;
    while (any_is_busy(twins) && (!budget || *budget > 0))
        convoy_advance(twins->convoy, twins->legs, count, budget);
    convoy_release(twins->convoy, twins->legs, count); /* so that they can be drawn */
    for (size_t i = 0; i < count; i++) {
        bool arrived = sim_time(twins->sims[i]) >= twins->goal;
        bool ended = twins->legs[i].outcome == SIM_STOPPED || twins->legs[i].outcome == SIM_FAILED;
        if (!arrived && !ended)
            twins->legs[i] = (Leg){twins->sims[i], twins->goal, NULL, SIM_BUSY};
    }
    if (any_is_busy(twins))
        return false;
    TaskState state = task_advance(twins->estimate, twins->goal, budget);
    if (state == TASK_RUNNING && budget && *budget == 0)
        return false;

    const Sim *original = twins->sims[twins->count];
    twins->time = twins->goal;
    if (sim_time(original) == sim_time(twins->sims[0]))
        twins->separation = gauge_compare(&twins->gauge, original, twins->sims[0]);
    return true;
}

bool twins_advance(Twins *twins, double until, size_t *budget)
{
    while (twins->under_way || twins->time < until) {
        for (size_t i = 0; !twins->under_way && i <= twins->count; i++)
            twins->legs[i] = (Leg){twins->sims[i], until, NULL, SIM_BUSY};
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

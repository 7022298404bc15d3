#include "core/study/ensemble.h"

#include <stdlib.h>

#include "core/measure/instrument.h"

enum { RESTART_COST = 3000 };

/* Its sim, setup and task are made for its first point and serve all the later ones. */
typedef struct {
    Ensemble *ensemble;
    Setup *setup;
    Sim *sim;
    Task *task;
    size_t task_columns; /* of the sim that the task was made for */
    bool occupied;
} Lane;

struct Ensemble {
    Instrument instrument;
    Feed feed;
    Sim *prototype;
    Convoy *convoy;
    size_t row_width, lane_count;
    bool dry; /* the feed has had no point during this call */
    Lane lanes[CONVOY_LANES];
    Leg legs[CONVOY_LANES];
};

static size_t index_of(const Lane *lane)
{
    return (size_t)(lane - lane->ensemble->lanes);
}

static void pass_row(void *context, const double *row)
{
    const Lane *lane = context;
    const Feed *feed = &lane->ensemble->feed;
    feed->row(feed->context, index_of(lane), row);
}

static bool make_task(Lane *lane, const Sim *sim, Problem *problem)
{
    task_free(lane->task);
    lane->task = task_new(&lane->ensemble->instrument, sim, (RowSink){pass_row, lane}, problem);
    lane->task_columns = sim_column_count(sim);
    return lane->task != NULL;
}

static bool equip(Ensemble *ensemble, const Sim *prototype, size_t lanes, Problem *problem)
{
    ensemble->prototype = sim_clone(prototype);
    ensemble->convoy = ensemble->prototype ? convoy_new(ensemble->prototype) : NULL;
    if (!ensemble->convoy)
        return problem_no_memory(problem);
    size_t width = convoy_width(ensemble->convoy);
    ensemble->lane_count = lanes == 0 ? 1 : lanes < width ? lanes : width;
    for (size_t i = 0; i < ensemble->lane_count; i++) {
        ensemble->lanes[i] = (Lane){ensemble, .setup = setup_clone(sim_setup(prototype))};
        if (!ensemble->lanes[i].setup)
            return problem_no_memory(problem);
    }
    if (!make_task(&ensemble->lanes[0], prototype, problem))
        return false;
    ensemble->row_width = ensemble->lanes[0].task->headings.count;
    return true;
}

Ensemble *ensemble_new(const Sim *prototype, const Instrument *instrument, size_t lanes, Feed feed,
                       Problem *problem)
{
    Ensemble *ensemble = calloc(1, sizeof *ensemble);
    if (!ensemble) {
        problem_no_memory(problem);
        return NULL;
    }
    ensemble->instrument = *instrument;
    ensemble->feed = feed;
    if (equip(ensemble, prototype, lanes, problem))
        return ensemble;
    ensemble_free(ensemble);
    return NULL;
}

void ensemble_free(Ensemble *ensemble)
{
    if (!ensemble)
        return;
    if (ensemble->convoy) {
        convoy_release(ensemble->convoy, ensemble->legs, ensemble->lane_count);
        convoy_free(ensemble->convoy);
    }
    for (size_t i = 0; i < ensemble->lane_count; i++) {
        task_free(ensemble->lanes[i].task);
        sim_free(ensemble->lanes[i].sim);
        setup_free(ensemble->lanes[i].setup);
    }
    sim_free(ensemble->prototype);
    free(ensemble);
}

/* A structural setting may change the sim's columns, and the task must then find its own anew. */
static bool start_point(Lane *lane, Problem *problem)
{
    if (!lane->sim)
        lane->sim = sim_clone(lane->ensemble->prototype);
    if (!lane->sim)
        return problem_no_memory(problem);
    if (!sim_restart(lane->sim, lane->setup, problem))
        return false;
    bool fits = lane->task && lane->task_columns == sim_column_count(lane->sim);
    if (!fits && !make_task(lane, lane->sim, problem))
        return false;
    if (lane->task->headings.count != lane->ensemble->row_width)
        return problem_set(problem, "its columns differ from those of the other points");
    task_begin(lane->task, lane->sim);
    return true;
}

static void vacate(Lane *lane, TaskState state, const Problem *note)
{
    const Feed *feed = &lane->ensemble->feed;
    lane->occupied = false;
    if (feed->finish)
        feed->finish(feed->context, index_of(lane), state, note->message[0] ? note : NULL);
}

/* Sees to it that the lane has a task that is running, if the feed and the budget allow. */
static bool fill(Lane *lane, size_t *budget)
{
    Ensemble *ensemble = lane->ensemble;
    for (;;) {
        if (lane->occupied && lane->task->state == TASK_RUNNING)
            return true;
        if (lane->occupied)
            vacate(lane, lane->task->state, &lane->task->note);
        if (ensemble->dry || *budget == 0)
            return false;
        ensemble->dry = !ensemble->feed.next(ensemble->feed.context, index_of(lane), lane->setup);
        if (ensemble->dry)
            return false;
        budget_spend(budget, RESTART_COST);
        Problem problem;
        lane->occupied = start_point(lane, &problem);
        if (!lane->occupied)
            vacate(lane, TASK_FAILED, &problem);
    }
}

/* Returns whether the lane then has a leg under way. */
static bool tend(Lane *lane, Leg *leg, size_t *budget)
{
    if (leg->sim && leg->outcome == SIM_BUSY)
        return true;
    if (leg->sim) {
        lane->task->leg.outcome = leg->outcome;
        leg->sim = NULL;
        budget_spend(budget, task_leg_cost(lane->task));
        task_resume(lane->task);
    }
    const Feed *feed = &lane->ensemble->feed;
    if (!fill(lane, budget) || (feed->is_held && feed->is_held(feed->context, index_of(lane))))
        return false;
    *leg = lane->task->leg;
    return true;
}

bool ensemble_advance(Ensemble *ensemble, size_t *budget)
{
    ensemble->dry = false;
    for (;;) {
        size_t busy = 0;
        for (size_t i = 0; i < ensemble->lane_count; i++)
            busy += tend(&ensemble->lanes[i], &ensemble->legs[i], budget);
        if (*budget == 0 || busy == 0)
            return *budget == 0;
        convoy_advance(ensemble->convoy, ensemble->legs, ensemble->lane_count, budget);
    }
}

double ensemble_progress(const Ensemble *ensemble)
{
    double sum = 0;
    for (size_t i = 0; i < ensemble->lane_count; i++)
        if (ensemble->lanes[i].occupied)
            sum += task_progress(ensemble->lanes[i].task);
    return sum;
}

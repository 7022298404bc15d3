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
} EnsembleLane;

struct Ensemble {
    Instrument instrument;
    Feed feed;
    Sim *prototype;
    Batch *batch;
    size_t row_width, lane_count;
    bool dry; /* the feed has had no point during this call */
    EnsembleLane lanes[BATCH_LANES];
    AdvanceRequest requests[BATCH_LANES];
};

static size_t index_of(const EnsembleLane *lane)
{
    return (size_t)(lane - lane->ensemble->lanes);
}

static void pass_row(void *context, const double *row)
{
    const EnsembleLane *lane = context;
    const Feed *feed = &lane->ensemble->feed;
    feed->row(feed->context, index_of(lane), row);
}

static bool make_task(EnsembleLane *lane, const Sim *sim, Error *error)
{
    task_free(lane->task);
    lane->task = task_new(&lane->ensemble->instrument, sim, (RowSink){pass_row, lane}, error);
    lane->task_columns = sim_column_count(sim);
    return lane->task != NULL;
}

static bool equip(Ensemble *ensemble, const Sim *prototype, size_t lanes, Error *error)
{
    ensemble->prototype = sim_clone(prototype);
    ensemble->batch = ensemble->prototype ? batch_new(ensemble->prototype) : NULL;
    if (!ensemble->batch)
        return error_no_memory(error);
    size_t width = batch_width(ensemble->batch);
    ensemble->lane_count = lanes == 0 ? 1 : lanes < width ? lanes : width;
    for (size_t i = 0; i < ensemble->lane_count; i++) {
        ensemble->lanes[i] = (EnsembleLane){ensemble, .setup = setup_clone(sim_setup(prototype))};
        if (!ensemble->lanes[i].setup)
            return error_no_memory(error);
    }
    if (!make_task(&ensemble->lanes[0], prototype, error))
        return false;
    ensemble->row_width = table_width(task_table(ensemble->lanes[0].task));
    return true;
}

Ensemble *ensemble_new(const Sim *prototype, const Instrument *instrument, size_t lanes, Feed feed,
                       Error *error)
{
    Ensemble *ensemble = calloc(1, sizeof *ensemble);
    if (!ensemble) {
        error_no_memory(error);
        return NULL;
    }
    ensemble->instrument = *instrument;
    ensemble->feed = feed;
    if (equip(ensemble, prototype, lanes, error))
        return ensemble;
    ensemble_free(ensemble);
    return NULL;
}

void ensemble_free(Ensemble *ensemble)
{
    if (!ensemble)
        return;
    if (ensemble->batch) {
        batch_release(ensemble->batch, ensemble->requests, ensemble->lane_count);
        batch_free(ensemble->batch);
    }
    for (size_t i = 0; i < ensemble->lane_count; i++) {
        task_free(ensemble->lanes[i].task);
        sim_free(ensemble->lanes[i].sim);
        setup_free(ensemble->lanes[i].setup);
    }
    sim_free(ensemble->prototype);
    free(ensemble);
}

/* A structural setting may change the sim's columns, and a count its very equations. The task must
 * then be made anew. */
static bool start_point(EnsembleLane *lane, Error *error)
{
    if (!lane->sim)
        lane->sim = sim_clone(lane->ensemble->prototype);
    if (!lane->sim)
        return error_no_memory(error);
    if (!sim_restart(lane->sim, lane->setup, error))
        return false;
    bool fits = lane->task && lane->task_columns == sim_column_count(lane->sim) &&
                sim_system(lane->sim)->model->counts.count == 0;
    if (!fits && !make_task(lane, lane->sim, error))
        return false;
    if (table_width(task_table(lane->task)) != lane->ensemble->row_width)
        return error_set(error, "its columns differ from those of the other points");
    const Feed *feed = &lane->ensemble->feed;
    if (feed->argument)
        lane->task->argument = feed->argument(feed->context, index_of(lane));
    task_begin(lane->task, lane->sim);
    return true;
}

static void vacate(EnsembleLane *lane, TaskState state, const Error *note)
{
    const Feed *feed = &lane->ensemble->feed;
    Error warning;
    if (lane->occupied && feed->drift && sim_drift(lane->sim, &warning))
        feed->drift(feed->context, index_of(lane), &warning);
    lane->occupied = false;
    if (feed->finish)
        feed->finish(feed->context, index_of(lane), state, note->message[0] ? note : NULL);
}

/* Sees to it that the lane has a task that is running, if the feed and the budget allow. */
static bool fill(EnsembleLane *lane, size_t *budget)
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
        Error error;
        lane->occupied = start_point(lane, &error);
        if (!lane->occupied)
            vacate(lane, TASK_FAILED, &error);
    }
}

/* Returns whether the lane then has an advance under way. */
static bool tend(EnsembleLane *lane, AdvanceRequest *request, size_t *budget)
{
    if (request->sim && request->outcome == SIM_BUSY)
        return true;
    if (request->sim) {
        lane->task->request.outcome = request->outcome;
        request->sim = NULL;
        budget_spend(budget, task_request_cost(lane->task));
        task_resume(lane->task);
    }
    const Feed *feed = &lane->ensemble->feed;
    if (!fill(lane, budget) || (feed->is_held && feed->is_held(feed->context, index_of(lane))))
        return false;
    *request = lane->task->request;
    return true;
}

bool ensemble_advance(Ensemble *ensemble, size_t *budget)
{
    ensemble->dry = false;
    for (;;) {
        size_t busy = 0;
        for (size_t i = 0; i < ensemble->lane_count; i++)
            busy += tend(&ensemble->lanes[i], &ensemble->requests[i], budget);
        if (*budget == 0 || busy == 0)
            return *budget == 0;
        batch_advance(ensemble->batch, ensemble->requests, ensemble->lane_count, budget);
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

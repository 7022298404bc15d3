/* Each thread drives an ensemble of its own, a slice of work at a time. Points are claimed in order
 * and their bytes wait in a ring of slots. Between its own slices the caller's thread writes out
 * the slots at the head. A point far ahead of the head, or with many bytes waiting, is held up. */
#include "core/study/sweep.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/thread_pool.h"
#include "core/study/ensemble.h"

enum {
    SLICE = 10000000, /* nanoseconds */
    SLOTS_PER_THREAD = 8192,
    POINT_BYTES = 1 << 18, /* that may wait for one point */
    THREAD_BYTES = 1 << 24 /* that may wait in all, for each thread, before new points do */
};

typedef struct Remark {
    Error note;
    double swept[SWEEP_RANGE_LIMIT];
    struct Remark *next;
} Remark;

/* What a point has to show. */
typedef struct {
    Text bytes;
    bool finished;
    TaskState state;
    Remark *remarks;
} Slot;

/* A point under way in a lane. */
typedef struct {
    size_t point, row_count;
    double swept[SWEEP_RANGE_LIMIT];
    Text bytes; /* not yet handed over */
    Remark *remarks;
    bool occupied, held;
} LaneOutput;

typedef struct {
    struct Sweep *sweep;
    Ensemble *ensemble;
    LaneOutput outputs[BATCH_LANES];
    double progress; /* under the lock */
} Worker;

typedef struct Sweep {
    const ParameterGrid *grid;
    SweepClient client;
    size_t point_count, slot_count, worker_count;
    Worker *workers;

    pthread_mutex_t lock; /* over all that follows */
    pthread_cond_t news, room;
    Slot *slots;
    size_t head, claimed, finished; /* points before the head are written */
    size_t waiting_bytes;
    size_t slices, drains; /* counted so that no wake-up is missed */
    bool over, out_of_memory;
} Sweep;

static Slot *slot_of(const Sweep *sweep, size_t point)
{
    return &sweep->slots[point % sweep->slot_count];
}

static bool may_claim(const Sweep *sweep)
{
    return sweep->claimed < sweep->point_count &&
           sweep->claimed < sweep->head + sweep->slot_count &&
           sweep->waiting_bytes < THREAD_BYTES * sweep->worker_count;
}

static bool next_point(void *context, size_t lane, Setup *setup)
{
    Worker *worker = context;
    Sweep *sweep = worker->sweep;
    LaneOutput *output = &worker->outputs[lane];
    pthread_mutex_lock(&sweep->lock);
    bool claims = may_claim(sweep);
    output->point = sweep->claimed;
    sweep->claimed += claims;
    pthread_mutex_unlock(&sweep->lock);

    Error error;
    output->row_count = 0;
    output->held = false;
    output->occupied = claims;
    if (!claims || parameter_grid_assign(sweep->grid, output->point, setup, output->swept, &error))
        return claims;
    output->bytes.failed = true; /* the prototype took these keys, so only memory can be lacking */
    return false;
}

static void take_row(void *context, size_t lane, const double *row)
{
    Worker *worker = context;
    LaneOutput *output = &worker->outputs[lane];
    const SweepClient *client = &worker->sweep->client;
    client->format(client->context, output->swept, row, &output->bytes);
    output->row_count++;
}

/* Needs the lock. */
static void hand_over(Sweep *sweep, LaneOutput *output)
{
    Slot *slot = slot_of(sweep, output->point);
    if (output->bytes.length > 0)
        text_add_bytes(&slot->bytes, output->bytes.bytes, output->bytes.length);
    sweep->waiting_bytes += output->bytes.length;
    sweep->out_of_memory |= slot->bytes.failed || output->bytes.failed;
    output->held = slot->bytes.length > POINT_BYTES;
    text_clear(&output->bytes);
}

static void add_remark(void *context, size_t lane, const Error *note)
{
    LaneOutput *output = &((Worker *)context)->outputs[lane];
    Remark *remark = malloc(sizeof *remark);
    output->bytes.failed |= !remark;
    if (!remark)
        return;
    *remark = (Remark){*note, .next = output->remarks};
    memcpy(remark->swept, output->swept, sizeof remark->swept);
    output->remarks = remark;
}

static void free_remarks(Remark *remark)
{
    for (Remark *next; remark; remark = next) {
        next = remark->next;
        free(remark);
    }
}

static void finish_point(void *context, size_t lane, TaskState state, const Error *note)
{
    Worker *worker = context;
    Sweep *sweep = worker->sweep;
    LaneOutput *output = &worker->outputs[lane];
    if (state == TASK_FAILED && output->row_count == 0)
        take_row(worker, lane, NULL);
    if (note && (state != TASK_DONE || note->kind == ERROR_DOUBT))
        add_remark(worker, lane, note);
    output->occupied = false;

    pthread_mutex_lock(&sweep->lock);
    hand_over(sweep, output);
    Slot *slot = slot_of(sweep, output->point);
    *slot = (Slot){slot->bytes, true, state, output->remarks};
    output->remarks = NULL;
    sweep->finished++;
    pthread_mutex_unlock(&sweep->lock);
}

static bool is_held(void *context, size_t lane)
{
    return ((const Worker *)context)->outputs[lane].held;
}

static double argument_of(void *context, size_t lane)
{
    const Worker *worker = context;
    const ParameterGrid *grid = worker->sweep->grid;
    bool has_one = grid->count > 0 && grid->ranges[grid->count - 1].key.setting == NOT_FOUND;
    return has_one ? worker->outputs[lane].swept[grid->count - 1] : NAN;
}

/* Needs the lock. */
static void hand_over_all(Worker *worker)
{
    for (size_t i = 0; i < BATCH_LANES; i++)
        if (worker->outputs[i].occupied)
            hand_over(worker->sweep, &worker->outputs[i]);
}

/* Is called with the lock, and lets go of it meanwhile. Returns whether there was any work. */
static bool work_slice(Worker *worker)
{
    Sweep *sweep = worker->sweep;
    hand_over_all(worker); /* frees the lanes whose bytes have been written since */
    pthread_mutex_unlock(&sweep->lock);
    size_t budget = SLICE;
    ensemble_advance(worker->ensemble, &budget);
    double progress = ensemble_progress(worker->ensemble);
    pthread_mutex_lock(&sweep->lock);
    worker->progress = progress;
    hand_over_all(worker);
    return budget < SLICE;
}

static void assist(Worker *worker)
{
    Sweep *sweep = worker->sweep;
    pthread_mutex_lock(&sweep->lock);
    while (!sweep->over) {
        size_t drains = sweep->drains;
        bool worked = work_slice(worker);
        sweep->slices++;
        pthread_cond_signal(&sweep->news);
        while (!worked && !sweep->over && drains == sweep->drains)
            pthread_cond_wait(&sweep->room, &sweep->lock);
    }
    pthread_mutex_unlock(&sweep->lock);
}

/* Writes what is ready, letting go of the lock meanwhile. Returns whether there was anything. */
static bool drain(Sweep *sweep)
{
    const SweepClient *client = &sweep->client;
    bool any = false;
    for (bool finished = true; finished && sweep->head < sweep->claimed && !sweep->out_of_memory;) {
        Slot slot = *slot_of(sweep, sweep->head);
        *slot_of(sweep, sweep->head) = (Slot){0};
        finished = slot.finished;
        sweep->head += finished;
        sweep->waiting_bytes -= slot.bytes.length;
        any |= finished || slot.bytes.length > 0;

        pthread_mutex_unlock(&sweep->lock);
        if (slot.bytes.length > 0)
            client->write(client->context, slot.bytes.bytes, slot.bytes.length);
        for (const Remark *remark = slot.remarks; remark; remark = remark->next)
            client->note(client->context, remark->swept, slot.state, &remark->note);
        text_destroy(&slot.bytes);
        free_remarks(slot.remarks);
        pthread_mutex_lock(&sweep->lock);
    }
    if (any) {
        sweep->drains++;
        pthread_cond_broadcast(&sweep->room);
    }
    return any;
}

static bool client_goes_on(Sweep *sweep)
{
    double done = (double)sweep->finished;
    for (size_t i = 0; i < sweep->worker_count; i++)
        done += sweep->workers[i].progress;
    pthread_mutex_unlock(&sweep->lock);
    bool goes_on = sweep->client.go_on(sweep->client.context, done / (double)sweep->point_count);
    pthread_mutex_lock(&sweep->lock);
    return goes_on;
}

static void lead(Sweep *sweep)
{
    pthread_mutex_lock(&sweep->lock);
    for (;;) {
        size_t slices = sweep->slices;
        bool worked = work_slice(&sweep->workers[0]);
        bool wrote = drain(sweep);
        if (sweep->head == sweep->point_count || !client_goes_on(sweep) || sweep->out_of_memory)
            break;
        while (!worked && !wrote && slices == sweep->slices)
            pthread_cond_wait(&sweep->news, &sweep->lock);
    }
    sweep->over = true;
    pthread_cond_broadcast(&sweep->room);
    pthread_mutex_unlock(&sweep->lock);
}

static void take_part(void *context, size_t member, size_t size)
{
    (void)size;
    Sweep *sweep = context;
    if (member == 0)
        lead(sweep);
    else
        assist(&sweep->workers[member]);
}

/* A worker that gets no thread claims no points, so the others do its share. */
static void run_threads(Sweep *sweep)
{
    ThreadPool *pool = thread_pool_new(sweep->worker_count);
    thread_pool_run(pool, take_part, sweep);
    thread_pool_free(pool);
}

static bool start_workers(Sweep *sweep, const Sim *prototype, const Instrument *instrument,
                          Error *error)
{
    size_t lanes = (sweep->point_count + sweep->worker_count - 1) / sweep->worker_count;
    for (size_t i = 0; i < sweep->worker_count; i++) {
        Worker *worker = &sweep->workers[i];
        Feed feed = {worker, next_point, take_row, finish_point, add_remark, is_held, argument_of};
        worker->sweep = sweep;
        worker->ensemble = ensemble_new(prototype, instrument, lanes, feed, error);
        if (!worker->ensemble)
            return false;
    }
    return true;
}

static void sweep_destroy(Sweep *sweep)
{
    for (size_t i = 0; sweep->workers && i < sweep->worker_count; i++) {
        ensemble_free(sweep->workers[i].ensemble);
        for (size_t lane = 0; lane < BATCH_LANES; lane++)
            text_destroy(&sweep->workers[i].outputs[lane].bytes);
    }
    for (size_t point = sweep->head; point < sweep->claimed; point++) {
        text_destroy(&slot_of(sweep, point)->bytes);
        free_remarks(slot_of(sweep, point)->remarks);
    }
    free(sweep->workers);
    free(sweep->slots);
    pthread_cond_destroy(&sweep->news);
    pthread_cond_destroy(&sweep->room);
    pthread_mutex_destroy(&sweep->lock);
}

bool sweep_run(const Sim *prototype, const Instrument *instrument, const ParameterGrid *grid,
               size_t threads, SweepClient client, Error *error)
{
    Sweep sweep = {.grid = grid,
                   .client = client,
                   .point_count = parameter_grid_points(grid),
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .news = PTHREAD_COND_INITIALIZER,
                   .room = PTHREAD_COND_INITIALIZER};
    size_t wanted = threads < sweep.point_count ? threads : sweep.point_count;
    sweep.worker_count = wanted > 0 ? wanted : 1;
    sweep.slot_count = SLOTS_PER_THREAD * sweep.worker_count;
    sweep.workers = calloc(sweep.worker_count, sizeof *sweep.workers);
    sweep.slots = calloc(sweep.slot_count, sizeof *sweep.slots);
    sweep.out_of_memory = !sweep.workers || !sweep.slots;
    bool ran = !sweep.out_of_memory && start_workers(&sweep, prototype, instrument, error);
    if (ran)
        run_threads(&sweep);
    if (sweep.out_of_memory)
        ran = error_no_memory(error);
    sweep_destroy(&sweep);
    return ran;
}

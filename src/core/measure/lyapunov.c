/* The sim and its twin take each stretch in turn, and then the twin is put back at a small gap in
 * the direction that it has taken. The gap is about the root of the tolerance: far above the steps'
 * error, even when the motion has died, and far below the size of the motion. */
#include "core/measure/lyapunov.h"

#include <math.h>
#include <string.h>

#include "core/measure/instrument.h"
#include "core/measure/state_norm.h"

enum { STRETCH_STEPS = 128 };
static const double DEFAULT_GAP = 1e-6, LEAST_GAP = 1e-7, GREATEST_GAP = 1e-3;

typedef struct {
    Task task;
    StateNorm norm;
    Sim *twin;
    double *first_difference;
    double gap, start, stretch;
    double pulled_back; /* the logarithm of all that the gap has been divided by */
    double exponent;
    bool warm; /* it has had a stretch without the twin, to give sizes to what starts from 0 */
} Estimator;

static bool create(Task *task, const Sim *sim, Error *error)
{
    Estimator *estimator = (Estimator *)task;
    estimator->exponent = NAN;
    estimator->first_difference = arena_alloc(&task->arena, 2 * sim_degrees(sim) * sizeof(double));
    if (!estimator->first_difference || !norm_init(&estimator->norm, sim, &task->arena))
        return error_no_memory(error);
    return task_add_column(task, "lyapunov", (Unit){"1/s", 1}, error);
}

static void destroy(Task *task)
{
    sim_free(((Estimator *)task)->twin);
}

static void begin(Task *task)
{
    Estimator *estimator = (Estimator *)task;
    double tolerance = sim_stepping(task->sim).tolerance;
    sim_free(estimator->twin);
    estimator->twin = NULL;
    estimator->warm = false;
    estimator->gap =
        tolerance > 0 ? fmin(fmax(sqrt(tolerance), LEAST_GAP), GREATEST_GAP) : DEFAULT_GAP;
    estimator->pulled_back = 0;
    estimator->exponent = NAN;
    norm_forget(&estimator->norm);
    norm_observe(&estimator->norm, task->sim);
    task_ask(task, fmax(task->from, time_after_steps(task->sim, 1)), false);
}

static bool launch_twin(Estimator *estimator, Error *error)
{
    StateNorm *norm = &estimator->norm;
    const Sim *sim = estimator->task.sim;
    estimator->twin = sim_clone(sim);
    if (!estimator->twin)
        return error_no_memory(error);
    norm_pick_direction(norm, sim);
    if (!norm_displace(norm, sim, estimator->gap, estimator->twin, error))
        return false;
    if (norm_compare(norm, sim, estimator->twin) < 1e-6 * estimator->gap)
        return error_set(error, "the constraints leave no freedom to start a twin apart");
    memcpy(estimator->first_difference, norm->difference, 2 * norm->n * sizeof(double));
    estimator->start = sim_time(sim);
    estimator->stretch = fmin(sim_step_size(sim), sim_step_size(estimator->twin));
    return true;
}

/* The norm changes as it learns, so both ends are measured with the present one. */
static bool pull_back(Estimator *estimator, Error *error)
{
    StateNorm *norm = &estimator->norm;
    const Sim *sim = estimator->task.sim;
    double length = norm_compare(norm, sim, estimator->twin);
    if (!(length > 0 && isfinite(length)))
        return error_set(error, "t = %g: the gap to the twin is lost in rounding", sim_time(sim));
    double growth = log(length / norm_length(norm, estimator->first_difference));
    estimator->exponent = (estimator->pulled_back + growth) / (sim_time(sim) - estimator->start);

    double excess = log(length / estimator->gap);
    double step = fmin(sim_step_size(sim), sim_step_size(estimator->twin));
    double stretch = estimator->stretch * (fabs(excess) > 3 ? 0.5 : 2);
    estimator->stretch = fmax(step, fmin(stretch, STRETCH_STEPS * step));
    if (fabs(excess) < 0.5)
        return true;
    estimator->pulled_back += excess;
    return norm_displace(norm, sim, estimator->gap / length, estimator->twin, error);
}

static void resume(Task *task)
{
    Estimator *estimator = (Estimator *)task;
    if (estimator->twin && task->request.sim == task->sim) {
        task->request = (AdvanceRequest){estimator->twin, sim_time(task->sim), NULL, SIM_BUSY};
        return;
    }
    double now = sim_time(task->sim);
    if (!estimator->warm) {
        double soon = now + (task->until - now) / 1000;
        estimator->warm = true;
        task_ask(task, fmin(time_after_steps(task->sim, STRETCH_STEPS), soon), false);
    } else if (!(estimator->twin ? pull_back(estimator, &task->note)
                                 : launch_twin(estimator, &task->note))) {
        task_fail(task);
    } else if (task_is_over(task)) {
        task_finish(task);
    } else {
        task_ask(task, nextafter(now + estimator->stretch, INFINITY), false);
    }
}

double lyapunov_reading(const Task *task)
{
    return ((const Estimator *)task)->exponent;
}

static void conclude(Task *task)
{
    const Estimator *estimator = (const Estimator *)task;
    task_add_row(task, &estimator->exponent);
    double span = sim_time(task->sim) - estimator->start;
    if (task->state == TASK_DONE &&
        (isnan(estimator->exponent) || span < STRETCH_STEPS * sim_step_size(task->sim)))
        error_set(&task->note, "too little has happened by t = %g to trust; give a longer time",
                  sim_time(task->sim));
}

const InstrumentKind instrument_lyapunov = {
    .size = sizeof(Estimator),
    .span = 200,
    .map_tolerance = 1e-8,
    .needs_phase = "start a twin",
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .resume = resume,
    .conclude = conclude,
};

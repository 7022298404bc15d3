/* The sim and its twin take each stretch in turn, and then the twin is put back at a small gap in
 * the direction that it has taken. The gap is about the root of the tolerance: far above the steps'
 * error, even when the motion has died, and far below the size of the motion. */
#include "core/measure/lyapunov.h"

#include <math.h>
#include <string.h>

#include "core/measure/instrument.h"
#include "core/measure/state_norm.h"

enum { STRETCH_STEPS = 128, FEW_STEPS = 4, MILESTONES = 8 };

/* In e-foldings of the gap: the least that settle an exponent, if it is positive or negative; and
 * what a regular motion may add to the logarithm of the time, by where in its cycle it is caught.
 */
static const double ENOUGH_GROWTH = 20, ENOUGH_SHRINKAGE = 5, REGULAR_EXCESS = 1.5;
/* A settled exponent is within this share of what it was at half the time. */
static const double SETTLED_SHARE = 0.3;
/* The steps' error alone parts the twins of a regular motion by up to about this much. */
static const double LEAST_GROWTH_PER_CYCLE = 0.05;
/* No motion is called regular on fewer cycles. */
static const double ENOUGH_CYCLES = 10;

static const double DEFAULT_GAP = 1e-6, LEAST_GAP = 1e-7, GREATEST_GAP = 1e-3;

/* A gap that has grown this many times in one stretch may straddle an event, which the other then
 * reaches within this share of a stretch. */
static const double STRADDLING_GAPS = 100, WAITING_SHARE = 0.0618;

/* The growth of the gap, as a logarithm, after some span of time; and its greatest until then. */
typedef struct {
    double span, growth, peak;
} Milestone;

/* How far a coordinate or a var has gone, and between what ends. */
typedef struct {
    double distance, low, high, last;
} Travel;

typedef struct {
    Task task;
    Milestone now, milestones[MILESTONES]; /* the latest first, at least sqrt(2) apart in span */
    Travel *travels;
    StateNorm norm;
    Sim *twin;
    double *first_difference;
    double gap, start, stretch;
    double pulled_back; /* the logarithm of all that the gap has been divided by */
    double exponent;
    bool has_waited;
    bool warm; /* it has had a stretch without the twin, to give sizes to what starts from 0 */
} Estimator;

static bool create(Task *task, const Sim *sim, Error *error)
{
    Estimator *estimator = (Estimator *)task;
    estimator->exponent = NAN;
    estimator->first_difference = arena_alloc(&task->arena, sim_state_count(sim) * sizeof(double));
    estimator->travels = arena_alloc(&task->arena, sim_state_count(sim) * sizeof(Travel));
    if (!estimator->first_difference || !estimator->travels ||
        !norm_init(&estimator->norm, sim, &task->arena))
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
    estimator->warm = estimator->has_waited = false;
    estimator->gap =
        tolerance > 0 ? fmin(fmax(sqrt(tolerance), LEAST_GAP), GREATEST_GAP) : DEFAULT_GAP;
    estimator->pulled_back = 0;
    estimator->exponent = NAN;
    estimator->now = (Milestone){0};
    memset(estimator->milestones, 0, sizeof estimator->milestones);
    for (size_t i = 0; i < sim_state_count(task->sim); i++) {
        double value = sim_values(task->sim)[column_of_state(sim_places(task->sim), i)];
        estimator->travels[i] = (Travel){0, value, value, value};
    }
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
    memcpy(estimator->first_difference, norm->difference, norm->count * sizeof(double));
    estimator->start = sim_time(sim);
    estimator->stretch = fmin(sim_step_size(sim), sim_step_size(estimator->twin));
    return true;
}

static void record_growth(Estimator *estimator, double growth)
{
    const Sim *sim = estimator->task.sim;
    double span = sim_time(sim) - estimator->start;
    for (size_t i = 0; i < sim_state_count(sim); i++) {
        Travel *travel = &estimator->travels[i];
        double value = sim_values(sim)[column_of_state(sim_places(sim), i)];
        if (i < sim_degrees(sim))
            travel->distance += fabs(sim_rates(sim)[i]) * (span - estimator->now.span);
        else if (i >= 2 * sim_degrees(sim))
            travel->distance += fabs(value - travel->last);
        travel->low = fmin(travel->low, value);
        travel->high = fmax(travel->high, value);
        travel->last = value;
    }
    estimator->exponent = growth / span;
    estimator->now = (Milestone){span, growth, fmax(growth, estimator->now.peak)};
    Milestone *milestones = estimator->milestones;
    if (span >= M_SQRT2 * milestones[0].span) {
        memmove(milestones + 1, milestones, (MILESTONES - 1) * sizeof *milestones);
        milestones[0] = estimator->now;
    }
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
    record_growth(estimator, estimator->pulled_back + growth);

    double excess = log(length / estimator->gap);
    double step = fmin(sim_step_size(sim), sim_step_size(estimator->twin));
    double stretch = estimator->stretch * (fabs(excess) > 3 ? 0.5 : 2);
    estimator->stretch = fmax(step, fmin(stretch, STRETCH_STEPS * step));
    if (fabs(excess) < 0.5)
        return true;
    estimator->pulled_back += excess;
    return norm_displace(norm, sim, estimator->gap / length, estimator->twin, error);
}

/* If an event has reached only one of the two, their gap says nothing until it has reached both. */
static bool straddles_an_event(Estimator *estimator)
{
    const Sim *sim = estimator->task.sim;
    estimator->has_waited =
        !estimator->has_waited && sim_is_piecewise(sim) &&
        norm_distance(&estimator->norm, sim, estimator->twin) > STRADDLING_GAPS * estimator->gap;
    return estimator->has_waited;
}

static void resume(Task *task)
{
    Estimator *estimator = (Estimator *)task;
    if (estimator->twin && task->request.sim == task->sim) {
        task->request = (AdvanceRequest){estimator->twin, sim_time(task->sim), NULL, SIM_BUSY};
        return;
    }
    double now = sim_time(task->sim);
    double soon = now + (task->until - now) / 1000;
    /* After a start on a switch, the steps are at first far too short to tell any size. */
    bool has_barely_begun = !estimator->twin && sim_is_piecewise(task->sim) && now < soon - now &&
                            sim_step_size(task->sim) > 2 * estimator->stretch;
    if (!estimator->warm || has_barely_begun) {
        double steps = estimator->warm ? FEW_STEPS : STRETCH_STEPS;
        estimator->warm = true;
        estimator->stretch = sim_step_size(task->sim);
        task_ask(task, fmin(time_after_steps(task->sim, steps), soon), false);
    } else if (estimator->twin && straddles_an_event(estimator)) {
        if (task_is_over(task))
            task_finish(task);
        else
            task_ask(task, nextafter(now + WAITING_SHARE * estimator->stretch, INFINITY), false);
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

static Milestone milestone_before(const Estimator *estimator, double share)
{
    size_t i = 0;
    while (i + 1 < MILESTONES && estimator->milestones[i].span > share * estimator->now.span)
        i++;
    return estimator->milestones[i];
}

static double cycles_seen(const Estimator *estimator)
{
    const Sim *sim = estimator->task.sim;
    double cycles = 0;
    for (size_t i = 0; i < sim_state_count(sim); i++) {
        const Travel *travel = &estimator->travels[i];
        double cycle = 2 * (travel->high - travel->low);
        if (sim_columns(sim)[column_of_state(sim_places(sim), i)].wraps)
            cycle = fmin(cycle, 4 * M_PI);
        cycles = fmax(cycles, travel->distance / cycle);
    }
    return cycles;
}

/* In a regular motion the gap grows at most as the time does, so its exponent falls as log t / t.
 */
LyapunovVerdict lyapunov_verdict(const Task *task)
{
    const Estimator *estimator = (const Estimator *)task;
    Milestone now = estimator->now;
    Milestone half = milestone_before(estimator, 0.5);
    Milestone early = milestone_before(estimator, 0.125);
    if (now.growth > 0 &&
        cycles_seen(estimator) >= fmax(ENOUGH_CYCLES, now.growth / LEAST_GROWTH_PER_CYCLE))
        return LYAPUNOV_REGULAR;
    if ((now.growth >= ENOUGH_GROWTH || now.growth <= -ENOUGH_SHRINKAGE) &&
        fabs(half.growth / half.span / estimator->exponent - 1) <= SETTLED_SHARE)
        return LYAPUNOV_SETTLED;
    bool slow = early.span > 0 && now.growth > -ENOUGH_SHRINKAGE &&
                now.peak - early.peak <= log(now.span / early.span) + REGULAR_EXCESS;
    return slow && cycles_seen(estimator) >= ENOUGH_CYCLES ? LYAPUNOV_REGULAR : LYAPUNOV_UNSETTLED;
}

static void conclude(Task *task)
{
    const Estimator *estimator = (const Estimator *)task;
    task_add_row(task, &estimator->exponent);
    if (task->state != TASK_DONE || lyapunov_verdict(task) == LYAPUNOV_SETTLED)
        return;
    if (lyapunov_verdict(task) == LYAPUNOV_REGULAR)
        task_doubt(
            task,
            "the motion is regular up to t = %g: an exponent this small cannot be told from 0",
            sim_time(task->sim));
    else
        task_doubt(task,
                   "the exponent has not settled by t = %g, and is too young to trust; give a "
                   "longer time",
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

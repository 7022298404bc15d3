/* The instruments whose rows are states of the motion: at even times, or on a section. */
#include <math.h>

#include "core/measure/instrument.h"

static const double DEFAULT_INTERVAL = 0.01;
/* A multiple of the interval that misses an end by this share of an interval is that end. */
static const double NEAR_MISS = 1e-9;

typedef struct {
    Task task;
    /* The interval as a decimal fraction, if it is one: 3 * 1 / 10 is 0.3, and 3 * 0.1 is not. */
    double numerator, denominator;
    double next; /* the multiple to go to */
    double last_row_time;
    size_t gap;      /* the first column to lack a value, or 0, */
    double gap_time; /* and when */
} Sampler;

static bool create_sampler(Task *task, const Sim *sim, Error *error)
{
    for (size_t i = 0; i < sim_column_count(sim); i++)
        if (!task_add_heading(task, (Heading){.column = sim_columns(sim)[i]}, error))
            return false;
    return true;
}

static void set_interval(Sampler *sampler, double interval)
{
    sampler->next = ceil(sampler->task.from / interval - NEAR_MISS);
    sampler->numerator = interval;
    sampler->denominator = 1;
    double power = 1;
    for (int places = 0; places <= 22 && interval * power < 1e9; places++) {
        if (round(interval * power) / power == interval) {
            sampler->numerator = round(interval * power);
            sampler->denominator = power;
            return;
        }
        power *= 10;
    }
}

static double next_time(const Sampler *sampler)
{
    const Task *task = &sampler->task;
    double time = fmax(sampler->next * sampler->numerator / sampler->denominator, task->from);
    double interval = sampler->numerator / sampler->denominator;
    double miss = fmax(NEAR_MISS * fmin(interval, time), 1e-15 * time);
    return fabs(time - task->until) <= miss ? task->until : time;
}

static void add_state(Task *task)
{
    Sampler *sampler = (Sampler *)task;
    const double *values = sim_values(task->sim);
    sampler->last_row_time = sim_time(task->sim);
    sampler->gap = task->row_count > 0 ? sampler->gap : 0;
    for (size_t i = 1; !sampler->gap && i < table_width(&task->table); i++) {
        if (!isfinite(values[i])) {
            sampler->gap = i;
            sampler->gap_time = sampler->last_row_time;
        }
    }
    task_add_row(task, values);
}

static void remark_on_gap(Task *task)
{
    const Sampler *sampler = (const Sampler *)task;
    if (task->row_count > 0 && sampler->gap)
        error_append(&task->note, "%s%s is left empty where it has no value, first at t = %g",
                     task->note.message[0] ? "; " : "",
                     table_column(&task->table, sampler->gap)->name, sampler->gap_time);
}

static void begin_trajectory(Task *task)
{
    set_interval((Sampler *)task, task->every > 0 ? task->every : DEFAULT_INTERVAL);
    bool only_last = task->instrument.selection.rows == ROWS_LAST;
    task_ask(task, only_last ? task->until : next_time((Sampler *)task), false);
}

static void resume_trajectory(Task *task)
{
    Sampler *sampler = (Sampler *)task;
    add_state(task);
    sampler->next++;
    if (task_is_over(task))
        task_finish(task);
    else
        task_ask(task, next_time(sampler), false);
}

static void conclude_trajectory(Task *task)
{
    if (task->row_count == 0 || ((Sampler *)task)->last_row_time < sim_time(task->sim))
        add_state(task);
    /* Whoever asks for the last row of a throw means its landing. */
    Duration time = task->instrument.time;
    if (task->state == TASK_DONE && task->instrument.selection.rows == ROWS_LAST && !time.formula &&
        time.seconds == 0 && sim_system(task->sim)->model->stops.count > 0)
        task_doubt(task, "the motion has not reached its stop by t = %g: give a longer --time",
                   task->until);
    remark_on_gap(task);
}

const InstrumentKind instrument_trajectory = {
    .size = sizeof(Sampler),
    .span = 10,
    .keeps_method = true,
    .instants = true,
    .create = create_sampler,
    .begin = begin_trajectory,
    .resume = resume_trajectory,
    .conclude = conclude_trajectory,
};

static bool create_section(Task *task, const Sim *sim, Error *error)
{
    const char *crossing = task->instrument.condition;
    if (!crossing && task->every == 0)
        return error_set(error, "a section needs a crossing or a strobe's period");
    if (crossing)
        task->trigger = trigger_parse(sim, crossing, CONDITION_CROSSING, error);
    return (!crossing || task->trigger) && create_sampler(task, sim, error);
}

static void go_on_with_section(Task *task)
{
    if (task->trigger)
        task_ask(task, task->until, true);
    else if (next_time((Sampler *)task) <= task->until)
        task_ask(task, next_time((Sampler *)task), false);
    else
        task_finish(task);
}

static void begin_section(Task *task)
{
    if (!task->trigger)
        set_interval((Sampler *)task, task->every);
    go_on_with_section(task);
}

static void resume_section(Task *task)
{
    bool on_section = !task->trigger || task->request.outcome == SIM_TRIPPED;
    if (on_section && sim_time(task->sim) >= task->from)
        add_state(task);
    ((Sampler *)task)->next++;
    if (task_is_over(task))
        task_finish(task);
    else
        go_on_with_section(task);
}

double task_row_interval(const Task *task)
{
    if (task->instrument.selection.rows != ROWS_ALL)
        return 0;
    if (task->instrument.kind == &instrument_trajectory)
        return task->every > 0 ? task->every : DEFAULT_INTERVAL;
    return task->instrument.kind == &instrument_section && !task->trigger ? task->every : 0;
}

static void conclude_section(Task *task)
{
    remark_on_gap(task);
    if (task->row_count > 0 || task->state != TASK_DONE)
        return;
    if (task->trigger)
        error_set(&task->note, "the motion never rose through '%s'", task->instrument.condition);
    else
        error_set(&task->note, "the strobe never flashed");
    error_append(&task->note, " between t = %g and t = %g", task->from, task->until);
}

const InstrumentKind instrument_section = {
    .size = sizeof(Sampler),
    .span = 200,
    .instants = true,
    .create = create_section,
    .begin = begin_section,
    .resume = resume_section,
    .conclude = conclude_section,
};

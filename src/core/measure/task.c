#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/measure/instrument.h"

/* Beyond this many intervals, their multiples can no longer be told apart. */
static const double MOST_INTERVALS = 1e15;

/* At this the quickest method is about as exact as RK4 is by default. */
static const double MEASURING_TOLERANCE = 5e-13;

static bool work_out(Duration duration, const Sim *sim, double *seconds, Error *error)
{
    *seconds = duration.seconds;
    if (duration.formula && !setup_constant(sim_setup(sim), duration.formula, seconds, error))
        return false;
    return *seconds >= 0 ||
           error_set(error, "a time cannot be negative, and this is %g s", *seconds);
}

static bool set_times(Task *task, const Sim *sim, Error *error)
{
    const Instrument *instrument = &task->instrument;
    double skip;
    if (!work_out(instrument->skip, sim, &skip, error) ||
        !work_out(instrument->time, sim, &task->until, error) ||
        !work_out(instrument->every, sim, &task->every, error))
        return false;
    task->from = fmax(skip, sim_time(sim));
    if (task->until == 0 && !instrument->time.formula)
        task->until = task->from + instrument->kind->span;
    if (task->until < task->from)
        return error_set(error,
                         "the time counts from 0, so it must be more than the %g s "
                         "that are skipped",
                         task->from);
    if (task->every == 0 && instrument->every.formula)
        return error_set(error, "the interval '%s' comes to 0", instrument->every.formula);
    double latest = isfinite(task->until) ? task->until : task->from;
    if (task->every > 0 && latest > MOST_INTERVALS * task->every)
        return error_set(error, "an interval of %g s is too short to count up to %g s", task->every,
                         latest);
    return true;
}

bool instrument_suits(const Instrument *instrument, const Sim *sim, Error *error)
{
    if (!instrument->kind->needs_phase || sim_state_count(sim) > 0)
        return true;
    return error_set(error,
                     "cannot %s: this system's state is not a list of coordinates and "
                     "their rates",
                     instrument->kind->needs_phase);
}

static bool is_hard_to_watch(const Instrument *instrument, const Sim *sim)
{
    Error ignored; /* task_new will tell */
    Trigger *trigger = instrument->condition
                           ? trigger_parse(sim, instrument->condition, CONDITION_HOLDS, &ignored)
                           : NULL;
    bool is_hard = trigger && trigger_is_hard_to_bound(trigger);
    trigger_free(trigger);
    return is_hard;
}

void instrument_tune(const Instrument *instrument, bool for_map, Sim *sim)
{
    Stepping stepping = sim_stepping(sim);
    const InstrumentKind *kind = instrument->kind;
    bool is_default = !stepping.method_chosen && stepping.method == METHOD_RK4;
    if (!sim_has_choice_of_method(sim) || stepping.dt > 0 || kind->keeps_method)
        return;
    if (is_default)
        stepping.method = METHOD_AUTO;
    else if (stepping.method != METHOD_RK4 && stepping.method != METHOD_AUTO)
        return;
    stepping.hard_to_watch = is_hard_to_watch(instrument, sim);
    stepping.many_runs = true; /* even for a lone run, so that it agrees with a point of a sweep */
    if (stepping.tolerance == 0)
        stepping.tolerance =
            for_map && kind->map_tolerance > 0 ? kind->map_tolerance : kind->tolerance;
    if (stepping.tolerance == 0 && is_default)
        stepping.tolerance = MEASURING_TOLERANCE;
    Error ignored; /* the sim is then as it was */
    sim_set_stepping(sim, stepping, &ignored);
}

static bool find_column(Task *task, const Sim *sim, Error *error)
{
    task->of = task->instrument.of ? sim_find_column(sim, task->instrument.of, error) : 1;
    return task->of != NOT_FOUND;
}

static bool add_selector(Task *task, const Sim *sim, Error *error)
{
    const InstrumentKind *kind = task->instrument.kind;
    const Selection *selection = &task->instrument.selection;
    if (selection->count == 0 && !selection->replaces && selection->rows == ROWS_ALL &&
        kind->optional_columns == 0)
        return true;
    RowSource source = {&task->table, kind->optional_columns, kind->instants};
    task->selector = selector_new(selection, sim, source, error);
    return task->selector != NULL;
}

Task *task_new(const Instrument *instrument, const Sim *sim, RowSink sink, Error *error)
{
    Task *task = calloc(1, instrument->kind->size);
    if (!task) {
        error_no_memory(error);
        return NULL;
    }
    task->instrument = *instrument;
    task->sink = sink;
    task->argument = NAN;
    task->state = TASK_DONE;
    if (instrument_suits(instrument, sim, error) && set_times(task, sim, error) &&
        find_column(task, sim, error) && instrument->kind->create(task, sim, error) &&
        add_selector(task, sim, error))
        return task;
    task_free(task);
    return NULL;
}

void task_free(Task *task)
{
    if (!task)
        return;
    if (task->instrument.kind->destroy)
        task->instrument.kind->destroy(task);
    trigger_free(task->trigger);
    selector_free(task->selector);
    table_destroy(&task->table);
    arena_destroy(&task->arena);
    free(task);
}

const Table *task_table(const Task *task)
{
    return task->selector ? selector_table(task->selector) : &task->table;
}

bool task_gives_instants(const Task *task)
{
    return task->instrument.kind->instants;
}

static void pass_on(const Task *task, const double *row)
{
    if (row && task->sink.add)
        task->sink.add(task->sink.context, row);
}

void task_begin(Task *task, Sim *sim)
{
    task->sim = sim;
    task->state = TASK_RUNNING;
    task->row_count = 0;
    task->note = (Error){0};
    if (task->trigger)
        trigger_reset(task->trigger);
    if (task->selector)
        selector_begin(task->selector, sim);
    if (set_times(task, sim, &task->note))
        task->instrument.kind->begin(task);
    else
        task_fail(task);
}

static void conclude(Task *task, TaskState state)
{
    task->state = state;
    if (task->instrument.kind->conclude)
        task->instrument.kind->conclude(task);
    if (task->selector && task->state != TASK_FAILED)
        pass_on(task, selector_finish(task->selector));
    if (sim_stiff_since(task->sim) == 0)
        return;
    if (state == TASK_DONE && !task->note.message[0])
        task->note.kind = ERROR_DOUBT; /* so that a sweep tells of it, once */
    error_append(&task->note, "%sthe motion is stiff, so radau took over at t = %.3g",
                 task->note.message[0] ? "; " : "", sim_stiff_since(task->sim));
}

void task_resume(Task *task)
{
    Outcome outcome = task->request.outcome;
    if (outcome == SIM_REACHED || outcome == SIM_TRIPPED) {
        task->instrument.kind->resume(task);
        if (task->state == TASK_RUNNING && task->selector && selector_is_full(task->selector))
            task_finish(task);
        return;
    }
    task->note = *sim_ending(task->request.sim);
    if (outcome == SIM_STOPPED)
        conclude(task, TASK_STOPPED);
    else
        task_fail(task);
}

TaskState task_advance(Task *task, double horizon, size_t *budget)
{
    while (task->state == TASK_RUNNING && budget_remains(budget)) {
        AdvanceRequest *request = &task->request;
        if (horizon < sim_time(request->sim))
            break;
        Outcome outcome =
            sim_advance(request->sim, fmin(request->until, horizon), request->trigger, budget);
        if (outcome == SIM_BUSY || (outcome == SIM_REACHED && horizon < request->until))
            break;
        request->outcome = outcome;
        budget_spend(budget, task_request_cost(task));
        task_resume(task);
    }
    return task->state;
}

double task_progress(const Task *task)
{
    if (task->state != TASK_RUNNING)
        return 1;
    return task->until > 0 ? sim_time(task->sim) / task->until : 0;
}

size_t task_request_cost(const Task *task)
{
    return 300 + 300 * table_width(&task->table);
}

bool task_add_heading(Task *task, Heading heading, Error *error)
{
    return table_add_heading(&task->table, heading) || error_no_memory(error);
}

bool task_add_column(Task *task, const char *name, Unit unit, Error *error)
{
    return table_add_column(&task->table, name, unit) || error_no_memory(error);
}

void task_ask(Task *task, double until, bool triggered)
{
    task->request = (AdvanceRequest){task->sim, fmin(until, task->until),
                                     triggered ? task->trigger : NULL, SIM_BUSY};
}

void task_doubt(Task *task, const char *format, ...)
{
    char message[sizeof task->note.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error_set(&task->note, "%s", message);
    task->note.kind = ERROR_DOUBT;
}

bool task_is_over(const Task *task)
{
    return sim_time(task->sim) >= task->until;
}

void task_add_row(Task *task, const double *row)
{
    task->row_count++;
    pass_on(task, task->selector ? selector_take(task->selector, task->sim, row) : row);
}

void task_finish(Task *task)
{
    conclude(task, TASK_DONE);
}

void task_fail(Task *task)
{
    task->state = TASK_FAILED;
}

double task_value(const Task *task)
{
    return sim_values(task->sim)[task->of];
}

const Column *task_column(const Task *task)
{
    return &sim_columns(task->sim)[task->of];
}

bool task_has_value(Task *task)
{
    return isfinite(task_value(task)) || error_set(&task->note, "t = %g: %s has no value",
                                                   sim_time(task->sim), task_column(task)->name);
}

double time_after_steps(const Sim *sim, double steps)
{
    double now = sim_time(sim);
    if (now == 0) /* the step's size is still a guess, so just have one taken */
        return DBL_MIN;
    return fmax(now + steps * sim_step_size(sim), nextafter(now, INFINITY));
}

/* run and the measuring commands: everything is checked here, before the first row is written. */
#include "cli/measure.h"

#include <math.h>
#include <stdlib.h>

#include "cli/answer.h"
#include "cli/chart_plan.h"
#include "cli/sweep_ranges.h"
#include "draw/must.h"

/* NULL if that point cannot start. The threads of a sweep go to its points, one each. */
static Sim *start_point(Stepping stepping, const System *system, const Setup *setup,
                        const ParameterGrid *grid, size_t point, Error *error)
{
    stepping.threads = 1;
    stepping.many_runs = true;
    double values[SWEEP_RANGE_LIMIT];
    Setup *changed = must(setup_clone(setup));
    Sim *sim = parameter_grid_assign(grid, point, changed, values, error)
                   ? sim_new(system, changed, stepping, error)
                   : NULL;
    setup_free(changed);
    return sim;
}

/* Tries points all along the sweep: the first that starts is the prototype, and the last is
 * compared with it. */
static Status start_sweep(const Options *options, const System *system, const Setup *setup,
                          const ParameterGrid *grid, Sim *ends[2])
{
    enum { TRIALS = 1000 };
    size_t points = parameter_grid_points(grid);
    size_t trials = points < TRIALS ? points : TRIALS;
    Error error;
    for (size_t end = 0; end < 2; end++)
        for (size_t i = 0; i < trials && !ends[end]; i++) {
            size_t offset = trials > 1 ? i * (points - 1) / (trials - 1) : 0;
            ends[end] = start_point(options_stepping(options), system, setup, grid,
                                    end == 0 ? offset : points - 1 - offset, &error);
        }
    if (ends[0] && ends[1])
        return STATUS_OK;
    return report(blame_for_start(system, &error), &error);
}

static bool has_same_columns(const Question *question, const Sim *last, Error *error)
{
    Task *task = task_new(&question->instrument, last, (RowSink){0}, error);
    bool same = !task || question->grid.count + table_width(task_table(task)) ==
                             table_width(&question->table) + question->unshown;
    task_free(task);
    return same || error_set(error, "this sweep changes the columns, so its rows cannot share "
                                    "a table; name some with --columns");
}

/* Tries points along the sweep without their rows, which is quick, to see whether a `stop when`
 * ends them within `share` seconds on average. If not all are tried, only a clear excess counts,
 * and no one of them may make it alone; the rest is left to meet the limit. */
static bool stops_in_time(const ParameterGrid *grid, const Task *task, const Sim *sim, double share)
{
    enum { TRIALS = 16 };
    static const double clear_excess = 1.5;
    size_t points = parameter_grid_points(grid), trials = points < TRIALS ? points : TRIALS;
    double left = (double)trials * share * (trials < points ? clear_excess : 1);
    double longest = trials < points ? left / 2 : left;
    for (size_t i = 0; i < trials && left > 0; i++) {
        Error ignored;
        Sim *trial = start_point(sim_stepping(sim), sim_system(sim), sim_setup(sim), grid,
                                 trials > 1 ? i * (points - 1) / (trials - 1) : 0, &ignored);
        double span = fmin(fmin(left, longest), task->until - task->from);
        if (trial)
            left -= sim_advance(trial, task->from + span, NULL, NULL) == SIM_REACHED
                        ? span
                        : fmax(sim_time(trial) - task->from, 0);
        sim_free(trial);
    }
    return left > 0;
}

/* Only a `stop when` can make the rows fewer than the span holds. */
static bool plot_has_room(const Question *question, const Sim *sim, Error *error)
{
    Task *task = task_new(&question->instrument, sim, (RowSink){0}, error);
    double interval = task ? task_row_interval(task) : 0;
    double points = (double)parameter_grid_points(&question->grid);
    double row_bytes = (double)(table_width(&question->table) * sizeof(double));
    double share = CHART_BYTE_LIMIT / (points * row_bytes) * interval;
    bool has_room = !task || interval == 0 || task->until <= task->from + share ||
                    (sim_system(sim)->model->stops.count > 0 &&
                     stops_in_time(&question->grid, task, sim, share));
    task_free(task);
    return has_room || error_set(error,
                                 "the rows are past the limit of %d MiB for a plot: "
                                 "take them further apart, or for a shorter --time",
                                 CHART_BYTE_LIMIT >> 20);
}

static Status tabulate(const Options *options, const Measurement *measurement, Question *question,
                       Sim *ends[2])
{
    Error error;
    Sim *sim = ends[0];
    if (!instrument_suits(&question->instrument, sim, &error))
        return report(STATUS_FAILED, &error);
    instrument_tune(&question->instrument, question->grid.count > 1 && !question->searches, sim);
    for (size_t i = 0; measurement->inspect && i < 2 && ends[i]; i++)
        if (!measurement->inspect(measurement->context, ends[i], &error))
            return report(STATUS_FAILED, &error);

    Chart chart = {&question->table, &question->grid, .sim = sim};
    bool plots = options_have(options, &option_plot);
    if (!question_choose_columns(question, options, sim, &error) ||
        (ends[1] && !has_same_columns(question, ends[1], &error)) ||
        (plots && !chart_plan(&chart, question, options, measurement, &error)))
        return report(STATUS_USAGE, &error);
    if (plots && !plot_has_room(question, sim, &error))
        return report(STATUS_FAILED, &error);
    if (question->doubles_a_name && !plots)
        report_text(STATUS_OK, "note: a swept start has the name of a later column, and a reader "
                               "may take the wrong one; with --columns the start is NAME_start");
    return answer(options, question, sim, plots ? &chart : NULL);
}

static Status read_sweeps(const Options *options, const System *system, const Setup *setup,
                          Question *question)
{
    Error error;
    Warnings warnings = {0};
    bool read = ranges_read(question, options, system->model, setup, &warnings, &error);
    report_warnings(&warnings);
    free(warnings.items);
    return read ? STATUS_OK : report(STATUS_USAGE, &error);
}

Status measure(const Options *options, Measurement measurement)
{
    Error error;
    Question question = {0};
    if (!question_read(&question, options, &measurement, &error))
        return report(STATUS_USAGE, &error);
    System *system;
    Setup *setup;
    Status status = load_system(options, &system, &setup);
    if (status != STATUS_OK)
        return status;
    Sim *ends[2] = {NULL, NULL};
    status = read_sweeps(options, system, setup, &question);
    if (status == STATUS_OK)
        status = question.grid.count > 0 ? start_sweep(options, system, setup, &question.grid, ends)
                                         : start_sim(options, system, setup, &ends[0]);
    if (status == STATUS_OK)
        status = tabulate(options, &measurement, &question, ends);
    question_destroy(&question);
    sim_free(ends[0]);
    sim_free(ends[1]);
    setup_free(setup);
    system_free(system);
    return status;
}

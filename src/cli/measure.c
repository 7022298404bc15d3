/* run and the measuring commands: everything is checked here, before the first row is written. */
#include "cli/measure.h"

#include <stdlib.h>

#include "cli/answer.h"
#include "cli/ranges.h"
#include "draw/must.h"

const Option option_x = {"x", "NAME", .help = "the column to plot across"};
const Option option_y = {"y", "NAME,...",
                         .help = "the columns to plot upwards, or to shade a map by"};

/* NULL if that point cannot start. The threads of a sweep go to its points, one each. */
static Sim *start_point(const Options *options, const System *system, const Setup *setup,
                        const ParameterGrid *grid, size_t point, Error *error)
{
    Stepping stepping = options_stepping(options);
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
            ends[end] = start_point(options, system, setup, grid,
                                    end == 0 ? offset : points - 1 - offset, &error);
        }
    if (ends[0] && ends[1])
        return STATUS_OK;
    return report(blame_for_start(system, &error), &error);
}

static bool has_same_columns(const Instrument *instrument, const Task *first, const Sim *last,
                             Error *error)
{
    Task *task = task_new(instrument, last, (RowSink){0}, error);
    bool same = !task || table_width(&task->table) == table_width(&first->table);
    task_free(task);
    return same || error_set(error, "this sweep changes the columns, so its rows cannot share "
                                    "a table; period, lyapunov and escape can sweep it");
}

/* The swept values, then the instrument's columns. */
static Table head_table(const ParameterGrid *grid, const Sim *sim, const Task *sample)
{
    Table table = {0};
    Text name = {0};
    for (size_t i = 0; i < grid->count; i++) {
        SettingKey key = grid->ranges[i].key;
        text_clear(&name);
        setup_key_name(sim_setup(sim), key, &name);
        Unit unit = sim_system(sim)->model->settings.items[key.setting].unit;
        must_succeed(table_add_column(&table, text_string(&name), unit));
    }
    text_destroy(&name);
    for (size_t i = 0; i < table_width(&sample->table); i++)
        must_succeed(table_add_heading(&table, sample->table.headings.items[i]));
    return table;
}

static bool plan_chart(Chart *chart, const Options *options, const Measurement *measurement,
                       Error *error)
{
    const char *x = options_value(options, &option_x).text;
    const char *ys = options_value(options, &option_y).text;
    chart->is_chosen = x || ys;
    return measurement->choose_chart(chart, options, error) && chart_read_axes(chart, x, ys, error);
}

static Status tabulate(const Options *options, const Measurement *measurement,
                       const ParameterGrid *grid, Sim *ends[2])
{
    Error error;
    Sim *sim = ends[0];
    const Instrument *instrument = &measurement->instrument;
    if (!instrument_suits(instrument, sim, &error))
        return report(STATUS_FAILED, &error);
    instrument_tune(instrument, grid->count > 1, sim);
    for (size_t i = 0; measurement->inspect && i < 2 && ends[i]; i++)
        measurement->inspect(measurement->context, ends[i]);
    Task *sample = task_new(instrument, sim, (RowSink){0}, &error);
    if (!sample)
        return report(STATUS_USAGE, &error);

    Table table = head_table(grid, sim, sample);
    Chart chart = {&table, grid, .sim = sim};
    bool plots = options_have(options, &option_plot);
    bool sound = (!ends[1] || has_same_columns(instrument, sample, ends[1], &error)) &&
                 (!plots || plan_chart(&chart, options, measurement, &error));
    Status status = sound ? answer(options, instrument, grid, sim, &table, plots ? &chart : NULL)
                          : report(STATUS_USAGE, &error);
    table_destroy(&table);
    task_free(sample);
    return status;
}

static Status read_sweeps(const Options *options, const System *system, const Setup *setup,
                          ParameterGrid *grid)
{
    Error error;
    Warnings warnings = {0};
    bool read = ranges_read(options, system->model, setup, grid, &warnings, &error);
    report_warnings(&warnings);
    free(warnings.items);
    return read ? STATUS_OK : report(STATUS_USAGE, &error);
}

Status measure(const Options *options, Measurement measurement)
{
    bool shapes_plot = options_have(options, &option_x) || options_have(options, &option_y) ||
                       options_have(options, &option_size);
    if (shapes_plot && !options_have(options, &option_plot))
        return report_text(STATUS_USAGE, "--x, --y and --size shape a plot: add --plot");
    measurement.instrument.time = options_value(options, &option_time).duration;
    measurement.instrument.skip = options_value(options, &option_skip).duration;
    System *system;
    Setup *setup;
    Status status = load_system(options, &system, &setup);
    if (status != STATUS_OK)
        return status;
    ParameterGrid grid;
    Sim *ends[2] = {NULL, NULL};
    status = read_sweeps(options, system, setup, &grid);
    if (status == STATUS_OK)
        status = grid.count > 0 ? start_sweep(options, system, setup, &grid, ends)
                                : start_sim(options, system, setup, &ends[0]);
    if (status == STATUS_OK)
        status = tabulate(options, &measurement, &grid, ends);
    sim_free(ends[0]);
    sim_free(ends[1]);
    setup_free(setup);
    system_free(system);
    return status;
}

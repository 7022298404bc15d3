/* run and the measuring commands: everything is checked here, before the first row is written. */
#include <stdlib.h>

#include "cli/answer.h"
#include "cli/ranges.h"
#include "core/measure/modes.h"
#include "draw/must.h"

static Instrument instrument_of(const Options *options)
{
    bool swept_plot = options_have(options, WITH(PLOT)) && options->sweeps.count > 0;
    bool lone_plot = options_have(options, WITH(PLOT)) && !swept_plot;
    return (Instrument){
        .kind = options->command->instrument,
        .skip = options->skip,
        .time = options->time,
        .every = options_have(options, WITH(STROBE)) ? options->strobe : options->every,
        .of = options->of,
        .condition = options->at ? options->at : options->when,
        .peaks = swept_plot || (options_have(options, WITH(PEAKS)) && !lone_plot),
    };
}

/* NULL if that point cannot start. The threads of a sweep go to its points, one each. */
static Sim *start_point(const Options *options, const System *system, const Setup *setup,
                        const ParameterGrid *grid, size_t point, Error *error)
{
    Stepping stepping = options->stepping;
    stepping.threads = 1;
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
    bool same = !task || task->headings.count == first->headings.count;
    task_free(task);
    return same || error_set(error, "this sweep changes the columns, so its rows cannot share "
                                    "a table; period, lyapunov and escape can sweep it");
}

static Status measure(const Options *options, const ParameterGrid *grid, Sim *ends[2])
{
    Error error;
    Sim *sim = ends[0];
    Instrument instrument = instrument_of(options);
    if (!instrument_suits(&instrument, sim, &error))
        return report(STATUS_FAILED, &error);
    instrument_tune(&instrument, grid->count > 1, sim);
    instrument.decay = instrument.kind == &instrument_modes &&
                       (modes_may_decay(sim) || (ends[1] && modes_may_decay(ends[1])));
    Task *sample = task_new(&instrument, sim, (RowSink){0}, &error);
    if (!sample)
        return report(STATUS_USAGE, &error);

    Table table;
    Chart chart;
    bool plots = options_have(options, WITH(PLOT));
    table_init(&table, grid, sim, sample);
    bool sound = (!ends[1] || has_same_columns(&instrument, sample, ends[1], &error)) &&
                 (!plots || chart_plan(&chart, options, &table, sim, &error));
    Status status = sound ? answer(options, &instrument, sim, &table, plots ? &chart : NULL)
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

Status command_measure(const Options *options)
{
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
        status = measure(options, &grid, ends);
    sim_free(ends[0]);
    sim_free(ends[1]);
    setup_free(setup);
    system_free(system);
    return status;
}

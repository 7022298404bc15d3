/* Several points of the grid are searched side by side. A round runs what all of them propose. */
#include "core/study/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/study/trials.h"

enum { POINTS_AT_ONCE = 32, USUAL_ROUNDS = 8 };

/* What an answer is good to, as a share, unless the tolerance is looser. */
static const double BEST_ACCURACY = 1e-11;

typedef struct {
    const Sim *prototype;
    const Instrument *instrument;
    const ParameterGrid *grid;
    size_t threads;
    SearchReport report;
    Setup *setup; /* scratch */

    Trials trials[POINTS_AT_ONCE];
    size_t first, count; /* the points of the grid that they are for, */
    size_t total;        /* of so many */

    Abscissas values[SWEEP_RANGE_LIMIT]; /* of the round, by range */
    LIST(Trials *) owners;
    size_t round, taken;
    bool called_off, out_of_memory;
} Searcher;

static ParameterGrid grid_of_round(const Searcher *searcher)
{
    ParameterGrid grid = *searcher->grid;
    grid.zipped = true;
    for (size_t i = 0; i < grid.count; i++) {
        grid.ranges[i].list = searcher->values[i].items;
        grid.ranges[i].count = searcher->owners.count;
    }
    return grid;
}

static void pack_row(const void *context, const double *swept, const double *row, Text *out)
{
    (void)swept;
    const Searcher *searcher = context;
    for (size_t i = 0; i < searcher->report.width; i++) {
        double cell = row ? row[i] : NAN;
        text_add_bytes(out, (const char *)&cell, sizeof cell);
    }
}

static Sample sample_of(const Searcher *searcher, const double *row, size_t tag)
{
    const SearchReport *report = &searcher->report;
    double last = row[report->width - 1];
    double at = searcher->values[report->searched].items[searcher->taken];
    if (report->search.goal != GOAL_ROOTS)
        return (Sample){at, last, fabs(last), true, tag};
    double left = row[report->width - 2];
    return (Sample){at, left - last, fmax(fabs(left), fabs(last)), true, tag};
}

static void take_row(void *context, const char *bytes, size_t length)
{
    Searcher *searcher = context;
    Trials *trials = searcher->owners.items[searcher->taken];
    size_t width = searcher->report.width;
    size_t used = trials->cells.count;
    searcher->out_of_memory |=
        !array_reserve(&trials->cells.items, &trials->cells.capacity, used + width, sizeof(double));
    if (searcher->out_of_memory)
        return;
    memcpy(trials->cells.items + used, bytes, length);
    trials->cells.count += width;
    searcher->out_of_memory = !LIST_ADD(
        trials->bracketing.samples, sample_of(searcher, trials->cells.items + used, used / width));
    trials->scan_count += searcher->round == 0;
    searcher->taken++;
}

static bool is_allowed(const Searcher *searcher, size_t point)
{
    ParameterGrid grid = grid_of_round(searcher);
    double values[SWEEP_RANGE_LIMIT];
    Error ignored;
    return parameter_grid_assign(&grid, point, searcher->setup, values, &ignored) &&
           setup_resolve(searcher->setup, &ignored);
}

static void take_note(void *context, const double *swept, TaskState state, const Error *note)
{
    Searcher *searcher = context;
    bool matters = state == TASK_FAILED || note->kind == ERROR_DOUBT || note->kind == ERROR_LEDGER;
    if (!matters || searcher->out_of_memory)
        return;
    Trials *trials = searcher->owners.items[searcher->taken - 1];
    Sample *sample = &trials->bracketing.samples.items[trials->bracketing.samples.count - 1];
    sample->allowed = state != TASK_FAILED || is_allowed(searcher, searcher->taken - 1);
    TrialNote kept = {sample->tag, swept[searcher->report.searched], state, *note};
    searcher->out_of_memory = sample->allowed && !LIST_ADD(trials->notes, kept);
}

static bool go_on(void *context, double share)
{
    Searcher *searcher = context;
    const SweepClient *client = &searcher->report.client;
    double rounds = (double)searcher->round + share;
    double done =
        (double)searcher->first + (double)searcher->count * -expm1(-2 * rounds / USUAL_ROUNDS);
    searcher->called_off = !client->go_on(client->context, done / (double)searcher->total);
    return !searcher->called_off && !searcher->out_of_memory;
}

static bool gather_proposals(Searcher *searcher)
{
    size_t searched = searcher->report.searched;
    Abscissas *proposed = &searcher->values[searched];
    bool fits = true;
    searcher->owners.count = searcher->taken = 0;
    for (size_t i = 0; i <= searched; i++)
        searcher->values[i].count = 0;
    for (Trials *trials = searcher->trials; trials < searcher->trials + searcher->count; trials++) {
        fits = fits && (trials->done || bracketing_propose(&trials->bracketing, proposed));
        trials->done = proposed->count == searcher->owners.count;
        while (fits && searcher->owners.count < proposed->count) {
            fits = LIST_ADD(searcher->owners, trials);
            for (size_t i = 0; fits && i < searched; i++)
                fits = LIST_ADD(searcher->values[i], trials->swept[i]);
        }
    }
    return fits;
}

static bool run_rounds(Searcher *searcher, Error *error)
{
    SweepClient client = {searcher, pack_row, take_row, take_note, go_on};
    for (searcher->round = 0; go_on(searcher, 0); searcher->round++) {
        if (!gather_proposals(searcher))
            return error_no_memory(error);
        if (searcher->owners.count == 0)
            return true;
        ParameterGrid grid = grid_of_round(searcher);
        if (!sweep_run(searcher->prototype, searcher->instrument, &grid, searcher->threads, client,
                       error))
            return false;
        if (searcher->called_off)
            break;
    }
    return !searcher->out_of_memory || error_no_memory(error);
}

static bool search_points(Searcher *searcher, const ParameterGrid *outer, Error *error)
{
    const Range *range = &searcher->grid->ranges[outer->count];
    double accuracy = fmax(BEST_ACCURACY, sim_stepping(searcher->prototype).tolerance);
    bool ran = true;
    for (size_t i = 0; i < searcher->count; i++) {
        Trials *trials = &searcher->trials[i];
        *trials =
            (Trials){.bracketing = {searcher->report.search.goal, fmin(range->from, range->to),
                                    fmax(range->from, range->to), .accuracy = accuracy}};
        ran = ran && parameter_grid_assign(outer, searcher->first + i, searcher->setup,
                                           trials->swept, error);
    }
    ran = ran && run_rounds(searcher, error);
    for (Trials *trials = searcher->trials; trials < searcher->trials + searcher->count; trials++) {
        ran = ran &&
              (!trials->done || trials_report(trials, &searcher->report) || error_no_memory(error));
        bracketing_destroy(&trials->bracketing);
        free(trials->cells.items);
        free(trials->notes.items);
    }
    return ran;
}

bool search_run(const Sim *prototype, const Instrument *instrument, const ParameterGrid *grid,
                Search search, size_t threads, SweepClient client, Error *error)
{
    Task *sample = task_new(instrument, prototype, (RowSink){0}, error);
    if (!sample)
        return false;
    ParameterGrid outer = *grid;
    outer.count--;
    Searcher searcher = {prototype,
                         instrument,
                         grid,
                         threads,
                         {search, client, outer.count, table_width(task_table(sample))},
                         setup_clone(sim_setup(prototype)),
                         .total = parameter_grid_points(&outer)};
    bool ran = searcher.setup || error_no_memory(error);
    for (; ran && !searcher.called_off && searcher.first < searcher.total;
         searcher.first += POINTS_AT_ONCE) {
        size_t left = searcher.total - searcher.first;
        searcher.count = left < POINTS_AT_ONCE ? left : POINTS_AT_ONCE;
        ran = search_points(&searcher, &outer, error);
    }
    for (size_t i = 0; i < grid->count; i++)
        free(searcher.values[i].items);
    free(searcher.owners.items);
    setup_free(searcher.setup);
    task_free(sample);
    return ran;
}

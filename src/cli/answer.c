#include "cli/answer.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "cli/progress.h"
#include "draw/number.h"

enum { SLICE = 10000000, MOST_NOTES = 10 };

/* A sweep's doubts of one kind, which wait for its end. */
typedef struct {
    size_t count;
    Error first;
    double latest[SWEEP_RANGE_LIMIT];
} Gathered;

typedef struct {
    const ParameterGrid *grid;
    bool points_are_searches; /* along the grid's last range */
    Table *table;
    Chart *chart;
    Output output;
    bool shares_terminal; /* with the line of progress */
    bool answered;        /* with more than a header or empty cells */
    Progress progress;
    Text row;
    bool too_many_rows; /* for a chart */
    size_t counts[TASK_FAILED + 1];
    Gathered gathered[ERROR_KIND_COUNT];
} Writer;

static void format_row(const void *context, const double *swept, const double *row, Text *out)
{
    const Writer *writer = context;
    size_t first = writer->grid->count;
    for (size_t i = 0; i < table_width(writer->table); i++) {
        double cell = swept && i < first ? swept[i] : row ? row[i - first] : NAN;
        if (writer->chart)
            text_add_bytes(out, (const char *)&cell, sizeof cell);
        else
            table_write_cell(writer->table, i, cell, out);
    }
}

static void write_rows(void *context, const char *bytes, size_t length)
{
    Writer *writer = context;
    if (writer->chart) {
        Table *table = writer->table;
        writer->too_many_rows |=
            table->cells.count * sizeof(double) + length > CHART_BYTE_LIMIT ||
            !table_add_rows(table, bytes, length / (table_width(table) * sizeof(double)));
        return;
    }
    if (writer->shares_terminal)
        progress_hide(&writer->progress);
    output_write(&writer->output, bytes, length);
    writer->answered |= length > 0;
}

static bool go_on(void *context, double share)
{
    Writer *writer = context;
    return output_flush(&writer->output) && !writer->too_many_rows && !writer->row.failed &&
           progress_update(&writer->progress, share);
}

/* So that a message comes after the rows that it is about. */
static void make_way(Writer *writer)
{
    output_flush(&writer->output);
    progress_hide(&writer->progress);
}

/* Counts a point once, though a search may have several notes of it. True for the very first. */
static bool gather(Writer *writer, const double *swept, ErrorKind kind)
{
    Gathered *gathered = &writer->gathered[kind];
    size_t bytes = (writer->grid->count - writer->points_are_searches) * sizeof *swept;
    if (gathered->count > 0 && memcmp(gathered->latest, swept, bytes) == 0)
        return false;
    memcpy(gathered->latest, swept, bytes);
    return gathered->count++ == 0;
}

static void note_point(void *context, const double *swept, TaskState state, const Error *note)
{
    Writer *writer = context;
    bool is_alone = writer->points_are_searches && writer->grid->count == 1;
    bool gathers = !is_alone && (note->kind == ERROR_DOUBT || note->kind == ERROR_LEDGER);
    if (gathers ? !gather(writer, swept, note->kind)
                : ++writer->counts[state] > MOST_NOTES && !(is_alone && state == TASK_FAILED))
        return;
    Error placed;
    error_set(&placed, "%s", "");
    for (size_t i = 0; i < writer->grid->count && !isnan(swept[i]); i++)
        error_append(&placed, "%s %s=%s", i ? "" : "at", table_column(writer->table, i)->name,
                     number_brief(swept[i], 10).text);
    error_append(&placed, "%s%s", placed.message[0] ? ": " : "", note->message);
    if (gathers) {
        writer->gathered[note->kind].first = placed;
        return;
    }
    make_way(writer);
    if (is_alone && state == TASK_FAILED)
        report(STATUS_FAILED, &placed);
    else if (note->kind == ERROR_LEDGER)
        report_warnings(&(Warnings){&placed, 1, 1});
    else
        report_note(&placed);
}

static void report_gathered(const Writer *writer, size_t points)
{
    for (ErrorKind kind = 0; kind < ERROR_KIND_COUNT; kind++)
        if (writer->gathered[kind].count > 0)
            report_text(STATUS_OK, "%s: %zu of the %zu points %s; the first is %s",
                        kind == ERROR_LEDGER ? "warning" : "note", writer->gathered[kind].count,
                        points, kind == ERROR_LEDGER ? "did not keep the energy" : "had a note",
                        writer->gathered[kind].first.message);
}

static void write_chart(Writer *writer, const Options *options)
{
    Chart *chart = writer->chart;
    if (!chart || writer->too_many_rows || table_row_count(writer->table) == 0)
        return;
    progress_end();
    Text picture = {0};
    chart_format(chart, options, writer->output.file.descriptor, &picture);
    progress_hide(&writer->progress);
    output_write(&writer->output, text_string(&picture), picture.length);
    writer->answered = true;
    text_destroy(&picture);
}

static Status run_sweep(Writer *writer, const Options *options, const Question *question,
                        const Sim *prototype)
{
    const ParameterGrid *grid = writer->grid;
    SweepClient client = {writer, format_row, write_rows, note_point, go_on};
    Error error;
    const Instrument *instrument = &question->instrument;
    size_t threads = options_stepping(options).threads;
    bool ran = question->searches ? search_run(prototype, instrument, grid, question->search,
                                               threads, client, &error)
                                  : sweep_run(prototype, instrument, grid, threads, client, &error);
    write_chart(writer, options);
    make_way(writer);
    if (!ran)
        return report(STATUS_FAILED, &error);
    ParameterGrid swept = *grid;
    swept.count -= question->searches;
    size_t points = parameter_grid_points(&swept);
    report_gathered(writer, points);
    size_t failed = writer->counts[TASK_FAILED];
    if (writer->counts[TASK_STOPPED] > MOST_NOTES)
        report_text(STATUS_OK, "note: %zu of the %zu points stopped early",
                    writer->counts[TASK_STOPPED], points);
    writer->answered &= failed < points;
    if (failed == points)
        return swept.count == 0 ? STATUS_FAILED
                                : report_text(STATUS_FAILED, "every point of the sweep failed");
    if (writer->counts[TASK_DONE] > MOST_NOTES)
        report_text(STATUS_OK, "note: %zu more notes are left out",
                    writer->counts[TASK_DONE] - MOST_NOTES);
    if (failed > MOST_NOTES)
        report_text(STATUS_OK, "note: %zu of the %zu points failed", failed, points);
    return STATUS_OK;
}

static void take_row(void *context, const double *row)
{
    Writer *writer = context;
    text_clear(&writer->row);
    format_row(writer, NULL, row, &writer->row);
    if (!writer->row.failed)
        write_rows(writer, writer->row.bytes, writer->row.length);
}

static Status run_alone(Writer *writer, const Options *options, const Instrument *instrument,
                        Sim *sim)
{
    Error error;
    Task *task = task_new(instrument, sim, (RowSink){take_row, writer}, &error);
    if (!task)
        return report(STATUS_FAILED, &error);
    task_begin(task, sim);
    size_t budget;
    do
        budget = SLICE;
    while (task_advance(task, INFINITY, &budget) == TASK_RUNNING &&
           go_on(writer, task_progress(task)));

    if (writer->chart)
        writer->chart->task = task;
    write_chart(writer, options);
    make_way(writer);
    Status status = task->state == TASK_FAILED ? report(STATUS_FAILED, &task->note) : STATUS_OK;
    if (status == STATUS_OK && task->note.message[0])
        report_note(&task->note);
    if (sim_drift(sim, &error))
        report_warnings(&(Warnings){&error, 1, 1});
    task_free(task);
    return status;
}

Status answer(const Options *options, Question *question, Sim *sim, Chart *chart)
{
    Writer writer = {&question->grid, question->searches, &question->table, .chart = chart};
    Status status = output_open(&writer.output, options);
    if (status != STATUS_OK)
        return status;
    writer.progress = progress_begin();
    writer.shares_terminal = console_is_terminal(writer.output.file.descriptor);
    if (!chart) {
        table_write_header(writer.table, &writer.row);
        output_write(&writer.output, text_string(&writer.row), writer.row.length);
    }
    status = question->grid.count > 0 ? run_sweep(&writer, options, question, sim)
                                      : run_alone(&writer, options, &question->instrument, sim);
    if (writer.too_many_rows)
        status = report_text(STATUS_FAILED, "the rows are past the limit of %d MiB for a plot",
                             CHART_BYTE_LIMIT >> 20);
    if (writer.row.failed)
        status = report_text(STATUS_FAILED, "out of memory");
    text_destroy(&writer.row);
    if (!writer.answered && (status != STATUS_OK || progress_interrupted()))
        output_abandon(&writer.output);
    else if (output_close(&writer.output) != STATUS_OK)
        status = STATUS_FAILED;
    progress_pass_on_interrupt();
    return status;
}

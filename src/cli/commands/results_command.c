/* pendula results */
#include <stdlib.h>

#include "cli/command.h"
#include "lab/lesson/results.h"

static Status run(const Options *options)
{
    Text table = {0};
    Warnings warnings = {0};
    Error error;
    bool read = results_tabulate(options->system, &table, &warnings, &error);
    report_warnings(&warnings);
    Status status = read ? output_text(options, &table) : report(STATUS_FAILED, &error);
    free(warnings.items);
    text_destroy(&table);
    return status;
}

const Command command_results = {
    .name = "results",
    .summary = "tabulate what a class has handed in",
    .details = "Gives a row for each hand-in in the folder: who, when, the score and the answers.",
    .example = "results .",
    .subject = "FOLDER",
    .options = OPTIONS(OUTPUT_OPTIONS),
    .run = run,
};

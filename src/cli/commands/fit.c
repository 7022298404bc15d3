/* pendula fit: least squares against a file of measurements. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/chart.h"
#include "cli/data_options.h"
#include "cli/progress.h"
#include "core/base/csv.h"
#include "core/system/experiment_file.h"
#include "draw/plot/fit_plot.h"
#include "draw/print.h"

enum { SLICE = 10000000 };

static void add_row(Text *out, const char *name, double value, double error, const char *unit)
{
    enum { WIDTH = 4 };
    csv_add_word(out, name, 0, WIDTH);
    csv_add_number(out, value, 1, WIDTH);
    csv_add_number(out, error, 2, WIDTH);
    csv_add_word(out, unit, 3, WIDTH);
}

static void write_table(const FitResult *result, Text *out)
{
    text_add(out, "name,value,error,unit\n");
    for (size_t j = 0; j < result->unknowns->count; j++) {
        const Unknown *unknown = &result->unknowns->items[j];
        if (!unknown->is_implied)
            add_row(out, unknown->name, result->values[j], result->errors[j], unknown->unit);
    }
    add_row(out, "rms", result->rms, NAN, result->rms_unit);
}

static void paint(const void *context, const Canvas *canvas)
{
    const FitResult *result = context;
    Text values = {0};
    fit_result_describe(result, canvas->look, canvas->area.width, &values);
    int top = print_wrapped(canvas, 0, INK_TEXT, text_string(&values));
    text_destroy(&values);
    Canvas rest =
        canvas_part(canvas, (Rect){0, top, canvas->area.width, canvas->area.height - top});
    const Observations *data = result->prediction->observations;
    plot_prediction(&rest, result->prediction, 0, data->times[data->count - 1], NAN);
}

static void write_experiment(const Options *options, const FitResult *result, const char *path,
                             Text *out)
{
    Text values = {0};
    fit_result_describe(result, (Look){.glyphs = GLYPHS_ASCII}, 0, &values);
    experiment_file_compose(sim_system(result->prediction->sim), result->setup,
                            options_stepping(options), path, out);
    text_add(out, "# Fitted to ");
    text_add_harmless(out, result->prediction->observations->file);
    text_add(out, ":\n");
    for (const char *line = text_string(&values); *line; line += strspn(line, "\n")) {
        text_printf(out, "#   %.*s\n", (int)strcspn(line, "\n"), line);
        line += strcspn(line, "\n");
    }
    text_destroy(&values);
}

/* The file of -o, if it is to hold the fitted experiment and not the answer. */
static const char *experiment_path(const Options *options)
{
    const char *path = options_value(options, &option_output).text;
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && strcasecmp(dot, ".mech") == 0 ? path : NULL;
}

/* A fit that went astray has a picture, to show how, but no table. */
static Status write_answer(const Options *options, const FitResult *result, FitState state,
                           Output *output)
{
    Text text = {0};
    if (state != FIT_FAILED && options_have(options, &option_plot))
        picture_format(paint, result, options, output->file.descriptor, &text);
    else if (state == FIT_FOUND || state == FIT_UNDETERMINED)
        write_table(result, &text);
    output_write(output, text_string(&text), text.length);
    bool answered = text.length > 0;
    text_destroy(&text);
    if (answered)
        return output_close(output);
    output_abandon(output);
    return STATUS_FAILED;
}

static Status save_experiment(const Options *options, const FitResult *result, Output *output)
{
    Text text = {0};
    write_experiment(options, result, experiment_path(options), &text);
    output_write(output, text_string(&text), text.length);
    text_destroy(&text);
    return output_close(output);
}

static FitState work(Fit *fit)
{
    Progress progress = progress_begin();
    progress.is_all_or_nothing = true;
    FitState state;
    do
        state = fit_advance(fit, &(size_t){SLICE});
    while (state == FIT_RUNNING && progress_update(&progress, fit_progress(fit)));
    progress_hide(&progress);
    progress_end();
    return state;
}

static Status answer_with(const Options *options, Fit *fit)
{
    Output named, standard;
    bool saves = experiment_path(options) != NULL;
    Status status = output_open(&named, options);
    if (status != STATUS_OK)
        return status;
    FitState state = work(fit);
    if (state == FIT_RUNNING || (saves && state != FIT_FOUND))
        output_abandon(&named);
    if (state == FIT_RUNNING) {
        progress_pass_on_interrupt();
        return STATUS_FAILED;
    }
    const FitResult *result = fit_result(fit);
    if (saves && state == FIT_FOUND)
        status = save_experiment(options, result, &named);
    if ((saves && output_open(&standard, &(Options){0}) != STATUS_OK) ||
        write_answer(options, result, state, saves ? &standard : &named) != STATUS_OK)
        status = STATUS_FAILED;
    for (size_t i = 0; i < result->notes.count; i++)
        report_note(&result->notes.items[i]);
    return state == FIT_FOUND ? status : report(STATUS_FAILED, &result->problem);
}

static Status fit_to_data(const Options *options, const Sim *sim)
{
    Observations observations = {0};
    Arena arena = {0};
    Words names = {0};
    read_free_names(options, &arena, &names);
    Status status = read_observations(options, options->operand, sim, &observations);
    if (status == STATUS_OK) {
        Error error;
        Fit *fit = fit_new(sim, &observations, (Strings){names.items, names.count}, &error);
        status = fit ? answer_with(options, fit)
                     : report(error.kind == ERROR_INPUT ? STATUS_USAGE : STATUS_FAILED, &error);
        fit_free(fit);
    }
    free(names.items);
    arena_destroy(&arena);
    observations_destroy(&observations);
    return status;
}

static Status run(const Options *options)
{
    if (options_have(options, &option_size) && !options_have(options, &option_plot))
        return report_text(STATUS_USAGE, "--size shapes a plot: add --plot");
    if (strcmp(options->system, "-") == 0 && strcmp(options->operand, "-") == 0)
        return report_text(STATUS_USAGE, "the system and the data cannot both be standard input");
    System *system;
    Setup *setup;
    Status status = load_system(options, &system, &setup);
    if (status != STATUS_OK)
        return status;
    Sim *sim;
    status = start_sim(options, system, setup, &sim);
    if (status == STATUS_OK)
        status = fit_to_data(options, sim);
    sim_free(sim);
    setup_free(setup);
    system_free(system);
    return status;
}

const Command command_fit = {
    .name = "fit",
    .summary = "fit a system to measurements",
    .details = "Finds the free names by least squares, with their standard errors, in SI. Columns "
               "of DATA named as the model's are matched, unless --match pairs them; $2 is the "
               "second column. -o FILE.mech saves the fitted experiment.",
    .example = "run pendulum l=2 -o a.csv && pendula fit pendulum a.csv --free l",
    .operand = "DATA",
    .options = OPTIONS(DATA_OPTIONS, STEPPING_OPTIONS, OUTPUT_OPTIONS, &option_plot, &option_size,
                       LOOK_OPTIONS),
    .run = run,
};

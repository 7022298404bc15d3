#include "cli/data_options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/study/fit.h"
#include "draw/must.h"

static bool read_skip(const Option *option, OptionValue *value, Error *error)
{
    return option_read_between(option, 0, INFINITY, value, error);
}

const Option option_data = {"data", "FILE", .help = "lay measurements over the time plot"};
const Option option_match = {"match", "'A=B'", .help = "pair the model's A with the data's B"};
const Option option_where = {"where", "'A>B'",
                             .help = "use only the rows of data where this holds"};
const Option option_free = {"free", "NAME,...", .help = "the names to fit"};
const Option option_data_skip = {"skip", "T", "leave out the first T seconds of the data",
                                 .read = read_skip};
const Option option_data_time = {"time", "T", "leave out the data after their first T seconds",
                                 .read = option_read_seconds};

static Words texts_of(const Options *options, const Option *option)
{
    Words texts = {0};
    for (size_t i = 0; i < options->given.count; i++)
        if (options->given.items[i].option == option)
            must_succeed(LIST_ADD(texts, options->given.items[i].value.text));
    return texts;
}

void read_free_names(const Options *options, Arena *arena, Words *names)
{
    Words lists = texts_of(options, &option_free);
    for (size_t i = 0; i < lists.count; i++)
        split_list(lists.items[i], ',', arena, names);
    free(lists.items);
}

Status read_observations(const Options *options, const char *path, const Sim *sim,
                         Observations *observations)
{
    Arena arena = {0};
    Words matches = texts_of(options, &option_match);
    Words conditions = texts_of(options, &option_where);
    double until = options_value(options, &option_data_time).number;
    DataChoice choice = {{matches.items, matches.count},
                         {conditions.items, conditions.count},
                         options_value(options, &option_data_skip).number,
                         until > 0 ? until : INFINITY,
                         prediction_names(sim, &arena)};
    DataFile file = {0};
    Error error;
    bool read = data_file_read(&file, path, &error) &&
                observations_choose(observations, &file, choice, &error);
    report_warnings(&file.warnings);
    for (size_t i = 0; read && i < observations->notes.count; i++)
        report_note(&observations->notes.items[i]);
    if (read && observations->count < file.rows.count)
        report_text(STATUS_OK,
                    "note: %zu of the %zu rows are used, from line %u (t = 0) to line %u",
                    observations->count, file.rows.count, (unsigned)observations->lines[0],
                    (unsigned)observations->lines[observations->count - 1]);
    data_file_destroy(&file);
    free(matches.items);
    free(conditions.items);
    arena_destroy(&arena);
    return read ? STATUS_OK : report(STATUS_FAILED, &error);
}

static Status refuse_without_data(const Options *options)
{
    for (OptionList option = OPTIONS(DATA_OPTIONS); *option; option++)
        if (options_have(options, *option))
            return report_text(STATUS_USAGE, "--%s is not an option of the lab without --data FILE",
                               (*option)->name);
    return STATUS_OK;
}

Status load_data(const Options *options, const System *system, const Setup *setup,
                 LoadedData *loaded)
{
    const char *path = options_value(options, &option_data).text;
    if (!path)
        return refuse_without_data(options);
    if (!system || strcmp(path, "-") == 0)
        return report_text(STATUS_USAGE, "--data needs a system, and a file with a name");
    Error error;
    Sim *sim = sim_new(system, setup, options_stepping(options), &error);
    if (!sim)
        return report(STATUS_FAILED, &error);
    read_free_names(options, &loaded->arena, &loaded->names);
    LabData *data = &loaded->data;
    data->free = (Strings){loaded->names.items, loaded->names.count};
    Status status = read_observations(options, path, sim, &data->observations);
    Fit *trial = status == STATUS_OK ? fit_new(sim, &data->observations, data->free, &error) : NULL;
    if (status == STATUS_OK && !trial)
        status = report(error.kind == ERROR_INPUT ? STATUS_USAGE : STATUS_FAILED, &error);
    fit_free(trial);
    sim_free(sim);
    return status;
}

void loaded_data_destroy(LoadedData *loaded)
{
    observations_destroy(&loaded->data.observations);
    arena_destroy(&loaded->arena);
    free(loaded->names.items);
}

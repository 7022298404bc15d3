#include "cli/data_options.h"

#include <math.h>
#include <stdlib.h>

#include "core/study/prediction.h"
#include "draw/must.h"

static bool read_skip(const Option *option, OptionValue *value, Error *error)
{
    return option_read_between(option, 0, INFINITY, value, error);
}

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

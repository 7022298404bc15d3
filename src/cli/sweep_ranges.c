#include "cli/sweep_ranges.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/lists.h"
#include "draw/must.h"

/* The parts between colons. */
enum { FROM, TO, POINTS, SPACING, MOST_PARTS };
/* The values of a range to search that are tried for one that can start. */
enum { SEARCH_POINTS = 64 };

static const char DIGITS[] = "0123456789";

typedef struct {
    const char *word;
    const Setup *setup;
    Arena *arena;
    Warnings *warnings;
    Error *error;
} Reader;

/* 0,5 and 1,234.5 and 1,000,000 are numbers as some write them, which the language refuses. */
static bool may_be_one_number(const char *value, const Words *items)
{
    const char *first = items->items[0] + strspn(items->items[0], "+-");
    const char *comma = strchr(value, ',');
    if (!first[0] || first[strspn(first, DIGITS)] || !strspn(comma + 1, DIGITS))
        return false;
    for (size_t i = 1; i < items->count; i++)
        if (items->items[i][0] == '0' && strspn(items->items[i], DIGITS) > 1)
            return true;
    size_t digits = strspn(comma + 1, DIGITS);
    return items->count == 2 && (comma[1 + digits] != '.' || digits == 3);
}

bool is_range(const char *word)
{
    const char *value = strchr(word, '=') + 1;
    Arena arena = {0};
    Words items = {0};
    split_list(value, ',', &arena, &items);
    bool is_list = items.count > 1 && !may_be_one_number(value, &items);
    free(items.items);
    arena_destroy(&arena);
    return is_list || strchr(word, ':');
}

static bool read_points(const char *word, const char *text, size_t *count, Error *error)
{
    if (read_count(text, strlen(text), SWEEP_POINT_LIMIT, count))
        return true;
    return error_set(error,
                     "in %s the last part counts the points: a whole number from 1 to "
                     "the limit of 16,000,000",
                     word);
}

static bool read_value(const Reader *reader, SettingKey key, const char *text, double *value)
{
    if (!text[0])
        return error_set(reader->error, "a value is missing in %s", reader->word);
    return setup_evaluate(reader->setup, key, text, value, reader->warnings, reader->error);
}

static bool read_list(const Reader *reader, const Words *items, Range *range)
{
    double *values = must(arena_alloc(reader->arena, items->count * sizeof *values));
    *range = (Range){range->key, INFINITY, -INFINITY, items->count, .list = values};
    for (size_t i = 0; i < items->count; i++) {
        if (!read_value(reader, range->key, items->items[i], &values[i]))
            return false;
        range->from = fmin(range->from, values[i]);
        range->to = fmax(range->to, values[i]);
    }
    return true;
}

/* A range to search is left with a count of 0. */
static bool read_span(const Reader *reader, const Words *parts, Range *range)
{
    const char *word = reader->word;
    range->log = parts->count > SPACING;
    if (parts->count > MOST_PARTS || (range->log && strcmp(parts->items[SPACING], "log") != 0))
        return error_set(
            reader->error,
            "a sweep is written NAME=FROM:TO:COUNT, with :log after it for equal factors, not %s",
            word);
    if (!read_value(reader, range->key, parts->items[FROM], &range->from) ||
        !read_value(reader, range->key, parts->items[TO], &range->to) ||
        (parts->count > POINTS &&
         !read_points(word, parts->items[POINTS], &range->count, reader->error)))
        return false;
    return !range->log || isfinite(log(range->to / range->from)) ||
           error_set(reader->error,
                     "%s goes by equal factors, so its ends must have one sign, and not be 0",
                     word);
}

static bool read_range(const Reader *reader, Range *range)
{
    const char *value = strchr(reader->word, '=') + 1;
    const char *name =
        must(arena_string(reader->arena, reader->word, (size_t)(value - 1 - reader->word)));
    Words parts = {0};
    bool is_span = strchr(value, ':');
    split_list(value, is_span ? ':' : ',', reader->arena, &parts);
    bool read = setup_find(reader->setup, name, &range->key, reader->error) &&
                (is_span && parts.count > TO ? read_span(reader, &parts, range)
                                             : read_list(reader, &parts, range));
    free(parts.items);
    return read;
}

static bool check_searched(const Reader *reader, const Model *model, const Range *range,
                           bool searches, bool is_second)
{
    const char *word = reader->word;
    SettingTraits traits = model->settings.items[range->key.setting].traits;
    if (!searches)
        return error_set(reader->error,
                         "a sweep is written NAME=FROM:TO:COUNT; %s is a range to search, which "
                         "needs --solve, --maximize, --minimize or --threshold",
                         word);
    if (is_second)
        return error_set(reader->error,
                         "only one setting can be searched: give %s a count, to sweep it", word);
    if (traits.whole || traits.choices || traits.structural)
        return error_set(reader->error,
                         "%s cannot be searched, for it takes whole numbers: sweep it", word);
    return (range->from != range->to && isfinite(range->to - range->from)) ||
           error_set(reader->error, "%s is no range to search", word);
}

static bool add_range(ParameterGrid *grid, Range range, const char *word, Error *error)
{
    for (size_t i = 0; i < grid->count; i++)
        if (grid->ranges[i].key.setting == range.key.setting &&
            grid->ranges[i].key.part == range.key.part)
            return error_set(error, "%s sweeps a setting that is swept already", word);
    if (grid->count == SWEEP_RANGE_LIMIT)
        return error_set(error, "more sweeps than the limit of %d", SWEEP_RANGE_LIMIT);
    if (range.count > SWEEP_POINT_LIMIT / parameter_grid_points(grid))
        return error_set(error, "the sweeps have more points than the limit of 16,000,000");
    grid->ranges[grid->count++] = range;
    return true;
}

/* A count makes other settings of the elements. */
static bool check_counts(const ParameterGrid *grid, const Model *model, Error *error)
{
    const Setting *count = NULL, *element = NULL;
    for (size_t i = 0; i < grid->count && model->counts.count > 0; i++) {
        if (grid->ranges[i].key.setting == NOT_FOUND)
            continue;
        const Setting *setting = &model->settings.items[grid->ranges[i].key.setting];
        count = setting->traits.structural ? setting : count;
        element = setting->array ? setting : element;
    }
    return !count || !element ||
           error_set(error,
                     "%s cannot be varied while %s rebuilds the model: start it from a "
                     "parameter, and vary that",
                     element->name, count->name);
}

static bool read_argument(ArgumentRange argument, const Setup *setup, Range *range, Error *error)
{
    range->key.setting = NOT_FOUND;
    return setup_constant(setup, argument.from, &range->from, error) &&
           setup_constant(setup, argument.to, &range->to, error) &&
           (range->from != range->to || error_set(error, "--range is no range to search"));
}

bool ranges_read(Question *question, const Options *options, const Model *model, const Setup *setup,
                 Warnings *warnings, Error *error)
{
    ParameterGrid *grid = &question->grid;
    bool searches = question->searches;
    *grid = (ParameterGrid){0};
    if (options->sweeps.count == 0 && !searches)
        return true;
    /* Settings that are sound only together with the swept values give way to the defaults. */
    Setup *values = must(setup_clone(setup));
    bool read = setup_resolve(values, error);
    if (!read) {
        setup_free(values);
        values = must(setup_new(model));
        read = setup_resolve(values, error);
    }
    Range searched = {0};
    const char *searched_word = question->argument.from ? "--range" : NULL;
    read = read && (!searched_word || read_argument(question->argument, values, &searched, error));
    for (size_t i = 0; read && i < options->sweeps.count; i++) {
        Reader reader = {options->sweeps.items[i], values, &question->arena, warnings, error};
        Range range = {0};
        read = read_range(&reader, &range) &&
               (range.count > 0 ? add_range(grid, range, reader.word, error)
                                : check_searched(&reader, model, &range, searches, searched_word));
        if (range.count == 0) {
            searched = range;
            searched_word = reader.word;
        }
    }
    setup_free(values);
    if (!read || !searches)
        return read && check_counts(grid, model, error);
    searched.count = SEARCH_POINTS;
    return searched_word
               ? add_range(grid, searched, searched_word, error) && check_counts(grid, model, error)
               : error_set(error, "a search needs a range with no count, NAME=LOW:HIGH");
}

#include "cli/ranges.h"

#include <stdlib.h>
#include <string.h>

#include "draw/must.h"

enum { NAME, FROM, TO, POINTS, PARTS };

/* Cuts the text up in place, and trims each part. */
static bool split(char *text, char *parts[PARTS])
{
    for (size_t i = 0; i < PARTS; i++) {
        char *end = strchr(text, i == NAME ? '=' : i == POINTS ? '\0' : ':');
        if (!end)
            return false;
        parts[i] = text + strspn(text, " ");
        text = end + 1;
        while (end > parts[i] && end[-1] == ' ')
            end--;
        *end = '\0';
        if (!parts[i][0] || strchr(parts[i], ':'))
            return false;
    }
    return true;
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

static bool read_range(const char *word, const Setup *setup, Range *range, Warnings *warnings,
                       Error *error)
{
    char *copy = must(strdup(word));
    char *parts[PARTS];
    bool read = false;
    if (!split(copy, parts))
        error_set(error, "a sweep is written NAME=FROM:TO:COUNT, not %s", word);
    else
        read = setup_find(setup, parts[NAME], &range->key, error) &&
               setup_evaluate(setup, range->key, parts[FROM], &range->from, warnings, error) &&
               setup_evaluate(setup, range->key, parts[TO], &range->to, warnings, error) &&
               read_points(word, parts[POINTS], &range->count, error);
    free(copy);
    return read;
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

bool ranges_read(const Options *options, const Model *model, const Setup *setup,
                 ParameterGrid *grid, Warnings *warnings, Error *error)
{
    *grid = (ParameterGrid){0};
    if (options->sweeps.count == 0)
        return true;
    /* Settings that are sound only together with the swept values give way to the defaults. */
    Setup *values = must(setup_clone(setup));
    bool read = setup_resolve(values, error);
    if (!read) {
        setup_free(values);
        values = must(setup_new(model));
        read = setup_resolve(values, error);
    }
    for (size_t i = 0; read && i < options->sweeps.count; i++) {
        const char *word = options->sweeps.items[i];
        Range range = {0};
        read = read_range(word, values, &range, warnings, error) &&
               add_range(grid, range, word, error);
    }
    setup_free(values);
    return read;
}

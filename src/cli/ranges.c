#include "cli/ranges.h"

#include <stdlib.h>
#include <string.h>

#include "cli/values.h"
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

static bool read_points(const char *word, const char *text, size_t *count, Problem *problem)
{
    if (read_count(text, strlen(text), SWEEP_POINT_LIMIT, count))
        return true;
    return problem_set(problem,
                       "in %s the last part counts the points: a whole number from 1 to "
                       "the limit of 16,000,000",
                       word);
}

static bool read_range(const char *word, const Setup *setup, Range *range, Warnings *warnings,
                       Problem *problem)
{
    char *copy = must(strdup(word));
    char *parts[PARTS];
    bool read = false;
    if (!split(copy, parts))
        problem_set(problem, "a sweep is written NAME=FROM:TO:COUNT, not %s", word);
    else
        read = setup_find(setup, parts[NAME], &range->key, problem) &&
               setup_evaluate(setup, range->key, parts[FROM], &range->from, warnings, problem) &&
               setup_evaluate(setup, range->key, parts[TO], &range->to, warnings, problem) &&
               read_points(word, parts[POINTS], &range->count, problem);
    free(copy);
    return read;
}

static bool add_range(Lattice *lattice, Range range, const char *word, Problem *problem)
{
    for (size_t i = 0; i < lattice->count; i++)
        if (lattice->ranges[i].key.setting == range.key.setting &&
            lattice->ranges[i].key.part == range.key.part)
            return problem_set(problem, "%s sweeps a setting that is swept already", word);
    if (lattice->count == SWEEP_RANGE_LIMIT)
        return problem_set(problem, "more sweeps than the limit of %d", SWEEP_RANGE_LIMIT);
    if (range.count > SWEEP_POINT_LIMIT / lattice_points(lattice))
        return problem_set(problem, "the sweeps have more points than the limit of 16,000,000");
    lattice->ranges[lattice->count++] = range;
    return true;
}

bool ranges_read(const Options *options, const Model *model, const Setup *setup, Lattice *lattice,
                 Warnings *warnings, Problem *problem)
{
    *lattice = (Lattice){0};
    if (options->sweeps.count == 0)
        return true;
    /* Settings that are sound only together with the swept values give way to the defaults. */
    Setup *values = must(setup_clone(setup));
    bool read = setup_resolve(values, problem);
    if (!read) {
        setup_free(values);
        values = must(setup_new(model));
        read = setup_resolve(values, problem);
    }
    for (size_t i = 0; read && i < options->sweeps.count; i++) {
        const char *word = options->sweeps.items[i];
        Range range = {0};
        read = read_range(word, values, &range, warnings, problem) &&
               add_range(lattice, range, word, problem);
    }
    setup_free(values);
    return read;
}

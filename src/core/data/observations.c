#include "core/data/observations.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/data/column_labels.h"
#include "core/data/data_expression.h"
#include "core/data/scatter.h"

/* A row this far outside the chosen times, as a share of them, is inside but for rounding. */
static const double NEAR_MISS = 1e-9;

/* A column that varies by under this share of what another does holds only rounding errors. */
static const double NEGLIGIBLE = 1e-12;

typedef struct {
    Observations *observations;
    const DataFile *file;
    DataChoice choice;
    Error *error;
    DataExpression time, sides[MATCH_LIMIT];
    DataExpression *conditions;
} Chooser;

static const char *keep_trimmed(Arena *arena, const char *start, const char *end)
{
    start += strspn(start, " ");
    while (end > start && end[-1] == ' ')
        end--;
    return arena_string(arena, start, end > start ? (size_t)(end - start) : 0);
}

static bool parse_side(Chooser *chooser, DataExpression *side, const char *text)
{
    data_expression_destroy(side);
    return text ? data_expression_parse(side, chooser->file, text, &chooser->observations->notes,
                                        chooser->error)
                : error_no_memory(chooser->error);
}

static bool parse_column(Chooser *chooser, DataExpression *side, size_t column)
{
    Text text = {0};
    text_printf(&text, "$%zu", column + 1);
    const char *kept = arena_string(&chooser->observations->arena, text_string(&text), text.length);
    text_destroy(&text);
    return parse_side(chooser, side, kept);
}

/* Gives the room for its data's side, or NULL. */
static DataExpression *add_match(Chooser *chooser, const char *model)
{
    Observations *observations = chooser->observations;
    if (observations->matches.count == MATCH_LIMIT) {
        error_set(chooser->error, "there are more matches than the limit of %d", MATCH_LIMIT);
        return NULL;
    }
    Match match = {.model = arena_string(&observations->arena, model, strlen(model))};
    if (match.model && LIST_ADD(observations->matches, match))
        return &chooser->sides[observations->matches.count - 1];
    error_no_memory(chooser->error);
    return NULL;
}

static bool read_match(Chooser *chooser, const char *text)
{
    Arena *arena = &chooser->observations->arena;
    const char *end = strchr(text, '\0');
    const char *equals = find_equals_sign(text);
    const char *model = keep_trimmed(arena, text, equals ? equals : end);
    const char *data = equals ? keep_trimmed(arena, equals + 1, end) : model;
    if (!model || !data)
        return error_no_memory(chooser->error);
    if (!*model || !*data || strpbrk(model, "$\""))
        return error_set(chooser->error,
                         "a match has the model on the left and the data on the right, as in "
                         "'x = $2'; this is '%s'",
                         text);
    DataExpression *side = strcmp(model, "t") == 0 ? &chooser->time : add_match(chooser, model);
    return side && parse_side(chooser, side, data);
}

/* Whether another of the model's names is spelled just as the column is. */
static bool is_claimed(const Chooser *chooser, const char *name, const DataColumn *column)
{
    for (size_t i = 0; i < chooser->choice.by_name.count; i++) {
        const char *other = chooser->choice.by_name.items[i];
        if (other != name && strcmp(other, column->quantity) == 0)
            return true;
    }
    return false;
}

static bool match_by_name(Chooser *chooser)
{
    const DataFile *file = chooser->file;
    Strings names = chooser->choice.by_name;
    for (size_t i = 0; i < names.count; i++) {
        size_t column;
        if (!data_column_find(file, names.items[i], &column, chooser->error))
            return false;
        bool is_taken =
            column == NOT_FOUND || is_claimed(chooser, names.items[i], &file->columns[column]);
        for (size_t k = 0; k < chooser->time.inputs.count; k++)
            is_taken |= chooser->time.inputs.items[k].column == column;
        if (is_taken)
            continue;
        DataExpression *side = add_match(chooser, names.items[i]);
        if (!side || !parse_column(chooser, side, column))
            return false;
    }
    if (chooser->observations->matches.count > 0)
        return true;
    error_set(chooser->error,
              "no column of %s is named as one of the model's: pair them, as in --match '%s = $2'",
              file->name, names.count ? names.items[0] : "x");
    return data_columns_offer(file, chooser->error);
}

static bool find_time(Chooser *chooser)
{
    size_t column;
    if (!data_time_find(chooser->file, &column, chooser->error))
        return false;
    const DataColumn *time = &chooser->file->columns[column];
    if (*time->unit && !label_is_unit_of_time(time->unit))
        return error_set(
            chooser->error,
            "the time is in %s, which is no known unit of time: give it in seconds, as in "
            "--match 't = $%zu/30'",
            time->unit, column + 1);
    return parse_column(chooser, &chooser->time, column);
}

static bool parse_choice(Chooser *chooser)
{
    DataChoice choice = chooser->choice;
    for (size_t i = 0; i < choice.matches.count; i++)
        if (!read_match(chooser, choice.matches.items[i]))
            return false;
    if (!chooser->time.text && !find_time(chooser))
        return false;
    for (size_t i = 0; i < choice.conditions.count; i++)
        if (!data_condition_parse(&chooser->conditions[i], chooser->file,
                                  choice.conditions.items[i], &chooser->observations->notes,
                                  chooser->error))
            return false;
    return chooser->observations->matches.count > 0 || match_by_name(chooser);
}

static bool make_room(Chooser *chooser)
{
    Observations *observations = chooser->observations;
    const DataFile *file = chooser->file;
    observations->file = arena_string(&observations->arena, file->name, strlen(file->name));
    observations->times = array_new(file->rows.count, sizeof *observations->times);
    observations->lines = array_new(file->rows.count, sizeof *observations->lines);
    bool made = observations->file && observations->times && observations->lines;
    for (size_t m = 0; made && m < observations->matches.count; m++) {
        Match *match = &observations->matches.items[m];
        match->dimension = data_expression_dimension(&chooser->sides[m]);
        made = (match->values = array_new(file->rows.count, sizeof(double)));
    }
    return made || error_no_memory(chooser->error);
}

/* The time is nan if the row has none, or fails a condition. */
static bool read_time(Chooser *chooser, size_t row, double *time)
{
    double holds = 1;
    for (size_t i = 0; holds == 1 && i < chooser->choice.conditions.count; i++)
        if (!data_expression_value(&chooser->conditions[i], row, &holds, chooser->error))
            return false;
    *time = NAN;
    return holds != 1 || data_expression_value(&chooser->time, row, time, chooser->error);
}

static bool take_row(Chooser *chooser, size_t row, double time)
{
    Observations *observations = chooser->observations;
    size_t count = observations->count;
    bool has_value = false;
    for (size_t m = 0; m < observations->matches.count; m++) {
        double *value = &observations->matches.items[m].values[count];
        if (!data_expression_value(&chooser->sides[m], row, value, chooser->error))
            return false;
        has_value |= !isnan(*value);
    }
    uint32_t line = chooser->file->rows.items[row].line;
    if (has_value && count > 0 && time < observations->times[count - 1])
        return error_at(chooser->error, data_row_place(chooser->file, row),
                        "the time runs backwards here, from %.10g s to %.10g s: choose one stretch "
                        "of the rows, as with --where '$0 < %u' for those above this line",
                        observations->times[count - 1], time, (unsigned)line);
    observations->times[count] = time;
    observations->lines[count] = line;
    observations->count += has_value;
    return true;
}

static bool take_rows(Chooser *chooser)
{
    Observations *observations = chooser->observations;
    DataChoice choice = chooser->choice;
    double first = NAN;
    for (size_t row = 0; row < chooser->file->rows.count; row++) {
        double time;
        if (!read_time(chooser, row, &time))
            return false;
        first = isnan(first) ? time : first;
        /* With no skip, a time before the first is not left out: it is a fault. */
        bool is_chosen = (choice.skip == 0 || time - first >= choice.skip * (1 - NEAR_MISS)) &&
                         time - first <= choice.until * (1 + NEAR_MISS);
        if (is_chosen && !take_row(chooser, row, time))
            return false;
    }
    for (size_t i = observations->count; i-- > 0;)
        observations->times[i] -= observations->times[0];
    return true;
}

static bool check_rows(const Chooser *chooser)
{
    const Observations *observations = chooser->observations;
    DataChoice choice = chooser->choice;
    bool is_narrowed = choice.conditions.count > 0 || choice.skip > 0 || isfinite(choice.until);
    for (size_t m = 0; m < observations->matches.count; m++) {
        const Match *match = &observations->matches.items[m];
        size_t row = 0;
        while (row < observations->count && isnan(match->values[row]))
            row++;
        if (row == observations->count)
            return error_set(chooser->error, "no row of %s%s has both a time and a value for %s",
                             observations->file, is_narrowed ? " that is chosen" : "",
                             match->model);
    }
    return isfinite(observations->times[observations->count - 1]) ||
           error_set(chooser->error, "the times of %s are too far apart", observations->file);
}

/* A column that stands still beside others that move, as the z of a motion in a plane does, was not
 * measured. Met exactly, it would outweigh them all. */
static bool drop_still_matches(Observations *observations, Error *error)
{
    double spreads[MATCH_LIMIT] = {0}, widest = 0;
    size_t count = observations->matches.count;
    for (size_t m = 0; count > 1 && m < count; m++) {
        Scatter scatter = scatter_of(observations->matches.items[m].values, observations->count);
        spreads[m] = scatter.is_constant ? 0 : scatter.spread;
        widest = fmax(widest, spreads[m]);
    }
    Error note = {0};
    observations->matches.count = 0;
    for (size_t m = 0; m < count; m++) {
        Match match = observations->matches.items[m];
        if (spreads[m] < NEGLIGIBLE * widest && isfinite(widest)) {
            error_append(&note, "%s%s",
                         note.message[0] ? ", " : "not matched, since their data do not vary: ",
                         match.model);
            free(match.values);
        } else {
            observations->matches.items[observations->matches.count++] = match;
        }
    }
    return !note.message[0] || LIST_ADD(observations->notes, note) || error_no_memory(error);
}

bool observations_choose(Observations *observations, const DataFile *file, DataChoice choice,
                         Error *error)
{
    Chooser chooser = {
        .observations = observations, .file = file, .choice = choice, .error = error};
    chooser.conditions = array_new(choice.conditions.count, sizeof *chooser.conditions);
    bool chosen = (chooser.conditions || error_no_memory(error)) && parse_choice(&chooser) &&
                  make_room(&chooser) && take_rows(&chooser) && check_rows(&chooser) &&
                  drop_still_matches(observations, error);
    data_expression_destroy(&chooser.time);
    for (size_t m = 0; m < MATCH_LIMIT; m++)
        data_expression_destroy(&chooser.sides[m]);
    for (size_t i = 0; chooser.conditions && i < choice.conditions.count; i++)
        data_expression_destroy(&chooser.conditions[i]);
    free(chooser.conditions);
    return chosen;
}

void observations_destroy(Observations *observations)
{
    for (size_t m = 0; m < observations->matches.count; m++)
        free(observations->matches.items[m].values);
    free(observations->matches.items);
    free(observations->times);
    free(observations->lines);
    free(observations->notes.items);
    arena_destroy(&observations->arena);
    *observations = (Observations){0};
}

/* The columns are given plain names, and the model language's parser does the rest. */
#include "core/data/data_expression.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/language/inline_expression.h"
#include "core/language/syntax/transliteration.h"

/* The sides of an equation are equal if they differ by this share of its largest input: the
 * rounding of a converted unit, or of a sum of decimals. */
static const double ROUNDING = 1e-13;

typedef struct {
    DataExpression *expression;
    Warnings *notes;
    Error *error;
    Text plain, word;
    const char *stranger; /* the first name that is no column and no call, if any */
} Translation;

const char *find_equals_sign(const char *text)
{
    bool quoted = false;
    int depth = 0;
    for (const char *c = text; *c; c++) {
        quoted ^= *c == '"';
        depth += quoted ? 0 : (*c == '(') - (*c == ')');
        if (*c == '=' && !quoted && depth == 0 && (c == text || !strchr("<>!", c[-1])))
            return c;
    }
    return NULL;
}

static bool note_unit(Translation *translation, const DataColumn *column)
{
    Error note;
    if (column->factor == 1)
        return true;
    if (isnan(column->factor))
        error_set(&note,
                  "\"%s\" is in %s, which is no known unit, so its numbers are taken as they are",
                  column->name, column->unit);
    else
        error_set(&note, "\"%s\" is converted from %s to SI", column->name, column->unit);
    Warnings *notes = translation->notes;
    for (size_t i = 0; i < notes->count; i++)
        if (strcmp(notes->items[i].message, note.message) == 0)
            return true;
    return LIST_ADD(*notes, note) || error_no_memory(translation->error);
}

/* Whether the text after a column does what its unit has done: "$2 deg", "$1/1000", "x [cm]". */
static bool converts_again(const DataColumn *column, const char *after)
{
    after += strspn(after, " *");
    bool is_degrees = column->factor == M_PI / 180;
    return column->factor != 1 && !isnan(column->factor) &&
           (*after == '[' || (*after == '/' && 1 / strtod(after + 1, NULL) == column->factor) ||
            (is_degrees && (strncmp(after, "deg", 3) == 0 || strncmp(after, "pi/180", 6) == 0)));
}

/* `after` is the rest of the text. */
static bool add_input(Translation *translation, size_t column, const char *after)
{
    DataExpression *expression = translation->expression;
    const DataFile *file = expression->file;
    if (column != NOT_FOUND && converts_again(&file->columns[column], after))
        return error_set(
            translation->error,
            "in '%s': \"%s\" is converted from %s already, so leave the conversion out",
            expression->text, file->columns[column].name, file->columns[column].unit);
    size_t index = 0;
    while (index < expression->inputs.count && expression->inputs.items[index].column != column)
        index++;
    text_printf(&translation->plain, " column%zu ", index);
    if (index < expression->inputs.count)
        return true;
    if (!LIST_ADD(expression->inputs, (DataInput){column, NULL}))
        return error_no_memory(translation->error);
    if (column == NOT_FOUND)
        return true;
    double *values = expression->inputs.items[index].values =
        array_new(file->rows.count, sizeof *values);
    if (!values)
        return error_no_memory(translation->error);
    data_column_read(file, column, values);
    return note_unit(translation, &file->columns[column]);
}

static bool refuse_name(const DataFile *file, const char *name, Error *error)
{
    error_set(error, "%s has no column '%s'", file->name, name);
    return data_columns_offer(file, error);
}

static bool translate_number(Translation *translation, const char **at)
{
    const DataFile *file = translation->expression->file;
    size_t digits = strspn(++*at, "0123456789");
    unsigned long number = strtoul(*at, NULL, 10);
    *at += digits;
    if (digits == 0)
        return error_set(translation->error, "a $ needs the number of a column, as in $2");
    if (number > file->width)
        return error_set(translation->error, "there is no $%lu: %s has %zu columns", number,
                         file->name, file->width);
    return add_input(translation, number == 0 ? NOT_FOUND : number - 1, *at);
}

static uint32_t peek(const char *at)
{
    return glyph_plain(utf8_next(&at));
}

static bool translate_quoted(Translation *translation, const char **at)
{
    const DataFile *file = translation->expression->file;
    utf8_next(at);
    while (**at && peek(*at) != '"')
        text_add_character(&translation->word, utf8_next(at));
    if (!**at)
        return error_set(translation->error, "a quote is not closed");
    utf8_next(at);
    const char *name = text_string(&translation->word);
    size_t column;
    return data_column_find(file, name, &column, translation->error) &&
           (column == NOT_FOUND ? refuse_name(file, name, translation->error)
                                : add_input(translation, column, *at));
}

static bool is_in_name(uint32_t c)
{
    bool is_accented = c >= 0xC0 && c <= 0x17F && c != GLYPH_CROSS;
    return (c < 0x80 && ((c | 0x20) >= 'a' && (c | 0x20) <= 'z')) || (c >= '0' && c <= '9') ||
           c == '_' || c == '\'' || is_accented || glyph_in_name(c);
}

static bool translate_name(Translation *translation, const char **at)
{
    DataExpression *expression = translation->expression;
    Text *word = &translation->word;
    while (**at && is_in_name(peek(*at)))
        text_add_character(word, utf8_next(at));
    const char *name = text_string(word);
    size_t column = NOT_FOUND;
    bool is_call = **at == '(';
    if (!is_call && !data_column_find(expression->file, name, &column, translation->error))
        return false;
    if (column == NOT_FOUND && strcmp(name, "t") == 0 &&
        !data_time_find(expression->file, &column, translation->error))
        return false;
    if (column != NOT_FOUND)
        return add_input(translation, column, *at);
    if (!is_call && !translation->stranger && strcmp(name, "pi") != 0 && strcmp(name, "deg") != 0)
        translation->stranger = arena_string(&expression->arena, name, word->length);
    text_add(&translation->plain, name);
    return true;
}

/* How much to pass on as it is: a number with its exponent, a unit, or one character. */
static size_t verbatim_length(const char *at)
{
    size_t length = *at == '[' ? strcspn(at, "]") : strspn(at, "0123456789.");
    if (length > 0 && (at[length] == 'e' || at[length] == 'E')) {
        size_t sign = at[length + 1] == '+' || at[length + 1] == '-';
        size_t digits = strspn(at + length + 1 + sign, "0123456789");
        length += digits ? 1 + sign + digits : 0;
    }
    const char *next = at;
    utf8_next(&next);
    return length ? length : (size_t)(next - at);
}

static bool translate(Translation *translation)
{
    bool sound = true;
    for (const char *at = translation->expression->text; sound && *at;) {
        uint32_t c = peek(at);
        text_clear(&translation->word);
        if (c == '$') {
            sound = translate_number(translation, &at);
        } else if (c == '"') {
            sound = translate_quoted(translation, &at);
        } else if (is_in_name(c) && (c < '0' || c > '9')) {
            sound = translate_name(translation, &at);
        } else {
            text_add_bytes(&translation->plain, at, verbatim_length(at));
            at += verbatim_length(at);
        }
    }
    return sound;
}

static bool compile(Translation *translation)
{
    enum { NAME_SIZE = 32 };
    DataExpression *expression = translation->expression;
    Arena *arena = &expression->arena;
    size_t count = expression->inputs.count + 1;
    const char **names = arena_alloc(arena, count * sizeof *names);
    char *spellings = arena_alloc(arena, count * NAME_SIZE);
    text_add(&translation->plain, expression->kind == DATA_VALUE ? " = 0" : "");
    if (!names || !spellings || translation->plain.failed)
        return error_no_memory(translation->error);
    names[0] = "t";
    for (size_t i = 1; i < count; i++) {
        snprintf(spellings + i * NAME_SIZE, NAME_SIZE, "column%zu", i - 1);
        names[i] = spellings + i * NAME_SIZE;
    }
    Error error;
    if (!inline_condition(NULL, (ColumnNames){names, count, 0}, text_string(&translation->plain),
                          expression->kind != DATA_INEQUALITY, arena, &expression->formula, &error))
        return translation->stranger
                   ? refuse_name(expression->file, translation->stranger, translation->error)
                   : error_set(translation->error, "in '%s': %s", expression->text, error.message);
    expression->scratch = arena_alloc(arena, (count + expression->formula.count) * sizeof(double));
    return expression->scratch || error_no_memory(translation->error);
}

static bool parse(DataExpression *expression, Warnings *notes, Error *error)
{
    Translation translation = {.expression = expression, .notes = notes, .error = error};
    bool parsed = translate(&translation) && compile(&translation);
    text_destroy(&translation.plain);
    text_destroy(&translation.word);
    return parsed;
}

bool data_expression_parse(DataExpression *expression, const DataFile *file, const char *text,
                           Warnings *notes, Error *error)
{
    *expression = (DataExpression){.file = file, .text = text};
    return parse(expression, notes, error);
}

bool data_condition_parse(DataExpression *expression, const DataFile *file, const char *text,
                          Warnings *notes, Error *error)
{
    *expression = (DataExpression){.file = file, .text = text};
    expression->kind = find_equals_sign(text) ? DATA_EQUATION : DATA_INEQUALITY;
    return parse(expression, notes, error);
}

void data_expression_destroy(DataExpression *expression)
{
    for (size_t i = 0; i < expression->inputs.count; i++)
        free(expression->inputs.items[i].values);
    free(expression->inputs.items);
    arena_destroy(&expression->arena);
    *expression = (DataExpression){0};
}

Dimension data_expression_dimension(const DataExpression *expression)
{
    bool is_alone = expression->formula.count == 1 && expression->inputs.count == 1 &&
                    expression->inputs.items[0].column != NOT_FOUND;
    return is_alone ? expression->file->columns[expression->inputs.items[0].column].dimension
                    : (Dimension){0};
}

bool data_expression_value(DataExpression *expression, size_t row, double *value, Error *error)
{
    const DataFile *file = expression->file;
    size_t count = expression->inputs.count;
    double *cells = expression->scratch;
    double largest = 0;
    bool is_blank = false;
    for (size_t i = 0; i < count; i++) {
        DataInput input = expression->inputs.items[i];
        double cell = cells[i + 1] = input.values ? input.values[row] : file->rows.items[row].line;
        if (isinf(cell))
            return data_cell_refuse(file, input.column, row, error);
        is_blank |= isnan(cell);
        largest = fmax(largest, fabs(cell));
    }
    *value = NAN;
    if (is_blank)
        return true;
    Variables variables = {.of[VARIABLE_TIME] = cells, .of[VARIABLE_COLUMN] = cells};
    *value = formula_evaluate(&expression->formula, &variables, cells + count + 1);
    if (!isfinite(*value))
        return error_at(error, data_row_place(file, row),
                        "%s has no value in this row: leave it out with --where", expression->text);
    if (expression->kind != DATA_VALUE)
        *value =
            expression->kind == DATA_EQUATION ? fabs(*value) <= ROUNDING * largest : *value > 0;
    return true;
}

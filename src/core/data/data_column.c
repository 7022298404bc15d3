/* Finding a column of a table, and reading its numbers. */
#include "core/data/data_file.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/data/column_labels.h"
#include "core/language/inline_expression.h"

enum { MOST_QUOTED = 60, MOST_OFFERED = 400 }; /* bytes of a cell, and of a list, in a message */

typedef enum {
    FAULT_NONE,
    FAULT_TEXT,
    FAULT_TOO_LARGE,
    FAULT_LONG_ROW,  /* a number stands past the last column */
    FAULT_SHORT_ROW, /* among spaces, nothing shows which cell is missing */
    FAULT_SPLIT      /* 0,05 among commas, with no heading to count the columns by */
} Fault;

typedef struct {
    Field field;
    Spelling spelling;
    double value;
    Fault fault;
} Reading;

static bool is_whole_number(Field field)
{
    size_t sign = field.length > 0 && *field.start == '-';
    return field.length > sign && strspn(field.start + sign, "0123456789") >= field.length - sign;
}

static Reading read_cell(const DataFile *file, size_t column, size_t row)
{
    char separator = file->separator;
    FieldCursor cursor = {file->text.bytes + file->rows.items[row].offset, separator, false};
    Reading reading = {.field = {cursor.at, 0}, .value = NAN};
    bool may_be_split = separator == ',' && !file->has_names && !file->has_points;
    Field previous = reading.field;
    size_t count = 0;
    for (Field field; field_next(&cursor, &field); previous = field) {
        if (count++ == column)
            reading.field = field;
        if (may_be_split && is_whole_number(previous) && field.length > 1 && *field.start == '0' &&
            field.start[-1] == ',' && is_whole_number(field))
            reading.fault = FAULT_SPLIT;
        if (count <= file->width || field.length == 0)
            continue;
        /* What follows a word there is a remark beside the table. */
        if (field_read(field, separator, NULL, NULL) == FIELD_NUMBER)
            reading.fault = FAULT_LONG_ROW;
        break;
    }
    FieldKind kind = field_read(reading.field, separator, &reading.spelling, &reading.value);
    if (kind == FIELD_TEXT)
        reading.fault = FAULT_TEXT;
    else if (separator == ' ' && count < file->width)
        reading.fault = FAULT_SHORT_ROW;
    else if (isinf(reading.value))
        reading.fault = FAULT_TOO_LARGE;
    return reading;
}

/* What the numbers that have one reading say of a mark, '.' or ','. */
typedef struct {
    bool as_decimal, as_thousands, is_doubted;
} MarkUse;

/* What to multiply 1.234 or 1,234 by, when it has been read as a decimal; infinity if nothing
 * settles it. The column's own numbers count before the rest of the file. A point is a decimal
 * point unless something speaks against it, and a comma needs something to speak for it. */
static double settle_doubt(const DataFile *file, bool is_comma, const MarkUse uses[2])
{
    MarkUse own = uses[is_comma];
    MarkUse other = uses[!is_comma];
    if (own.as_decimal != own.as_thousands)
        return own.as_decimal ? 1 : 1000;
    if (own.as_decimal || other.as_decimal)
        return INFINITY;
    if (is_comma)
        return !file->has_points && (file->has_commas || file->separator == ';') ? 1 : INFINITY;
    return file->has_commas ? INFINITY : 1;
}

void data_column_read(const DataFile *file, size_t column, double *values)
{
    MarkUse uses[2] = {{0}, {0}};
    bool has_clocks = false;
    for (size_t row = 0; row < file->rows.count; row++) {
        Reading reading = read_cell(file, column, row);
        Spelling spelling = reading.spelling;
        values[row] = reading.fault ? INFINITY : reading.value;
        has_clocks |= spelling.is_clock;
        if (spelling.doubtful)
            uses[spelling.decimal == ','].is_doubted = true;
        else if (spelling.decimal)
            uses[spelling.decimal == ','].as_decimal = true;
        if (spelling.thousands)
            uses[spelling.thousands == ','].as_thousands = true;
    }
    const double scales[2] = {uses[0].is_doubted ? settle_doubt(file, false, uses) : 1,
                              uses[1].is_doubted ? settle_doubt(file, true, uses) : 1};
    for (size_t row = 0; (scales[0] != 1 || scales[1] != 1) && row < file->rows.count; row++) {
        Spelling spelling = read_cell(file, column, row).spelling;
        double scale = spelling.doubtful ? scales[spelling.decimal == ','] : 1;
        values[row] = scale == 1 ? values[row] : round(values[row] * scale);
    }
    /* Dividing keeps 35 cm the same double as 0.35 m. */
    double factor = has_clocks ? 1 : file->columns[column].factor;
    double divisor = round(1 / factor);
    for (size_t row = 0; factor != 1 && !isnan(factor) && row < file->rows.count; row++)
        values[row] = 1 / divisor == factor ? values[row] / divisor : values[row] * factor;
}

bool data_cell_refuse(const DataFile *file, size_t column, size_t row, Error *error)
{
    Reading reading = read_cell(file, column, row);
    Field field = reading.field;
    SourceSpan line = data_row_place(file, row);
    SourceSpan cell = {file->name, line.source, (size_t)(field.start - line.source), field.length};
    int length = field.length < MOST_QUOTED ? (int)field.length : MOST_QUOTED;
    switch (reading.fault) {
    case FAULT_TEXT:
        return error_at(error, cell,
                        "'%.*s' is not a plain number: mend it, or leave the cell blank", length,
                        field.start);
    case FAULT_LONG_ROW:
        return error_at(error, line, "this row has more cells than the %zu columns of the table%s",
                        file->width,
                        file->separator == ',' ? ": is one of its commas a decimal comma?" : "");
    case FAULT_SHORT_ROW:
        return error_at(error, line,
                        "this row has fewer cells than the %zu columns of the table, and spaces "
                        "do not show which is missing: write - for it",
                        file->width);
    case FAULT_SPLIT:
        return error_at(error, line,
                        "this row has two readings, since its commas may be decimal commas: add a "
                        "line of names, or save the file with semicolons or tabs");
    case FAULT_NONE:
    case FAULT_TOO_LARGE: break;
    }
    if (!reading.spelling.doubtful)
        return error_at(error, cell, "this number is too large");
    return error_at(error, cell,
                    "'%.*s' has two readings, since its %s may mark decimals or thousands: save "
                    "the file with decimal points and no marks between thousands",
                    length, field.start, reading.spelling.decimal == ',' ? "comma" : "point");
}

typedef enum { BY_LABEL, BY_NAME, BY_QUANTITY, BY_PLAIN_NAME, BY_ANY_CASE, BY_TIME } Likeness;

static bool is_alike(const DataColumn *column, const char *name, Likeness likeness)
{
    switch (likeness) {
    case BY_LABEL: return strcmp(column->label, name) == 0;
    case BY_NAME: return strcmp(column->name, name) == 0;
    case BY_QUANTITY: return strcmp(column->quantity, name) == 0;
    case BY_ANY_CASE:
        return strcasecmp(column->label, name) == 0 || strcasecmp(column->name, name) == 0 ||
               strcasecmp(column->quantity, name) == 0;
    case BY_TIME: return label_is_time(column->quantity, strlen(column->quantity));
    case BY_PLAIN_NAME: break;
    }
    /* A Greek letter or a prime, as the model language spells it. */
    Text plain = {0};
    inline_plain_name(column->quantity, &plain);
    bool alike = strcmp(text_string(&plain), name) == 0;
    text_destroy(&plain);
    return alike;
}

/* With no name, all are listed. */
static bool list_columns(const DataFile *file, const char *name, Likeness likeness, Error *error)
{
    const char *gap = "";
    for (size_t i = 0; i < file->width; i++) {
        const char *label = file->columns[i].label;
        if (!*label || (name && !is_alike(&file->columns[i], name, likeness)))
            continue;
        if (strlen(error->message) > MOST_OFFERED)
            return error_append(error, ", ...");
        error_append(error, "%s$%zu \"%.*s\"", gap, i + 1, MOST_QUOTED, label);
        gap = ", ";
    }
    return false;
}

static bool find_alike(const DataFile *file, const char *name, Likeness likeness, size_t *column,
                       Error *error)
{
    size_t count = 0;
    *column = NOT_FOUND;
    for (size_t i = file->width; *name && i-- > 0;)
        if (is_alike(&file->columns[i], name, likeness)) {
            *column = i;
            count++;
        }
    if (count <= 1)
        return true;
    error_set(error, "%s has %zu columns called %s; ", file->name, count, name);
    if (likeness == BY_TIME)
        error_append(error, "choose one, as in --match 't = $%zu', from ", *column + 1);
    else
        error_append(error, "write the number or the whole name of one of ");
    return list_columns(file, name, likeness, error);
}

bool data_column_find(const DataFile *file, const char *name, size_t *column, Error *error)
{
    *column = NOT_FOUND;
    for (int likeness = BY_LABEL; likeness <= BY_ANY_CASE && *column == NOT_FOUND; likeness++)
        if (!find_alike(file, name, (Likeness)likeness, column, error))
            return false;
    return true;
}

bool data_time_find(const DataFile *file, size_t *column, Error *error)
{
    if (!find_alike(file, "t or time", BY_TIME, column, error))
        return false;
    if (*column != NOT_FOUND)
        return true;
    error_set(error,
              "%s has no column called t or time: give the time in seconds, as in --match "
              "'t = $1' or 't = $1/1000'",
              file->name);
    return data_columns_offer(file, error);
}

bool data_columns_offer(const DataFile *file, Error *error)
{
    if (!file->has_names)
        return error_append(error, "; its columns have no names, and are $1 to $%zu", file->width);
    error_append(error, "; it has ");
    return list_columns(file, NULL, BY_LABEL, error);
}

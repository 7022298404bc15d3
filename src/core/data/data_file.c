/* Finding the headings and the rows of a table among its titles, comments and summaries. */
#include "core/data/data_file.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/document.h"
#include "core/data/column_labels.h"
#include "core/data/dialect.h"

/* The lines above the table. A record that is not there has no start. */
typedef struct {
    Record last, before; /* the last two that may be headings */
    Record comment;      /* the last one below those */
    const char *body;
} Preamble;

typedef struct {
    DataFile *file;
    Dialect dialect;
    Record names, units;
    Error *error;
} Reader;

static SourceSpan line_place(const DataFile *file, const char *start)
{
    return (SourceSpan){file->name, file->text.bytes, (size_t)(start - file->text.bytes),
                        strcspn(start, "\n")};
}

SourceSpan data_row_place(const DataFile *file, size_t row)
{
    return line_place(file, file->text.bytes + file->rows.items[row].offset);
}

static bool warn(Reader *reader, const Error *warning)
{
    return LIST_ADD(reader->file->warnings, *warning) || error_no_memory(reader->error);
}

static FieldCursor cursor_of(const Reader *reader, Record record)
{
    return (FieldCursor){record.start, reader->file->separator, false};
}

/* The first column of numbers in which the record has text, or NOT_FOUND. */
static size_t first_misfit(const Reader *reader, Record record)
{
    FieldCursor cursor = cursor_of(reader, record);
    Field field;
    for (size_t i = 0; record.texts && i < DATA_COLUMN_LIMIT && field_next(&cursor, &field); i++)
        if (reader->dialect.numeric[i] &&
            field_read(field, cursor.separator, NULL, NULL) == FIELD_TEXT)
            return i;
    return NOT_FOUND;
}

/* Whether there is one field of the record for each column. */
static bool fits_as_heading(const Reader *reader, Record record)
{
    const Dialect *dialect = &reader->dialect;
    return record.start && record.count >= dialect->extent && record.extent <= dialect->most &&
           (reader->file->separator != ' ' || record.count == dialect->count);
}

/* Whether it has no number, or a word where the first numbers stand, as "Mean,0.5" has. */
static bool is_labelled(const Reader *reader, Record record)
{
    size_t first = 0;
    while (first + 1 < DATA_COLUMN_LIMIT && !reader->dialect.numeric[first])
        first++;
    return record.numbers == 0 || first_misfit(reader, record) == first;
}

/* A heading has no number, unless it starts with the time, as "t,1,2" does. */
static bool is_wordy(const Reader *reader, Record record)
{
    FieldCursor cursor = cursor_of(reader, record);
    Field first;
    field_next(&cursor, &first);
    return record.numbers == 0 || label_is_time(first.start, first.length);
}

static bool may_be_row(const Reader *reader, Record record, Record heading)
{
    bool is_as_wide = record.count == reader->dialect.count;
    return record.numbers > 0 &&
           (fits_as_heading(reader, heading) ||
            (is_as_wide && (record.numbers >= 2 || !is_labelled(reader, record))));
}

/* The table starts at its first sound row. If lines with numbers lie between that and a heading,
 * they are rows too, so that a slip in the first row is reported and not passed over. */
static Preamble find_preamble(const Reader *reader)
{
    Preamble preamble = {0};
    const char *under_words = NULL;
    for (const char *at = reader->file->text.bytes; *at && !preamble.body;) {
        Record record = record_scan(at, reader->file->separator);
        bool is_sound = record.numbers > 0 && first_misfit(reader, record) == NOT_FOUND;
        if (record.is_comment) {
            preamble.comment = record;
        } else if (is_sound && record.numbers >= 2 && 2 * record.count > reader->dialect.count) {
            preamble.body = under_words ? under_words : at;
        } else if (!record_is_empty(record) && is_wordy(reader, record)) {
            preamble = (Preamble){.last = record, .before = preamble.last};
            under_words = NULL;
        } else if (!under_words && may_be_row(reader, record, preamble.last)) {
            under_words = at;
        }
        at = record.next;
    }
    return preamble;
}

static bool is_row_of_units(const Reader *reader, Record record)
{
    FieldCursor cursor = cursor_of(reader, record);
    bool surely = false, all_plain = true, has_blank = false;
    for (Field field; field_next(&cursor, &field);) {
        if (label_is_time(field.start, field.length))
            return false;
        surely |= label_is_surely_unit(field);
        has_blank |= field.length == 0;
        all_plain &= field.length == 0 || label_is_plain_unit(field);
    }
    return surely || (all_plain && has_blank);
}

/* "# t x y" names the columns if it has a word for each. */
static Record comment_as_heading(const Reader *reader, Record comment, char *separator)
{
    const char *words = comment.start + strspn(comment.start, " #%/");
    const char separators[] = {reader->file->separator, ' ', ','};
    for (size_t s = 0; s < COUNT(separators); s++) {
        Record record = record_scan(words, separators[s]);
        if (record.numbers == 0 && record.texts >= 2 && record.count == reader->dialect.count) {
            *separator = separators[s];
            return record;
        }
    }
    return (Record){0};
}

/* Which names go with which columns is unknown, so none is used. Among commas, too few names are
 * the sign of decimal commas, which would make every number wrong. */
static bool doubt_heading(Reader *reader, Record heading)
{
    const DataFile *file = reader->file;
    size_t columns = reader->dialect.extent;
    Error doubt;
    error_at(&doubt, line_place(file, heading.start), "this line has %zu names for %zu columns",
             heading.extent, columns);
    if (file->separator == ',' && heading.extent < columns && !reader->dialect.has_points) {
        *reader->error = doubt;
        return error_append(reader->error, ": if its numbers have decimal commas, save the file "
                                           "with semicolons or tabs between the columns");
    }
    error_append(&doubt, ", so they go by number alone, $1 to $%zu, and no unit is converted",
                 columns);
    return warn(reader, &doubt);
}

static bool read_labels(Reader *reader, Record record, char separator,
                        bool (*read)(Field, Arena *, DataColumn *))
{
    DataFile *file = reader->file;
    FieldCursor cursor = {record.start, separator, !record.start};
    Field field;
    for (size_t i = 0; i < file->width && field_next(&cursor, &field); i++)
        if (!read(field, &file->arena, &file->columns[i]))
            return error_no_memory(reader->error);
    return true;
}

static bool read_heading(Reader *reader, Preamble preamble)
{
    DataFile *file = reader->file;
    Record names = preamble.last;
    char separator = file->separator;
    if (names.start && fits_as_heading(reader, preamble.before) && preamble.before.texts >= 2 &&
        is_row_of_units(reader, names)) {
        reader->units = names;
        names = preamble.before;
        if (separator == ' ' && !fits_as_heading(reader, reader->units))
            return error_at(reader->error, line_place(file, reader->units.start),
                            "this line has %zu units for %zu columns: write - for none",
                            reader->units.count, reader->dialect.count);
    }
    if (fits_as_heading(reader, names) && preamble.comment.start && !reader->units.start) {
        const char *words = preamble.comment.start + strspn(preamble.comment.start, " #%/");
        Record below = record_scan(words, separator);
        if (below.count == names.count && is_row_of_units(reader, below))
            reader->units = below;
    }
    if (fits_as_heading(reader, names))
        reader->names = names;
    else if (preamble.comment.start)
        reader->names = comment_as_heading(reader, preamble.comment, &separator);
    if (!reader->names.start && names.texts >= 2 && !doubt_heading(reader, names))
        return false;

    file->has_names = reader->names.start != NULL;
    file->width = file->has_names ? reader->names.count : reader->dialect.count;
    if (file->width > DATA_COLUMN_LIMIT)
        return error_set(reader->error, "%s has more than the limit of %d columns", file->name,
                         DATA_COLUMN_LIMIT);
    file->columns = arena_alloc(&file->arena, file->width * sizeof *file->columns);
    if (!file->columns)
        return error_no_memory(reader->error);
    for (size_t i = 0; i < file->width; i++)
        file->columns[i] = (DataColumn){"", "", "", "", .factor = 1};
    return read_labels(reader, reader->names, separator, label_read) &&
           read_labels(reader, reader->units, file->separator, label_read_unit);
}

static bool repeats(Record record, Record heading)
{
    size_t length = record.numbers == heading.numbers ? strcspn(record.start, "\n") : 0;
    return heading.start && length > 0 && strncmp(record.start, heading.start, length) == 0 &&
           (heading.start[length] == '\n');
}

static bool drop_footer(Reader *reader, size_t kept)
{
    DataFile *file = reader->file;
    Error warning = {0};
    if (kept < file->rows.count)
        error_at(&warning, data_row_place(file, kept),
                 "the table ends above this line, and the rest is left out");
    if (kept == file->rows.count && kept > 0) {
        const char *last = file->text.bytes + file->rows.items[kept - 1].offset;
        Record record = record_scan(last, file->separator);
        if (record.next[-1] != '\n' && record.count < reader->dialect.count)
            error_at(&warning, line_place(file, last), "the last line is cut short, and left out");
        kept -= warning.message[0] != '\0';
    }
    file->rows.count = kept;
    return !warning.message[0] || warn(reader, &warning);
}

static bool read_rows(Reader *reader, const char *body)
{
    DataFile *file = reader->file;
    const char *counted = file->text.bytes;
    uint32_t line = 1;
    size_t kept = 0;
    for (const char *at = body; *at;) {
        Record record = record_scan(at, file->separator);
        at = record.next;
        if (record_is_empty(record) || repeats(record, reader->names) ||
            repeats(record, reader->units))
            continue;
        for (; counted < record.start; counted++)
            line += *counted == '\n';
        if (!LIST_ADD(file->rows, (DataRow){(uint32_t)(record.start - file->text.bytes), line}))
            return error_no_memory(reader->error);
        kept = is_labelled(reader, record) ? kept : file->rows.count;
    }
    return drop_footer(reader, kept);
}

static bool find_table(DataFile *file, const char *name, Error *error)
{
    file->name = arena_string(&file->arena, name, strlen(name));
    if (!file->name)
        return error_no_memory(error);
    Reader reader = {.file = file, .error = error};
    file->separator = dialect_find_separator(text_string(&file->text));
    if (file->separator && !dialect_survey(file->text.bytes, file->separator, &reader.dialect))
        return error_no_memory(error);
    Preamble preamble = file->separator ? find_preamble(&reader) : (Preamble){0};
    if (!preamble.body)
        return error_set(error,
                         "%s has no table: no line has two plain numbers with a comma, a "
                         "semicolon, a tab or spaces between them",
                         name);
    file->has_points = reader.dialect.has_points;
    file->has_commas = reader.dialect.has_commas;
    return read_heading(&reader, preamble) && read_rows(&reader, preamble.body);
}

bool data_file_read(DataFile *file, const char *path, Error *error)
{
    return document_read_within(path, DATA_SIZE_LIMIT, &file->text, error) &&
           find_table(file, strcmp(path, "-") == 0 ? "the input" : path, error);
}

bool data_file_parse(DataFile *file, const char *name, const char *bytes, size_t length,
                     Error *error)
{
    return document_decode_within(name, bytes, length, DATA_SIZE_LIMIT, &file->text, error) &&
           find_table(file, name, error);
}

void data_file_destroy(DataFile *file)
{
    arena_destroy(&file->arena);
    text_destroy(&file->text);
    free(file->rows.items);
    free(file->warnings.items);
    *file = (DataFile){0};
}

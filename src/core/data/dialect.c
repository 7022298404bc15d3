#include "core/data/dialect.h"

#include <stdlib.h>
#include <string.h>

static bool starts_comment(const char *line, char separator)
{
    line += strspn(line, " ");
    if (*line != '#')
        return *line == '%' || strncmp(line, "//", 2) == 0;
    FieldCursor cursor = {.at = line, .separator = separator};
    Field first;
    field_next(&cursor, &first);
    return field_read(first, separator, NULL, NULL) != FIELD_BLANK; /* as #N/A is */
}

Record record_scan(const char *start, char separator)
{
    Record record = {.start = start, .is_comment = starts_comment(start, separator)};
    FieldCursor cursor = {start, separator, record.is_comment};
    for (Field field; field_next(&cursor, &field);) {
        FieldKind kind = field_read(field, separator, NULL, NULL);
        record.count++;
        record.extent = field.length ? record.count : record.extent;
        record.numbers += kind == FIELD_NUMBER;
        record.texts += kind == FIELD_TEXT;
    }
    record.next = cursor.at + strcspn(cursor.at, "\n");
    record.next += *record.next == '\n';
    return record;
}

/* Whether it looks like numbers that another separator would part, as "04;6" and "0," do. */
static bool is_run_of_numbers(Field field)
{
    bool has_separator = false;
    for (size_t i = 0; i < field.length; i++) {
        bool separates = strchr(",;| \t", field.start[i]) != NULL;
        if (!separates && !strchr("0123456789.+-eE", field.start[i]))
            return false;
        has_separator |= separates;
    }
    return has_separator;
}

static bool splits_well(Record record, char separator)
{
    FieldCursor cursor = {record.start, separator, false};
    bool well = record.count >= 2 && record.numbers > 0;
    for (Field field; well && record.texts > 0 && field_next(&cursor, &field);)
        well = field_read(field, separator, NULL, NULL) != FIELD_TEXT || !is_run_of_numbers(field);
    return well;
}

/* The earlier of these are less often anything else: a comma may be a decimal mark, and spaces
 * stand in names. So the first wins that splits over half as many lines as the best does. */
char dialect_find_separator(const char *text)
{
    static const char separators[] = {'\t', ';', '|', ',', ' '};
    size_t votes[COUNT(separators)] = {0};
    size_t most = 0;
    for (size_t s = 0; s < COUNT(separators); s++) {
        const char *at = text;
        for (size_t seen = 0; *at && seen < DIALECT_SAMPLE_LINES;) {
            Record record = record_scan(at, separators[s]);
            seen += !record_is_empty(record);
            votes[s] += splits_well(record, separators[s]);
            at = record.next;
        }
        most = votes[s] > most ? votes[s] : most;
    }
    for (size_t s = 0; s < COUNT(separators); s++)
        if (2 * votes[s] > most)
            return separators[s];
    return '\0';
}

typedef struct {
    size_t counts[DATA_COLUMN_LIMIT + 2], extents[DATA_COLUMN_LIMIT + 2];
    long lead[DATA_COLUMN_LIMIT]; /* of numbers over text */
} Tally;

static size_t capped(size_t count)
{
    return count > DATA_COLUMN_LIMIT ? DATA_COLUMN_LIMIT + 1 : count;
}

static size_t commonest(const size_t counts[DATA_COLUMN_LIMIT + 2])
{
    size_t best = 0;
    for (size_t i = 1; i < DATA_COLUMN_LIMIT + 2; i++)
        best = counts[i] >= counts[best] ? i : best;
    return best;
}

static void tally_record(Record record, char separator, Tally *tally, Dialect *dialect)
{
    tally->counts[capped(record.count)]++;
    tally->extents[capped(record.extent)]++;
    dialect->most = record.count > dialect->most ? record.count : dialect->most;
    FieldCursor cursor = {record.start, separator, false};
    Field field;
    /* A preamble's "version,1.2" says nothing of the table. */
    for (size_t i = 0; record.numbers >= 2 && i < DATA_COLUMN_LIMIT && field_next(&cursor, &field);
         i++) {
        Spelling spelling;
        FieldKind kind = field_read(field, separator, &spelling, NULL);
        tally->lead[i] += (kind == FIELD_NUMBER) - (kind == FIELD_TEXT);
        dialect->has_points |= !spelling.doubtful && spelling.decimal == '.';
        dialect->has_commas |= !spelling.doubtful && spelling.decimal == ',';
    }
}

bool dialect_survey(const char *text, char separator, Dialect *dialect)
{
    Tally *tally = calloc(1, sizeof *tally);
    if (!tally)
        return false;
    *dialect = (Dialect){0};
    for (size_t seen = 0; *text && seen < DIALECT_SAMPLE_LINES;) {
        Record record = record_scan(text, separator);
        if (record.numbers > 0 && record.count >= 2) {
            tally_record(record, separator, tally, dialect);
            seen++;
        }
        text = record.next;
    }
    dialect->count = commonest(tally->counts);
    dialect->extent = commonest(tally->extents);
    for (size_t i = 0; i < DATA_COLUMN_LIMIT; i++)
        dialect->numeric[i] = tally->lead[i] > 0;
    free(tally);
    return true;
}

/* What the first lines of a table show of its habits. For data/ only. */
#pragma once

#include "core/data/data_file.h"
#include "core/data/fields.h"

/* Enough to outvote any preamble. */
enum { DIALECT_SAMPLE_LINES = 500 };

/* What one record holds. */
typedef struct {
    const char *start, *next;
    size_t count;  /* of fields */
    size_t extent; /* the same, without the empty ones at its end */
    size_t numbers, texts;
    bool is_comment;
} Record;

Record record_scan(const char *start, char separator);

static inline bool record_is_empty(Record record)
{
    return record.is_comment || record.numbers + record.texts == 0;
}

/* The separator of a table, or 0 if it has no two columns with a number. */
char dialect_find_separator(const char *text);

typedef struct {
    size_t count;                    /* the commonest number of fields in a record with numbers */
    size_t most;                     /* and the greatest */
    size_t extent;                   /* the commonest extent */
    bool numeric[DATA_COLUMN_LIMIT]; /* whether a column has more numbers than text */
    bool has_points, has_commas;     /* as decimal marks beyond doubt */
} Dialect;

/* False if memory ran out. */
bool dialect_survey(const char *text, char separator, Dialect *dialect);

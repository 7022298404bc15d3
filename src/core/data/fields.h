/* The cells of a line of delimited text, and the numbers that they spell. For data/ only. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Without its quotes and the space around it. It points into the text. */
typedef struct {
    const char *start;
    size_t length;
} Field;

/* Goes through one record: a line, or several if a quoted cell spans them. Start it with
 * {.at = line, .separator = ...}; a separator of ' ' stands for any run of spaces and tabs. */
typedef struct {
    const char *at; /* once it is done, at the record's newline or the end of the text */
    char separator;
    bool done;
} FieldCursor;

bool field_next(FieldCursor *cursor, Field *field);

typedef enum {
    FIELD_BLANK, /* empty, or a word for a missing value such as NaN */
    FIELD_NUMBER,
    FIELD_TEXT
} FieldKind;

/* How a number is spelled. Each mark is '.', ',' or 0. */
typedef struct {
    char decimal, thousands;
    bool doubtful; /* as 1,234 is: its one mark, taken as the decimal, may mark thousands */
    bool is_clock; /* as 1:02.5 is, in seconds */
} Spelling;

/* Each of `spelling` and `value` may be NULL. A value may overflow to infinity. */
FieldKind field_read(Field field, char separator, Spelling *spelling, double *value);

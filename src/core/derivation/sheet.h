/* A derivation laid out line by line, for a page or a screen. */
#pragma once

#include "core/algebra/textbook/notation.h"
#include "core/derivation/readings.h"

typedef enum { LINE_HEADING, LINE_REMARK, LINE_FORMULA } LineKind;

typedef struct {
    LineKind kind;
    const char *text;    /* a formula is in the notation, and unbroken; the rest are plain words */
    const char *symbol;  /* of the quantity that `value` is of */
    const double *value; /* among the readings; may be NULL */
} Line;

typedef struct {
    Arena arena;
    LIST(Line) lines;
} Sheet;

/* For any notation but Python. `readings` may be NULL. Destroy the sheet even after a failure,
 * which means that memory ran out. */
bool sheet_init(Sheet *sheet, const Derivation *derivation, Notation notation,
                const Readings *readings);
void sheet_destroy(Sheet *sheet);

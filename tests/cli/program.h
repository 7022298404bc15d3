/* Runs the real program with no terminal, and reads its CSV. */
#pragma once

#include "core/base/text.h"
#include "support/suite.h"

/* Valid until the next call of `pendula`, `pendula_on` or `shell`; nothing needs freeing. */
typedef struct {
    int status; /* or minus the signal */
    const char *out, *err;
} Result;

/* Runs a line by /bin/sh, in a scratch folder that lasts for the test, with the pendula under test
 * first on PATH and no setting of the user's. Fails the test if a sanitizer complains. */
Result shell(const char *format, ...) PRINTF_LIKE(1, 2);

/* As in pendula("run pendulum theta=%g --time 1", angle). */
Result pendula(const char *format, ...) PRINTF_LIKE(1, 2);

/* The same with a model's text in the file model.mech: pendula_on(text, "run model.mech"). */
Result pendula_on(const char *model, const char *format, ...) PRINTF_LIKE(2, 3);

/* A table with rows of equal length and no nan or inf; anything else fails the test. It lasts as
 * long as the test. */
typedef struct {
    size_t rows, columns;
    const char *header;  /* the first line */
    const char **fields; /* the names, and then row by row */
} Csv;

Csv csv_parse(const char *text);

/* Of a run that must have succeeded. */
Csv csv_of(Result result);

/* The last column of that name. A number is nan if its cell is empty. */
const char *csv_text(Csv csv, size_t row, const char *name);
double csv_number(Csv csv, size_t row, const char *name);

/* An expression or a condition on the columns of a data file, in the model language. A column is
 * its name, its name in double quotes, or $1, $2, ...; $0 is the number of the line. */
#pragma once

#include "core/algebra/formula.h"
#include "core/data/data_file.h"

typedef struct {
    size_t column;  /* NOT_FOUND for $0 */
    double *values; /* by row; NULL for $0 */
} DataInput;

/* Zeroed it is empty. The file and the text must outlive it. */
typedef struct {
    const DataFile *file;
    const char *text;
    Arena arena;
    LIST(DataInput) inputs;
    Formula formula;
    enum { DATA_VALUE, DATA_EQUATION, DATA_INEQUALITY } kind;
    double *scratch;
} DataExpression;

/* Adds a note for each unit that is converted or not known, unless `notes` has it already. Destroy
 * the expression whether or not these succeed. */
bool data_expression_parse(DataExpression *expression, const DataFile *file, const char *text,
                           Warnings *notes, Error *error);

/* "A = B" or "A < B". Its value is 1 where it holds, and else 0. */
bool data_condition_parse(DataExpression *expression, const DataFile *file, const char *text,
                          Warnings *notes, Error *error);

void data_expression_destroy(DataExpression *expression);

/* Gives nan if a cell that it needs is blank. Fails if one cannot be read, or there is no value. */
bool data_expression_value(DataExpression *expression, size_t row, double *value, Error *error);

/* The dimension of a column that stands alone; that of anything else is unknown. */
Dimension data_expression_dimension(const DataExpression *expression);

/* The first '=' that stands by itself, outside quotes and brackets; or NULL. */
const char *find_equals_sign(const char *text);

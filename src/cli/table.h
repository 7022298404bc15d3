/* The answer of a measuring command: the swept values, then the instrument's columns. */
#pragma once

#include "core/study/sweep.h"

typedef struct {
    LIST(Heading) headings;
    ParameterGrid grid;
    Arena names;
} Table;

/* The task, a sample of those to come, must outlive the table. */
void table_init(Table *table, const ParameterGrid *grid, const Sim *sim, const Task *task);
void table_destroy(Table *table);

/* CSV. A row of NULL, like any cell that is not finite, is left empty. */
void table_add_header(const Table *table, Text *out);
void table_add_row(const Table *table, const double *swept, const double *row, Text *out);

/* The same row as the bytes of its doubles, to be plotted. */
void table_pack_row(const Table *table, const double *swept, const double *row, Text *out);

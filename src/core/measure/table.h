/* Results: named columns of numbers. CSV, charts, searches and the lab all read this. */
#pragma once

#include "core/system/columns.h"

/* A cell that is not finite is empty. */
typedef struct {
    Column column;
    const char *const *words; /* if set, the cell is an index into these */
    size_t word_count;        /* if not 0, a table copies the list, though not the words */
} Heading;

/* Zeroed it is empty. Rows that are passed on as they come need only its headings. */
typedef struct {
    LIST(Heading) headings;
    LIST(double) cells; /* row by row */
    Arena names;
} Table;

void table_destroy(Table *table);

/* These are false if memory ran out. The headings come first; their names and units are copied. */
bool table_add_heading(Table *table, Heading heading);
bool table_add_column(Table *table, const char *name, Unit unit);
bool table_add_rows(Table *table, const void *cells, size_t row_count);

size_t table_width(const Table *table);
size_t table_row_count(const Table *table);
const Column *table_column(const Table *table, size_t column);
const double *table_row(const Table *table, size_t row);

/* The last column of that name, or NOT_FOUND. */
size_t table_find(const Table *table, const char *name);

/* CSV: the header, and one cell with the comma or newline after it. */
void table_write_header(const Table *table, Text *out);
void table_write_cell(const Table *table, size_t column, double cell, Text *out);

/* A table of measurements, as lab software, a spreadsheet or a person writes it. Opening it finds
 * the separator, the headings and the rows. Numbers are read a column at a time, so what stands in
 * a column that nobody uses does no harm. Whatever has two readings is refused, with its line. */
#pragma once

#include "core/base/error.h"
#include "core/language/units.h"

enum { DATA_SIZE_LIMIT = 64 << 20, DATA_COLUMN_LIMIT = 2000 };

/* For the heading "Cart:Position (cm) Run 2". Any of the strings may be empty. */
typedef struct {
    const char *label;    /* all of it */
    const char *name;     /* Cart:Position Run 2 */
    const char *quantity; /* Position */
    const char *unit;     /* cm */
    double factor;        /* 0.01, from the unit to SI; nan if the unit is not known */
    Dimension dimension;  /* length */
} DataColumn;

typedef struct {
    uint32_t offset, line;
} DataRow;

/* Zeroed it is empty. Others only read it. */
typedef struct {
    Arena arena;
    const char *name;
    Text text;
    char separator;
    bool has_points, has_commas; /* as what can only be a decimal mark, in the first rows */
    bool has_names;
    size_t width;
    DataColumn *columns;
    LIST(DataRow) rows;
    Warnings warnings; /* of lines that were left out, or not understood */
} DataFile;

/* "-" is standard input. Destroy the file whether or not these succeed. */
bool data_file_read(DataFile *file, const char *path, Error *error);
bool data_file_parse(DataFile *file, const char *name, const char *bytes, size_t length,
                     Error *error);
void data_file_destroy(DataFile *file);

SourceSpan data_row_place(const DataFile *file, size_t row);

/* Fills in a value for each row: in SI if the unit is known, nan for a blank cell, and infinity
 * for one that cannot be read. */
void data_column_read(const DataFile *file, size_t column, double *values);

/* Says why such a cell cannot be read. Returns false. */
bool data_cell_refuse(const DataFile *file, size_t column, size_t row, Error *error);

/* Finds a column by its label, name or quantity, in that order, and then in any case. Gives
 * NOT_FOUND if there is none; it is an error if there are several. */
bool data_column_find(const DataFile *file, const char *name, size_t *column, Error *error);

/* Finds the column called t or time, which must be there. */
bool data_time_find(const DataFile *file, size_t *column, Error *error);

/* Appends what the columns are called. Returns false. */
bool data_columns_offer(const DataFile *file, Error *error);

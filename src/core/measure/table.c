#include "core/measure/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/csv.h"

void table_destroy(Table *table)
{
    free(table->headings.items);
    free(table->cells.items);
    arena_destroy(&table->names);
    *table = (Table){0};
}

bool table_add_heading(Table *table, Heading heading)
{
    const char *name = heading.column.name;
    heading.column.name = arena_string(&table->names, name, strlen(name));
    if (heading.word_count > 0) {
        size_t bytes = heading.word_count * sizeof *heading.words;
        void *copy = arena_alloc(&table->names, bytes);
        if (!copy)
            return false;
        heading.words = memcpy(copy, heading.words, bytes);
    }
    const char *unit = heading.column.unit.name ? heading.column.unit.name : "";
    heading.column.unit.name = arena_string(&table->names, unit, strlen(unit));
    return heading.column.name && heading.column.unit.name && LIST_ADD(table->headings, heading);
}

bool table_add_column(Table *table, const char *name, Unit unit)
{
    return table_add_heading(table, (Heading){.column = {name, COLUMN_WATCH, .unit = unit}});
}

bool table_add_rows(Table *table, const void *cells, size_t row_count)
{
    size_t count = row_count * table_width(table);
    if (count == 0)
        return true;
    if (!array_reserve(&table->cells.items, &table->cells.capacity, table->cells.count + count,
                       sizeof(double)))
        return false;
    memcpy(table->cells.items + table->cells.count, cells, count * sizeof(double));
    table->cells.count += count;
    return true;
}

size_t table_width(const Table *table)
{
    return table->headings.count;
}

size_t table_row_count(const Table *table)
{
    return table_width(table) > 0 ? table->cells.count / table_width(table) : 0;
}

const Column *table_column(const Table *table, size_t column)
{
    return &table->headings.items[column].column;
}

const double *table_row(const Table *table, size_t row)
{
    return table->cells.items + row * table_width(table);
}

size_t table_find(const Table *table, const char *name)
{
    for (size_t i = table_width(table); i-- > 0;)
        if (strcmp(table_column(table, i)->name, name) == 0)
            return i;
    return NOT_FOUND;
}

void table_write_header(const Table *table, Text *out)
{
    for (size_t i = 0; i < table_width(table); i++)
        csv_add_word(out, table_column(table, i)->name, i, table_width(table));
}

void table_write_cell(const Table *table, size_t column, double cell, Text *out)
{
    const char *const *words = table->headings.items[column].words;
    if (isfinite(cell) && words)
        csv_add_word(out, words[(size_t)cell], column, table_width(table));
    else
        csv_add_number(out, cell, column, table_width(table));
}

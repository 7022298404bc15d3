#include "cli/table.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/csv.h"
#include "draw/must.h"

void table_init(Table *table, const ParameterGrid *grid, const Sim *sim, const Task *task)
{
    *table = (Table){.grid = *grid};
    Text name = {0};
    for (size_t i = 0; i < grid->count; i++) {
        SettingKey key = grid->ranges[i].key;
        text_clear(&name);
        setup_key_name(sim_setup(sim), key, &name);
        Column column = {must(arena_string(&table->names, text_string(&name), name.length)),
                         COLUMN_WATCH, sim_system(sim)->model->settings.items[key.setting].unit,
                         false, EXPR_ZERO};
        must_succeed(LIST_ADD(table->headings, (Heading){.column = column}));
    }
    text_destroy(&name);
    for (size_t i = 0; i < task->headings.count; i++)
        must_succeed(LIST_ADD(table->headings, task->headings.items[i]));
}

void table_destroy(Table *table)
{
    free(table->headings.items);
    arena_destroy(&table->names);
}

void table_add_header(const Table *table, Text *out)
{
    for (size_t i = 0; i < table->headings.count; i++)
        csv_add_word(out, table->headings.items[i].column.name, i, table->headings.count);
}

static double cell_of(const Table *table, const double *swept, const double *row, size_t column)
{
    size_t first = table->grid.count;
    return column < first ? swept[column] : row ? row[column - first] : NAN;
}

void table_add_row(const Table *table, const double *swept, const double *row, Text *out)
{
    size_t width = table->headings.count;
    for (size_t i = 0; i < width; i++) {
        double cell = cell_of(table, swept, row, i);
        const char *const *words = table->headings.items[i].words;
        if (isfinite(cell) && words)
            csv_add_word(out, words[(size_t)cell], i, width);
        else
            csv_add_number(out, cell, i, width);
    }
}

void table_pack_row(const Table *table, const double *swept, const double *row, Text *out)
{
    for (size_t i = 0; i < table->headings.count; i++) {
        double cell = cell_of(table, swept, row, i);
        text_add_bytes(out, (const char *)&cell, sizeof cell);
    }
}

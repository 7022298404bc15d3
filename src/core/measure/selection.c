#include "core/measure/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/measure/observable.h"

struct Selector {
    RowChoice rows;
    bool instants, has_row;
    size_t own_count, kept_count; /* of the instrument's columns */
    LIST(Observable *) observables;
    Table known, table;  /* the columns that expressions may use, and those that are given */
    double *cells, *row; /* a row of each */
};

/* At an instant, the sim's columns are left to the sim: there x also has a rate, x'. */
static bool add_own_columns(Selector *selector, const Sim *sim, RowSource source)
{
    for (size_t i = 0; i < selector->own_count; i++) {
        Heading heading = source.table->headings.items[i];
        if (i < selector->kept_count && !table_add_heading(&selector->table, heading))
            return false;
        size_t column = i < sim_column_count(sim) ? i : 0;
        if (source.instants && (strcmp(sim_columns(sim)[column].name, heading.column.name) == 0 ||
                                heading.column.role != COLUMN_WATCH))
            heading.column.name = "";
        if (!table_add_heading(&selector->known, heading))
            return false;
    }
    return true;
}

static bool add_chosen_column(Selector *selector, const Sim *sim, ChosenColumn chosen, Error *error)
{
    Observable *observable = observable_parse(sim, &selector->known, chosen.text, error);
    if (!observable)
        return false;
    if (!LIST_ADD(selector->observables, observable)) {
        observable_free(observable);
        return error_no_memory(error);
    }
    Heading heading = observable_heading(observable);
    heading.column.name = chosen.name;
    bool added = table_add_heading(&selector->table, heading);
    if (strcmp(chosen.name, chosen.text) == 0) /* it brings no new name */
        heading.column.name = "";
    return (added && table_add_heading(&selector->known, heading)) || error_no_memory(error);
}

static bool build(Selector *selector, const Selection *selection, const Sim *sim, RowSource source,
                  Error *error)
{
    selector->rows = selection->rows;
    selector->instants = source.instants;
    selector->own_count = table_width(source.table);
    selector->kept_count = selection->replaces ? 0 : selector->own_count - source.optional;
    if (!add_own_columns(selector, sim, source))
        return error_no_memory(error);
    for (size_t i = 0; i < selection->count; i++)
        if (!add_chosen_column(selector, sim, selection->columns[i], error))
            return false;
    selector->cells = array_new(table_width(&selector->known), sizeof(double));
    selector->row = array_new(table_width(&selector->table), sizeof(double));
    return (selector->cells && selector->row) || error_no_memory(error);
}

Selector *selector_new(const Selection *selection, const Sim *sim, RowSource source, Error *error)
{
    Selector *selector = calloc(1, sizeof *selector);
    if (selector ? build(selector, selection, sim, source, error) : error_no_memory(error))
        return selector;
    selector_free(selector);
    return NULL;
}

void selector_free(Selector *selector)
{
    if (!selector)
        return;
    for (size_t i = 0; i < selector->observables.count; i++)
        observable_free(selector->observables.items[i]);
    free(selector->observables.items);
    table_destroy(&selector->known);
    table_destroy(&selector->table);
    free(selector->cells);
    free(selector->row);
    free(selector);
}

const Table *selector_table(const Selector *selector)
{
    return &selector->table;
}

void selector_begin(Selector *selector, const Sim *sim)
{
    selector->has_row = false;
    for (size_t i = 0; !selector->instants && i < selector->observables.count; i++)
        observable_sample(selector->observables.items[i], sim);
}

const double *selector_take(Selector *selector, const Sim *sim, const double *row)
{
    if (selector_is_full(selector))
        return NULL;
    selector->has_row = true;
    memcpy(selector->cells, row, selector->own_count * sizeof *row);
    memcpy(selector->row, row, selector->kept_count * sizeof *row);
    for (size_t i = 0; i < selector->observables.count; i++) {
        Observable *observable = selector->observables.items[i];
        if (selector->instants)
            observable_sample(observable, sim);
        if (selector->instants && isnan(row[0]))
            observable_drop_motion(observable);
        selector->row[selector->kept_count + i] = selector->cells[selector->own_count + i] =
            observable_value(observable, selector->cells);
    }
    return selector->rows == ROWS_ALL ? selector->row : NULL;
}

const double *selector_finish(Selector *selector)
{
    for (size_t i = 0; !selector->has_row && i < table_width(&selector->table); i++)
        selector->row[i] = NAN;
    return selector->rows == ROWS_ALL ? NULL : selector->row;
}

bool selector_is_full(const Selector *selector)
{
    return selector->rows == ROWS_FIRST && selector->has_row;
}

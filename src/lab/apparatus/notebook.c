#include "lab/apparatus/notebook.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "draw/must.h"
#include "draw/number.h"

enum { WRITTEN_DIGITS = 7 };

void notebook_destroy(Notebook *notebook)
{
    free(notebook->notes.items);
    text_destroy(&notebook->up);
    text_destroy(&notebook->across);
    *notebook = (Notebook){0};
}

/* The same name may come from another system in another unit, or as another kind of thing. */
static size_t column_for(Notebook *notebook, Measurement measurement, bool setting)
{
    Measurements *columns = &notebook->columns;
    size_t column, length = strlen(measurement.name);
    for (int tries = 1; (column = measurements_find(columns, measurement.name)) != NOT_FOUND;
         tries++) {
        bool same_kind = notebook->is_setting[column] == setting;
        if (same_kind && strcmp(columns->items[column].unit, measurement.unit) == 0)
            return column;
        if (tries == MOST_MEASUREMENTS)
            return NOT_FOUND;
        snprintf(measurement.name + length, sizeof measurement.name - length,
                 tries == 1 && !same_kind && !setting ? "_now" : "_%d", tries + 1);
    }
    if (columns->count == MOST_MEASUREMENTS)
        return NOT_FOUND;
    notebook->is_setting[columns->count] = setting;
    columns->items[columns->count] = measurement;
    return columns->count++;
}

bool notebook_add(Notebook *notebook, const Measurements *settings, const Measurements *readings,
                  const char *featured, Error *error)
{
    if (notebook->notes.count == MOST_NOTES)
        return error_set(error, "the notebook is full, at %d rows", MOST_NOTES);
    Note note = {0};
    for (size_t i = 0; i < MOST_MEASUREMENTS; i++)
        note.values[i] = NAN;
    for (size_t i = 0; i < settings->count + readings->count; i++) {
        bool setting = i < settings->count;
        Measurement measurement =
            setting ? settings->items[i] : readings->items[i - settings->count];
        size_t column = column_for(notebook, measurement, setting);
        if (column == NOT_FOUND)
            return error_set(error, "the notebook is full, at %d quantities", MOST_MEASUREMENTS);
        note.values[column] = measurement.value;
        if (setting && strcmp(measurement.name, featured) == 0)
            notebook->featured = column + 1;
    }
    must_succeed(LIST_ADD(notebook->notes, note));
    return true;
}

void notebook_turn_page(Notebook *notebook)
{
    notebook->page = notebook->notes.count;
    text_clear(&notebook->up);
    text_clear(&notebook->across);
    notebook->fitted = false;
}

size_t notebook_rows(const Notebook *notebook)
{
    size_t rows = 0;
    for (size_t i = notebook->page; i < notebook->notes.count; i++)
        rows += !notebook->notes.items[i].struck;
    return rows;
}

/* 0 if the column is empty, 1 if it has one value throughout, and else 2. */
static int variety_of(const Notebook *notebook, size_t first, size_t column)
{
    double seen = NAN;
    for (size_t i = first; i < notebook->notes.count; i++) {
        double value = notebook->notes.items[i].values[column];
        if (!isnan(value) && !isnan(seen) && value != seen)
            return 2;
        seen = isnan(value) ? seen : value;
    }
    return !isnan(seen);
}

size_t notebook_shown_columns(const Notebook *notebook, size_t first,
                              size_t columns[MOST_MEASUREMENTS])
{
    size_t count = 0;
    for (size_t i = 0; i < notebook->columns.count; i++)
        if (notebook->is_setting[i] && variety_of(notebook, first, i) > 1)
            columns[count++] = i;
    if (count == 0 && notebook->featured && variety_of(notebook, first, notebook->featured - 1))
        columns[count++] = notebook->featured - 1;
    for (size_t i = 0; i < notebook->columns.count; i++)
        if (!notebook->is_setting[i] && variety_of(notebook, first, i) > 0)
            columns[count++] = i;
    return count;
}

void notebook_write(const Notebook *notebook, size_t first, bool all, const char *prefix, Text *out)
{
    size_t columns[MOST_MEASUREMENTS], count = notebook_shown_columns(notebook, first, columns);
    for (size_t k = 0; k < count; k++) {
        const Measurement *column = &notebook->columns.items[columns[k]];
        text_printf(out, "%s%s", k ? "\t" : prefix, column->name);
        if (column->unit[0])
            text_printf(out, " (%s)", column->unit);
    }
    text_add(out, count ? "\n" : "");
    for (size_t i = first; i < notebook->notes.count && count > 0; i++) {
        const Note *note = &notebook->notes.items[i];
        if (note->struck && !all)
            continue;
        for (size_t k = 0; k < count; k++) {
            double value = note->values[columns[k]] / notebook->columns.items[columns[k]].factor;
            text_printf(out, "%s%s", k ? "\t" : prefix,
                        isfinite(value) ? number_brief(value, WRITTEN_DIGITS).text : "");
        }
        text_add(out, note->struck ? "\tstruck out\n" : "\n");
    }
}

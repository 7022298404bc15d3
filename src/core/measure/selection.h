/* Chooses and computes the columns, and chooses the rows, of what an instrument gives. */
#pragma once

#include "core/measure/table.h"
#include "core/sim/sim.h"

/* The text is that of an Observable, whose own columns are the instrument's and the chosen ones
 * before it. */
typedef struct {
    const char *name, *text;
} ChosenColumn;

/* Either of the last two gives just one row, which is empty if the instrument gave none. */
typedef enum { ROWS_ALL, ROWS_FIRST, ROWS_LAST } RowChoice;

/* Zeroed it changes nothing. */
typedef struct {
    const ChosenColumn *columns;
    size_t count;
    bool replaces; /* they stand in place of the instrument's columns, and not after them */
    RowChoice rows;
} Selection;

/* What an instrument gives. */
typedef struct {
    const Table *table;
    size_t optional; /* how many of its last columns are shown only when they are chosen */
    /* A row starts with t, and comes when the sim is at that instant. Otherwise the names of the
     * motion stand for its start. */
    bool instants;
} RowSource;

/* A selection at work, on one sim at a time. */
typedef struct Selector Selector;

Selector *selector_new(const Selection *selection, const Sim *sim, RowSource source, Error *error);
void selector_free(Selector *selector);

const Table *selector_table(const Selector *selector); /* the headings of its rows */

void selector_begin(Selector *selector, const Sim *sim);

/* Each gives the row to pass on now, or NULL. */
const double *selector_take(Selector *selector, const Sim *sim, const double *row);
const double *selector_finish(Selector *selector);

/* Whether further rows would make no difference. */
bool selector_is_full(const Selector *selector);

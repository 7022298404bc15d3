/* What the options of a measuring command ask of its instrument: columns, axes and a search. */
#pragma once

#include "cli/lists.h"
#include "cli/measure.h"
#include "core/study/search.h"

typedef struct {
    ParameterGrid grid;
    bool searches; /* along the grid's last range */
    Search search;
    ArgumentRange argument;
    Instrument instrument;

    LIST(ChosenColumn) chosen;
    size_t unshown;      /* the last of those, which only the search reads */
    Words listed, x, ys; /* the names of the columns of --columns, --x and --y */
    Table table;         /* the headings of the answer */
    bool doubles_a_name; /* a swept start has the name of a column that follows */
    Arena arena;
} Question;

/* Reads what needs no system, into a zeroed question. */
bool question_read(Question *question, const Options *options, const Measurement *measurement,
                   Error *error);

/* Once the grid is filled in: settles the instrument's selection, and the table. */
bool question_choose_columns(Question *question, const Options *options, const Sim *sim,
                             Error *error);

void question_destroy(Question *question);

/* The rows of a data file that are to be compared with a model, and what each column is to match.
 */
#pragma once

#include "core/data/data_file.h"

enum { MATCH_LIMIT = 64 };

typedef struct {
    const char *const *items;
    size_t count;
} Strings;

typedef struct {
    Strings matches;    /* "MODEL = DATA"; "t = DATA" gives the time */
    Strings conditions; /* on the data; a row must meet all */
    double skip,
        until;       /* in seconds after the first row that meets them; `until` may be infinite */
    Strings by_name; /* the model's columns to look for if there is no match but the time */
} DataChoice;

typedef struct {
    const char *model;   /* the expression on the model's side */
    double *values;      /* by row; nan where the data are blank */
    Dimension dimension; /* of the data, if their heading tells it */
} Match;

/* Zeroed it is empty. It does not need the file, or the choice, once it is made. */
typedef struct {
    Arena arena;
    const char *file;
    size_t count;
    double *times; /* from 0, never falling */
    uint32_t *lines;
    LIST(Match) matches;
    Warnings notes; /* on how the data were read */
} Observations;

/* A row is used if it has a time and a value for some match. Beside a match whose data vary, one
 * whose data do not is left out, with a note. Destroy them even on failure. */
bool observations_choose(Observations *observations, const DataFile *file, DataChoice choice,
                         Error *error);
void observations_destroy(Observations *observations);

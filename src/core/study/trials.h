/* What a search has tried at one point of its grid, and its report. For study/ only. */
#pragma once

#include "core/study/search.h"

typedef struct {
    size_t row; /* of Trials.cells, which is also its sample's tag */
    double at;
    TaskState state;
    Error note;
} TrialNote;

typedef struct {
    double swept[SWEEP_RANGE_LIMIT];
    Bracketing bracketing;
    LIST(double) cells; /* the instrument's rows, in the order of trying */
    LIST(TrialNote) notes;
    size_t scan_count; /* of the first rows, which are spread over the range */
    bool done;
} Trials;

typedef struct {
    Search search;
    SweepClient client;
    size_t searched; /* the searched value's place among the swept values */
    size_t width;    /* of a row */
} SearchReport;

/* Gives the client the rows that were found, and what must be said of them. False if memory ran
 * out. */
bool trials_report(const Trials *trials, const SearchReport *report);

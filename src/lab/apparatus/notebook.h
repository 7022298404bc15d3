/* The student's readings, each with the settings that it was taken at, and their graph. */
#pragma once

#include "lab/apparatus/measurement.h"

enum { MOST_NOTES = 200 };

typedef struct {
    double values[MOST_MEASUREMENTS]; /* by column, in SI; nan where it has none */
    bool struck;
} Note;

/* Zeroed it is empty. */
typedef struct {
    Measurements columns; /* their names and units */
    bool is_setting[MOST_MEASUREMENTS];
    size_t featured; /* a setting to show until some have varied, from 1 */
    LIST(Note) notes;
    size_t page;     /* the first note of the present page; earlier ones are only handed in */
    Text up, across; /* expressions; both empty for the obvious graph */
    bool fitted;
} Notebook;

void notebook_destroy(Notebook *notebook);

/* `featured` names a setting. A reading that has a setting's name gains "_now". */
bool notebook_add(Notebook *notebook, const Measurements *settings, const Measurements *readings,
                  const char *featured, Error *error);
void notebook_turn_page(Notebook *notebook);

/* How many notes of this page have not been struck out. */
size_t notebook_rows(const Notebook *notebook);

/* The columns worth showing for the notes from `first` on: settings that vary, then readings. */
size_t notebook_shown_columns(const Notebook *notebook, size_t first,
                              size_t columns[MOST_MEASUREMENTS]);

/* The notes from `first` on, in the units shown, with tabs between the cells and each line after
 * the prefix. Those that are struck out are left out, or with `all` marked. */
void notebook_write(const Notebook *notebook, size_t first, bool all, const char *prefix,
                    Text *out);

/* y = slope x + intercept by least squares, with standard errors; those need three points. */
typedef struct {
    Measurement slope, intercept;
    double slope_error, intercept_error;
} FittedLine;

typedef struct {
    Measurement x, y;                      /* their names and units */
    double xs[MOST_NOTES], ys[MOST_NOTES]; /* by note of the page; nan if it gives no point */
    size_t count;
    bool uses[MOST_MEASUREMENTS]; /* by column */
    FittedLine line;              /* nan unless it is asked for and there are two places across */
} NotebookGraph;

/* False, with the reason, if there is nothing to plot yet. */
bool notebook_graph(const Notebook *notebook, NotebookGraph *graph, Error *error);

/* What the views share: layout, messages, and the choosing of columns. */
#pragma once

#include "draw/must.h"
#include "draw/plot/plot.h"
#include "draw/print.h"
#include "lab/secrecy.h"
#include "lab/views/views.h"

/* Cuts rows off the top or the bottom of a canvas, and returns them. */
Canvas take_top(Canvas *canvas, int rows);
Canvas take_bottom(Canvas *canvas, int rows);

/* Prints a paragraph at the top or the bottom, and cuts those rows off the canvas. */
void say_above(Canvas *canvas, Ink ink, const char *text);
void say_below(Canvas *canvas, Ink ink, const char *text);

/* Fills the canvas with the reason why it has nothing to show. */
void explain_absence(const Canvas *canvas, const char *headline, const char *reason);

/* Whether the system has at most `limit` coordinates. Copies of a larger one take so long to make
 * that keys would wait; the error then points to the command that does the same work. */
bool is_small_enough(const Sim *sim, size_t limit, const char *command, Error *error);

/* The next or, for a `which` of 1, the previous of `count` choices, going round. */
size_t step_round(size_t choice, size_t count, int which);

/* The same among the columns after t that are not hidden. */
size_t step_column(const Sim *sim, size_t column, int which);

/* Two columns to plot against each other. */
typedef struct {
    size_t x, y;
} Plane;

/* A coordinate and its rate; any other column and the next. */
Plane plane_of(const Sim *sim, size_t column);

/* Reads names of columns, with commas or spaces between them, and returns how many: at least
 * `least` and at most `most`, or else 0 and an error. */
size_t read_columns(const Sim *sim, const char *text, size_t least, size_t most, size_t *columns,
                    Error *error);

/* Asks for the two names of a plane. */
void ask_for_plane(Lab *lab, Plane plane, Answer answer, void *target);

/* The first member of a view that plots a plane, so that these actions can take it as target. */
typedef struct {
    Lab *lab;
    Plane plane;
} PlaneView;

void plane_step_across(void *target, int which);
void plane_step_up(void *target, int which);
void plane_ask(void *target, int which);
bool take_plane(void *target, const char *text, Error *error);

typedef LIST(double) Samples;

/* The samples of two columns between two times, copied into the caller's store. */
Series series_between(const History *history, Plane plane, double from, double to, Samples *store);

/* The row of the history under the cursor, or under its mark; NULL if it is not out. */
const double *cursor_row(const Lab *lab);
const double *mark_row(const Lab *lab);

/* Adds t and those columns under the cursor, each less its zero; after a mark, their differences
 * come first. `zeros` may be NULL. */
bool read_cursor(const Lab *lab, const size_t *columns, const double *zeros, size_t count,
                 Measurements *readings);

/* Halves a span of time or, for a `which` of 1, doubles it, within what the history can hold. */
double zoom_span(const History *history, double seconds, int which);

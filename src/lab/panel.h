/* What the side panels and lists have in common. */
#pragma once

#include "draw/canvas.h"

/* A name and a rule to the edge. */
void panel_heading(const Canvas *canvas, int y, const char *name);

/* A name, a figure and its unit, in the columns that every row of the panel shares. */
typedef struct {
    const char *name, *figure, *unit;
    Ink name_ink, figure_ink;
} PanelRow;

/* Returns the column where the figure starts. */
int panel_row(const Canvas *canvas, int y, PanelRow row);

/* The pointer before a row of a list, in columns 0 and 1. Returns the ink for the row's name. */
Ink panel_pointer(const Canvas *canvas, int y, bool chosen);

/* The first row to show of `count`, moved as little as keeps rows `from` to `to` in sight. */
int panel_scroll(int top, int from, int to, int count, int height);

/* A bar in the last column, if not all the rows fit. */
void panel_scrollbar(const Canvas *canvas, int top, int count);

typedef enum { MOVE_UP, MOVE_DOWN, MOVE_PAGE_UP, MOVE_PAGE_DOWN, MOVE_FIRST, MOVE_LAST } Move;

/* Where that leads among `count` rows. */
size_t panel_move(size_t chosen, size_t count, Move move, bool wraps);

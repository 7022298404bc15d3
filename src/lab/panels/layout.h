/* Shares out the screen. Bigger windows show more at once; smaller ones drop panels first. */
#pragma once

#include <stdbool.h>

#include "draw/cells.h"

enum { FEWEST_COLUMNS = 20, FEWEST_ROWS = 6 };

/* What there is to show. */
typedef struct {
    bool scene, view;
    bool wide_view;   /* the scene goes beside it only in a very wide window */
    bool view_fills;  /* and so does the panel */
    bool wide_panel;  /* for the presets, or for a view whose scene matters as much */
    bool needs_panel; /* the panel holds a list that is being chosen from */
    int status_rows, warning_rows, strip_rows;
} Wishes;

/* What has no room has no size. */
typedef struct {
    Rect header, tabs, body, strip, warning, status, hints;
    Rect scene, view, panel; /* within the body */
} ScreenLayout;

ScreenLayout layout_for(int columns, int rows, Wishes wishes);

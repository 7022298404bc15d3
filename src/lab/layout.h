/* Shares out the screen. Bigger windows show more at once; smaller ones drop panels first. */
#pragma once

#include <stdbool.h>

#include "draw/cells.h"

enum { FEWEST_COLUMNS = 20, FEWEST_ROWS = 6 };

/* What there is to show. */
typedef struct {
    bool scene, view;
    bool wide_view;    /* it would rather take the scene's place than be narrow */
    bool needs_panel;  /* the panel holds a list that is being chosen from */
    int panel_columns; /* beside the scene alone it leaves any more to the scene */
    bool long_status;  /* it could use a second row */
} Wishes;

/* What has no room has no size. */
typedef struct {
    Rect header, tabs, body, status, hints;
    Rect scene, view, panel; /* within the body */
} ScreenLayout;

/* The most that the panel may take beside the scene alone. */
int layout_widest_panel(int columns);

ScreenLayout layout_for(int columns, int rows, Wishes wishes);

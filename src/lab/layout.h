/* Shares out the screen. Bigger windows show more at once; smaller ones drop panels first. */
#pragma once

#include <stdbool.h>

#include "draw/cells.h"

enum { FEWEST_COLUMNS = 20, FEWEST_ROWS = 6 };

/* What there is to show. */
typedef struct {
    bool scene, view;
    bool wide_view;   /* it would rather take the scene's place than be narrow */
    bool needs_panel; /* the panel holds a list that is being chosen from */
} Wishes;

/* What has no room has no size. */
typedef struct {
    Rect header, tabs, body, status, hints;
    Rect scene, view, panel; /* within the body */
} Layout;

Layout layout_for(int columns, int rows, Wishes wishes);

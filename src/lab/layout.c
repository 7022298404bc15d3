#include "lab/layout.h"

enum {
    ROWS_FOR_TABS = 12,
    ROWS_FOR_LONG_STATUS = 20,
    COLUMNS_FOR_PANEL = 64,  /* beside the scene alone */
    COLUMNS_FOR_PAIR = 72,   /* the scene and a view */
    COLUMNS_FOR_THREE = 130, /* and the panel */
    COLUMNS_FOR_WIDE_THREE = 180,
    ROWS_FOR_STACK = 34, /* one above the other, in a narrow window */
    STACKED_PANEL_ROWS = 14,
    NARROWEST_PANEL = 28,
    WIDEST_PANEL = 52
};

static Rect cut_top(Rect *from, int rows)
{
    Rect piece = {from->x, from->y, from->width, rows};
    from->y += rows;
    from->height -= rows;
    return piece;
}

static Rect cut_bottom(Rect *from, int rows)
{
    from->height -= rows;
    return (Rect){from->x, from->y + from->height, from->width, rows};
}

/* Leaves a gutter between the two. */
static Rect cut_right(Rect *from, int columns)
{
    int gutter = from->width < COLUMNS_FOR_THREE ? 1 : 3;
    from->width -= columns + gutter;
    return (Rect){from->x + from->width + gutter, from->y, columns, from->height};
}

static int clamp(int value, int least, int most)
{
    return value < least ? least : value > most ? most : value;
}

int layout_widest_panel(int columns)
{
    return clamp(columns < 80 ? columns * 9 / 20 : 26 + columns / 8, NARROWEST_PANEL, WIDEST_PANEL);
}

static int panel_width(int columns, Wishes wishes)
{
    if (wishes.scene && wishes.view)
        return clamp(12 + columns / 6, NARROWEST_PANEL, WIDEST_PANEL);
    int widest = layout_widest_panel(columns);
    if (columns >= COLUMNS_FOR_THREE)
        return widest;
    /* Its share grows with the window, whatever it holds. */
    return clamp(wishes.panel_columns, clamp(widest - 8, NARROWEST_PANEL, widest), widest);
}

static void share_body(ScreenLayout *layout, Wishes wishes)
{
    Rect rest = layout->body;
    int columns = rest.width;
    bool tall = rest.height >= ROWS_FOR_STACK;
    if (wishes.needs_panel && wishes.scene)
        wishes.view = false;
    bool both = wishes.scene && wishes.view;
    bool one_is_wide = both || (wishes.view && wishes.wide_view);

    if (columns >= (one_is_wide && !wishes.needs_panel ? COLUMNS_FOR_THREE : COLUMNS_FOR_PANEL))
        layout->panel = cut_right(&rest, panel_width(columns, wishes));
    else if (tall && !both)
        layout->panel = cut_bottom(&rest, STACKED_PANEL_ROWS);
    else if (wishes.needs_panel)
        layout->panel = cut_top(&rest, rest.height);

    if (both && columns >= (wishes.wide_view ? COLUMNS_FOR_WIDE_THREE : COLUMNS_FOR_PAIR)) {
        layout->view = cut_right(&rest, rest.width * (wishes.wide_view ? 64 : 59) / 100);
        layout->scene = rest;
    } else if (both && tall) {
        layout->view = cut_bottom(&rest, rest.height * 3 / 5);
        layout->scene = rest;
    } else {
        *(wishes.view ? &layout->view : &layout->scene) = rest;
    }
}

ScreenLayout layout_for(int columns, int rows, Wishes wishes)
{
    ScreenLayout layout = {.body = {0, 0, columns, rows}};
    layout.header = cut_top(&layout.body, 1);
    layout.tabs = cut_top(&layout.body, rows >= ROWS_FOR_TABS);
    layout.hints = cut_bottom(&layout.body, 1);
    bool two_rows = wishes.long_status && rows >= ROWS_FOR_LONG_STATUS;
    layout.status = cut_bottom(&layout.body, two_rows ? 2 : rows >= ROWS_FOR_TABS);
    share_body(&layout, wishes);
    return layout;
}

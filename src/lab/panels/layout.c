#include "lab/panels/layout.h"

enum {
    ROWS_FOR_TABS = 12,
    ROWS_FOR_LONG_STATUS = 20,
    COLUMNS_FOR_PANEL = 64,
    COLUMNS_FOR_THREE = 130, /* the scene, a view and the panel, side by side */
    COLUMNS_FOR_WIDE_THREE = 180,
    ROWS_FOR_STACK = 34, /* one above the other, in a narrow window */
    STACKED_PANEL_ROWS = 14,
    NARROWEST_PANEL = 26,
    WIDEST_PANEL = 44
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

/* It depends on the window alone, so the picture keeps still whatever the panel holds. */
static int panel_width(int columns)
{
    return clamp(NARROWEST_PANEL + (columns - 80) / 5, NARROWEST_PANEL, WIDEST_PANEL);
}

static void share_body(ScreenLayout *layout, Wishes wishes)
{
    Rect rest = layout->body;
    int columns = rest.width;
    bool tall = rest.height >= ROWS_FOR_STACK;
    if (wishes.needs_panel && wishes.scene)
        wishes.view = false;
    bool both = wishes.scene && wishes.view;
    bool fills = wishes.view && wishes.view_fills && !wishes.needs_panel;

    if (columns >= (fills ? COLUMNS_FOR_THREE : COLUMNS_FOR_PANEL))
        layout->panel = cut_right(&rest, panel_width(columns) * (wishes.wide_panel ? 4 : 3) / 3);
    else if (tall && !both)
        layout->panel = cut_bottom(&rest, STACKED_PANEL_ROWS);
    else if (wishes.needs_panel)
        layout->panel = cut_top(&rest, rest.height);

    if (both && columns >= (wishes.wide_view ? COLUMNS_FOR_WIDE_THREE : COLUMNS_FOR_THREE)) {
        layout->view = cut_right(&rest, rest.width * (wishes.wide_view ? 64 : 59) / 100);
        layout->scene = rest;
    } else if (both && tall && !wishes.wide_view) {
        layout->view = cut_bottom(&rest, rest.height * 3 / 5);
        layout->scene = rest;
    } else {
        *(wishes.view ? &layout->view : &layout->scene) = rest;
    }
}

ScreenLayout layout_for(int columns, int rows, Wishes wishes)
{
    ScreenLayout layout = {.body = {0, 0, columns, rows}};
    Rect *body = &layout.body;
    layout.header = cut_top(body, 1);
    layout.tabs = cut_top(body, rows >= ROWS_FOR_TABS);
    layout.hints = cut_bottom(body, 1);
    layout.status =
        cut_bottom(body, rows >= ROWS_FOR_LONG_STATUS ? wishes.status_rows : rows >= ROWS_FOR_TABS);
    layout.warning = cut_bottom(body, clamp(wishes.warning_rows, 0, body->height / 2));
    layout.strip = cut_top(body, clamp(wishes.strip_rows, 0, body->height * 2 / 3));
    share_body(&layout, wishes);
    return layout;
}

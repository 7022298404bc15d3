/* A part of a screen to draw on. It owns nothing and draws straight into the cells, so what comes
 * later lies on top and gives a cell its ink. Everything is clipped, and nan draws nothing. */
#pragma once

#include <stdbool.h>

#include "draw/ink.h"

/* A cell is 2 dots wide and 4 high, so dots are square. In ASCII the same coordinates hold. */
enum { DOTS_ACROSS = 2, DOTS_DOWN = 4 };

typedef struct {
    Screen *screen;
    Rect area; /* within the screen; its width and height are the canvas's, in cells */
    Look look;
} Canvas;

/* In dots from the canvas's top left corner, y down. Dot (i, j) has its centre at (i, j) + 1/2. */
typedef struct {
    double x, y;
} Spot;

static inline Spot cell_middle(int x, int y)
{
    return (Spot){(x + 0.5) * DOTS_ACROSS, (y + 0.5) * DOTS_DOWN};
}

Canvas canvas_on(Screen *screen, Look look);

/* `area` is in the canvas's cells, and is cut down to what lies inside it. */
Canvas canvas_part(const Canvas *canvas, Rect area);

/* The bottom right corner: the width and height in dots. */
Spot canvas_extent(const Canvas *canvas);

bool rect_holds(Rect area, int x, int y);

/* Whole cells. `character` is one cell wide, and ASCII if the look is. */
void canvas_clear(const Canvas *canvas);
void canvas_put(const Canvas *canvas, int x, int y, uint32_t character, Ink ink);
bool canvas_is_blank(const Canvas *canvas, int x, int y);

/* Adds an accent or another mark of no width to the character that covers a cell. */
void canvas_combine(const Canvas *canvas, int x, int y, uint32_t mark);

/* `fancy` where the look allows it, else `plain`. */
uint32_t canvas_glyph(const Canvas *canvas, uint32_t fancy, char plain);

/* Fills a cell more densely as `level` goes from 0 (blank) to 1: dots, or " .:-=+*#%@". */
void canvas_shade(const Canvas *canvas, int x, int y, double level, Ink ink);

/* One dot; in ASCII a ' or a . by its height, and : for both. */
void canvas_dot(const Canvas *canvas, Spot spot, Ink ink);

/* Puts a character in the cell that holds the spot. */
void canvas_mark(const Canvas *canvas, Spot spot, uint32_t character, Ink ink);

/* Three rows of ASCII, centred on the cell that holds the spot. */
void canvas_stamp(const Canvas *canvas, Spot centre, const char *const rows[3], Ink ink);

/* In ASCII the characters follow the slope. Lines drawn end to end, however short, make a thin
 * unbroken curve. */
void canvas_line(const Canvas *canvas, Spot from, Spot to, Ink ink);

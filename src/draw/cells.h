/* A screen as a grid of cells: what the lab fills and a terminal or a cast shows. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* An xterm colour from 0 to 255, or the terminal's own. */
typedef int16_t Color;
enum { COLOR_DEFAULT = -1 };

enum { STYLE_BOLD = 1, STYLE_DIM = 2, STYLE_REVERSE = 4, STYLE_UNDERLINE = 8, STYLE_FILLED = 16 };

/* Enough for Hindi and Thai, which stack a vowel, a tone and one more sign on a letter. */
enum { CELL_MARKS = 3 };

typedef struct {
    uint32_t character; /* never a control; 0 in the second cell of a wide character */
    Color color;
    uint8_t style;
    uint8_t
        fill; /* the background's colour with STYLE_FILLED; else 0, and it is the terminal's own */
    uint32_t marks[CELL_MARKS]; /* that combine with the character; the rest are 0 */
} Cell;

static inline void cell_fill(Cell *cell, Color color)
{
    cell->style |= STYLE_FILLED;
    cell->fill = (uint8_t)color;
}

/* Whether nothing of it can be seen. */
static inline bool cell_is_blank(Cell cell)
{
    return cell.character == ' ' &&
           !(cell.style & (STYLE_REVERSE | STYLE_UNDERLINE | STYLE_FILLED));
}

typedef struct {
    int columns, rows;
    Cell *cells; /* row by row */
} Screen;

typedef struct {
    int x, y, width, height;
} Rect;

/* With blocks, lines are still braille, and so are bodies where there is no colour. */
typedef enum { GLYPHS_BRAILLE, GLYPHS_ASCII, GLYPHS_BLOCKS } Glyphs;
typedef enum { COLORS_NONE, COLORS_8, COLORS_256 } ColorDepth;
typedef enum { BACKGROUND_UNKNOWN, BACKGROUND_DARK, BACKGROUND_LIGHT } Background;

/* What the terminal can show. In ASCII every cell is ASCII; at 8 colours every colour is below 8.
 */
typedef struct {
    Glyphs glyphs;
    ColorDepth colors;
    Background background;
} Look;

#include "draw/canvas.h"

#include <math.h>
#include <string.h>

enum { BRAILLE = 0x2800, ALL_DOTS = 0xFF };

static const uint8_t dot_bits[DOTS_DOWN][DOTS_ACROSS] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
static const Cell blank = {.character = ' ', .color = COLOR_DEFAULT};

static int clamp(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

Canvas canvas_on(Screen *screen, Look look)
{
    return (Canvas){screen, {0, 0, screen->columns, screen->rows}, look};
}

Canvas canvas_part(const Canvas *canvas, Rect area)
{
    Rect whole = canvas->area;
    int left = clamp(area.x, 0, whole.width), top = clamp(area.y, 0, whole.height);
    int right = clamp(area.x + area.width, left, whole.width);
    int bottom = clamp(area.y + area.height, top, whole.height);
    Rect part = {whole.x + left, whole.y + top, right - left, bottom - top};
    return (Canvas){canvas->screen, part, canvas->look};
}

Spot canvas_extent(const Canvas *canvas)
{
    return (Spot){canvas->area.width * DOTS_ACROSS, canvas->area.height * DOTS_DOWN};
}

bool rect_holds(Rect area, int x, int y)
{
    return x >= area.x && y >= area.y && x < area.x + area.width && y < area.y + area.height;
}

static Cell *cell_at(const Canvas *canvas, int x, int y)
{
    if (x < 0 || y < 0 || x >= canvas->area.width || y >= canvas->area.height)
        return NULL;
    ptrdiff_t row = canvas->area.y + y;
    return canvas->screen->cells + row * canvas->screen->columns + canvas->area.x + x;
}

/* Leaves no half of a wide character behind when the cell in column x is written over. */
static void release(const Canvas *canvas, Cell *cell, int x)
{
    int column = canvas->area.x + x;
    if (column > 0 && cell->character == 0)
        cell[-1] = blank;
    if (column + 1 < canvas->screen->columns && cell[1].character == 0)
        cell[1] = blank;
}

void canvas_clear(const Canvas *canvas)
{
    int width = canvas->area.width;
    for (int y = 0; y < canvas->area.height && width > 0; y++) {
        Cell *row = cell_at(canvas, 0, y);
        release(canvas, row, 0);
        release(canvas, row + width - 1, width - 1);
        for (int x = 0; x < width; x++)
            row[x] = blank;
    }
}

void canvas_put(const Canvas *canvas, int x, int y, uint32_t character, Ink ink)
{
    Cell *cell = cell_at(canvas, x, y);
    if (!cell)
        return;
    release(canvas, cell, x);
    bool unseen = character == ' ' && ink != INK_REVERSED;
    *cell = unseen ? blank : ink_cell(canvas->look, ink, character);
}

void canvas_combine(const Canvas *canvas, int x, int y, uint32_t mark)
{
    Cell *cell = cell_at(canvas, x, y);
    if (cell && cell->character == 0)
        cell = cell_at(canvas, x - 1, y);
    for (size_t i = 0; cell && cell->character != ' ' && i < CELL_MARKS; i++)
        if (!cell->marks[i]) {
            cell->marks[i] = mark;
            return;
        }
}

bool canvas_is_blank(const Canvas *canvas, int x, int y)
{
    const Cell *cell = cell_at(canvas, x, y);
    return !cell || cell->character == ' ';
}

uint32_t canvas_glyph(const Canvas *canvas, uint32_t fancy, char plain)
{
    return canvas->look.glyphs == GLYPHS_ASCII ? (uint32_t)plain : fancy;
}

static uint32_t braille(uint32_t dots)
{
    return dots ? BRAILLE | dots : ' ';
}

static uint32_t dots_of(const Cell *cell)
{
    return (cell->character & ~(uint32_t)ALL_DOTS) == BRAILLE ? cell->character & ALL_DOTS : 0;
}

void canvas_shade(const Canvas *canvas, int x, int y, double level, Ink ink)
{
    static const uint8_t dither[] = {0x00, 0x02, 0x82, 0x8C, 0x95, 0xB5, 0xBD, 0xFD, 0xFF};
    level = fmin(fmax(level, 0), 1);
    char plain = " .:-=+*#%@"[lround(level * 9)];
    canvas_put(canvas, x, y, canvas_glyph(canvas, braille(dither[lround(level * 8)]), plain), ink);
}

static bool inside(const Canvas *canvas, Spot spot)
{
    Spot extent = canvas_extent(canvas);
    return spot.x >= 0 && spot.y >= 0 && spot.x < extent.x && spot.y < extent.y;
}

void canvas_dot(const Canvas *canvas, Spot spot, Ink ink)
{
    if (!inside(canvas, spot))
        return;
    int i = (int)spot.x, j = (int)spot.y, x = i / DOTS_ACROSS, y = j / DOTS_DOWN;
    const Cell *cell = cell_at(canvas, x, y);
    if (canvas->look.glyphs != GLYPHS_ASCII) {
        canvas_put(canvas, x, y, braille(dots_of(cell) | dot_bits[j % 4][i % 2]), ink);
        return;
    }
    bool high = j % DOTS_DOWN < DOTS_DOWN / 2;
    bool both = cell->character == ':' || cell->character == (high ? '.' : '\'');
    canvas_put(canvas, x, y, both ? ':' : high ? '\'' : '.', ink);
}

void canvas_mark(const Canvas *canvas, Spot spot, uint32_t character, Ink ink)
{
    if (inside(canvas, spot))
        canvas_put(canvas, (int)spot.x / DOTS_ACROSS, (int)spot.y / DOTS_DOWN, character, ink);
}

void canvas_stamp(const Canvas *canvas, Spot centre, const char *const rows[3], Ink ink)
{
    for (int y = 0; y < 3; y++) {
        int half = (int)strlen(rows[y]) / 2;
        for (int x = 0; rows[y][x]; x++) {
            Spot spot = {centre.x + (x - half) * DOTS_ACROSS, centre.y + (y - 1) * DOTS_DOWN};
            canvas_mark(canvas, spot, (uint32_t)rows[y][x], ink);
        }
    }
}

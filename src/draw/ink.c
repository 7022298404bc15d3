#include "draw/ink.h"

#include <math.h>

enum { OWN = COLOR_DEFAULT, RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN };

/* On an unknown background only middle tones are safe: they read on black and on white. */
typedef struct {
    Color unknown, dark, light, basic;
    uint8_t style;       /* always */
    uint8_t plain_style; /* added when there are 8 colours or none */
} Swatch;

static const Swatch palette[INK_COUNT] = {
    [INK_TEXT] = {OWN, OWN, OWN, OWN, 0, 0},
    [INK_STRONG] = {OWN, OWN, OWN, OWN, STYLE_BOLD, 0},
    [INK_MUTED] = {244, 246, 242, OWN, 0, 0},
    [INK_FAINT] = {243, 239, 250, OWN, 0, STYLE_DIM},
    [INK_ACCENT] = {32, 81, 26, CYAN, STYLE_BOLD, 0},
    [INK_REVERSED] = {32, 81, 26, CYAN, STYLE_REVERSE, 0},
    [INK_GOOD] = {35, 78, 28, GREEN, 0, 0},
    [INK_WARNING] = {172, 221, 130, YELLOW, 0, STYLE_BOLD},
    [INK_ERROR] = {196, 203, 160, RED, STYLE_BOLD, 0},
    [INK_KINETIC] = {166, 215, 166, RED, 0, 0},
    [INK_POTENTIAL] = {32, 75, 26, CYAN, 0, 0},
    [INK_GHOST] = {244, 243, 247, OWN, 0, STYLE_DIM},
    [INK_HEAT] = {132, 175, 125, MAGENTA, 0, 0},

    [INK_SERIES] = {32, 45, 26, CYAN, 0, 0},
    {202, 214, 166, RED, 0, 0},
    {35, 84, 28, GREEN, 0, 0},
    {163, 212, 162, MAGENTA, 0, 0},
    {136, 227, 94, YELLOW, 0, 0},
    {99, 141, 92, BLUE, 0, 0},

    [INK_FADED] = {32, 38, 33, CYAN, 0, 0},
    {31, 31, 75, CYAN, 0, 0},
    {66, 24, 153, CYAN, 0, STYLE_DIM},
    {166, 172, 208, RED, 0, 0},
    {173, 130, 215, RED, 0, 0},
    {138, 94, 223, RED, 0, STYLE_DIM},
    {35, 41, 34, GREEN, 0, 0},
    {71, 35, 77, GREEN, 0, 0},
    {65, 22, 151, GREEN, 0, STYLE_DIM},
    {169, 169, 169, MAGENTA, 0, 0},
    {133, 132, 211, MAGENTA, 0, 0},
    {96, 89, 218, MAGENTA, 0, STYLE_DIM},
    {136, 184, 136, YELLOW, 0, 0},
    {137, 142, 179, YELLOW, 0, 0},
    {101, 58, 187, YELLOW, 0, STYLE_DIM},
    {99, 105, 99, BLUE, 0, 0},
    {97, 61, 141, BLUE, 0, 0},
    {103, 60, 183, BLUE, 0, STYLE_DIM},

    [INK_LOAD] = {27, 33, 21, BLUE, 0, STYLE_BOLD},
    {33, 39, 26, CYAN, 0, 0},
    {32, 75, 25, CYAN, 0, 0},
    {67, 153, 60, OWN, 0, 0},
    {OWN, 253, 238, OWN, 0, 0},
    {137, 223, 94, OWN, 0, 0},
    {172, 215, 130, YELLOW, 0, 0},
    {202, 208, 166, RED, 0, 0},
    {196, 203, 160, RED, 0, STYLE_BOLD},

    [INK_SHADE] = {61, 54, 222, BLUE, 0, 0},
    {62, 55, 221, BLUE, 0, 0},
    {98, 91, 214, BLUE, 0, 0},
    {134, 127, 208, MAGENTA, 0, 0},
    {133, 162, 202, MAGENTA, 0, 0},
    {169, 161, 197, MAGENTA, 0, 0},
    {168, 197, 161, RED, 0, 0},
    {167, 202, 162, RED, 0, 0},
    {203, 208, 127, RED, 0, 0},
    {202, 214, 91, YELLOW, 0, 0},
    {208, 221, 55, YELLOW, 0, 0},
    {214, 229, 17, YELLOW, 0, 0},
};

/* Splits 0 to 1 into equal bands. */
static Ink band(int first, int count, double level)
{
    return (Ink)(first + (int)fmin(fmax(level * count, 0), count - 1));
}

Ink ink_series(size_t index)
{
    return (Ink)(INK_SERIES + index % SERIES_INKS);
}

Ink ink_faded(size_t index, double age)
{
    return band(INK_FADED + (int)(index % SERIES_INKS) * FADE_INKS, FADE_INKS, age);
}

Ink ink_load(double load)
{
    return band(INK_LOAD, LOAD_INKS, (load + 1) / 2);
}

Ink ink_shade(double level)
{
    return band(INK_SHADE, SHADE_INKS, level);
}

/* Cyan and yellow are too pale for a light background. */
static Color basic_color(Color color, Background background)
{
    if (background != BACKGROUND_LIGHT)
        return color;
    return (Color)(color == CYAN ? BLUE : color == YELLOW ? MAGENTA : color);
}

Cell ink_cell(Look look, Ink ink, uint32_t character)
{
    const Swatch *swatch = &palette[ink];
    Cell cell = {.character = character, .color = COLOR_DEFAULT, .style = swatch->style};
    if (look.colors != COLORS_256)
        cell.style |= swatch->plain_style;
    if (look.colors == COLORS_8)
        cell.color = basic_color(swatch->basic, look.background);
    else if (look.colors == COLORS_256 && look.background == BACKGROUND_DARK)
        cell.color = swatch->dark;
    else if (look.colors == COLORS_256 && look.background == BACKGROUND_LIGHT)
        cell.color = swatch->light;
    else if (look.colors == COLORS_256)
        cell.color = swatch->unknown;
    return cell;
}

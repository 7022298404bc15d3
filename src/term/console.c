#include "term/console.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/base/memory.h"
#include "term/terminfo.h"

bool console_is_terminal(int descriptor)
{
    return isatty(descriptor);
}

bool console_can_rewrite(int descriptor)
{
    return isatty(descriptor) && terminfo_find(getenv("TERM"), COLORS_NONE).addressable;
}

static int extent(int reported, int usual, int limit)
{
    return reported == 0 ? usual : reported < limit ? reported : limit;
}

Size console_size(int descriptor)
{
    struct winsize window;
    if (ioctl(descriptor, TIOCGWINSZ, &window) != 0)
        window = (struct winsize){0};
    return (Size){extent(window.ws_col, 80, CONSOLE_COLUMN_LIMIT),
                  extent(window.ws_row, 24, CONSOLE_ROW_LIMIT)};
}

static const char *setting(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value ? value : NULL;
}

/* Over SSH the locale describes the user's terminal, whether or not this machine has it. */
static bool locale_is_utf8(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    const char *name = NULL;
    for (size_t i = 0; i < COUNT(variables) && !name; i++)
        name = setting(variables[i]);
    if (!name)
        return false;
    if (strcasestr(name, "utf-8") || strcasestr(name, "utf8"))
        return true;
    locale_t locale = newlocale(LC_CTYPE_MASK, name, (locale_t)0);
    if (!locale)
        return false;
    bool utf8 = strcmp(nl_langinfo_l(CODESET, locale), "UTF-8") == 0;
    freelocale(locale);
    return utf8;
}

static ColorDepth choose_colors(int descriptor, LookWish wish, ColorDepth offered)
{
    switch (wish.color) {
    case WISH_COLOR_NEVER: return COLORS_NONE;
    case WISH_COLOR_8: return COLORS_8;
    case WISH_COLOR_256: return COLORS_256;
    case WISH_COLOR_ALWAYS: return offered == COLORS_NONE ? COLORS_8 : offered;
    default: return isatty(descriptor) && !setting("NO_COLOR") ? offered : COLORS_NONE;
    }
}

/* COLORFGBG ends with the background's number among the first sixteen colours. */
static Background stated_background(void)
{
    const char *colors = setting("COLORFGBG");
    const char *last = colors ? strrchr(colors, ';') : NULL;
    if (!last)
        return BACKGROUND_UNKNOWN;
    char *end;
    long number = strtol(last + 1, &end, 10);
    if (end == last + 1 || *end || number < 0 || number > 15)
        return BACKGROUND_UNKNOWN;
    return number == 7 || number > 8 ? BACKGROUND_LIGHT : BACKGROUND_DARK;
}

Glyphs console_glyphs(LookWish wish, Glyphs usual)
{
    return wish.glyphs == WISH_ASCII     ? GLYPHS_ASCII
           : wish.glyphs == WISH_BRAILLE ? GLYPHS_BRAILLE
                                         : usual;
}

Look console_look(int descriptor, LookWish wish)
{
    Terminfo type = terminfo_find(getenv("TERM"), COLORS_NONE);
    Glyphs best = !type.hardware_font && locale_is_utf8() ? GLYPHS_BLOCKS : GLYPHS_ASCII;
    return (Look){console_glyphs(wish, best), choose_colors(descriptor, wish, type.colors),
                  stated_background()};
}

static void add_pen(Cell cell, Text *out)
{
    text_printf(out, "\033[0%s%s%s%s", cell.style & STYLE_BOLD ? ";1" : "",
                cell.style & STYLE_DIM ? ";2" : "", cell.style & STYLE_UNDERLINE ? ";4" : "",
                cell.style & STYLE_REVERSE ? ";7" : "");
    if (cell.color != COLOR_DEFAULT)
        text_printf(out, cell.color < 8 ? ";3%d" : ";38;5;%d", cell.color);
    if (cell.style & STYLE_FILLED)
        text_printf(out, cell.fill < 8 ? ";4%d" : ";48;5;%d", cell.fill);
    text_add(out, "m");
}

static void add_line(const Cell *cells, int length, bool styled, Text *out)
{
    const Cell plain = {.character = ' ', .color = COLOR_DEFAULT};
    while (length > 0 &&
           (styled ? cell_is_blank(cells[length - 1]) : cells[length - 1].character == ' '))
        length--;
    Cell pen = plain;
    for (int x = 0; x < length; x++) {
        Cell cell = cells[x];
        if (cell.character == 0)
            continue;
        bool same_pen = cell.color == pen.color && cell.style == pen.style && cell.fill == pen.fill;
        if (styled && !same_pen && !(cell_is_blank(cell) && cell_is_blank(pen))) {
            pen = (Cell){
                .character = ' ', .color = cell.color, .style = cell.style, .fill = cell.fill};
            add_pen(pen, out);
        }
        text_add_character(out, cell.character);
        for (size_t i = 0; i < CELL_MARKS && cell.marks[i]; i++)
            text_add_character(out, cell.marks[i]);
    }
    if (pen.color != plain.color || pen.style != plain.style)
        add_pen(plain, out);
    text_add(out, "\n");
}

void console_format(const Screen *screen, ColorDepth colors, Text *out)
{
    const Cell *row = screen->cells;
    for (int y = 0; y < screen->rows; y++, row += screen->columns)
        add_line(row, screen->columns, colors != COLORS_NONE, out);
}

/* What a descriptor can show, and pictures printed among ordinary lines. Nothing here changes the
 * terminal's modes or asks it anything. */
#pragma once

#include "core/base/text.h"
#include "draw/cells.h"

typedef struct {
    int columns, rows;
} Size;

enum { CONSOLE_COLUMN_LIMIT = 1000, CONSOLE_ROW_LIMIT = 500 };

/* What --ascii, --braille and --color ask for. Zeroed, everything is left to the terminal. */
typedef struct {
    enum { WISH_ANY_GLYPHS, WISH_ASCII, WISH_BRAILLE } glyphs;
    enum {
        WISH_COLOR_AUTO,
        WISH_COLOR_NEVER,
        WISH_COLOR_ALWAYS,
        WISH_COLOR_8,
        WISH_COLOR_256
    } color;
} LookWish;

Glyphs console_glyphs(LookWish wish, Glyphs usual);

bool console_is_terminal(int descriptor);

/* Whether it is a terminal that can write over a line, as one that shows progress must. */
bool console_can_rewrite(int descriptor);

/* Within the limits above. What has no size is 80x24. LINES and COLUMNS count for nothing. */
Size console_size(int descriptor);

/* Follows the wish, then TERM, the locale, NO_COLOR and COLORFGBG. Left to itself, it gives no
 * colour to what is not a terminal. */
Look console_look(int descriptor, LookWish wish);

/* Adds a screen as lines of text without trailing blanks. With COLORS_NONE it is plain text;
 * otherwise each line sets its own colours and styles, and ends with none. */
void console_format(const Screen *screen, ColorDepth colors, Text *out);

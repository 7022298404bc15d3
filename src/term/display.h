/* Cells in, bytes out. ncurses works out the changes, but draws into a file in memory: the caller
 * sends the bytes to a terminal, a cast or both. Only one display can exist at a time. */
#pragma once

#include "core/base/error.h"
#include "term/console.h"
#include "term/terminfo.h"

typedef struct Display Display;

/* Sets the process's LC_CTYPE to UTF-8. Call signals_catch first, or ncurses adds handlers of its
 * own. NULL on failure. */
Display *display_new(const Terminfo *type, Size size, Error *error);
void display_free(Display *display);

/* False on a system that has no UTF-8 locale at all. */
bool display_has_unicode(const Display *display);

/* The cells to fill in. */
Screen *display_screen(Display *display);

/* Takes a size, which may be the same, and makes the next update draw everything. */
void display_reset(Display *display, Size size);

/* What turns the last picture into the present cells: whole characters and sequences, and nothing
 * if no cell has changed. It lasts until the next call. */
const Text *display_update(Display *display);

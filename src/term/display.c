#include "term/display.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>

#include "core/base/utf8.h"
#include "draw/must.h"
#include "term/sgr.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>

/* ncurses writes across a gap of up to about this many cells rather than jump it. */
enum { SHORT_GAP = 6 };

/* A control, and so the character of no real cell. */
enum { SMUDGE = 1 };

static const Cell blank = {.character = ' ', .color = COLOR_DEFAULT};

struct Display {
    FILE *memory;
    SCREEN *curses;
    bool unicode, ansi, windowed;
    int palette; /* the colours below this can be shown */
    Screen screen;
    Cell *shown; /* what ncurses has been given */
    Cell pen;    /* the last of those that can be seen */
    bool fresh;  /* nothing has been drawn since the last reset */
    Text bytes, shortened;
};

static FILE *open_memory_file(void)
{
#ifdef HAVE_MEMFD_CREATE
    int descriptor = memfd_create("pendula", MFD_CLOEXEC);
    if (descriptor >= 0)
        return must(fdopen(descriptor, "w+"));
#endif
    return tmpfile();
}

/* Moves what ncurses has written to the end of `bytes`. */
static void collect(Display *display)
{
    int descriptor = fileno(display->memory);
    off_t end = lseek(descriptor, 0, SEEK_CUR);
    char block[16384];
    for (off_t at = 0; at < end;) {
        size_t wanted = (size_t)(end - at) < sizeof block ? (size_t)(end - at) : sizeof block;
        ssize_t length = pread(descriptor, block, wanted, at);
        if (length <= 0)
            break;
        text_add_bytes(&display->bytes, block, (size_t)length);
        at += length;
    }
    lseek(descriptor, 0, SEEK_SET);
    must_succeed(!display->bytes.failed);
}

static int start_palette(void)
{
    if (!has_colors() || start_color() == ERR || use_default_colors() == ERR)
        return COLOR_DEFAULT;
    return COLORS;
}

Display *display_new(const Terminfo *type, Size size, Error *error)
{
    Display *display = must(array_new(1, sizeof *display));
    /* In any other locale ncurses draws braille as blanks, and repeats characters with a sequence
     * that some terminals drop. */
    display->unicode = utf8_adopt_locale();
    display->ansi = type->ansi;
    display->windowed = type->windowed;
    display->memory = open_memory_file();
    if (!display->memory) {
        error_set(error, "cannot make a scratch file to draw in: %s", strerror(errno));
        free(display);
        return NULL;
    }
    /* LINES and COLUMNS may be stale. Without either call some types would have no size at all. */
    use_env(FALSE);
    use_tioctl(TRUE);
    if (type->name[0])
        display->curses = newterm(type->name, display->memory, display->memory);
    if (!display->curses) {
        error_set(error, "no description of a terminal is installed (Debian: ncurses-base)");
        display_free(display);
        return NULL;
    }
    display->palette = start_palette();
    typeahead(-1);
    nonl();
    /* A cursor that cannot be hidden is kept in a corner. */
    leaveok(stdscr, curs_set(0) != ERR);

    /* What ncurses would send to take over a terminal is dropped: a cast must not have it. Until
     * it has once been ended and resumed, it writes at every move of the cursor. */
    refresh();
    endwin();
    refresh();
    collect(display);
    display_reset(display, size);
    return display;
}

void display_free(Display *display)
{
    if (!display)
        return;
    if (display->curses) {
        endwin();
        delscreen(display->curses);
    }
    fclose(display->memory);
    free(display->screen.cells);
    free(display->shown);
    text_destroy(&display->bytes);
    text_destroy(&display->shortened);
    free(display);
}

bool display_has_unicode(const Display *display)
{
    return display->unicode;
}

Screen *display_screen(Display *display)
{
    return &display->screen;
}

void display_reset(Display *display, Size size)
{
    size_t count = (size_t)size.columns * (size_t)size.rows;
    free(display->screen.cells);
    free(display->shown);
    display->screen = (Screen){size.columns, size.rows, must(array_new(count, sizeof(Cell)))};
    display->shown = must(array_new(count, sizeof(Cell)));
    for (size_t i = 0; i < count; i++)
        display->screen.cells[i] = display->shown[i] = blank;
    must_succeed(resize_term(size.rows, size.columns) == OK);
    erase();
    clearok(curscr, TRUE);
    display->fresh = true;
}

/* The C library has the last word on widths: a character that it would not keep to its own cells
 * would shift the rest of the row. */
static Cell printable(const Cell *row, int x, int columns)
{
    Cell cell = row[x];
    if (cell.character == 0 && (x == 0 || wcwidth((wchar_t)row[x - 1].character) != 2))
        cell.character = ' ';
    if (cell_is_blank(cell))
        return blank;
    if (cell.character == 0 || (cell.character >= ' ' && cell.character <= '~'))
        return cell;
    int width = wcwidth((wchar_t)cell.character);
    if (width != 1 && (width != 2 || x + 1 == columns || row[x + 1].character != 0))
        cell.character = '?';
    return cell;
}

static bool is_same(Cell a, Cell b)
{
    return a.character == b.character && a.color == b.color && a.style == b.style &&
           a.fill == b.fill && memcmp(a.marks, b.marks, sizeof a.marks) == 0;
}

static void put(const Display *display, int x, int y, Cell cell)
{
    attr_t attributes = (cell.style & STYLE_BOLD ? A_BOLD : 0) |
                        (cell.style & STYLE_DIM ? A_DIM : 0) |
                        (cell.style & STYLE_REVERSE ? A_REVERSE : 0) |
                        (cell.style & STYLE_UNDERLINE ? A_UNDERLINE : 0);
    int fill = cell.style & STYLE_FILLED ? cell.fill : COLOR_DEFAULT;
    int pair =
        cell.color < display->palette && fill < display->palette ? alloc_pair(cell.color, fill) : 0;
    pair = pair < 0 ? 0 : pair;
    wchar_t characters[1 + CELL_MARKS + 1] = {(wchar_t)cell.character};
    for (size_t i = 0; i < CELL_MARKS; i++)
        characters[1 + i] = (wchar_t)cell.marks[i];
    cchar_t packed;
    setcchar(&packed, characters, attributes, 0, &pair);
    mvadd_wchnstr(y, x, &packed, 1);
}

/* Changes of colour cost more than characters, so a blank keeps that of the cell before it. */
static void put_blank(const Display *display, int x, int y)
{
    put(display, x, y,
        (Cell){.character = ' ',
               .color = display->pen.color,
               .style = display->pen.style & (STYLE_BOLD | STYLE_DIM)});
}

static bool is_block(Cell cell)
{
    return cell.character >= U'▀' && cell.character <= U'▟';
}

/* Many fonts draw a block a hair wider than its cell, and xterm leaves that behind. So the blanks
 * beside a block that changes are marked as smudged, to be written again. */
static void mark_smudges(const Cell *row, Cell *shown, int columns)
{
    for (int x = 0; x < columns; x++) {
        if (!is_block(shown[x]) || is_same(row[x], shown[x]))
            continue;
        for (int beside = x - 1; beside <= x + 1; beside += 2)
            if (beside >= 0 && beside < columns && is_same(shown[beside], blank))
                shown[beside].character = SMUDGE;
    }
}

/* ncurses writes a blank again if its unseen boldness has changed. */
static void wipe_smudge(const Display *display, int x, int y)
{
    bool was_bold = (mvinch(y, x) & A_BOLD) != 0;
    put(display, x, y,
        (Cell){.character = ' ', .color = display->pen.color, .style = was_bold ? 0 : STYLE_BOLD});
}

static bool update_row(Display *display, int y)
{
    int columns = display->screen.columns;
    size_t start = (size_t)y * (size_t)columns;
    const Cell *row = display->screen.cells + start;
    Cell *shown = display->shown + start;
    int last = -1; /* that changed */
    if (display->windowed)
        mark_smudges(row, shown, columns);
    for (int x = 0; x < columns; x++) {
        /* Most cells are unchanged ASCII, which no neighbour can affect. */
        if (is_same(row[x], shown[x]) && row[x].character != 0 && row[x].character <= '~')
            continue;
        Cell cell = printable(row, x, columns);
        if (is_same(cell, shown[x]))
            continue;
        for (int gap = last + 1; last >= 0 && x - last <= SHORT_GAP && gap < x; gap++)
            if (is_same(shown[gap], blank))
                put_blank(display, gap, y);
            else
                display->pen = shown[gap];
        bool smudged = shown[x].character == SMUDGE;
        shown[x] = cell;
        last = x;
        if (smudged && is_same(cell, blank)) {
            wipe_smudge(display, x, y);
        } else if (is_same(cell, blank)) {
            put_blank(display, x, y);
        } else if (cell.character != 0) {
            put(display, x, y, cell);
            display->pen = cell;
        }
    }
    return last >= 0;
}

const Text *display_update(Display *display)
{
    text_clear(&display->bytes);
    text_clear(&display->shortened);
    bool changed = display->fresh;
    display->pen = blank;
    for (int y = 0; y < display->screen.rows; y++)
        changed |= update_row(display, y);
    if (!changed)
        return &display->bytes;
    /* A frame that was on its way during a resize may have left a scrolling region or a colour. */
    if (display->fresh && display->ansi)
        text_add(&display->shortened, "\033[r\033[m");
    display->fresh = false;
    move(display->screen.rows - 1, display->screen.columns - 1);
    refresh();
    collect(display);
    if (display->windowed)
        sgr_shorten(&display->bytes, &display->shortened);
    else
        text_add_bytes(&display->shortened, display->bytes.bytes, display->bytes.length);
    must_succeed(!display->shortened.failed);
    return &display->shortened;
}

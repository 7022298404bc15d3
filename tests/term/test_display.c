/* Cells to bytes and, through an emulator, back to cells. */
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "draw/print.h"
#include "support/suite.h"
#include "term/display.h"
#include "term/emulator.h"

static size_t pick(uint64_t *seed, size_t count)
{
    return (size_t)random_between(seed, 0, (double)count);
}

/* Changes a stretch of each of a few rows, with runs of one character among the changes. */
static void scribble(Screen *screen, uint64_t *seed, int colors, bool ascii)
{
    static const uint32_t characters[] = {' ', ' ',    ' ',    'a',   '-',
                                          '#', 0x2801, 0x28FF, 0x3B8, 0x632F};
    static const uint8_t styles[] = {0, 0, 0, STYLE_BOLD, STYLE_REVERSE};
    for (int stroke = 0; stroke < 12; stroke++) {
        size_t y = pick(seed, (size_t)screen->rows);
        Cell *row = screen->cells + y * (size_t)screen->columns;
        /* Where writing in the last corner would scroll, ncurses garbles wide characters near it.
         */
        bool narrow = ascii || y + 1 == (size_t)screen->rows;
        Cell cell = {.character = characters[pick(seed, ascii ? 6 : COUNT(characters) - narrow)],
                     .color = (Color)((int)pick(seed, (size_t)colors + 1) - 1),
                     .style = styles[pick(seed, COUNT(styles))]};
        if (colors > 0 && pick(seed, 3) == 0)
            cell_fill(&cell, (Color)pick(seed, colors == 8 ? 6 : (size_t)colors));
        int width = cell.character == 0x632F ? 2 : 1, x = (int)pick(seed, (size_t)screen->columns);
        int end = x + (int)pick(seed, 30);
        if (row[x].character == 0)
            x--;
        for (; x <= end && x + width <= screen->columns; x += width) {
            row[x] = cell;
            if (width == 2)
                row[x + 1].character = 0;
        }
        if (x < screen->columns && row[x].character == 0 && row[x - 1].character != 0x632F)
            row[x].character = ' ';
    }
}

static void expect_shown(const Screen *screen, const Emulator *emulator)
{
    for (int y = 0; y < screen->rows; y++)
        for (int x = 0; x < screen->columns; x++) {
            Cell want = screen->cells[y * screen->columns + x], got = emulator_cell(emulator, x, y);
            bool bare =
                want.character == 0 || (want.character == ' ' && !(want.style & STYLE_REVERSE));
            bool same_fill = got.fill == want.fill && !((got.style ^ want.style) & STYLE_FILLED);
            if (got.character != want.character || (want.character && !same_fill) ||
                (!bare && (got.color != want.color || got.style != want.style)))
                ck_abort_msg("at %d, %d of %dx%d: U+%X in colour %d, not U+%X in %d", x, y,
                             screen->columns, screen->rows, got.character, got.color,
                             want.character, want.color);
        }
}

static Display *open_display(const char *name, Size size)
{
    Error error;
    Terminfo type = terminfo_find(name, COLORS_NONE);
    Display *display = display_new(&type, size, &error);
    ck_assert_msg(display, "%s", error.message);
    return display;
}

static const struct {
    const char *name;
    int colors;
    bool ascii;
} types[] = {{"xterm-256color", 256, false},
             {"xterm", 8, false},
             {"screen-256color", 256, false},
             {"linux", 8, true},
             {"vt100", 0, true}};

START_TEST(updates_give_the_cells_at_any_size)
{
    static const Size sizes[] = {{80, 24}, {2, 1}, {200, 50}, {2, 40}, {61, 1}};
    setenv("LC_ALL", "POSIX", 1);
    setenv("COLUMNS", "20", 1);
    uint64_t seed = 7;
    Display *display = open_display(types[_i].name, sizes[0]);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        Emulator *emulator = emulator_new(sizes[i]);
        display_reset(display, sizes[i]);
        for (int frame = 0; frame < 40; frame++) {
            scribble(display_screen(display), &seed, types[_i].colors, types[_i].ascii);
            const Text *bytes = display_update(display);
            emulator_feed(emulator, text_string(bytes), bytes->length);
            expect_shown(display_screen(display), emulator);
        }
        ck_assert_uint_eq(display_update(display)->length, 0);
        emulator_free(emulator);
    }
    display_free(display);
}
END_TEST

START_TEST(a_run_is_spelt_out_and_a_frame_sets_no_modes)
{
    setenv("LC_ALL", "POSIX", 1);
    Display *display = open_display("xterm-256color", (Size){80, 24});
    for (int x = 0; x < 30; x++)
        display_screen(display)->cells[x].character = '=';
    const char *bytes = text_string(display_update(display));
    assert_contains(bytes, "==============================");
    ck_assert_ptr_null(strstr(bytes, "\033[?"));
    display_free(display);
}
END_TEST

START_TEST(a_change_of_pen_names_only_what_differs)
{
    Display *display = open_display("xterm-256color", (Size){80, 24});
    Cell *cells = display_screen(display)->cells;
    for (int x = 0; x < 4; x++)
        cells[x] = (Cell){.character = (uint32_t)('a' + x), .color = 208};
    cells[1].style = STYLE_REVERSE;
    cell_fill(&cells[3], 236);
    assert_contains(text_string(display_update(display)),
                    "\033[38;5;208ma\033[7mb\033[27mc\033[48;5;236md");
    display_free(display);
}
END_TEST

START_TEST(numbers_keep_the_plain_locale)
{
    setenv("LC_ALL", "C.UTF-8", 1);
    display_free(open_display("xterm-256color", (Size){80, 24}));
    ck_assert_str_eq(setlocale(LC_NUMERIC, NULL), "C");
}
END_TEST

START_TEST(a_character_that_would_shift_the_row_is_replaced)
{
    static const uint32_t row[] = {'a', 0x301, 0x632F, 'b', 0, 0x1B, 'c', 0x632F};
    Size size = {COUNT(row), 2};
    Display *display = open_display("xterm-256color", size);
    for (size_t x = 0; x < COUNT(row); x++)
        display_screen(display)->cells[x].character = row[x];
    Emulator *emulator = emulator_new(size);
    const Text *bytes = display_update(display);
    emulator_feed(emulator, bytes->bytes, bytes->length);
    ck_assert_str_eq(emulator_text(emulator), "a??b ?c?\n        \n");
    emulator_free(emulator);
    display_free(display);
}
END_TEST

/* Each fills its screen to the last column, where the last mark must still find its letter. */
static const struct {
    const char *text;
    int columns;
} scripts[] = {{"पेंडुलम है", 6},
               {"ลูกตุ้มที่", 5},
               {"He\u0301non, Vie\u0323\u0302t e\u0301", 13},
               {"振り子か\u0323", 8},
               {"🪐 בּ", 4}};

START_TEST(any_script_is_shown_as_written)
{
    Size size = {scripts[_i].columns, 2};
    Display *display = open_display("xterm-256color", size);
    Look look = {.glyphs = GLYPHS_BRAILLE};
    Canvas canvas = canvas_on(display_screen(display), look);
    ck_assert_int_eq(print_width(look, scripts[_i].text), size.columns);
    print(&canvas, 0, 0, INK_TEXT, scripts[_i].text);
    Emulator *emulator = emulator_new(size);
    const Text *bytes = display_update(display);
    emulator_feed(emulator, bytes->bytes, bytes->length);
    assert_contains(emulator_text(emulator), scripts[_i].text);

    Text inline_text = {0};
    console_format(display_screen(display), COLORS_NONE, &inline_text);
    assert_contains(inline_text.bytes, scripts[_i].text);
    text_destroy(&inline_text);
    emulator_free(emulator);
    display_free(display);
}
END_TEST

START_TEST(a_screen_prints_inline)
{
    Cell cells[6 * 40];
    for (size_t i = 0; i < COUNT(cells); i++)
        cells[i] = (Cell){.character = ' ', .color = COLOR_DEFAULT};
    Screen screen = {40, 6, cells};
    uint64_t seed = 3;
    scribble(&screen, &seed, 256, false);
    Text text = {0};
    console_format(&screen, COLORS_256, &text);
    Emulator *emulator = emulator_new((Size){41, 7});
    emulator_feed(emulator, "\033[20h", 5); /* a newline returns too */
    emulator_feed(emulator, text.bytes, text.length);
    expect_shown(&screen, emulator);
    emulator_feed(emulator, "x", 1);
    ck_assert_int_eq(emulator_cell(emulator, 0, 6).color, COLOR_DEFAULT);

    text_clear(&text);
    console_format(&screen, COLORS_NONE, &text);
    ck_assert(!strchr(text.bytes, '\033') && !strstr(text.bytes, " \n"));
    emulator_free(emulator);
    text_destroy(&text);
}
END_TEST

static const struct {
    const char *colors;
    Background background;
} backgrounds[] = {{"15;0", BACKGROUND_DARK},
                   {"0;15", BACKGROUND_LIGHT},
                   {"0;default;7", BACKGROUND_LIGHT},
                   {"7;8", BACKGROUND_DARK},
                   {"default;default", BACKGROUND_UNKNOWN},
                   {"15", BACKGROUND_UNKNOWN},
                   {"0;", BACKGROUND_UNKNOWN}};

START_TEST(the_environment_may_state_the_background)
{
    setenv("COLORFGBG", backgrounds[_i].colors, 1);
    ck_assert_int_eq(console_look(-1, (LookWish){0}).background, backgrounds[_i].background);
}
END_TEST

START_TEST(what_is_no_terminal_has_no_colour_unless_asked)
{
    setenv("TERM", "xterm-256color", 1);
    ck_assert_int_eq(console_look(-1, (LookWish){0}).colors, COLORS_NONE);
    ck_assert_int_eq(console_look(-1, (LookWish){.color = WISH_COLOR_ALWAYS}).colors, COLORS_256);
    ck_assert(!console_can_rewrite(-1));
    ck_assert_int_eq(console_size(-1).columns, 80);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_TABLE_TEST(tests, updates_give_the_cells_at_any_size, types);
    tcase_add_test(tests, a_run_is_spelt_out_and_a_frame_sets_no_modes);
    tcase_add_test(tests, a_character_that_would_shift_the_row_is_replaced);
    tcase_add_test(tests, a_change_of_pen_names_only_what_differs);
    tcase_add_test(tests, numbers_keep_the_plain_locale);
    ADD_TABLE_TEST(tests, any_script_is_shown_as_written, scripts);
    tcase_add_test(tests, a_screen_prints_inline);
    ADD_TABLE_TEST(tests, the_environment_may_state_the_background, backgrounds);
    tcase_add_test(tests, what_is_no_terminal_has_no_colour_unless_asked);
}

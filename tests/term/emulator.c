#include "term/emulator.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/memory.h"
#include "draw/must.h"

static int set_property(VTermProp property, VTermValue *value, void *context)
{
    Emulator *emulator = context;
    if (property == VTERM_PROP_ALTSCREEN)
        emulator->second_screen = value->boolean;
    else if (property == VTERM_PROP_CURSORVISIBLE)
        emulator->cursor_hidden = !value->boolean;
    else if (property == VTERM_PROP_MOUSE)
        emulator->mouse = value->number != VTERM_PROP_MOUSE_NONE;
    return 1;
}

static void answer(const char *bytes, size_t length, void *context)
{
    text_add_bytes(&((Emulator *)context)->answers, bytes, length);
}

/* libvterm leaves the question of the background to its user, in a form that changed with 0.2. */
#if VTERM_VERSION_MINOR < 2
static int hear_string(const char *string, size_t length, void *context)
{
    bool asked = length == 4 && memcmp(string, "11;?", length) == 0;
    bool asked_palette = length == 6 && memcmp(string, "4;99;?", length) == 0;
#else
#define VTermParserCallbacks VTermStateFallbacks
static int hear_string(int command, VTermStringFragment fragment, void *context)
{
    bool asked = command == 11 && fragment.final, asked_palette = command == 4 && fragment.final;
#endif
    Emulator *emulator = context;
    if (asked && emulator->background)
        text_printf(&emulator->answers, "\033]11;%s\033\\", emulator->background);
    if (asked_palette && emulator->background)
        text_add(&emulator->answers, "\033]4;99;rgb:8787/5f5f/ffff\033\\");
    return 1;
}

Emulator *emulator_new(Size size)
{
    static const VTermScreenCallbacks callbacks = {.settermprop = set_property};
    static const VTermParserCallbacks fallbacks = {.osc = hear_string};
    Emulator *emulator = must(array_new(1, sizeof *emulator));
    emulator->size = size;
    emulator->vterm = must(vterm_new(size.rows, size.columns));
    vterm_set_utf8(emulator->vterm, 1);
    vterm_output_set_callback(emulator->vterm, answer, emulator);
    VTermScreen *screen = vterm_obtain_screen(emulator->vterm);
    vterm_screen_set_callbacks(screen, &callbacks, emulator);
    vterm_screen_set_unrecognised_fallbacks(screen, &fallbacks, emulator);
    vterm_screen_enable_altscreen(screen, 1);
    vterm_screen_reset(screen, 1);
    return emulator;
}

void emulator_free(Emulator *emulator)
{
    vterm_free(emulator->vterm);
    text_destroy(&emulator->answers);
    text_destroy(&emulator->text);
    free(emulator);
}

/* How many of the last bytes are the start of a character that has not ended. */
static size_t unfinished_length(const char *bytes, size_t length)
{
    for (size_t back = 1; back <= 3 && back <= length; back++) {
        unsigned char byte = (unsigned char)bytes[length - back];
        size_t needed = byte >= 0xF0 ? 4 : byte >= 0xE0 ? 3 : byte >= 0xC0 ? 2 : 0;
        if (byte < 0x80 || needed > 0)
            return back < needed ? back : 0;
    }
    return 0;
}

/* libvterm can garble a character that is split between two writes. */
void emulator_feed(Emulator *emulator, const char *bytes, size_t length)
{
    Text all = {0};
    text_add(&all, emulator->unfinished);
    text_add_bytes(&all, bytes, length);
    size_t kept = unfinished_length(all.bytes, all.length);
    memcpy(emulator->unfinished, all.bytes + all.length - kept, kept + 1);
    vterm_input_write(emulator->vterm, all.bytes, all.length - kept);
    text_destroy(&all);
}

void emulator_resize(Emulator *emulator, Size size)
{
    emulator->size = size;
    vterm_set_size(emulator->vterm, size.rows, size.columns);
}

Cell emulator_cell(const Emulator *emulator, int x, int y)
{
    VTermScreenCell found;
    vterm_screen_get_cell(vterm_obtain_screen(emulator->vterm), (VTermPos){y, x}, &found);
    if (found.chars[0] == UINT32_MAX)
        return (Cell){.color = COLOR_DEFAULT};
    Cell cell = {.character = found.chars[0] ? found.chars[0] : ' ', .color = COLOR_DEFAULT};
    for (size_t i = 0; i < CELL_MARKS && found.chars[i]; i++)
        cell.marks[i] = found.chars[i + 1];
    if (!VTERM_COLOR_IS_DEFAULT_BG(&found.bg))
        cell_fill(&cell, found.bg.indexed.idx);
    if (cell.character == ' ' && !found.attrs.reverse && !found.attrs.underline)
        return cell;
    if (!VTERM_COLOR_IS_DEFAULT_FG(&found.fg))
        cell.color = (Color)(VTERM_COLOR_IS_INDEXED(&found.fg) ? found.fg.indexed.idx : 256);
    cell.style |=
        (uint8_t)((found.attrs.bold ? STYLE_BOLD : 0) | (found.attrs.reverse ? STYLE_REVERSE : 0) |
                  (found.attrs.underline ? STYLE_UNDERLINE : 0));
    return cell;
}

const char *emulator_text(Emulator *emulator)
{
    text_clear(&emulator->text);
    for (int y = 0; y < emulator->size.rows; y++) {
        for (int x = 0; x < emulator->size.columns; x++) {
            Cell cell = emulator_cell(emulator, x, y);
            if (cell.character)
                text_add_character(&emulator->text, cell.character);
            for (size_t i = 0; i < CELL_MARKS && cell.marks[i]; i++)
                text_add_character(&emulator->text, cell.marks[i]);
        }
        text_add(&emulator->text, "\n");
    }
    return text_string(&emulator->text);
}

static Cell nth_cell(const Emulator *emulator, int n)
{
    return emulator_cell(emulator, n % emulator->size.columns, n / emulator->size.columns);
}

int emulator_count_drawn(const Emulator *emulator)
{
    int count = 0;
    for (int n = 0; n < emulator->size.columns * emulator->size.rows; n++) {
        uint32_t character = nth_cell(emulator, n).character;
        count += character >> 8 == 0x28 || (character >= U'▀' && character <= U'▟');
    }
    return count;
}

int emulator_count_colored(const Emulator *emulator, Color least)
{
    int count = 0;
    for (int n = 0; n < emulator->size.columns * emulator->size.rows; n++)
        count += nth_cell(emulator, n).color >= least;
    return count;
}

bool emulator_equals(const Emulator *a, const Emulator *b)
{
    bool same = a->size.columns == b->size.columns && a->size.rows == b->size.rows;
    for (int n = 0; same && n < a->size.columns * a->size.rows; n++) {
        Cell first = nth_cell(a, n), second = nth_cell(b, n);
        same = first.character == second.character && first.color == second.color &&
               first.style == second.style && first.fill == second.fill;
    }
    return same;
}

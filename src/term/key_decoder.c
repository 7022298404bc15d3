#include "term/key_decoder.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <termkey.h>

#include "core/base/utf8.h"
#include "draw/must.h"

enum { ESCAPE = 0x1B, BELL = 0x07 };

/* In seconds. After this, the mark that ends a paste is taken to be lost. */
static const double longest_gap_in_paste = 5;

struct Keys {
    TermKey *parser;
    enum {
        READING_KEY,    /* the parser holds the pending bytes too */
        READING_STRING, /* an answer such as the background, which may end as libtermkey can't */
        SKIPPING        /* the rest of a sequence that is no key */
    } state;
    bool pasting, space_due; /* the second is for a line end, if more of the paste follows */
    char pending[64];
    size_t length;
};

typedef LIST(const char *) Sequences;

/* Chooses what libtermkey learns from terminfo. Given xterm's key_mouse it reads an SGR report as
 * one of the older kind, and it aborts if one key's sequence starts with another's. */
static const char *vet_key(const char *name, const char *sequence, void *context)
{
    Sequences *known = context;
    if (!sequence || !*sequence || strcmp(name, "key_mouse") == 0)
        return NULL;
    for (size_t i = 0; i < known->count; i++)
        if (strncmp(sequence, known->items[i], strlen(known->items[i])) == 0)
            return NULL;
    must_succeed(LIST_ADD(*known, sequence));
    return sequence;
}

Keys *keys_new(const char *type)
{
    int flags =
        TERMKEY_FLAG_UTF8 | TERMKEY_FLAG_CONVERTKP | TERMKEY_FLAG_NOTERMIOS | TERMKEY_FLAG_NOSTART;
    Keys *keys = must(array_new(1, sizeof *keys));
    keys->parser = must(termkey_new_abstract(type, flags));
    termkey_set_canonflags(keys->parser, TERMKEY_CANON_DELBS);
    Sequences known = {0};
    termkey_hook_terminfo_getstr(keys->parser, vet_key, &known);
    must_succeed(termkey_start(keys->parser));
    termkey_hook_terminfo_getstr(keys->parser, NULL, NULL);
    free(known.items);
    return keys;
}

void keys_free(Keys *keys)
{
    if (keys)
        termkey_destroy(keys->parser);
    free(keys);
}

static void hear(Heard *heard, Input input)
{
    /* Of a run of drags only the last matters. */
    size_t count = heard->inputs.count;
    if (input.kind == INPUT_MOUSE_DRAG && count &&
        heard->inputs.items[count - 1].input.kind == input.kind)
        heard->inputs.count--;
    must_succeed(LIST_ADD(heard->inputs, (Keystroke){input, false}));
}

static void hear_character(const TermKeyKey *key, Heard *heard)
{
    uint32_t character = (uint32_t)key->code.codepoint;
    bool control = key->modifiers & TERMKEY_KEYMOD_CTRL;
    /* No key of the lab takes Alt, so this was Escape with another key close behind. */
    if (key->modifiers & TERMKEY_KEYMOD_ALT)
        hear(heard, (Input){.kind = INPUT_ESCAPE});
    if (control && (character == 'h' || character == 'j'))
        hear(heard, (Input){.kind = character == 'h' ? INPUT_BACKSPACE : INPUT_ENTER});
    else if (character != UTF8_INVALID && utf8_harmless(character) == character)
        hear(heard, (Input){.kind = INPUT_CHARACTER, .character = character, .control = control});
}

static void hear_symbol(const TermKeyKey *key, Heard *heard)
{
    static const struct {
        TermKeySym symbol;
        InputKind kind;
    } symbols[] = {{TERMKEY_SYM_UP, INPUT_UP},          {TERMKEY_SYM_DOWN, INPUT_DOWN},
                   {TERMKEY_SYM_LEFT, INPUT_LEFT},      {TERMKEY_SYM_RIGHT, INPUT_RIGHT},
                   {TERMKEY_SYM_HOME, INPUT_HOME},      {TERMKEY_SYM_FIND, INPUT_HOME},
                   {TERMKEY_SYM_END, INPUT_END},        {TERMKEY_SYM_SELECT, INPUT_END},
                   {TERMKEY_SYM_PAGEUP, INPUT_PAGE_UP}, {TERMKEY_SYM_PAGEDOWN, INPUT_PAGE_DOWN},
                   {TERMKEY_SYM_ENTER, INPUT_ENTER},    {TERMKEY_SYM_KPENTER, INPUT_ENTER},
                   {TERMKEY_SYM_ESCAPE, INPUT_ESCAPE},  {TERMKEY_SYM_TAB, INPUT_TAB},
                   {TERMKEY_SYM_DELETE, INPUT_DELETE},  {TERMKEY_SYM_BACKSPACE, INPUT_BACKSPACE}};
    for (size_t i = 0; i < COUNT(symbols); i++)
        if (symbols[i].symbol == key->code.sym)
            hear(heard, (Input){.kind = symbols[i].kind,
                                .shift = key->modifiers & TERMKEY_KEYMOD_SHIFT,
                                .control = key->modifiers & TERMKEY_KEYMOD_CTRL});
}

static void hear_mouse(TermKey *parser, const TermKeyKey *key, Heard *heard)
{
    enum { UNKNOWN_BUTTON = 0, LEFT_BUTTON = 1, WHEEL_UP = 4, WHEEL_DOWN = 5 };
    TermKeyMouseEvent event;
    int button, line, column;
    if (termkey_interpret_mouse(parser, key, &event, &button, &line, &column) != TERMKEY_RES_KEY ||
        line < 1 || column < 1)
        return;
    Input input = {.shift = key->modifiers & TERMKEY_KEYMOD_SHIFT,
                   .control = key->modifiers & TERMKEY_KEYMOD_CTRL,
                   .x = column - 1,
                   .y = line - 1};
    if (event == TERMKEY_MOUSE_PRESS && (button == WHEEL_UP || button == WHEEL_DOWN))
        input.kind = button == WHEEL_UP ? INPUT_SCROLL_UP : INPUT_SCROLL_DOWN;
    else if (event == TERMKEY_MOUSE_RELEASE && (button == LEFT_BUTTON || button == UNKNOWN_BUTTON))
        input.kind = INPUT_MOUSE_RELEASE;
    else if (button == LEFT_BUTTON)
        input.kind = event == TERMKEY_MOUSE_DRAG ? INPUT_MOUSE_DRAG : INPUT_MOUSE_PRESS;
    else
        return;
    hear(heard, input);
}

/* Reads "ESC ] 11 ; rgb:RRRR/GGGG/BBBB", where a colour has from one to four digits. */
static void hear_string(const char *string, Heard *heard)
{
    static const double luma[] = {0.299, 0.587, 0.114};
    heard->palette |= strncmp(string, "\033]4;", 4) == 0;
    const char *at = strchr(string, ':');
    if (!at || strncmp(string, "\033]11;rgb", 8) != 0)
        return;
    double brightness = 0;
    for (size_t i = 0; i < COUNT(luma); i++) {
        size_t digits = *at ? strspn(++at, "0123456789abcdefABCDEF") : 0;
        if (digits < 1 || digits > 4)
            return;
        brightness += luma[i] * (double)strtoul(at, NULL, 16) / ((1 << 4 * digits) - 1);
        at += digits;
    }
    heard->background = brightness > 0.5 ? BACKGROUND_LIGHT : BACKGROUND_DARK;
}

static void start_afresh(Keys *keys)
{
    TermKeyKey key;
    while (termkey_getkey_force(keys->parser, &key) == TERMKEY_RES_KEY)
        continue;
    keys->state = READING_KEY;
    keys->length = 0;
}

static void end_sequence(Keys *keys, Heard *heard)
{
    if (keys->state == READING_STRING) {
        hear_string(keys->pending, heard);
    } else if (keys->length > 0 && keys->length <= 2 && keys->pending[0] == ESCAPE) {
        /* Anything longer is a broken sequence, whose pieces are not keys. */
        hear(heard, (Input){.kind = INPUT_ESCAPE});
        if (keys->length == 2 && keys->pending[1] > ' ' && keys->pending[1] <= '~')
            hear(heard, (Input){.kind = INPUT_CHARACTER, .character = (uint32_t)keys->pending[1]});
    }
    start_afresh(keys);
}

static bool is_pending(const Keys *keys, const char *bytes)
{
    return keys->length == strlen(bytes) && memcmp(keys->pending, bytes, keys->length) == 0;
}

static void keep(Keys *keys, char byte)
{
    if (keys->length + 1 < sizeof keys->pending)
        keys->pending[keys->length++] = byte;
    keys->pending[keys->length] = '\0';
}

static void parse(Keys *keys, char byte, Heard *heard)
{
    keep(keys, byte);
    termkey_push_bytes(keys->parser, &byte, 1);
    TermKeyKey key;
    while (termkey_getkey(keys->parser, &key) == TERMKEY_RES_KEY) {
        if (is_pending(keys, "\033[200~") || is_pending(keys, "\033[201~")) {
            keys->pasting = is_pending(keys, "\033[200~");
            keys->space_due = false;
        } else if (key.type == TERMKEY_TYPE_UNICODE && !is_pending(keys, "\033\\"))
            hear_character(&key, heard);
        else if (key.type == TERMKEY_TYPE_KEYSYM)
            hear_symbol(&key, heard);
        else if (key.type == TERMKEY_TYPE_MOUSE)
            hear_mouse(keys->parser, &key, heard);
        else if (key.type == TERMKEY_TYPE_UNKNOWN_CSI && byte == 'n')
            heard->replies++;
    }
    if (termkey_get_buffer_remaining(keys->parser) == termkey_get_buffer_size(keys->parser))
        keys->length = 0;
}

/* Whether a byte can go on a key or a reply. libtermkey reads and writes out of bounds on other
 * sequences, such as "ESC [ ? P" and one of 17 arguments, so it never sees them. */
static bool fits(const Keys *keys, unsigned char byte)
{
    enum { LONGEST_KEY = 17 };
    const char *pending = keys->pending;
    size_t length = keys->length;
    if (length < 2 || memcmp(pending, "\033[", 2) != 0)
        return (byte & 0xC0) != 0x80 || (length > 0 && pending[length - 1] & 0x80);
    if (pending[2] == 'M') /* the older report of the mouse, in three bytes of any value */
        return true;
    if (isdigit(byte) || byte == ';' || (byte == '<' && length == 2))
        return length < LONGEST_KEY;
    if (pending[2] == '<')
        return byte == 'M' || byte == 'm';
    return byte >= '@' && byte <= '~' && byte != '[';
}

static void feed(Keys *keys, char byte, Heard *heard)
{
    /* Escape is inside no key, so it ends whatever came before, such as an Escape ahead of a
     * reply. Followed by P, or by ] and no number, it was a key and starts no string. */
    bool string = is_pending(keys, "\033]") && isdigit((unsigned char)byte);
    if (byte == ESCAPE || is_pending(keys, "\033P") || (is_pending(keys, "\033]") && !string))
        end_sequence(keys, heard);
    if (string)
        keys->state = READING_STRING;

    if (keys->state == READING_STRING && byte != BELL) {
        keep(keys, byte);
    } else if (keys->state != READING_KEY) {
        if (keys->state == READING_STRING || byte >= '@')
            end_sequence(keys, heard);
    } else if (fits(keys, (unsigned char)byte)) {
        parse(keys, byte, heard);
    } else {
        start_afresh(keys);
        /* A key of rxvt's can end with $, and one of the Linux console's goes on after [. */
        if ((byte >= ' ' && byte < '@' && byte != '$') || byte == '[')
            keys->state = SKIPPING;
    }
}

/* Keeps only the text of what has been heard from `first` on. */
static void take_as_pasted(Keys *keys, Heard *heard, size_t first)
{
    if (heard->inputs.count == first)
        return;
    Input input = heard->inputs.items[heard->inputs.count - 1].input;
    heard->inputs.count = first;
    keys->space_due |= input.kind == INPUT_ENTER || input.kind == INPUT_TAB;
    if (input.kind != INPUT_CHARACTER || input.control)
        return;
    if (keys->space_due)
        must_succeed(LIST_ADD(heard->inputs, (Keystroke){{.character = ' '}, true}));
    must_succeed(LIST_ADD(heard->inputs, (Keystroke){input, true}));
    keys->space_due = false;
}

void keys_feed(Keys *keys, const char *bytes, size_t length, Heard *heard)
{
    for (size_t i = 0; i < length; i++) {
        size_t first = heard->inputs.count;
        feed(keys, bytes[i], heard);
        if (keys->pasting)
            take_as_pasted(keys, heard, first);
    }
}

void keys_give_up(Keys *keys, Heard *heard)
{
    if (keys->pasting)
        start_afresh(keys);
    else
        end_sequence(keys, heard);
    keys->pasting = false;
}

double keys_patience(const Keys *keys, bool reply_owed)
{
    if (keys->pasting)
        return longest_gap_in_paste;
    if (keys->length == 0 && keys->state == READING_KEY)
        return INFINITY;
    /* A lone Escape may be the start of an owed reply. If it is not, that reply will settle it. */
    return is_pending(keys, "\033") && !reply_owed ? 0.1 : 1;
}

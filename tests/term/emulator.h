/* A terminal in memory, by libvterm. */
#pragma once

#include <vterm.h>

#include "term/console.h"

typedef struct {
    VTerm *vterm;
    Size size;
    bool second_screen, cursor_hidden, mouse;
    const char *background; /* its answer when asked, such as "rgb:ff/ff/ff"; NULL for none */
    Text answers;           /* what it has to say to the program; the owner clears it */
    char unfinished[4];     /* the first bytes of a character */
    Text text;
} Emulator;

Emulator *emulator_new(Size size);
void emulator_free(Emulator *emulator);
void emulator_feed(Emulator *emulator, const char *bytes, size_t length);
void emulator_resize(Emulator *emulator, Size size);

/* A plain blank has no colour and no style. libvterm does not keep STYLE_DIM. */
Cell emulator_cell(const Emulator *emulator, int x, int y);

/* The screen with a newline after each row. It lasts until the next call. */
const char *emulator_text(Emulator *emulator);

/* How many cells hold braille or blocks, and how many have a colour of at least `least`. */
int emulator_count_drawn(const Emulator *emulator);
int emulator_count_colored(const Emulator *emulator, Color least);

/* Whether two show the same characters, colours and styles. */
bool emulator_equals(const Emulator *a, const Emulator *b);

/* What the terminfo database says of a type of terminal. */
#pragma once

#include <stdbool.h>

#include "draw/cells.h"

/* What casts are written for, and what an unknown terminal is taken to be. */
#define TERMINFO_USUAL "xterm-256color"

typedef struct {
    char name[64]; /* an entry that exists; empty if there is no database */
    ColorDepth colors;
    bool addressable;   /* it can move its cursor, and so show the lab */
    bool ansi;          /* it takes the control sequences of a VT100 */
    bool hardware_font; /* the Linux console or a DEC terminal, which have no braille */
    bool windowed;      /* of xterm's family: it has a mouse, and ignores what it does not know */
    char enter[128], leave[256]; /* take the screen over, and give it back */
} Terminfo;

/* Describes `name`, which may be NULL. A stand-in is described instead if the name is unknown or
 * has fewer colours than `least`. Do not call it while a Display exists. */
Terminfo terminfo_find(const char *name, ColorDepth least);

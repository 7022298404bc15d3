/* Bytes from a terminal, sorted into the user's input and the terminal's own replies. */
#pragma once

#include "core/base/memory.h"
#include "draw/cells.h"
#include "lab/input.h"

/* Questions whose answers are understood here. */
#define KEYS_ASK_STATUS "\033[5n"
#define KEYS_ASK_PALETTE "\033]4;99;?\033\\"
#define KEYS_ASK_BACKGROUND "\033]11;?\033\\"

typedef struct {
    Input input;
    bool pasted; /* then it is a plain character: line ends and tabs within a paste are one space */
} Keystroke;

/* The functions below add to this. Zeroed it is empty; its owner frees inputs.items. */
typedef struct {
    LIST(Keystroke) inputs;
    int replies; /* to KEYS_ASK_STATUS */
    Background background;
    bool palette; /* KEYS_ASK_PALETTE has been answered */
} Heard;

typedef struct Keys Keys;

/* `type` must be in the terminfo database. */
Keys *keys_new(const char *type);
void keys_free(Keys *keys);

/* The bytes may be cut anywhere. */
void keys_feed(Keys *keys, const char *bytes, size_t length, Heard *heard);

/* How many seconds to wait for the rest of a sequence before giving up; INFINITY outside one. */
double keys_patience(const Keys *keys, bool reply_owed);
void keys_give_up(Keys *keys, Heard *heard);

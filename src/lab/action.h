/* The keys of a view or of the prompt. Like the commands, they give the help and the manual. */
#pragma once

#include <stddef.h>

#include "lab/input.h"

typedef struct {
    /* Names with spaces between them: a character, or Space, Enter, Escape, Tab, Backspace, Delete,
     * Home, End, PageUp, PageDown, Up, Down, Left or Right, after any Shift- or Ctrl-. */
    const char *keys;
    const char *hint; /* a word or two for the foot of the screen, or NULL */
    const char *help; /* a phrase of at most 44 characters, starting with a small letter */

    /* `target` is the view whose table this is. `which` counts along `keys` from 0, so
     * that "Left Right h l" is one action that looks at which % 2. */
    void (*run)(void *target, int which);
} Action;

typedef struct {
    const char *title;
    const Action *actions;
    size_t count;
} ActionTable;

/* Whether the key is among those names, and which. */
bool keys_match(const char *keys, Input input, int *which);

/* The first action that has the key, or NULL. */
const Action *actions_find(ActionTable table, Input input, int *which);

/* Runs that action. False if there is none. */
bool actions_run(ActionTable table, void *target, Input input);

/* Reads one key's name, as Action.keys spells it but in any case if it is a word. */
bool input_from_name(const char *name, size_t length, Input *input);

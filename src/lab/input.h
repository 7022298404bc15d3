/* What the user does, free of any terminal library. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    INPUT_CHARACTER,
    INPUT_UP,
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_HOME,
    INPUT_END,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_ENTER,
    INPUT_ESCAPE,
    INPUT_TAB,
    INPUT_BACKSPACE,
    INPUT_DELETE,
    INPUT_MOUSE_PRESS,
    INPUT_MOUSE_DRAG,
    INPUT_MOUSE_RELEASE,
    INPUT_SCROLL_UP,
    INPUT_SCROLL_DOWN
} InputKind;

typedef struct {
    InputKind kind;
    uint32_t character; /* Space is the character ' '; with `control` it is a small letter */
    bool shift;         /* never set for a character */
    bool control;
    int x, y; /* the mouse's cell, from 0 */
} Input;

/* What contacts, frictions and rules are doing. */
#pragma once

#include "core/language/interactions.h"

typedef struct {
    EventKind kind; /* an `every` counts as EVENT_WHEN */
    size_t subject; /* the index of its contact, friction or rule */
    const char *name;
    double impulse; /* of a hit; otherwise 0 */
} Event;

/* Of the contact or the friction whose force a column is. */
typedef enum { TOUCH_NONE, TOUCH_APART, TOUCH_CLOSED, TOUCH_STUCK, TOUCH_SLIDING } Touch;

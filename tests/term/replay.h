/* Plays a cast through a JSON parser and an emulator. Players skip what is malformed in silence;
 * here it fails the test. */
#pragma once

#include "term/emulator.h"

typedef struct {
    Emulator *emulator;
    size_t frames, resizes;
    double seconds;
    Text title, output;
    Text background; /* of its theme */
    Text markers;    /* as "2.5 Label;" */
} Replay;

/* Up to the time `until`, which may be INFINITY. */
Replay replay_cast(const char *path, double until);
void replay_destroy(Replay *replay);

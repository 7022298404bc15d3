/* Makes a cast of the lab with no terminal and no clock, so that it is the same on every run. */
#pragma once

#include "lab/commands/script.h"
#include "lab/lab.h"
#include "term/console.h"

typedef struct {
    const char *path; /* "-" is standard output */
    bool replace;     /* an existing file, once the new cast is whole */
    Size size;
    double fps, seconds;
} OfflineRecording;

/* Up to the script's end, or else a little past its last cue and 10 seconds at least. */
double recording_usual_length(const Script *script);

/* Blocks in 256 colours, unless the wish says otherwise. */
Look recording_look(LookWish wish);

/* A failure, or a signal to end the program, leaves no new file behind. If only the reader of a
 * pipe has gone, the error has no message. */
bool recording_make(Lab *lab, const Script *script, OfflineRecording recording, Error *error);

/* Records the live lab, and tells it how that goes. Times are those of clock_seconds. */
#pragma once

#include "lab/lab.h"
#include "term/casts/cast.h"

/* Start with the first three fields set and the rest zeroed. */
typedef struct {
    Lab *lab;
    const char *type; /* of the terminal */
    Background background;
    Text path; /* empty while nothing is being recorded */
    Cast cast; /* its header waits for the first frame */
    double start;
    Error outcome; /* how the last recording ended, if there was one */
} Recorder;

/* The next frame after a start must be a whole one. */
bool recorder_start(Recorder *recorder, const char *path, bool replace, Error *error);

/* Starts on a file of a new name in the current folder, or stops. */
void recorder_toggle(Recorder *recorder, double now);

/* These do nothing unless it is recording. The first is false if a failure has just ended that. */
bool recorder_add_frame(Recorder *recorder, double now, const Screen *screen, const Text *bytes);
void recorder_stop(Recorder *recorder, double now);

/* Stops without a word to the lab, which may be busy in another thread. */
void recorder_close(Recorder *recorder, double now);

/* The title for a cast of the lab as it is now. */
const char *recorder_title(const Lab *lab);

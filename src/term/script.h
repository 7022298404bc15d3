/* A script directs a recording: lines of an optional time, an action and its argument. */
#pragma once

#include "core/base/error.h"
#include "lab/input.h"

enum { SCRIPT_TIME_LIMIT = 24 * 60 * 60 };

typedef enum { CUE_KEY, CUE_SET, CUE_SYSTEM, CUE_PRESET, CUE_CAPTION, CUE_MARKER, CUE_END } CueKind;

typedef struct {
    double time; /* seconds from the start of the cast */
    CueKind kind;
    Input key;
    const char *text; /* one NAME=VALUE, a name or words; for a key, empty */
    SourceSpan place;
} Cue;

/* Zeroed it is empty. Destroy it even after a failure. */
typedef struct {
    const char *path;
    Text source;
    Arena arena;
    LIST(Cue) cues; /* in order of time, with any CUE_END last */
} Script;

/* Both take any encoding that document.h does. `path` must outlive the script. */
bool script_read(Script *script, const char *path, Error *error);
bool script_parse(Script *script, const char *path, const char *bytes, size_t length, Error *error);
void script_destroy(Script *script);

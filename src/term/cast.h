/* Writes asciicast v2. Each event is one line and one write, so a cast that is cut short plays up
 * to its last frame. Times are seconds from its start. */
#pragma once

#include "core/base/error.h"
#include "term/console.h"

typedef struct {
    Size size;
    const char *title; /* may hold anything */
    const char *type;  /* of the terminal that the frames were made for */
    int64_t date;      /* 0 leaves it out */
} CastHeader;

/* Zeroed it is closed. After a failed write `error` is its errno, the file ends with its last
 * whole line, and nothing more is written. */
typedef struct {
    bool open;
    int descriptor, error_number;
    size_t written;
    Size size;
    bool has_frames;
    Text line;
} Cast;

/* Opens a file for a cast. An existing regular file is refused unless it is to be replaced. -1 on
 * failure. */
int cast_create(const char *path, bool replace, Error *error);

/* Takes over the descriptor. The first frame must be a whole one. */
void cast_begin(Cast *cast, int descriptor, CastHeader header);

/* Adds the bytes of a frame for a screen, after a resize if its size is new. */
void cast_frame(Cast *cast, double time, const Screen *screen, const Text *bytes);
void cast_marker(Cast *cast, double time, const char *label);

/* Gives the viewer the cursor back and closes the file. Returns 0, or the errno of any failure. */
int cast_end(Cast *cast, double time);

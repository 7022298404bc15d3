/* Writes asciicast v2. Each event is one line and one write, so a cast that is cut short plays up
 * to its last frame. Times are seconds from its start. */
#pragma once

#include "core/base/store.h"
#include "term/console.h"

typedef struct {
    Size size;
    const char *title;     /* may hold anything */
    const char *type;      /* of the terminal that the frames were made for */
    int64_t date;          /* 0 leaves it out */
    Background background; /* that the colours were chosen for */
} CastHeader;

/* After a failed write file.error_number is its errno, and nothing more is written. */
typedef struct {
    StoredFile file;
    Size size;
    bool has_header, has_frames;
    Text line;
} Cast;

/* An existing file is refused unless it is to be replaced. A NULL path is standard output. */
bool cast_open(Cast *cast, const char *path, StoreOptions options, Error *error);

/* Comes first. The first frame after it must be a whole one. */
void cast_header(Cast *cast, CastHeader header);

/* Adds the bytes of a frame for a screen, after a resize if its size is new. */
void cast_frame(Cast *cast, double time, const Screen *screen, const Text *bytes);
void cast_marker(Cast *cast, double time, const char *label);

/* One of these ends it, as for a StoredFile. The first gives the viewer the cursor back. */
bool cast_finish(Cast *cast, double time, Error *error);
void cast_abandon(Cast *cast);

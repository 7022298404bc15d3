/* Notices that a file has been saved, in place or by a rename. Where the system tells of changes
 * it needs no waking; elsewhere it looks twice a second. Times are those of clock_seconds. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

typedef struct {
    char *path;     /* NULL if nothing is watched */
    int descriptor; /* readable when there may be news, or -1 */
    struct stat seen;
    double last_look, news_at;
} Watch;

#define WATCH_NOTHING ((Watch){.descriptor = -1})

/* Turns to `path`, unless it is already watching that. NULL stops it and frees everything. */
void watch_follow(Watch *watch, const char *path);

/* Takes the file as it is now to be known. */
void watch_catch_up(Watch *watch);

/* Call when the descriptor is readable. */
void watch_hear_news(Watch *watch, double now);

/* When watch_changed wants to be called next. May be INFINITY. */
double watch_due(const Watch *watch);

/* True once for each change. While the file is missing, it has not changed. */
bool watch_changed(Watch *watch, double now);

/* Notices that one of some files has been saved, in place or by a rename. Where the system tells of
 * changes it needs no waking; elsewhere it looks twice a second. Times are from clock_seconds. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

enum { MOST_WATCHED = 32 };

typedef struct {
    size_t count;
    char *paths[MOST_WATCHED];
    struct stat seen[MOST_WATCHED];
    int descriptor; /* readable when there may be news, or -1 */
    double last_look, news_at;
} FileWatch;

#define FILE_WATCH_NONE ((FileWatch){.descriptor = -1})

/* Turns to these files, unless it is already watching them. With none it frees everything. */
void file_watch_follow(FileWatch *watch, const char *const *paths, size_t count);

/* Takes the files as they are now to be known. */
void file_watch_catch_up(FileWatch *watch);

/* Call when the descriptor is readable. */
void file_watch_hear_news(FileWatch *watch, double now);

/* When file_watch_changed wants to be called next. May be INFINITY. */
double file_watch_due(const FileWatch *watch);

/* True once for each change. While a file is missing, it has not changed. */
bool file_watch_changed(FileWatch *watch, double now);

#include "term/file_watch.h"

#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/inotify.h>
#endif

#include "draw/must.h"

/* An editor saves in several steps, which are given `settling` seconds to finish. */
static const double settling = 0.05, between_looks = 0.5;

#ifdef __linux__
/* The folder is watched, since a save by rename puts a new file in the old one's place. Takes over
 * the path. */
static bool watch_folder_of(int descriptor, char *path)
{
    bool added =
        path && inotify_add_watch(descriptor, dirname(path), IN_CLOSE_WRITE | IN_MOVED_TO) >= 0;
    free(path);
    return added;
}

static int subscribe(const char *const *paths, size_t count)
{
    int descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    for (size_t i = 0; i < count && descriptor >= 0; i++) {
        watch_folder_of(descriptor, realpath(paths[i], NULL));
        if (!watch_folder_of(descriptor, strdup(paths[i]))) {
            close(descriptor);
            descriptor = -1;
        }
    }
    return descriptor;
}
#else
static int subscribe(const char *const *paths, size_t count)
{
    (void)paths;
    (void)count;
    return -1;
}
#endif

static bool is_following(const FileWatch *watch, const char *const *paths, size_t count)
{
    bool same = count == watch->count;
    for (size_t i = 0; same && i < count; i++)
        same = strcmp(paths[i], watch->paths[i]) == 0;
    return same;
}

void file_watch_follow(FileWatch *watch, const char *const *paths, size_t count)
{
    if (is_following(watch, paths, count))
        return;
    if (watch->descriptor >= 0)
        close(watch->descriptor);
    for (size_t i = 0; i < watch->count; i++)
        free(watch->paths[i]);
    *watch = FILE_WATCH_NONE;
    if (count == 0)
        return;
    watch->count = count;
    for (size_t i = 0; i < count; i++)
        watch->paths[i] = must(strdup(paths[i]));
    watch->descriptor = subscribe(paths, count);
    watch->news_at = INFINITY;
    file_watch_catch_up(watch);
}

void file_watch_catch_up(FileWatch *watch)
{
    for (size_t i = 0; i < watch->count; i++)
        if (stat(watch->paths[i], &watch->seen[i]) != 0)
            watch->seen[i] = (struct stat){0};
}

void file_watch_hear_news(FileWatch *watch, double now)
{
    char events[4096];
    while (read(watch->descriptor, events, sizeof events) > 0)
        continue;
    watch->news_at = fmin(watch->news_at, now + settling);
}

double file_watch_due(const FileWatch *watch)
{
    if (watch->count == 0)
        return INFINITY;
    return watch->descriptor >= 0 ? watch->news_at : watch->last_look + between_looks;
}

static bool has_changed(const char *path, struct stat *seen)
{
    struct stat present;
    if (stat(path, &present) != 0 || !S_ISREG(present.st_mode))
        return false;
    bool same = present.st_ino == seen->st_ino && present.st_size == seen->st_size &&
                present.st_mtim.tv_sec == seen->st_mtim.tv_sec &&
                present.st_mtim.tv_nsec == seen->st_mtim.tv_nsec;
    *seen = present;
    return !same;
}

bool file_watch_changed(FileWatch *watch, double now)
{
    /* No news comes of a save on another machine, so a caller that is awake anyway looks too. */
    if (watch->count == 0 || (now < watch->news_at && now < watch->last_look + between_looks))
        return false;
    watch->last_look = now;
    if (now >= watch->news_at)
        watch->news_at = INFINITY;
    bool changed = false;
    for (size_t i = 0; i < watch->count; i++)
        changed |= has_changed(watch->paths[i], &watch->seen[i]);
    return changed;
}

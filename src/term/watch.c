#include "term/watch.h"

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

static int subscribe(const char *path)
{
    int descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (descriptor < 0)
        return -1;
    watch_folder_of(descriptor, realpath(path, NULL));
    if (watch_folder_of(descriptor, strdup(path)))
        return descriptor;
    close(descriptor);
    return -1;
}
#else
static int subscribe(const char *path)
{
    (void)path;
    return -1;
}
#endif

void watch_follow(Watch *watch, const char *path)
{
    if (path && watch->path ? strcmp(path, watch->path) == 0 : path == watch->path)
        return;
    if (watch->descriptor >= 0)
        close(watch->descriptor);
    free(watch->path);
    *watch = WATCH_NOTHING;
    if (!path)
        return;
    watch->path = must(strdup(path));
    watch->descriptor = subscribe(path);
    watch->news_at = INFINITY;
    watch_catch_up(watch);
}

void watch_catch_up(Watch *watch)
{
    if (watch->path && stat(watch->path, &watch->seen) != 0)
        watch->seen = (struct stat){0};
}

void watch_hear_news(Watch *watch, double now)
{
    char events[4096];
    while (read(watch->descriptor, events, sizeof events) > 0)
        continue;
    watch->news_at = fmin(watch->news_at, now + settling);
}

double watch_due(const Watch *watch)
{
    if (!watch->path)
        return INFINITY;
    return watch->descriptor >= 0 ? watch->news_at : watch->last_look + between_looks;
}

bool watch_changed(Watch *watch, double now)
{
    /* No news comes of a save on another machine, so a caller that is awake anyway looks too. */
    if (!watch->path || (now < watch->news_at && now < watch->last_look + between_looks))
        return false;
    watch->last_look = now;
    if (now >= watch->news_at)
        watch->news_at = INFINITY;
    struct stat present, *seen = &watch->seen;
    if (stat(watch->path, &present) != 0 || !S_ISREG(present.st_mode))
        return false;
    bool same = present.st_ino == seen->st_ino && present.st_size == seen->st_size &&
                present.st_mtim.tv_sec == seen->st_mtim.tv_sec &&
                present.st_mtim.tv_nsec == seen->st_mtim.tv_nsec;
    *seen = present;
    return !same;
}

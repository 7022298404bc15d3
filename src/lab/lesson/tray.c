#include "lab/lesson/tray.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/store.h"
#include "draw/must.h"

/* With the limits of a lesson and of the notebook, these bound what a class can write. */
enum { MOST_IN_FOLDER = 9999, MOST_BY_ONE_LAB = 30, MOST_BYTES = 1 << 18 };

struct Tray {
    const char *folder;
    time_t (*clock)(time_t *);
    pthread_mutex_t lock;
    Text waiting;
    unsigned written;
};

Tray *tray_new(const char *folder, time_t (*clock)(time_t *))
{
    Tray *tray = must(calloc(1, sizeof *tray));
    tray->folder = folder;
    tray->clock = clock;
    pthread_mutex_init(&tray->lock, NULL);
    return tray;
}

void tray_free(Tray *tray)
{
    if (!tray)
        return;
    pthread_mutex_destroy(&tray->lock);
    text_destroy(&tray->waiting);
    free(tray);
}

bool tray_is_open(const Tray *tray, Error *error)
{
    return access(tray->folder, W_OK | X_OK) == 0 ||
           error_set(error, "cannot write in %s: %s", tray->folder, strerror(errno));
}

void tray_hold(Tray *tray, const Text *work)
{
    pthread_mutex_lock(&tray->lock);
    text_clear(&tray->waiting);
    text_add(&tray->waiting, work ? text_string(work) : "");
    pthread_mutex_unlock(&tray->lock);
}

/* It never lists the folder, which students need not be allowed to read. Another student may take
 * a number between the look and the write; the write then fails, and the next is tried. */
static bool write_numbered(const char *folder, const Text *content, Error *error)
{
    Text path = {0};
    bool written = false, taken = true;
    for (int number = 1; number <= MOST_IN_FOLDER && taken && !written; number++) {
        text_clear(&path);
        text_printf(&path, "%s/" HAND_IN_NAME("%04d"), folder, number);
        if (store_exists(text_string(&path)))
            continue;
        written = store_write(text_string(&path), content, false, error);
        taken = store_exists(text_string(&path));
    }
    text_destroy(&path);
    return written ||
           (taken && error_set(error, "%s is full, at %d hand-ins", folder, MOST_IN_FOLDER));
}

static bool write_waiting(Tray *tray, WorkState state, Error *error)
{
    /* The last place is kept for the work that a dropped connection leaves. */
    if (tray->written + (state != WORK_ABANDONED) >= MOST_BY_ONE_LAB)
        return error_set(error, "one sitting may hand in only %d times", MOST_BY_ONE_LAB - 1);
    if (tray->waiting.length > MOST_BYTES)
        return error_set(error, "the work is past the limit of %d KiB", MOST_BYTES >> 10);
    time_t now = tray->clock(NULL);
    struct tm parts;
    char stamp[32] = "";
    if (localtime_r(&now, &parts))
        strftime(stamp, sizeof stamp, "%Y-%m-%d %H:%M:%S", &parts);
    Text content = {0};
    text_printf(&content, HAND_IN_HEADING "time\t%s\nfinished\t%s\n%s", stamp,
                state == WORK_FINISHED ? "yes" : "no", text_string(&tray->waiting));
    bool written = tray_is_open(tray, error) && write_numbered(tray->folder, &content, error);
    text_destroy(&content);
    tray->written += written;
    if (written)
        text_clear(&tray->waiting);
    return written;
}

bool tray_hand_in(Tray *tray, WorkState state, Error *error)
{
    pthread_mutex_lock(&tray->lock);
    bool done = tray->waiting.length == 0 || write_waiting(tray, state, error);
    pthread_mutex_unlock(&tray->lock);
    return done;
}

#include "term/standby.h"

#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

#include "term/clock.h"
#include "term/signals.h"

/* Work is long after this many seconds, both by the clock and of the processor: a wait for a disk
 * or for another process does not count. It is longer than the budget of any tick. */
static const double long_work = 0.04;
enum { MILLISECONDS_BETWEEN_LOOKS = 20 };

struct Standby {
    void (*attend)(void *context);
    void *context;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool working, attending, closing;
    double began, processor_then;
};

static void *stand_by(void *argument)
{
    Standby *standby = argument;
    signals_hold_crashes();
    pthread_mutex_lock(&standby->lock);
    while (!standby->closing) {
        if (!standby->working) {
            pthread_cond_wait(&standby->changed, &standby->lock);
            continue;
        }
        bool attending = standby->attending =
            clock_seconds() > standby->began + long_work &&
            clock_processor_seconds() > standby->processor_then + long_work;
        pthread_mutex_unlock(&standby->lock);
        if (attending)
            standby->attend(standby->context);
        else
            poll(NULL, 0, MILLISECONDS_BETWEEN_LOOKS);
        pthread_mutex_lock(&standby->lock);
        standby->attending = false;
        pthread_cond_broadcast(&standby->changed);
    }
    pthread_mutex_unlock(&standby->lock);
    return NULL;
}

Standby *standby_new(void (*attend)(void *context), void *context)
{
    Standby *standby = malloc(sizeof *standby);
    if (!standby)
        return NULL;
    *standby = (Standby){attend, context, .lock = PTHREAD_MUTEX_INITIALIZER,
                         .changed = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&standby->thread, NULL, stand_by, standby) == 0)
        return standby;
    free(standby);
    return NULL;
}

void standby_free(Standby *standby)
{
    if (!standby)
        return;
    pthread_mutex_lock(&standby->lock);
    standby->closing = true;
    pthread_cond_broadcast(&standby->changed);
    pthread_mutex_unlock(&standby->lock);
    pthread_join(standby->thread, NULL);
    free(standby);
}

void standby_begin(Standby *standby)
{
    if (!standby)
        return;
    pthread_mutex_lock(&standby->lock);
    standby->working = true;
    standby->began = clock_seconds();
    standby->processor_then = clock_processor_seconds();
    pthread_cond_broadcast(&standby->changed);
    pthread_mutex_unlock(&standby->lock);
}

void standby_end(Standby *standby)
{
    if (!standby)
        return;
    pthread_mutex_lock(&standby->lock);
    standby->working = false;
    while (standby->attending)
        pthread_cond_wait(&standby->changed, &standby->lock);
    pthread_mutex_unlock(&standby->lock);
}

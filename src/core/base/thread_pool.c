#include "core/base/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

struct Crew {
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    CrewJob *job;
    void *context;
    size_t size;
    atomic_size_t untaken, unfinished; /* shares of the job */
    bool dismissed;
    pthread_t threads[];
};

/* Called with the lock held. Shares go to whoever is awake, so nobody waits for a thread that the
 * system has yet to run. */
static void take_shares(Crew *crew)
{
    while (crew->untaken > 0) {
        size_t member = --crew->untaken;
        pthread_mutex_unlock(&crew->lock);
        crew->job(crew->context, member, crew->size);
        pthread_mutex_lock(&crew->lock);
        if (--crew->unfinished == 0)
            pthread_cond_signal(&crew->finished);
    }
}

/* A sleeping thread takes longer to wake than the gap between two jobs lasts, so it first waits a
 * little awake, giving way to any other work. Called with the lock held. */
static void linger(Crew *crew, const atomic_size_t *count, bool until_zero)
{
    enum { LOOKS = 500 };
    pthread_mutex_unlock(&crew->lock);
    for (int look = 0; look < LOOKS && (*count == 0) != until_zero; look++)
        sched_yield();
    pthread_mutex_lock(&crew->lock);
}

static void *serve(void *argument)
{
    Crew *crew = argument;
    pthread_mutex_lock(&crew->lock);
    while (!crew->dismissed) {
        take_shares(crew);
        linger(crew, &crew->untaken, false);
        while (crew->untaken == 0 && !crew->dismissed)
            pthread_cond_wait(&crew->posted, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

Crew *crew_new(size_t size)
{
    Crew *crew = size > 1 ? malloc(sizeof *crew + (size - 1) * sizeof(pthread_t)) : NULL;
    if (!crew)
        return NULL;
    *crew = (Crew){.lock = PTHREAD_MUTEX_INITIALIZER,
                   .posted = PTHREAD_COND_INITIALIZER,
                   .finished = PTHREAD_COND_INITIALIZER,
                   .size = 1};

    /* Signals are for the program's own thread, and new threads inherit this mask. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (crew->size < size && !pthread_create(&crew->threads[crew->size - 1], NULL, serve, crew))
        crew->size++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return crew;
}

void crew_free(Crew *crew)
{
    if (!crew)
        return;
    pthread_mutex_lock(&crew->lock);
    crew->dismissed = true;
    pthread_cond_broadcast(&crew->posted);
    pthread_mutex_unlock(&crew->lock);
    for (size_t i = 0; i + 1 < crew->size; i++)
        pthread_join(crew->threads[i], NULL);
    pthread_cond_destroy(&crew->posted);
    pthread_cond_destroy(&crew->finished);
    pthread_mutex_destroy(&crew->lock);
    free(crew);
}

void crew_run(Crew *crew, CrewJob *job, void *context)
{
    if (!crew) {
        job(context, 0, 1);
        return;
    }
    pthread_mutex_lock(&crew->lock);
    crew->job = job;
    crew->context = context;
    crew->untaken = crew->unfinished = crew->size;
    pthread_cond_broadcast(&crew->posted);
    take_shares(crew);
    linger(crew, &crew->unfinished, true);
    while (crew->unfinished > 0)
        pthread_cond_wait(&crew->finished, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}

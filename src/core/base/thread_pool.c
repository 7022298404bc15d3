#include "core/base/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

struct ThreadPool {
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    ThreadJob *job;
    void *context;
    size_t size;
    atomic_size_t untaken, unfinished; /* shares of the job */
    bool dismissed;
    pthread_t threads[];
};

/* Called with the lock held. Shares go to whoever is awake, so nobody waits for a thread that the
 * system has yet to run. */
static void take_shares(ThreadPool *pool)
{
    while (pool->untaken > 0) {
        size_t member = pool->untaken--;
        pthread_mutex_unlock(&pool->lock);
        pool->job(pool->context, member, pool->size);
        pthread_mutex_lock(&pool->lock);
        if (--pool->unfinished == 0)
            pthread_cond_signal(&pool->finished);
    }
}

/* A sleeping thread takes longer to wake than the gap between two jobs lasts, so it first waits a
 * little awake, giving way to any other work. Called with the lock held. */
static void linger(ThreadPool *pool, const atomic_size_t *count, bool until_zero)
{
    enum { LOOKS = 500 };
    pthread_mutex_unlock(&pool->lock);
    for (int look = 0; look < LOOKS && (*count == 0) != until_zero; look++)
        sched_yield();
    pthread_mutex_lock(&pool->lock);
}

static void *serve(void *argument)
{
    ThreadPool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->dismissed) {
        take_shares(pool);
        linger(pool, &pool->untaken, false);
        while (pool->untaken == 0 && !pool->dismissed)
            pthread_cond_wait(&pool->posted, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

ThreadPool *thread_pool_new(size_t size)
{
    ThreadPool *pool = size > 1 ? malloc(sizeof *pool + (size - 1) * sizeof(pthread_t)) : NULL;
    if (!pool)
        return NULL;
    *pool = (ThreadPool){.lock = PTHREAD_MUTEX_INITIALIZER,
                         .posted = PTHREAD_COND_INITIALIZER,
                         .finished = PTHREAD_COND_INITIALIZER,
                         .size = 1};

    /* Signals are for the program's own thread, and new threads inherit this mask. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (pool->size < size && !pthread_create(&pool->threads[pool->size - 1], NULL, serve, pool))
        pool->size++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return pool;
}

void thread_pool_free(ThreadPool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->dismissed = true;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i + 1 < pool->size; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->posted);
    pthread_cond_destroy(&pool->finished);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void thread_pool_run(ThreadPool *pool, ThreadJob *job, void *context)
{
    if (!pool) {
        job(context, 0, 1);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->job = job;
    pool->context = context;
    pool->untaken = pool->unfinished = pool->size - 1;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
    job(context, 0, pool->size);
    pthread_mutex_lock(&pool->lock);
    take_shares(pool);
    linger(pool, &pool->unfinished, true);
    while (pool->unfinished > 0)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

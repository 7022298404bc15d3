/* Threads that wait to do one job together. */
#pragma once

#include <stddef.h>

typedef struct ThreadPool ThreadPool;

/* Does share number `member`, from 0, of `size`. */
typedef void ThreadJob(void *context, size_t member, size_t size);

/* A pool of up to `size`, the caller included: fewer if the system has no more threads to give.
 * NULL, which is a pool of one, if that is all that was asked for or memory ran out. */
ThreadPool *thread_pool_new(size_t size);
void thread_pool_free(ThreadPool *pool);

/* The caller does share 0 first, and returns when every share is done. */
void thread_pool_run(ThreadPool *pool, ThreadJob *job, void *context);

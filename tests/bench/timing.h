/* Timing for the benchmarks, in C or C++. They compare work with a peer's in the same run, so they
 * count this thread's processor time, take turns, and keep the best of several rounds. */
#pragma once

#include <malloc.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <time.h>

static inline double clock_seconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline double cpu_seconds(void)
{
    return clock_seconds(CLOCK_THREAD_CPUTIME_ID);
}

/* For work that is spread over threads or other processes. */
static inline double wall_seconds(void)
{
    return clock_seconds(CLOCK_MONOTONIC);
}

static inline double heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

typedef struct {
    void (*run)(void *context);
    void *context;
    double seconds; /* the result: the least that one call took */
} Contender;

/* Each round calls every contender once, so a slow spell of the machine falls on all alike. */
static inline void race(Contender *contenders, size_t count, int rounds, double (*now)(void))
{
    for (size_t i = 0; i < count; i++)
        contenders[i].seconds = INFINITY;
    for (int round = 0; round < rounds; round++)
        for (size_t i = 0; i < count; i++) {
            double start = now();
            contenders[i].run(contenders[i].context);
            contenders[i].seconds = fmin(contenders[i].seconds, now() - start);
        }
}

/* Ends a line of results with the ratio and how it stands to its target. */
static inline void report_ratio(double ratio, const char *meaning, double target, bool at_least)
{
    bool met = at_least ? ratio >= target : ratio <= target;
    printf("%.3g %s (target: at %s %g, %s)\n", ratio, meaning, at_least ? "least" : "most", target,
           met ? "met" : "MISSED");
}

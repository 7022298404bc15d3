/* The choice of step lengths, shared by every method and by the lanes. */
#pragma once

#include <float.h>
#include <math.h>

#include "core/ode/ode.h"

/* Doubles only, so that it can live in a system's state. */
typedef struct {
    double from, to;      /* the latest accepted step */
    double next;          /* the length to try */
    double longest;       /* accepted so far */
    double origin, count; /* a fixed step ends at origin + count dt, with no rounding piled up */
    double reviewed, steps, rejections; /* when progress was last reviewed, and what came since */
    double forced;   /* steps that missed the tolerance, since the last of a decent length */
    double crawling; /* how many reviews in a row have found the steps minute */
} StepController;

enum { PACE_REVIEW_INTERVAL = 1024 };

#define PACE_FIRST_STEP 1e-3

/* A shorter step would be lost in the rounding of t. */
static inline double pace_shortest(const StepController *pace)
{
    double shortest = 8 * DBL_EPSILON * pace->to;
    return shortest > 1e-40 ? shortest : 1e-40;
}

/* Where the next step is to end. Free flight shows no error at all, so the step is also held to a
 * share of the time so far: else it would leap over whatever lies ahead. */
static inline double pace_end(const StepController *pace, double dt)
{
    if (dt > 0)
        return pace->origin + (pace->count + 1) * dt;
    double limit = pace->to > 3.2 ? pace->to / 32 : 0.1;
    double h = pace->next < limit ? pace->next : limit;
    return pace->to + (h > pace_shortest(pace) ? h : pace_shortest(pace));
}

/* Sets the next length after a step of h. `excess` is the factor by which h was too long. */
static inline void pace_adapt(StepController *pace, double h, double excess)
{
    pace->rejections += !(excess <= 1);
    pace->next = excess < 0.225 ? 4 * h : excess < 9 ? 0.9 * h / excess : 0.1 * h;
}

static inline void pace_accept(StepController *pace, double end)
{
    pace->from = pace->to;
    pace->to = end;
    pace->count++;
    pace->steps++;
    if (end - pace->from > 1e4 * pace_shortest(pace))
        pace->forced = 0;
    if (end - pace->from > pace->longest)
        pace->longest = end - pace->from;
}

/* RK4's error goes as h^5. The power 3/16 is near enough to 1/5, and needs only square roots. */
static inline double rk4_excess(double error_ratio)
{
    double eighth_root = sqrt(sqrt(sqrt(error_ratio)));
    return eighth_root * sqrt(eighth_root);
}

/* Gauss's goes as h^17. */
static inline double gauss_excess(double error_ratio)
{
    return sqrt(sqrt(sqrt(sqrt(error_ratio))));
}

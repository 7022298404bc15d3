/* The choice of step lengths, shared by every method. sim/lanes_wide.c does the same on vectors. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>

/* Doubles only, so that it can live in a system's state. */
typedef struct {
    double from, to; /* the latest step */
    double last;     /* the length of the latest one that was accepted */
    double next;     /* the length to try */
    double longest;  /* of those that their error held back */
    double longest_of_all;
    double total; /* how many have been accepted */

    /* A fixed step ends at origin + (count + 1) dt, with no rounding piled up. While it is being
     * divided, to resolve a narrow feature, `part` is the length to try. */
    double origin, count, part;

    double reviewed, steps, rejections; /* when progress was last reviewed, and what came since */
    double crawling;                    /* the work since they became minute, in reviews */

    /* Since the last step of a decent length: how many missed the tolerance, and how many passed a
     * feature that no step resolves. */
    double forced, unresolved;

    double unscaled;   /* 1 from a start at rest, until a force has given the state its sizes */
    double noisy_step; /* the step at which some noise was measured; 0 if none was */
    double load;       /* see noise.h; 0 unless its rounding counts */

    /* See stiffness.h. When the latest examination was, and the `total` at which the next is due.
     */
    double examined, examine_at;
    double found_stiff; /* in how many in a row */
    double stiff;       /* 1 while Radau's method has taken over */
    double first_stiff; /* when it first did, or 0 */
    double returns;     /* how often it has handed back */
} StepController;

/* How much an error estimate feels rounding in the coordinates, and noise in the accelerations. It
 * gets that much leeway for them. */
typedef struct {
    double rounding, noise;
} RoundingGain;

enum { REVIEW_INTERVAL = 1024 };

/* So many unresolved steps in a row are no narrow feature but rounding noise, which is then let be
 * until the next review. */
enum { MOST_UNRESOLVED_STEPS = 16 };

/* In seconds, for a start that shows no scale of time. */
#define PLAIN_FIRST_STEP 1e-3

/* In seconds, for the times near 0, which have no rounding. A motion that starts as a power of t
 * looks alike at every scale, so no first step is short enough. One of about the Planck time is
 * taken whatever its error, and the least step leaves room to follow on from there. */
#define OPENING_STEP 1e-44
#define LEAST_STEP 1e-48

/* A step that is this many times the shortest is of a decent length. */
#define DECENT_STEP 1e4

/* The next step aims at this share of what the error allows, within these factors of the last. */
#define STEP_SAFETY 0.9
#define MOST_GROWTH 4.0
#define MOST_SHRINKAGE 0.1

/* A step shorter than this share of t would be lost in its rounding. */
#define SHORTEST_SHARE (8 * DBL_EPSILON)

static inline double controller_shortest(const StepController *controller)
{
    double shortest = SHORTEST_SHARE * controller->from;
    double least = controller->from < OPENING_STEP ? OPENING_STEP : LEAST_STEP;
    return shortest > least ? shortest : least;
}

static inline double controller_grid(const StepController *controller, double dt, double ahead)
{
    return controller->origin + (controller->count + ahead) * dt;
}

/* Starts a step where the last ended. `dt` is 0 unless the steps are fixed. */
static inline void controller_begin(StepController *controller, double dt)
{
    controller->from = controller->to;
    if (dt > 0 && controller->to >= controller_grid(controller, dt, 1)) {
        controller->count++;
        controller->part = 0;
    }
}

typedef struct {
    double end, length;
} StepSpan;

static inline StepSpan controller_propose(const StepController *controller, double dt)
{
    double from = controller->from;
    if (dt == 0) {
        double shortest = controller_shortest(controller);
        double end = from + (controller->next > shortest ? controller->next : shortest);
        return (StepSpan){end, end - from};
    }
    double end = controller_grid(controller, dt, 1);
    if (controller->part > 0 && from + controller->part < end)
        end = from + controller->part;
    bool whole = controller->part == 0 && from == controller_grid(controller, dt, 0);
    return (StepSpan){end, whole ? dt : end - from};
}

/* Noise is local: once the steps have grown this many times, it is measured again. */
enum { NOISE_REACH = 64 };

static inline bool controller_review_is_due(const StepController *controller)
{
    return controller->steps >= REVIEW_INTERVAL ||
           (controller->steps > 0 && controller->noisy_step > 0 &&
            controller->next > NOISE_REACH * controller->noisy_step);
}

/* How many steps may be taken with no more care than controller_reject and controller_accept. The
 * one that is to be examined is not among them. */
static inline double controller_plain_steps(const StepController *controller)
{
    bool in_trouble = controller->part > 0 || controller->forced > 0 ||
                      controller->unresolved > 0 || controller->noisy_step > 0;
    return in_trouble ? 0
                      : fmin(REVIEW_INTERVAL - controller->steps,
                             controller->examine_at - 1 - controller->total);
}

/* `excess` is the factor by which the step was too long for its error; it may be nan. */
static inline void controller_reject(StepController *controller, StepSpan span, double excess)
{
    double factor = STEP_SAFETY / excess;
    controller->rejections++;
    controller->next = span.length * (factor > MOST_SHRINKAGE ? factor : MOST_SHRINKAGE);
}

static inline void controller_halve(StepController *controller, StepSpan span, double dt)
{
    *(dt > 0 ? &controller->part : &controller->next) = span.length / 2;
}

/* The latest step is to end at t after all. Only what was used of it may let the next one grow. */
static inline void controller_cut(StepController *controller, double t)
{
    controller->rejections++;
    controller->next =
        fmin(controller->next, fmax(controller->last / 2, MOST_GROWTH * (t - controller->from)));
}

/* A fixed step has an excess of 0. */
static inline void controller_accept(StepController *controller, StepSpan span, double excess)
{
    bool held_back = excess > STEP_SAFETY / MOST_GROWTH;
    controller->next = span.length * (held_back ? STEP_SAFETY / excess : MOST_GROWTH);
    if (held_back && span.length > controller->longest)
        controller->longest = span.length;
    if (span.length > controller->longest_of_all)
        controller->longest_of_all = span.length;
    if (span.length > DECENT_STEP * controller_shortest(controller)) {
        controller->forced = 0;
        if (controller->unresolved < MOST_UNRESOLVED_STEPS)
            controller->unresolved = 0;
    }
    controller->part *= 2;
    controller->to = span.end;
    controller->last = span.length;
    controller->steps++;
    controller->total++;
}

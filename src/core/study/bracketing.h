/* The numerical side of a search along one variable. From the samples so far it names the points
 * to try next, many at a time so that they can share lanes, and at last what it has found.
 *
 * An even scan comes first. Then every change of sign, every edge of where there is a value, and
 * every turning point that might hide what is sought is narrowed. So it can miss only what leaves
 * no trace at the points of the scan. */
#pragma once

#include "core/base/error.h"

typedef enum { GOAL_ROOTS, GOAL_MAXIMUM, GOAL_MINIMUM, GOAL_THRESHOLDS } Goal;

typedef struct {
    double at;
    double value; /* not finite where there is no answer */
    double size;  /* of the quantities that it comes from, which its error is a share of */
    bool allowed; /* false where the question cannot be put, which is no threshold */
    size_t tag;   /* the caller's */
} Sample;

/* Fill in the first four, and leave the rest zero. */
typedef struct {
    Goal goal;
    double low, high;
    double accuracy; /* of the values, as a share of a sample's size */

    LIST(Sample) samples; /* in order, after bracketing_propose */
    bool gave_up;         /* there was more to narrow than the limit of samples allows */
} Bracketing;

void bracketing_destroy(Bracketing *search);

typedef LIST(double) Abscissas;

/* Appends the points that the caller should add samples for; none once it is done. */
bool bracketing_propose(Bracketing *search, Abscissas *points); /* false if memory ran out */

typedef struct {
    enum {
        FOUND_PLAIN,
        FOUND_STRETCH, /* it holds, or is best, all the way to `other` */
        FOUND_AT_END,  /* an optimum at an end of the range */
        FOUND_AT_EDGE, /* an optimum or a threshold next to `other`, which has no value */
        FOUND_AT_JUMP, /* an optimum beside a jump or a pole */
        FOUND_NO_ROOT  /* the sign changes by a jump between it and `other` */
    } kind;
    Sample sample, other;
} Finding;

typedef LIST(Finding) Findings;

/* Fills an empty list, in rising order. False if memory ran out. */
bool bracketing_conclude(const Bracketing *search, Findings *findings);

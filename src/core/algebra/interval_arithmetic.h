/* The operations on ranges of numbers (Moore, Kearfott and Cloud, Introduction to Interval
 * Analysis).
 *
 * There is no outward rounding. Rounding is monotonic, so a result still holds whatever op_apply
 * gives for numbers in the operands, which is the function that the motion sees. */
#pragma once

#include "core/algebra/graph.h"
#include "core/base/interval.h"

/* Over the numbers for which the operation has a value. */
Interval interval_apply(Op op, Interval a, Interval b);
Interval interval_square(Interval a);

/* Whether the result may leap from one branch to another: at the cut of atan2, or at a pole. */
bool interval_may_tear(Op op, Interval a, Interval b);

/* A quantity over a stretch of time, and its derivative by time. */
typedef struct {
    Interval range, slope;
} MovingInterval;

/* By the chain rule; `result` is the operation's own range. A jump has every slope. */
Interval interval_slope(Op op, MovingInterval a, MovingInterval b, Interval result);

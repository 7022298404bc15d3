/* A range of numbers, both ends included. */
#pragma once

#include <math.h>
#include <stdbool.h>

/* An end may be infinite. Both are nan if it is empty: the quantity has no value anywhere. */
typedef struct {
    double low, high;
} Interval;

#define INTERVAL_ENTIRE ((Interval){-INFINITY, INFINITY})

static inline Interval interval_of(double a, double b)
{
    return (Interval){a < b ? a : b, a > b ? a : b};
}

static inline Interval interval_with(Interval interval, double x)
{
    return (Interval){x < interval.low ? x : interval.low, x > interval.high ? x : interval.high};
}

static inline bool interval_contains(Interval interval, double x)
{
    return x >= interval.low && x <= interval.high;
}

static inline bool interval_is_finite(Interval interval)
{
    return isfinite(interval.low) && isfinite(interval.high);
}

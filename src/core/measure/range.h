/* A run of values for a setting, or for an instrument's own argument. */
#pragma once

#include "core/system/setup.h"

/* Both ends included: evenly spaced, unless it says otherwise. */
typedef struct {
    SettingKey key; /* its setting is NOT_FOUND for Task.argument */
    double from, to;
    size_t count;
    bool log;           /* spaced by equal factors */
    const double *list; /* or these, of which `from` is the least and `to` the greatest */
} Range;

/* A value within rounding of a short decimal is that decimal. */
double range_value(const Range *range, size_t index);

/* Dimensions, and the units that have them. */
#pragma once

#include "core/base/text.h"

typedef enum { BASE_MASS, BASE_LENGTH, BASE_TIME, BASE_CURRENT, BASE_COUNT } BaseQuantity;

typedef enum {
    DIMENSION_UNKNOWN, /* fits anything */
    DIMENSION_GUESSED, /* good enough to show, but not to warn of */
    DIMENSION_KNOWN
} Certainty;

typedef struct {
    float powers[BASE_COUNT];
    Certainty certainty;
    bool given; /* a unit that the user wrote went into it, not just time and angles */
} Dimension;

extern const Dimension dimension_none, dimension_length, dimension_time, dimension_energy;

/* a times b to a power. */
Dimension dimension_times(Dimension a, Dimension b, double power);
bool dimension_equal(Dimension a, Dimension b);

/* Whether both are known and differ, in a way that the user's units vouch for. */
bool dimension_clashes(Dimension a, Dimension b);

/* The dimension of a sum. */
Dimension dimension_either(Dimension a, Dimension b);

/* Adds its SI unit, such as "J" or "kg m/s"; nothing for a pure number. */
void dimension_name(Dimension dimension, Text *out);

/* Adds "kg m/s^2" in base units, then a short name in brackets if it has one. */
void dimension_describe(Dimension dimension, Text *out);

/* How a quantity is shown: its SI value divided by `factor`, then `name`, which may be empty. */
typedef struct {
    const char *name;
    double factor;
} Unit;

/* A value in the unit is, in SI, value * times / over; dividing keeps 20 cm exactly 0.2. */
typedef struct {
    double times, over;
    Dimension dimension;
    bool angle;
    bool yields; /* outside brackets, a model's own name of this spelling is in no doubt */
} Scale;

/* Finds a unit with its prefix. */
bool unit_find(const char *name, Scale *scale);

/* The one root finder. */
#pragma once

typedef struct {
    double at, value;
} RootSample;

/* The function is positive at `after`, and not at `before`, where it may be nan. */
typedef struct {
    RootSample before, after;
} RootBracket;

typedef struct {
    double (*at)(void *context, double x);
    void *context;
} RootFunction;

/* Narrows a bracket at or above 0 to the rounding of its ends, or to `resolution` if that is more.
 * If it holds several roots, it closes on any one of them. */
RootBracket root_refine(RootFunction function, RootBracket bracket, double resolution);

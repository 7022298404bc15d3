/* What can be read off the samples of a search. For bracketing.c and findings.c only. */
#pragma once

#include <math.h>

#include "core/study/bracketing.h"

enum { SCAN_POINTS = 64 };

/* A bracket is closed when it is this share of its place, or near 0 of NEAR_ZERO of the range. */
static const double RESOLUTION = 1e-12, NEAR_ZERO = 1e-6;
/* Roots or thresholds this close, likewise, are one that the noise has crossed more than once. */
static const double SAME_PLACE = 1e-6;

static inline double noise(const Bracketing *search, const Sample *sample)
{
    return search->accuracy * sample->size;
}

static inline bool is_zero(const Bracketing *search, const Sample *sample)
{
    return isfinite(sample->value) && fabs(sample->value) <= noise(search, sample);
}

static inline bool are_within(const Bracketing *search, const Sample *a, const Sample *b,
                              double share)
{
    double floor = search->low > 0 ? 0 : NEAR_ZERO * (search->high - search->low);
    return b->at - a->at <= share * fmax(fabs(a->at), floor);
}

static inline bool is_closed(const Bracketing *search, const Sample *a, const Sample *b)
{
    return are_within(search, a, b, RESOLUTION);
}

/* About how far apart the points of the scan are, or should be, near a sample. */
static inline double scan_step(const Bracketing *search, const Sample *sample)
{
    double even = (search->high - search->low) / SCAN_POINTS;
    return search->low > 0 ? fmin(even, sample->at / 8) : even;
}

static inline bool is_edge(const Bracketing *search, const Sample *a, const Sample *b)
{
    return !isfinite(a->value) != !isfinite(b->value) &&
           (search->goal != GOAL_THRESHOLDS || (a->allowed && b->allowed));
}

static inline bool changes_sign(const Sample *a, const Sample *b)
{
    return isfinite(a->value) && isfinite(b->value) && a->value != 0 && b->value != 0 &&
           (a->value < 0) != (b->value < 0);
}

/* What the search would make as small as it can. */
static inline double cost(const Bracketing *search, const Sample *sample)
{
    double value = sample->value;
    if (!isfinite(value))
        return INFINITY;
    return search->goal == GOAL_ROOTS ? fabs(value) : search->goal == GOAL_MAXIMUM ? -value : value;
}

/* A sample between its neighbours; it stands in for one that is missing or has no value. */
typedef struct {
    const Sample *before, *middle, *after;
} Triple;

static inline Triple triple_at(const Bracketing *search, const Sample *middle)
{
    bool first = middle == search->samples.items;
    bool last = middle + 1 == search->samples.items + search->samples.count;
    return (Triple){first || !isfinite(middle[-1].value) ? middle : middle - 1, middle,
                    last || !isfinite(middle[1].value) ? middle : middle + 1};
}

static inline double depth_of(const Bracketing *search, Triple triple)
{
    return fmax(cost(search, triple.before), cost(search, triple.after)) -
           cost(search, triple.middle);
}

static inline bool is_dip(const Bracketing *search, Triple triple)
{
    double own = cost(search, triple.middle);
    bool crosses = search->goal == GOAL_ROOTS && (changes_sign(triple.before, triple.middle) ||
                                                  changes_sign(triple.middle, triple.after));
    return isfinite(own) && !crosses && own <= cost(search, triple.after) &&
           (triple.before == triple.middle || own < cost(search, triple.before));
}

/* The best turning point that is not beside one of those taken already, or NULL. */
static inline const Sample *next_candidate(const Bracketing *search, const Sample *const *taken,
                                           size_t count)
{
    const Sample *best = NULL;
    for (size_t i = 0; i < search->samples.count; i++) {
        const Sample *sample = &search->samples.items[i];
        bool apart = true;
        for (size_t k = 0; k < count; k++)
            apart &= fabs(sample->at - taken[k]->at) > scan_step(search, taken[k]);
        if (apart && is_dip(search, triple_at(search, sample)) &&
            (!best || cost(search, sample) < cost(search, best)))
            best = sample;
    }
    return best;
}

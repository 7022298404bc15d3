#include "core/measure/range.h"

#include <float.h>
#include <math.h>

/* The nearest decimal of 12 digits, if that is within so many roundings of a number of `size`. */
static double tidied(double value, double size, double roundings)
{
    double places = 11 - floor(log10(size));
    if (!(fabs(places) <= 22)) /* beyond which powers of ten are not exact */
        return value;
    double power = pow(10, fabs(places));
    double tidy = places > 0 ? round(value * power) / power : round(value / power) * power;
    return fabs(tidy - value) <= roundings * DBL_EPSILON * size ? tidy : value;
}

double range_value(const Range *range, size_t index)
{
    if (range->list)
        return range->list[index];
    if (index == 0 || index + 1 == range->count)
        return index == 0 ? range->from : range->to;
    double share = (double)index / (double)(range->count - 1);
    if (!range->log)
        return tidied(range->from * (1 - share) + range->to * share,
                      fmax(fabs(range->from), fabs(range->to)), 2);
    double span = log(range->to / range->from);
    double value = range->from * exp(span * share);
    return tidied(value, fabs(value), 4 + 2 * fabs(span));
}

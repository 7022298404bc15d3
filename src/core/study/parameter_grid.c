/* The points of a sweep. */
#include <float.h>
#include <math.h>

#include "core/study/sweep.h"

double range_value(const Range *range, size_t index)
{
    if (index == 0 || index + 1 == range->count)
        return index == 0 ? range->from : range->to;
    double share = (double)index / (double)(range->count - 1);
    double value = range->from * (1 - share) + range->to * share;
    double size = fmax(fabs(range->from), fabs(range->to));
    double places = 11 - floor(log10(size));
    if (!(fabs(places) <= 22)) /* beyond which powers of ten are not exact */
        return value;
    double power = pow(10, fabs(places));
    double tidy = places > 0 ? round(value * power) / power : round(value / power) * power;
    return fabs(tidy - value) <= 2 * DBL_EPSILON * size ? tidy : value;
}

size_t parameter_grid_points(const ParameterGrid *grid)
{
    size_t points = 1;
    for (size_t i = 0; i < grid->count; i++)
        points *= grid->ranges[i].count;
    return points;
}

bool parameter_grid_assign(const ParameterGrid *grid, size_t point, Setup *setup, double *values,
                           Error *error)
{
    bool assigned = true;
    for (size_t i = grid->count; i-- > 0;) {
        const Range *range = &grid->ranges[i];
        values[i] = range_value(range, point % range->count);
        point /= range->count;
        assigned = assigned && setup_assign_number(setup, range->key, values[i], error);
    }
    return assigned;
}

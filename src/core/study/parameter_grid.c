/* The points of a sweep. */
#include "core/study/sweep.h"

size_t parameter_grid_points(const ParameterGrid *grid)
{
    size_t points = 1;
    for (size_t i = 0; i < grid->count; i++)
        points = (grid->zipped ? 1 : points) * grid->ranges[i].count;
    return points;
}

bool parameter_grid_assign(const ParameterGrid *grid, size_t point, Setup *setup, double *values,
                           Error *error)
{
    bool assigned = true;
    for (size_t i = grid->count; i-- > 0;) {
        const Range *range = &grid->ranges[i];
        values[i] = range_value(range, point % range->count);
        point /= grid->zipped ? 1 : range->count;
        assigned = assigned && (range->key.setting == NOT_FOUND ||
                                setup_assign_number(setup, range->key, values[i], error));
    }
    return assigned;
}

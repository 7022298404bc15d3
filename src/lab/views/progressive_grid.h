/* An instrument's answers over a grid of two settings, found from coarse to fine. Each answer
 * stands in for the points around it until they have their own. */
#pragma once

#include "core/study/ensemble.h"

/* Points along each side, and the spacing of the first to be measured. */
enum { GRID_SIDE = 129, GRID_COARSEST = 16 };

typedef struct {
    SettingKey key;
    double low, high;
} GridRange;

double progressive_grid_setting(GridRange range, int point);

typedef struct ProgressiveGrid ProgressiveGrid;

/* The instrument's strings must outlive it. NULL if the instrument is refused, and why. */
ProgressiveGrid *progressive_grid_new(const Sim *sim, const Instrument *instrument,
                                      const GridRange ranges[2], Error *error);
void progressive_grid_free(ProgressiveGrid *grid);

/* Goes on until every point at a multiple of `spacing`, a power of two, has been measured. */
void progressive_grid_advance(ProgressiveGrid *grid, int spacing, size_t budget);
double progressive_grid_progress(const ProgressiveGrid *grid, int spacing); /* 1 when they have */

/* [i * GRID_SIDE + j] is at point i of the first range and j of the second; nan for no answer. */
const double *progressive_grid_values(const ProgressiveGrid *grid);

typedef enum { POINT_WAITING, POINT_MEASURED, POINT_FAILED } PointState;
PointState progressive_grid_state(const ProgressiveGrid *grid, int i, int j);

/* What a run of measurements shows by itself, before any model. Values that are nan are passed by.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t count;
    bool is_constant;
    double mean;
    double spread; /* the standard deviation; for a constant its size, or 1 */
    double noise;  /* from row to row; too high if the rows are far apart */
    size_t swing;  /* the rows that it takes to turn back twice, or all of them */
    bool
        is_wrapped; /* it lies within one turn and jumps by over half, as an angle from atan2 may */
} Scatter;

Scatter scatter_of(const double *values, size_t rows);

/* What a model leaves over. */
typedef struct {
    size_t count;
    double rms;
    double correlation; /* of each with the next */
    size_t worst;       /* the row of the largest */
} Misfit;

Misfit misfit_of(const double *residuals, size_t rows);

/* Whether neighbours are more alike than chance would make them. */
bool misfit_has_pattern(Misfit misfit);

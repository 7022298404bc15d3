/* Makes the kernels of ode/ work on the lanes of a block. For the lanes' own kernels only. */
#pragma once

#include "core/base/wide.h"
#include "core/sim/lanes.h"

typedef Wide Real;
enum { REAL_WIDTH = LANE_COUNT / WIDE_COUNT };
#define real_abs wide_abs
#define real_max wide_max
#define real_min wide_min
#define real_sqrt wide_sqrt

#include "core/ode/step_kernel.h"

/* What each lane's attempt came to. */
typedef struct {
    Row t, h, end;
    Row excess; /* the factor by which it was too long; nan if anything is not finite */
    Row energy; /* at the end, if a watch reads it */
    Row *next, *next_derivative;
    Row *samples[LANE_SCRATCH_STATES]; /* the derivatives within the step that bound it */
    size_t sample_count;
} Attempts;

/* A bit for each lane whose step may hold an event, or pass over a feature. */
WIDE_DECLARE(uint32_t, lanes_find_alarms, (const LaneBlock *block, const Attempts *attempts));

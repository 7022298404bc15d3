/* A block of states that take RK4 steps together, for batch.c.
 *
 * Lanes only skip what is uneventful. A lane whose next step would reach its end, come near a guard
 * or a feature, or go wrong, is left as it was before that step, for the ordinary code to take it.
 * So nothing about events or failures is written twice. */
#pragma once

#include "core/algebra/features.h"
#include "core/algebra/tape.h"
#include "core/ode/layout.h"
#include "core/ode/step_control.h"

enum { LANE_COUNT = TAPE_MANY_LANES };

typedef enum { WATCH_FEATURES, WATCH_GUARDS, WATCH_TRIGGER, WATCH_COUNT } LaneWatchKind;

/* Expressions that are bounded over each step. Ranges and bands are pairs of rows: lows, and highs.
 */
typedef struct {
    const IntervalTape *tape;
    const Feature *features; /* NULL for guards */
    size_t count;            /* of the roots that are watched */
    double *ranges;          /* by node */
    double *bands;           /* by root: where a guard may be, or the window of a feature */
    size_t node_capacity, root_capacity;
    uint32_t lanes; /* a bit for each that heeds it */
} LaneWatch;

/* Arrays are in rows of LANE_COUNT, one row for each number of a state. */
typedef struct {
    Layout layout;
    double dt, tolerance;
    const Tape *motion;
    double *motion_slots;
    double *y, *derivative, *largest, *weight, *noise;
    double *scratch; /* lanes_scratch_rows */
    LaneWatch watches[WATCH_COUNT];
    uint32_t loaded; /* a bit for each lane in use */
    StepController controllers[LANE_COUNT];
    double until[LANE_COUNT];
} LaneBlock;

static inline size_t lanes_scratch_rows(const Layout *layout)
{
    return 4 * layout->size + 2 * layout->derivative_size;
}

/* Tries one step in every lane. Returns a bit for each that must leave. */
WIDE_DECLARE(uint32_t, lanes_step, (LaneBlock * block));

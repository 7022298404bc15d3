/* A block of states that take explicit steps together, for batch.c.
 *
 * Lanes only skip what is uneventful. A lane whose next step would reach its end, come near a guard
 * or a feature, or go wrong, is left as it was before that step, for the ordinary code to take it.
 * So nothing about events or failures is written twice. */
#pragma once

#include "core/algebra/features.h"
#include "core/algebra/tape.h"
#include "core/ode/layout.h"
#include "core/ode/step_control.h"
#include "core/ode/stepping.h"
#include "core/system/engine.h"

enum { LANE_COUNT = TAPE_MANY_LANES, LANE_SCRATCH_STATES = 10 };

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
    bool reads_energy;
    uint32_t lanes; /* a bit for each that heeds it */
} LaneWatch;

/* The rows of LaneBlock.control: what an uneventful step needs of a StepController, and the time
 * and the total of steps at which the lane must leave. */
typedef enum {
    CONTROL_TO,
    CONTROL_LAST,
    CONTROL_NEXT,
    CONTROL_LONGEST,
    CONTROL_LONGEST_OF_ALL,
    CONTROL_TOTAL,
    CONTROL_ORIGIN,
    CONTROL_COUNT,
    CONTROL_REJECTIONS,
    CONTROL_UNTIL,
    CONTROL_DUE,
    CONTROL_ROWS
} ControlRow;

typedef struct {
    const Tape *tape; /* may be NULL */
    double *slots;
} LaneTape;

/* Arrays are in rows of LANE_COUNT, one row for each number of a state. */
typedef struct {
    Layout layout; /* without the ledger, if the motion leaves that as it is */
    Method method;
    double dt, tolerance;
    LaneTape tapes[LANE_ROLES];
    size_t energy_column, work_column;
    double *y, *derivative, *largest, *weight, *control;
    double *energy;     /* while a watch reads it */
    double *other_work; /* what is not in the rows of y */
    double *scratch;    /* LANE_SCRATCH_STATES, which keep nothing from one step to the next */
    LaneWatch watches[WATCH_COUNT];
    uint32_t loaded; /* a bit for each lane in use */
} LaneBlock;

static inline bool lanes_have_method(Method method)
{
    return method == METHOD_RK4 || method == METHOD_DOP853;
}

/* Tries one step in every lane. Returns a bit for each that must leave. */
WIDE_DECLARE(uint32_t, lanes_step, (LaneBlock * block));

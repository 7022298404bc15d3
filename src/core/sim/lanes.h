/* A block of states that take RK4 steps together, for batch.c.
 *
 * Lanes only skip what is uneventful. A lane whose next step would reach its end, come near a stop
 * or a trigger, or go wrong, is left as it was before that step, for the ordinary code to take it.
 * So nothing about events or failures is written twice. */
#pragma once

#include "core/algebra/tape.h"
#include "core/ode/step_control.h"
#include "core/sim/trigger.h"

enum { LANE_COUNT = TAPE_MANY_LANES, LANE_MOST_STOPS = 8 };

typedef struct {
    StepController pace;
    double until;
    Tripwire stops[LANE_MOST_STOPS];
    Trigger trigger;
    bool has_trigger;
} Lane;

/* Arrays are in rows of LANE_COUNT, one row for each variable. */
typedef struct {
    size_t n, stop_count;
    double dt, tolerance;
    const Tape *motion, *guards; /* the guards give the stops' margins, then the condition's */
    double *motion_slots, *guard_slots;
    double *y, *slope, *largest, *weight, *noise;
    double *scratch; /* lanes_scratch_rows */
    uint32_t loaded; /* a bit for each lane in use */
    Lane lanes[LANE_COUNT];
} LaneBlock;

static inline size_t lanes_scratch_rows(size_t n)
{
    return 4 * (2 * n + 1) + 2 * (n + 1);
}

/* Tries one step in every lane. Returns a bit for each that must leave. */
WIDE_DECLARE(uint32_t, lanes_step, (LaneBlock * block));

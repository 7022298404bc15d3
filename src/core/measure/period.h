/* Times the motion of the column `of`. One row: period, amplitude, motion and, if it is chosen,
 * lag. With no `time` it goes on until the motion repeats, dies away, or has had long enough to do
 * either. */
#pragma once

#include "core/measure/task.h"

extern const InstrumentKind instrument_period;

typedef enum { MOTION_NONE, MOTION_SWING, MOTION_ROTATION, MOTION_IRREGULAR } MotionKind;
extern const char *const motion_names[];

/* What does not apply is nan. */
typedef struct {
    MotionKind motion;
    double period;    /* of the whole cycle; of the first, if the swings die away or grow */
    double amplitude; /* half the range */
    size_t repeats;   /* swings or turns in a cycle: 2, 4, 8 as the period doubles */
    bool fading;      /* each swing is smaller than the last */
    double interval;  /* the mean time between peaks or turns, even if the motion is irregular */
    size_t seen;      /* the peaks or turns that this rests on */
} PeriodReading;

/* The verdict on what the task has seen so far. */
PeriodReading period_reading(const Task *task);

/* Finds the period in a record of a signal's turning points, or of an angle's whole turns. */
#pragma once

#include "core/measure/period.h"

typedef struct {
    double time, height;
} Mark;

typedef struct {
    Mark *marks;
    size_t count;
    bool turns; /* the marks are whole turns; otherwise maxima and minima alternate */
    bool wraps; /* heights that differ by whole turns are the same */
    bool died;  /* the motion has come to rest */
} CycleDetector;

/* Whether the latest marks repeat so exactly that more could teach nothing. */
bool cycle_is_settled(const CycleDetector *detector);

/* Whether they are still drawing closer to some cycle. */
bool cycle_is_settling(const CycleDetector *detector);

PeriodReading cycle_read(const CycleDetector *detector);

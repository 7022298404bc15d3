/* An axis laid along cells. A tick fills a whole cell, so round values would fall two cells apart
 * and then three; this gives up a little room to keep them the same number apart. */
#pragma once

#include "draw/plot/axis.h"

typedef struct {
    Axis axis;  /* a little wider than was asked for, unless it is exact */
    int length; /* in cells: all that were offered, unless the axis is exact */
    Ticks ticks;
    int cells[TICK_LIMIT]; /* of each tick, from the low end */
} Graduation;

/* For a proper axis, with about `intervals` gaps or fewer. */
Graduation graduate(Axis axis, int intervals, int length, int dots_per_cell);

/* The range of a plotted quantity, and its ticks. */
#pragma once

#include "core/sim/sim.h"
#include "draw/symbols.h"

/* Values and the range are in SI; ticks are in `unit`. A range that is empty or a single value is
 * widened when it is drawn. */
typedef struct {
    const char *label; /* may be NULL */
    Unit unit;         /* zeroed for none */
    double low, high;
    bool log;   /* what is not positive is left out */
    bool wraps; /* an angle, shown between -pi and pi */
    bool whole; /* it counts something, so its ticks are whole numbers */
    bool exact; /* to space the ticks evenly the plot shrinks, and the range stays */
} Axis;

/* Both start with an empty range. */
Axis axis_named(const char *label, Unit unit);
Axis axis_of_column(const Column *column);

/* Widens the range to hold the value, if that can be shown. */
void axis_include(Axis *axis, double value);

/* Widens the range to round numbers, so that a live plot seldom changes its scale. */
void axis_round(Axis *axis);

/* The same axis with a range that can be drawn. */
Axis axis_proper(Axis axis);

/* On a proper axis: 0 at `low` and 1 at `high`, or nan; and back again. */
double axis_share(const Axis *axis, double value);
double axis_value(const Axis *axis, double share);

enum { TICK_LIMIT = 16 };

typedef struct {
    size_t count;
    double values[TICK_LIMIT];
    Numeral labels[TICK_LIMIT];
    int widest;
} Ticks;

/* Round values of a proper axis, with about `intervals` gaps or fewer across its range. */
Ticks axis_ticks(const Axis *axis, int intervals);

/* Adds "label (unit)". */
void axis_title(const Axis *axis, Look look, Text *out);

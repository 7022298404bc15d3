/* Conditions whose edge is also that of a contact, a friction or a jump. For sim/ only.
 *
 * The motion passes such an edge by a slack before its event fires, and rests on it only to within
 * rounding. Neither may make y < 0 true, or y >= 0 false. So a guard must clear its edge by more
 * than the slack before it counts as being on the side that leaves the edge out. */
#pragma once

#include "core/sim/crossing.h"

/* What the guard's value may be off by at that time; 0 where no event has such a slack. */
double edge_slack(Sim *sim, Monitor *monitor, size_t guard, double t);

/* The value that stands for one which is within the slack: true only if the edge is closed. */
double edge_value(const Guard *guard);

typedef struct {
    Crossing crossing; /* at the edge itself, though its value is that when it has cleared it */
    double cleared;    /* when it had gone the slacks beyond */
    bool touched;      /* it reached the edge before, without clearing it */
} EdgeCrossing;

/* crossing_find, for a guard that must clear its edge by so many slacks. */
EdgeCrossing edge_find_crossing(Sim *sim, Monitor *monitor, CrossingQuery query, double slacks);

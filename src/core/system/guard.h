/* One kind of event: an expression leaves the range that it was in. Stops, switches, sections,
 * escapes and turning points are all guards, which sim/crossing.h searches. */
#pragma once

#include "core/algebra/interval_tape.h"

typedef enum {
    GUARD_REPORT,    /* tells whoever is watching, and never changes a step */
    GUARD_STOP,      /* ends the motion */
    GUARD_TRANSITION /* cuts the step, changes a mode, and the motion goes on */
} GuardAction;

typedef enum {
    GUARD_POSITIVE, /* fires as it becomes positive, even by a jump, or if it starts so */
    GUARD_RISING,   /* as it passes from below 0 to 0 or more; a start on 0 does not count */
    GUARD_EITHER,   /* whenever its sign differs from its mode */
    GUARD_COUNTING  /* whenever its floor does */
} GuardDirection;

/* Of a guard that a user watches for: whether it holds at 0, as with >=. See sim/edge.h. */
typedef enum { EDGE_NONE, EDGE_OPEN, EDGE_CLOSED } GuardEdge;

typedef struct {
    GuardAction action;
    GuardDirection direction;
    size_t index;      /* of its `stop when`, or of its mode */
    Expr expr, weight; /* in the graph that it was compiled from; see algebra/relevance.h */
    GuardEdge edge;
} Guard;

/* The tape's roots are the guards, and then their weights. Zeroed it is empty. */
typedef struct GuardSet {
    LIST(Guard) guards;
    IntervalTape tape;
} GuardSet;

/* If memory runs out, these make the graph unsound. */
GuardEdge guard_edge_of(Graph *graph, Expr margin);
void guards_add(GuardSet *set, Graph *graph, Guard guard);
void guards_compile(GuardSet *set, Graph *graph);

void guards_destroy(GuardSet *set);

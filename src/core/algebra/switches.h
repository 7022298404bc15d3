/* Makes expressions smooth by holding each switch on one side: discontinuity locking (Park and
 * Barton, 1996).
 *
 * sign, abs, min, max and atan2 each turn on the sign of an argument. A mode, -1, 0 or 1, stands in
 * for that sign, so the piece in force carries on smoothly past the switch, and no method meets a
 * kink. Whoever steps must watch the arguments and change the modes. A mode of nan is not held: it
 * gives the true function. The mode of a floor counts: it is the whole number itself. */
#pragma once

#include "core/algebra/graph.h"

/* By mode. Zeroed it is empty; its owner frees the lists. */
typedef struct {
    ExprList arguments; /* in which nothing is held */
    ExprList weights;   /* see relevance.h */
    LIST(bool) counts;  /* it is the mode of a floor */
} Switches;

/* Rewrites the expressions in place. If memory runs out the graph becomes unsound. */
void switches_hold(Switches *switches, Graph *graph, Expr *exprs, size_t count);

/* Adds the arguments of the switches at which an expression may jump, and not just bend. */
void switches_list_jumps(Graph *graph, Expr expr, ExprList *arguments);

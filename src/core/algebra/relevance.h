/* Which parts of some expressions matter at given settings. A drag or a drive whose factor is 0
 * does not, and should cost no steps. */
#pragma once

#include "core/algebra/graph.h"

typedef struct {
    ExprList order; /* as from graph_reach */
    Expr *weights;  /* by node: an expression in the settings that is 0 where it does not matter */
} Relevance;

/* If memory runs out the graph becomes unsound, and the order is empty. */
Relevance relevance_find(Graph *graph, const Expr *roots, size_t count);
void relevance_destroy(Relevance *relevance);

/* The weight of what matters if either does. */
Expr relevance_either(Graph *graph, Expr a, Expr b);

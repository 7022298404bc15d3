#include "core/system/guard.h"

#include <float.h>
#include <stdlib.h>

/* A margin takes in its edge by adding the least normal number; see language/conditions.c. */
GuardEdge guard_edge_of(Graph *graph, Expr margin)
{
    return graph_holds(graph, margin, graph_number(graph, DBL_MIN)) ? EDGE_CLOSED : EDGE_OPEN;
}

void guards_add(GuardSet *set, Graph *graph, Guard guard)
{
    if (!LIST_ADD(set->guards, guard))
        graph->health = GRAPH_NO_MEMORY;
}

void guards_compile(GuardSet *set, Graph *graph)
{
    size_t count = set->guards.count;
    ExprList roots = {0};
    for (size_t i = 0; i < count; i++)
        graph_list_add(graph, &roots, &set->guards.items[i].expr, 1);
    for (size_t i = 0; i < count; i++)
        graph_list_add(graph, &roots, &set->guards.items[i].weight, 1);
    if (graph->health == GRAPH_SOUND &&
        !interval_tape_compile(&set->tape, graph, roots.items, roots.count, count))
        graph->health = GRAPH_NO_MEMORY;
    free(roots.items);
}

void guards_destroy(GuardSet *set)
{
    free(set->guards.items);
    interval_tape_destroy(&set->tape);
}

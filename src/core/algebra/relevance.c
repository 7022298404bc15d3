#include "core/algebra/relevance.h"

#include <stdlib.h>

Expr relevance_either(Graph *graph, Expr a, Expr b)
{
    if (a == EXPR_ONE || b == EXPR_ZERO)
        return a;
    return a == EXPR_ZERO || b == EXPR_ONE ? b : graph_binary(graph, OP_MAX, a, b);
}

Relevance relevance_find(Graph *graph, const Expr *roots, size_t count)
{
    Relevance relevance = {.weights = calloc(graph->count, sizeof(Expr))};
    Expr *weights = relevance.weights;
    if (!weights || !graph_reach(graph, roots, count, &relevance.order)) {
        graph->health = GRAPH_NO_MEMORY;
        relevance.order.count = 0;
        return relevance;
    }
    for (size_t i = 0; i < count; i++)
        weights[roots[i]] = EXPR_ONE;
    for (size_t i = relevance.order.count; i-- > 0;) {
        Node node = graph->nodes[relevance.order.items[i]];
        Expr weight = weights[relevance.order.items[i]];
        if (op_arity(node.op) == 0 || !(node.uses & USES_MOTION))
            continue;
        /* The constructors put a product's fixed factor first. */
        if (node.op == OP_MUL && !graph_uses(graph, node.a, USES_MOTION))
            weight = graph_where(graph, graph_unary(graph, OP_ABS, node.a), weight);
        weights[node.a] = relevance_either(graph, weights[node.a], weight);
        if (op_arity(node.op) > 1)
            weights[node.b] = relevance_either(graph, weights[node.b], weight);
    }
    return relevance;
}

void relevance_destroy(Relevance *relevance)
{
    free(relevance->order.items);
    free(relevance->weights);
}

#include "core/algebra/formula.h"

#include <stdlib.h>

static Expr position_in(const ExprList *order, Expr expr)
{
    size_t low = 0;
    for (size_t high = order->count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (order->items[middle] <= expr)
            low = middle;
        else
            high = middle;
    }
    return (Expr)low;
}

bool formula_extract(const Graph *graph, Expr expr, Arena *arena, Formula *formula)
{
    if (graph->nodes[expr].op == OP_NUMBER) {
        *formula = (Formula){.number = graph->nodes[expr].number};
        return true;
    }
    ExprList order = {0};
    Node *nodes = NULL;
    if (graph_reach(graph, &expr, 1, &order))
        nodes = arena_alloc(arena, order.count * sizeof *nodes);
    for (size_t i = 0; nodes && i < order.count; i++) {
        nodes[i] = graph->nodes[order.items[i]];
        if (op_arity(nodes[i].op) > 0)
            nodes[i].a = position_in(&order, nodes[i].a);
        if (op_arity(nodes[i].op) > 1)
            nodes[i].b = position_in(&order, nodes[i].b);
    }
    *formula = (Formula){.nodes = nodes, .count = nodes ? order.count : 0};
    free(order.items);
    return nodes != NULL;
}

Expr formula_insert(const Formula *formula, Graph *graph)
{
    if (formula->count == 0)
        return graph_number(graph, formula->number);
    Expr *exprs = calloc(formula->count, sizeof *exprs);
    if (!exprs) {
        graph->health = GRAPH_NO_MEMORY;
        return EXPR_ZERO;
    }
    for (size_t i = 0; i < formula->count; i++) {
        Node node = formula->nodes[i];
        if (op_arity(node.op) > 0)
            node.a = exprs[node.a];
        if (op_arity(node.op) > 1)
            node.b = exprs[node.b];
        exprs[i] = graph_intern(graph, node);
    }
    Expr result = exprs[formula->count - 1];
    free(exprs);
    return result;
}

double formula_evaluate(const Formula *formula, const Variables *variables, double *scratch)
{
    for (size_t i = 0; i < formula->count; i++)
        scratch[i] = node_evaluate(formula->nodes[i], variables, scratch);
    return formula->count ? scratch[formula->count - 1] : formula->number;
}

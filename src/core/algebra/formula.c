#include "core/algebra/formula.h"

#include <stdlib.h>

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
    for (size_t i = 0; nodes && i < order.count; i++)
        nodes[i] = graph_renumber(graph, &order, i);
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

/* All the slopes of one expression in one pass: reverse accumulation. */
#include "core/algebra/calculus.h"

#include <stdlib.h>

#include "core/algebra/relevance.h"

/* d result / d node is `slope` where the gate is positive, and 0 elsewhere. The gate is kept apart
 * until the end, since the factors still to come may have no value outside it. */
typedef struct {
    Expr gate, slope;
    bool may_fail; /* the node, or one below it, is more than a polynomial or a sinusoid */
} Adjoint;

static void accumulate(Graph *graph, Adjoint *sum, Expr gate, Expr slope)
{
    if (sum->slope == EXPR_ZERO || sum->gate == gate) {
        sum->gate = gate;
        sum->slope = graph_add(graph, sum->slope, slope);
    } else if (slope != EXPR_ZERO) {
        Expr earlier = graph_where(graph, sum->gate, sum->slope);
        sum->slope = graph_add(graph, earlier, graph_where(graph, gate, slope));
        sum->gate = sum->may_fail ? relevance_either(graph, sum->gate, gate) : EXPR_ONE;
    }
}

static void find_failing(const Graph *graph, const ExprList *order, Adjoint *adjoints)
{
    for (size_t i = 0; i < order->count; i++) {
        Node node = graph_renumber(graph, order, i);
        size_t arity = node.uses & USES_MOTION ? op_arity(node.op) : 0;
        bool safe = node.op == OP_NEG || node.op == OP_ADD || node.op == OP_SUB ||
                    node.op == OP_MUL || node.op == OP_SIN || node.op == OP_COS;
        adjoints[i].may_fail = arity > 0 && (!safe || adjoints[node.a].may_fail ||
                                             (arity > 1 && adjoints[node.b].may_fail));
    }
}

/* Backwards from the result: each node hands d expr / d node on to its operands. */
void calculus_partials(Graph *graph, Expr expr, unsigned kinds, Partials *partials)
{
    ExprList order = {0};
    Adjoint *adjoints =
        graph_reach(graph, &expr, 1, &order) ? calloc(order.count, sizeof *adjoints) : NULL;
    partials->count = 0;
    if (!adjoints) {
        graph->health = GRAPH_NO_MEMORY;
        free(order.items);
        return;
    }
    find_failing(graph, &order, adjoints);
    accumulate(graph, &adjoints[order.count - 1], EXPR_ONE, EXPR_ONE);
    for (size_t i = order.count; i-- > 0;) {
        Expr f = order.items[i];
        Node node = graph->nodes[f];
        Adjoint own = adjoints[i];
        if (node.op == OP_VARIABLE && (node.uses & kinds) && own.slope != EXPR_ZERO &&
            !LIST_ADD(*partials, (Partial){f, graph_where(graph, own.gate, own.slope)}))
            graph->health = GRAPH_NO_MEMORY;
        for (size_t side = node.op == OP_WHERE; side < op_arity(node.op); side++) {
            Expr operand = side ? node.b : node.a;
            if (!graph_uses(graph, operand, kinds))
                continue;
            Adjoint *sum = &adjoints[order_position(&order, operand)];
            if (node.op == OP_WHERE)
                accumulate(graph, sum, graph_where(graph, own.gate, node.a), own.slope);
            else
                accumulate(graph, sum, own.gate, calculus_chain_rule(graph, f, side, own.slope));
        }
    }
    free(adjoints);
    free(order.items);
}

static int compare_falling(const void *a, const void *b)
{
    Expr first = ((const Partial *)a)->variable;
    Expr second = ((const Partial *)b)->variable;
    return (first < second) - (first > second);
}

void calculus_gradient(Graph *graph, Expr expr, const Expr *variables, size_t count, Expr *results)
{
    unsigned kinds = 0;
    for (size_t i = 0; i < count; i++)
        kinds |= graph->nodes[variables[i]].uses;
    Partials partials = {0};
    calculus_partials(graph, expr, kinds, &partials);
    for (size_t i = 0; i < count; i++) {
        const Partial *found = partials.count == 0
                                   ? NULL
                                   : bsearch(&(Partial){variables[i], EXPR_ZERO}, partials.items,
                                             partials.count, sizeof(Partial), compare_falling);
        results[i] = found ? found->slope : EXPR_ZERO;
    }
    free(partials.items);
}

#include "core/algebra/switches.h"

#include <math.h>
#include <stdlib.h>

#include "core/algebra/relevance.h"

static Expr held_sign(Switches *switches, Graph *graph, Expr argument, Expr weight)
{
    if (graph->nodes[argument].op == OP_NEG)
        return graph_neg(graph, held_sign(switches, graph, graph->nodes[argument].a, weight));
    size_t mode = 0;
    while (mode < switches->arguments.count && switches->arguments.items[mode] != argument)
        mode++;
    if (mode < switches->arguments.count) {
        switches->weights.items[mode] =
            relevance_either(graph, switches->weights.items[mode], weight);
    } else if (!LIST_ADD(switches->weights, weight) || !LIST_ADD(switches->arguments, argument)) {
        graph->health = GRAPH_NO_MEMORY;
    }
    return graph_binary(graph, OP_HELD, graph_variable(graph, VARIABLE_MODE, mode), argument);
}

/* What the operation switches on, or EXPR_ZERO. */
static Expr argument_of(Graph *graph, Node node)
{
    switch ((Op)node.op) {
    case OP_SIGN:
    case OP_ABS:
    case OP_ATAN2:
    case OP_WHERE: return node.a;
    case OP_MAX: return graph_sub(graph, node.a, node.b);
    case OP_MIN: return graph_sub(graph, node.b, node.a);
    default: return EXPR_ZERO;
    }
}

static Expr hold(Graph *graph, Op op, Expr side, Expr a, Expr b)
{
    switch (op) {
    case OP_SIGN: return side;
    case OP_ABS: return graph_mul(graph, side, a);
    case OP_WHERE: return graph_where(graph, side, b);
    case OP_ATAN2: {
        /* Past its cut, the angle goes on into the next turn. */
        Expr turn = graph_mul(graph, graph_number(graph, 2 * M_PI), side);
        Expr past = graph_where(graph, graph_neg(graph, graph_mul(graph, side, a)), turn);
        return graph_add(graph, graph_binary(graph, op, a, b),
                         graph_where(graph, graph_neg(graph, b), past));
    }
    default: {
        Expr other_side = graph_sub(graph, graph_number(graph, 0.5), side);
        return graph_add(graph, graph_where(graph, side, a), graph_where(graph, other_side, b));
    }
    }
}

/* In max(x, 0)^1.5 the piece x would leave the domain, so it is reflected back into it. */
static Expr keep_in_domain(Graph *graph, Expr held, Expr true_operand)
{
    Expr not_negative = graph_add(graph, graph_unary(graph, OP_SIGN, true_operand), EXPR_ONE);
    Expr overshoot =
        graph_where(graph, graph_neg(graph, held), graph_where(graph, not_negative, held));
    return graph_sub(graph, held, graph_mul(graph, graph_number(graph, 2), overshoot));
}

static Expr rewrite(Switches *switches, Graph *graph, Expr expr, const Expr *held, Expr weight)
{
    Node node = graph->nodes[expr];
    if (op_arity(node.op) == 0 || !(node.uses & USES_MOTION))
        return expr;
    bool binary = op_arity(node.op) > 1;
    Expr a = held[node.a];
    Expr b = binary ? held[node.b] : node.b;
    Expr argument = argument_of(graph, node);
    if (graph_uses(graph, argument, USES_MOTION))
        return hold(graph, node.op, held_sign(switches, graph, argument, weight), a, b);
    if (a == node.a && b == node.b)
        return expr;
    if (a != node.a && (node.op == OP_SQRT || node.op == OP_POW || node.op == OP_LOG))
        a = keep_in_domain(graph, a, node.a);
    return binary ? graph_binary(graph, node.op, a, b) : graph_unary(graph, node.op, a);
}

void switches_hold(Switches *switches, Graph *graph, Expr *exprs, size_t count)
{
    Expr *held = calloc(graph->count, sizeof *held);
    Relevance relevance = relevance_find(graph, exprs, count);
    if (!held)
        graph->health = GRAPH_NO_MEMORY;
    for (size_t i = 0; held && i < relevance.order.count; i++) {
        Expr expr = relevance.order.items[i];
        held[expr] = rewrite(switches, graph, expr, held, relevance.weights[expr]);
    }
    for (size_t i = 0; held && graph->health == GRAPH_SOUND && i < count; i++)
        exprs[i] = held[exprs[i]];
    relevance_destroy(&relevance);
    free(held);
}

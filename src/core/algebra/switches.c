#include "core/algebra/switches.h"

#include <math.h>
#include <stdlib.h>

#include "core/algebra/relevance.h"

static Expr mode_of(Switches *switches, Graph *graph, Expr argument, Expr weight, bool counts)
{
    size_t mode = 0;
    while (mode < switches->arguments.count &&
           (switches->arguments.items[mode] != argument || switches->counts.items[mode] != counts))
        mode++;
    if (mode < switches->arguments.count) {
        switches->weights.items[mode] =
            relevance_either(graph, switches->weights.items[mode], weight);
    } else if (!LIST_ADD(switches->weights, weight) || !LIST_ADD(switches->counts, counts) ||
               !LIST_ADD(switches->arguments, argument)) {
        graph->health = GRAPH_NO_MEMORY;
    }
    return graph_variable(graph, VARIABLE_MODE, mode);
}

static Expr held_sign(Switches *switches, Graph *graph, Expr argument, Expr weight)
{
    if (graph->nodes[argument].op == OP_NEG)
        return graph_neg(graph, held_sign(switches, graph, graph->nodes[argument].a, weight));
    return graph_binary(graph, OP_HELD, mode_of(switches, graph, argument, weight, false),
                        argument);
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

/* By Expr. */
typedef struct {
    Expr held;
    Expr needed;   /* positive where its value is used, and so not in a branch that is off */
    bool stepwise; /* it changes only when some mode does */
} Holding;

static void find_needs(Graph *graph, const ExprList *order, Holding *holdings)
{
    for (size_t i = order->count; i-- > 0;) {
        Node node = graph->nodes[order->items[i]];
        Expr needed = holdings[order->items[i]].needed;
        for (size_t side = 0; side < op_arity(node.op); side++) {
            Expr *operand = &holdings[side ? node.b : node.a].needed;
            Expr here = side && node.op == OP_WHERE ? graph_where(graph, needed, node.a) : needed;
            *operand = relevance_either(graph, *operand, here);
        }
    }
}

static bool is_stepwise(Node node, const Holding *holdings)
{
    size_t arity = op_arity(node.op);
    if (!(node.uses & USES_MOTION) || node.op == OP_SIGN || node.op == OP_FLOOR)
        return true;
    return arity > 0 && (node.op == OP_WHERE || holdings[node.a].stepwise) &&
           (arity == 1 || holdings[node.b].stepwise);
}

static Expr rewrite(Switches *switches, Graph *graph, Expr expr, const Holding *holdings,
                    Expr weight)
{
    Node node = graph->nodes[expr];
    if (op_arity(node.op) == 0 || !(node.uses & USES_MOTION))
        return expr;
    bool binary = op_arity(node.op) > 1;
    Expr a = holdings[node.a].held;
    Expr b = binary ? holdings[node.b].held : node.b;
    bool follows = (node.op == OP_WHERE || !binary) && holdings[node.a].stepwise;
    if (node.op == OP_FLOOR && !follows)
        return graph_binary(graph, OP_HELD_FLOOR, mode_of(switches, graph, node.a, weight, true),
                            node.a);
    Expr argument = argument_of(graph, node);
    /* A force such as N in mu |N| is found together with the expression, so it cannot be held. */
    if (graph_uses(graph, argument, USES_MOTION) && !graph_uses(graph, argument, USES_MULTIPLIER) &&
        !follows)
        return hold(graph, node.op, held_sign(switches, graph, argument, weight), a, b);
    if (node.op == OP_SQRT || node.op == OP_POW || node.op == OP_LOG) {
        if (a != node.a)
            a = keep_in_domain(graph, a, node.a);
        /* Likewise in if(x > 0, x^1.5, 0), while the branch is held on past its end. */
        if (holdings[expr].needed != EXPR_ONE)
            a = keep_in_domain(graph, a, graph_neg(graph, holdings[expr].needed));
    }
    if (a == node.a && b == node.b)
        return expr;
    return binary ? graph_binary(graph, node.op, a, b) : graph_unary(graph, node.op, a);
}

static bool is_smooth(const Graph *graph)
{
    for (const Node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
        Op op = node->op;
        if (node->uses & USES_MOTION &&
            (op == OP_SIGN || op == OP_ABS || op == OP_ATAN2 || op == OP_WHERE || op == OP_MAX ||
             op == OP_MIN || op == OP_FLOOR))
            return false;
    }
    return true;
}

void switches_hold(Switches *switches, Graph *graph, Expr *exprs, size_t count)
{
    if (count == 0 || is_smooth(graph))
        return;
    Holding *holdings = calloc(graph->count, sizeof *holdings);
    if (!holdings) {
        graph->health = GRAPH_NO_MEMORY;
        return;
    }
    Relevance relevance = relevance_find(graph, exprs, count);
    for (size_t i = 0; i < count; i++)
        holdings[exprs[i]].needed = EXPR_ONE;
    find_needs(graph, &relevance.order, holdings);
    for (size_t i = 0; i < relevance.order.count; i++) {
        Expr expr = relevance.order.items[i];
        holdings[expr].stepwise = is_stepwise(graph->nodes[expr], holdings);
        holdings[expr].held = rewrite(switches, graph, expr, holdings, relevance.weights[expr]);
    }
    for (size_t i = 0; graph->health == GRAPH_SOUND && i < count; i++)
        exprs[i] = holdings[exprs[i]].held;
    relevance_destroy(&relevance);
    free(holdings);
}

void switches_list_jumps(Graph *graph, Expr expr, ExprList *arguments)
{
    ExprList order = {0};
    if (!graph_reach(graph, &expr, 1, &order))
        graph->health = GRAPH_NO_MEMORY;
    for (size_t i = 0; i < order.count; i++) {
        Node node = graph->nodes[order.items[i]];
        bool jumps =
            node.op == OP_SIGN || node.op == OP_WHERE || node.op == OP_FLOOR || node.op == OP_ATAN2;
        if (jumps && graph_uses(graph, node.a, USES_MOTION))
            graph_list_add(graph, arguments, &node.a, 1);
    }
    free(order.items);
}

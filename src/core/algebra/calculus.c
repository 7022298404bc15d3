#include "core/algebra/calculus.h"

#include <stdlib.h>
#include <string.h>

#define UNKNOWN ((Expr)-1)

static Expr square(Graph *graph, Expr x)
{
    return graph_mul(graph, x, x);
}

/* 1 where x > 0, 1/2 at 0, and 0 below. */
static Expr step(Graph *graph, Expr x)
{
    Expr twice = graph_add(graph, EXPR_ONE, graph_unary(graph, OP_SIGN, x));
    return graph_mul(graph, graph_number(graph, 0.5), twice);
}

static Expr reciprocal(Graph *graph, Expr x)
{
    return graph_div(graph, EXPR_ONE, x);
}

/* df/da for f of one operand. */
static Expr slope(Graph *graph, Expr f)
{
    Node node = graph->nodes[f];
    Expr a = node.a;
    switch ((Op)node.op) {
    case OP_NEG: return graph_number(graph, -1);
    case OP_SQRT: return graph_div(graph, graph_number(graph, 0.5), f);
    case OP_ABS: return graph_unary(graph, OP_SIGN, a);
    case OP_SIN: return graph_unary(graph, OP_COS, a);
    case OP_COS: return graph_neg(graph, graph_unary(graph, OP_SIN, a));
    case OP_TAN: return graph_add(graph, EXPR_ONE, square(graph, f));
    case OP_ASIN:
    case OP_ACOS: {
        Expr root = graph_unary(graph, OP_SQRT, graph_sub(graph, EXPR_ONE, square(graph, a)));
        return graph_div(graph, graph_number(graph, node.op == OP_ASIN ? 1 : -1), root);
    }
    case OP_ATAN: return reciprocal(graph, graph_add(graph, EXPR_ONE, square(graph, a)));
    case OP_SINH: return graph_unary(graph, OP_COSH, a);
    case OP_COSH: return graph_unary(graph, OP_SINH, a);
    case OP_TANH: return graph_sub(graph, EXPR_ONE, square(graph, f));
    case OP_EXP: return f;
    case OP_LOG: return reciprocal(graph, a);
    default: return EXPR_ZERO;
    }
}

/* df/da, or df/db if `second`. */
static Expr local_partial(Graph *graph, Expr f, bool second)
{
    Node node = graph->nodes[f];
    Expr own = second ? node.b : node.a;
    Expr other = second ? node.a : node.b;
    switch ((Op)node.op) {
    case OP_ADD: return EXPR_ONE;
    case OP_SUB: return graph_number(graph, second ? -1 : 1);
    case OP_MUL: return other;
    case OP_DIV:
        return second ? graph_neg(graph, graph_mul(graph, f, reciprocal(graph, node.b)))
                      : reciprocal(graph, node.b);
    case OP_POW: {
        if (second)
            return graph_mul(graph, f, graph_unary(graph, OP_LOG, node.a));
        Expr lower = graph_sub(graph, node.b, EXPR_ONE);
        return graph_mul(graph, node.b, graph_binary(graph, OP_POW, node.a, lower));
    }
    case OP_ATAN2: {
        Expr radius_squared = graph_add(graph, square(graph, own), square(graph, other));
        return graph_div(graph, second ? graph_neg(graph, other) : other, radius_squared);
    }
    case OP_MIN: return step(graph, graph_sub(graph, other, own));
    case OP_MAX: return step(graph, graph_sub(graph, own, other));
    case OP_WHERE: return second ? graph_where(graph, node.a, EXPR_ONE) : EXPR_ZERO;
    default: return slope(graph, f);
    }
}

static Expr chain_rule(Graph *graph, Expr f, bool second, Expr change)
{
    return change == EXPR_ZERO ? EXPR_ZERO
                               : graph_mul(graph, local_partial(graph, f, second), change);
}

static Expr differentiate_node(Graph *graph, Expr f, Expr da, Expr db)
{
    Expr first = chain_rule(graph, f, false, da);
    return graph_add(graph, first, chain_rule(graph, f, true, db));
}

static Expr rebuild_node(Graph *graph, Expr f, Expr a, Expr b)
{
    Node node = graph->nodes[f];
    return op_arity(node.op) == 1 ? graph_unary(graph, node.op, a)
                                  : graph_binary(graph, node.op, a, b);
}

/* A way to make a new expression out of each node, from what its operands became. */
typedef struct {
    unsigned kinds; /* only nodes that use these are looked into */
    Expr (*leaf)(Graph *graph, Expr expr);
    Expr (*node)(Graph *graph, Expr expr, Expr new_a, Expr new_b);
} Rewriting;

static bool cover(Graph *graph, ExprList *memo, const Expr *exprs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        while (memo->count <= exprs[i])
            if (!LIST_ADD(*memo, UNKNOWN)) {
                graph->health = GRAPH_NO_MEMORY;
                return false;
            }
    return true;
}

static Expr rewrite_one(Graph *graph, Rewriting rewriting, Expr *memo, ExprList *stack, Expr root)
{
    Expr top = root;
    stack->count = 0;
    while (memo[root] == UNKNOWN) {
        Node node = graph->nodes[top];
        size_t arity = node.uses & rewriting.kinds ? op_arity(node.op) : 0;
        bool needs_a = arity > 0 && memo[node.a] == UNKNOWN;
        if (needs_a || (arity > 1 && memo[node.b] == UNKNOWN)) {
            if (!LIST_ADD(*stack, top)) {
                graph->health = GRAPH_NO_MEMORY;
                return EXPR_ZERO;
            }
            top = needs_a ? node.a : node.b;
            continue;
        }
        memo[top] = arity == 0 ? rewriting.leaf(graph, top)
                               : rewriting.node(graph, top, memo[node.a],
                                                arity > 1 ? memo[node.b] : EXPR_ZERO);
        if (stack->count > 0)
            top = stack->items[--stack->count];
    }
    return memo[root];
}

static void rewrite(Graph *graph, Rewriting rewriting, ExprList *memo, const Expr *exprs,
                    size_t count, Expr *results)
{
    ExprList stack = {0};
    bool covered = cover(graph, memo, exprs, count) && graph->health == GRAPH_SOUND;
    for (size_t i = 0; i < count; i++)
        results[i] =
            covered ? rewrite_one(graph, rewriting, memo->items, &stack, exprs[i]) : EXPR_ZERO;
    free(stack.items);
}

static Expr constant_leaf(Graph *graph, Expr expr)
{
    (void)graph;
    (void)expr;
    return EXPR_ZERO;
}

void calculus_partial(Graph *graph, const Expr *exprs, size_t count, Expr variable, Expr *results)
{
    ExprList memo = {0};
    if (cover(graph, &memo, &variable, 1))
        memo.items[variable] = EXPR_ONE;
    Rewriting partial = {graph->nodes[variable].uses, constant_leaf, differentiate_node};
    rewrite(graph, partial, &memo, exprs, count, results);
    free(memo.items);
}

static Expr moving_leaf(Graph *graph, Expr expr)
{
    Node node = graph->nodes[expr];
    if (node.uses == USES_COORDINATE)
        return graph_variable(graph, VARIABLE_RATE, node.index);
    return node.uses == USES_TIME ? EXPR_ONE : EXPR_ZERO;
}

void calculus_total(Graph *graph, const Expr *exprs, size_t count, Expr *results)
{
    Rewriting total = {USES_COORDINATE | USES_TIME, moving_leaf, differentiate_node};
    rewrite(graph, total, &graph->rates, exprs, count, results);
}

static Expr same_leaf(Graph *graph, Expr expr)
{
    (void)graph;
    return expr;
}

void calculus_substitute(Graph *graph, const Expr *exprs, size_t count, const Expr *from,
                         const Expr *to, size_t pair_count, Expr *results)
{
    ExprList memo = {0};
    Rewriting substitution = {0, same_leaf, rebuild_node};
    if (cover(graph, &memo, from, pair_count))
        for (size_t i = 0; i < pair_count; i++) {
            memo.items[from[i]] = to[i];
            substitution.kinds |= graph->nodes[from[i]].uses;
        }
    rewrite(graph, substitution, &memo, exprs, count, results);
    free(memo.items);
}

static Expr size_leaf(Graph *graph, Expr expr)
{
    return graph_unary(graph, OP_ABS, expr);
}

static Expr add_rounding(Graph *graph, Expr f, Expr in_a, Expr in_b)
{
    Expr sum = size_leaf(graph, f);
    for (size_t side = 0; side < op_arity(graph->nodes[f].op); side++) {
        Node node = graph->nodes[f];
        if (graph_uses(graph, side ? node.b : node.a, USES_MOTION))
            sum = graph_add(graph, sum,
                            size_leaf(graph, chain_rule(graph, f, side, side ? in_b : in_a)));
    }
    return sum;
}

Expr calculus_rounding(Graph *graph, Expr expr)
{
    ExprList memo = {0};
    rewrite(graph, (Rewriting){USES_MOTION, size_leaf, add_rounding}, &memo, &expr, 1, &expr);
    free(memo.items);
    return expr;
}

/* Backwards from the result: each node hands d expr / d node on to its operands. */
void calculus_gradient(Graph *graph, Expr expr, const Expr *variables, size_t count, Expr *results)
{
    unsigned kinds = 0;
    for (size_t i = 0; i < count; i++)
        kinds |= graph->nodes[variables[i]].uses;
    ExprList order = {0};
    Expr *adjoint = calloc((size_t)expr + 1, sizeof *adjoint);
    if (!adjoint || !graph_reach(graph, &expr, 1, &order)) {
        graph->health = GRAPH_NO_MEMORY;
        order.count = 0;
    } else {
        adjoint[expr] = EXPR_ONE;
    }

    for (size_t i = order.count; i-- > 0;) {
        Expr f = order.items[i];
        Node node = graph->nodes[f];
        for (size_t side = 0; side < op_arity(node.op); side++) {
            Expr operand = side ? node.b : node.a;
            if (graph_uses(graph, operand, kinds))
                adjoint[operand] =
                    graph_add(graph, adjoint[operand], chain_rule(graph, f, side, adjoint[f]));
        }
    }
    for (size_t i = 0; i < count; i++)
        results[i] = adjoint && variables[i] <= expr ? adjoint[variables[i]] : EXPR_ZERO;
    free(adjoint);
    free(order.items);
}

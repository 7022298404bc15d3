#include "core/algebra/calculus.h"

#include <math.h>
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
    case OP_ERF:
        return graph_mul(graph, graph_number(graph, M_2_SQRTPI),
                         graph_unary(graph, OP_EXP, graph_neg(graph, square(graph, a))));
    case OP_CBRT: return graph_div(graph, graph_number(graph, 1.0 / 3), square(graph, f));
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
    default: return slope(graph, f);
    }
}

Expr calculus_chain_rule(Graph *graph, Expr f, bool second, Expr change)
{
    if (graph->nodes[f].op == OP_WHERE)
        return second ? graph_where(graph, graph->nodes[f].a, change) : EXPR_ZERO;
    return change == EXPR_ZERO ? EXPR_ZERO
                               : graph_mul(graph, local_partial(graph, f, second), change);
}

static Expr differentiate_node(Graph *graph, Expr f, Expr da, Expr db)
{
    Expr first = calculus_chain_rule(graph, f, false, da);
    return graph_add(graph, first, calculus_chain_rule(graph, f, true, db));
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
    size_t wanted = 0;
    for (size_t i = 0; i < count; i++)
        if (exprs[i] >= wanted)
            wanted = (size_t)exprs[i] + 1;
    if (wanted <= memo->count)
        return true;
    if (!array_reserve(&memo->items, &memo->capacity, wanted, sizeof(Expr))) {
        graph->health = GRAPH_NO_MEMORY;
        return false;
    }
    memset(memo->items + memo->count, 0xFF, (wanted - memo->count) * sizeof(Expr)); /* UNKNOWN */
    memo->count = wanted;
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

void calculus_partial_with(Graph *graph, ExprList *memo, const Expr *exprs, size_t count,
                           Expr variable, Expr *results)
{
    ExprList touched = {0};
    if (!graph_reach(graph, exprs, count, &touched))
        graph->health = GRAPH_NO_MEMORY;
    graph_list_add(graph, &touched, &variable, 1);
    if (cover(graph, memo, &variable, 1))
        memo->items[variable] = EXPR_ONE;
    Rewriting partial = {graph->nodes[variable].uses, constant_leaf, differentiate_node};
    rewrite(graph, partial, memo, exprs, count, results);
    for (size_t i = 0; i < touched.count && graph->health == GRAPH_SOUND; i++)
        memo->items[touched.items[i]] = UNKNOWN;
    free(touched.items);
}

void calculus_partial(Graph *graph, const Expr *exprs, size_t count, Expr variable, Expr *results)
{
    ExprList memo = {0};
    calculus_partial_with(graph, &memo, exprs, count, variable, results);
    free(memo.items);
}

static Expr moving_leaf(Graph *graph, Expr expr)
{
    Node node = graph->nodes[expr];
    if (node.uses == USES_COORDINATE)
        return graph_variable(graph, VARIABLE_RATE, node.index);
    if (node.uses == USES_VAR && node.index < graph->var_rates.count)
        return graph->var_rates.items[node.index];
    return node.uses == USES_TIME ? EXPR_ONE : EXPR_ZERO;
}

static Expr accelerating_leaf(Graph *graph, Expr expr)
{
    Node node = graph->nodes[expr];
    return node.uses == USES_RATE ? graph_variable(graph, VARIABLE_ACCELERATION, node.index)
                                  : moving_leaf(graph, expr);
}

void calculus_full_total(Graph *graph, const Expr *exprs, size_t count, Expr *results)
{
    Rewriting total = {USES_COORDINATE | USES_RATE | USES_VAR | USES_TIME, accelerating_leaf,
                       differentiate_node};
    rewrite(graph, total, &graph->full_rates, exprs, count, results);
}

bool calculus_has_used_rate(const Graph *graph, Expr var)
{
    return (var < graph->rates.count && graph->rates.items[var] != UNKNOWN) ||
           (var < graph->full_rates.count && graph->full_rates.items[var] != UNKNOWN);
}

void calculus_total(Graph *graph, const Expr *exprs, size_t count, Expr *results)
{
    Rewriting total = {USES_COORDINATE | USES_VAR | USES_TIME, moving_leaf, differentiate_node};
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
            sum = graph_add(
                graph, sum,
                size_leaf(graph, calculus_chain_rule(graph, f, side, side ? in_b : in_a)));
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

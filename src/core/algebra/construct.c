/* The constructors that simplify.
 *
 * They keep a product in the form  -((number * fixed) * moving),  where `fixed` depends on settings
 * only. Signs and numbers then cancel as they meet, like terms can be seen to be alike, and the
 * tape works out `number * fixed` once instead of at every step. */
#include <math.h>

#include "core/algebra/graph.h"

enum { LARGEST_EXPANDED_POWER = 32 };

typedef struct {
    double number;
    Expr fixed, moving;
} Product;

static Expr make(Graph *graph, Op op, Expr a, Expr b)
{
    return graph_intern(graph, (Node){.op = (uint8_t)op, .a = a, .b = b});
}

static Expr make_ordered(Graph *graph, Op op, Expr a, Expr b)
{
    return a < b ? make(graph, op, a, b) : make(graph, op, b, a);
}

static bool is(const Graph *graph, Expr expr, Op op)
{
    return graph->nodes[expr].op == op;
}

static bool moves(const Graph *graph, Expr expr)
{
    return graph_uses(graph, expr, USES_MOTION);
}

static Product split(const Graph *graph, Expr expr)
{
    Product product = {1, EXPR_ONE, EXPR_ONE};
    if (is(graph, expr, OP_NEG)) {
        product.number = -1;
        expr = graph->nodes[expr].a;
    }
    if (moves(graph, expr)) {
        Node node = graph->nodes[expr];
        bool scaled = node.op == OP_MUL && !moves(graph, node.a);
        product.moving = scaled ? node.b : expr;
        expr = scaled ? node.a : EXPR_ONE;
    }
    Node node = graph->nodes[expr];
    if (node.op == OP_NUMBER) {
        product.number *= node.number;
    } else if (node.op == OP_MUL && is(graph, node.a, OP_NUMBER)) {
        product.number *= graph->nodes[node.a].number;
        product.fixed = node.b;
    } else {
        product.fixed = expr;
    }
    return product;
}

static Expr scale(Graph *graph, Expr factor, Expr rest)
{
    return factor == EXPR_ONE ? rest
           : rest == EXPR_ONE ? factor
                              : make(graph, OP_MUL, factor, rest);
}

static Expr join(Graph *graph, Product product)
{
    if (product.number == 0 || (product.fixed == EXPR_ONE && product.moving == EXPR_ONE))
        return graph_number(graph, product.number);
    Expr factor = scale(graph, graph_number(graph, fabs(product.number)), product.fixed);
    Expr size = scale(graph, factor, product.moving);
    return product.number < 0 ? make(graph, OP_NEG, size, 0) : size;
}

static bool is_negative(const Graph *graph, Expr expr)
{
    return is(graph, expr, OP_NEG) || (is(graph, expr, OP_NUMBER) && graph->nodes[expr].number < 0);
}

Expr graph_neg(Graph *graph, Expr a)
{
    Node node = graph->nodes[a];
    if (node.op == OP_NUMBER)
        return graph_number(graph, -node.number);
    return node.op == OP_NEG ? node.a : make(graph, OP_NEG, a, 0);
}

/* c x + d x = (c + d) x. False if the terms are not alike. */
static bool collect(Graph *graph, Expr a, Expr b, Expr *sum)
{
    Product p = split(graph, a);
    Product q = split(graph, b);
    if (p.moving != q.moving || (p.moving == EXPR_ONE && p.fixed != q.fixed))
        return false;
    if (p.fixed == q.fixed) {
        *sum = join(graph, (Product){p.number + q.number, p.fixed, p.moving});
        return true;
    }
    Expr c = join(graph, (Product){p.number, p.fixed, EXPR_ONE});
    Expr d = join(graph, (Product){q.number, q.fixed, EXPR_ONE});
    *sum = graph_mul(graph, graph_add(graph, c, d), p.moving);
    return true;
}

Expr graph_add(Graph *graph, Expr a, Expr b)
{
    if (a == EXPR_ZERO || b == EXPR_ZERO)
        return a == EXPR_ZERO ? b : a;
    Expr sum;
    if (collect(graph, a, b, &sum))
        return sum;

    bool minus_a = is_negative(graph, a);
    bool minus_b = is_negative(graph, b);
    Expr x = minus_a ? graph_neg(graph, a) : a;
    Expr y = minus_b ? graph_neg(graph, b) : b;
    sum = make_ordered(graph, minus_a == minus_b ? OP_ADD : OP_SUB, x, y);
    return (x < y ? minus_a : minus_b) ? graph_neg(graph, sum) : sum;
}

Expr graph_sub(Graph *graph, Expr a, Expr b)
{
    return graph_add(graph, a, graph_neg(graph, b));
}

/* Squares of roots and sizes lose the root, so that |v|^2 is smooth at v = 0. */
static Expr multiply_factors(Graph *graph, Expr a, Expr b)
{
    if (a == EXPR_ONE || b == EXPR_ONE)
        return a == EXPR_ONE ? b : a;
    Node node = graph->nodes[a];
    if (a == b && node.op == OP_SQRT)
        return node.a;
    if (a == b && node.op == OP_ABS)
        return make(graph, OP_MUL, node.a, node.a);
    return make_ordered(graph, OP_MUL, a, b);
}

/* Puts number * fixed * moving in form when the last two may hold factors of their own. */
static Expr rejoin(Graph *graph, double number, Expr fixed, Expr moving)
{
    Product p = split(graph, fixed);
    Product q = split(graph, moving);
    if (q.fixed != EXPR_ONE)
        p.fixed = p.fixed == EXPR_ONE ? q.fixed : make_ordered(graph, OP_MUL, p.fixed, q.fixed);
    return join(graph, (Product){number * p.number * q.number, p.fixed, q.moving});
}

Expr graph_mul(Graph *graph, Expr a, Expr b)
{
    if (a == EXPR_ZERO || b == EXPR_ZERO)
        return EXPR_ZERO;
    Product p = split(graph, a);
    Product q = split(graph, b);
    Expr fixed = multiply_factors(graph, p.fixed, q.fixed);
    return rejoin(graph, p.number * q.number, fixed, multiply_factors(graph, p.moving, q.moving));
}

static Expr divide_factors(Graph *graph, Expr a, Expr b)
{
    return b == EXPR_ONE ? a : make(graph, OP_DIV, a, b);
}

Expr graph_div(Graph *graph, Expr a, Expr b)
{
    if (a == EXPR_ZERO && b != EXPR_ZERO)
        return EXPR_ZERO;
    Product p = split(graph, a);
    Product q = split(graph, b);
    Expr fixed = divide_factors(graph, p.fixed, q.fixed);
    Expr moving = divide_factors(graph, p.moving, q.moving);
    return join(graph, (Product){p.number / q.number, fixed, moving});
}

static Expr whole_power(Graph *graph, Expr base, unsigned exponent)
{
    Expr result = EXPR_ONE;
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2)
            result = graph_mul(graph, result, base);
        if (exponent > 1)
            base = graph_mul(graph, base, base);
    }
    return result;
}

static Expr power(Graph *graph, Expr base, Expr exponent)
{
    if (!is(graph, exponent, OP_NUMBER))
        return make(graph, OP_POW, base, exponent);
    double p = graph->nodes[exponent].number;
    if (p == 0.5)
        return graph_unary(graph, OP_SQRT, base);
    /* |v|^3 as (v.v)^(3/2) has a derivative at v = 0. */
    if (is(graph, base, OP_SQRT) && p > 1)
        return power(graph, graph->nodes[base].a, graph_number(graph, p / 2));
    if (p != floor(p) || fabs(p) > LARGEST_EXPANDED_POWER)
        return make(graph, OP_POW, base, exponent);
    Expr product = whole_power(graph, base, (unsigned)fabs(p));
    return p < 0 ? graph_div(graph, EXPR_ONE, product) : product;
}

Expr graph_unary(Graph *graph, Op op, Expr a)
{
    Node node = graph->nodes[a];
    if (node.op == OP_NUMBER)
        return graph_number(graph, op_apply(op, node.number, 0));
    if (op == OP_NEG)
        return graph_neg(graph, a);
    bool even = op == OP_ABS || op == OP_COS || op == OP_COSH;
    bool odd = op == OP_SIGN || op == OP_SIN || op == OP_TAN || op == OP_ASIN || op == OP_ATAN ||
               op == OP_SINH || op == OP_TANH || op == OP_ERF || op == OP_CBRT;
    if (node.op != OP_NEG || !(even || odd))
        return make(graph, op, a, 0);
    Expr mirrored = make(graph, op, node.a, 0);
    return odd ? graph_neg(graph, mirrored) : mirrored;
}

Expr graph_where(Graph *graph, Expr a, Expr b)
{
    if (is(graph, a, OP_NUMBER))
        return graph->nodes[a].number > 0 ? b : EXPR_ZERO;
    return b == EXPR_ZERO ? b : make(graph, OP_WHERE, a, b);
}

/* 1/2 + sign(a), or 1/2 - sign(a); made as it stands, so that it can be recognised. */
static Expr closed_condition(Graph *graph, Expr a, bool negated)
{
    if (is(graph, a, OP_NEG))
        return closed_condition(graph, graph->nodes[a].a, !negated);
    Expr half = graph_number(graph, 0.5);
    Expr sign = graph_unary(graph, OP_SIGN, a);
    Op op = negated ? OP_SUB : OP_ADD;
    return is(graph, sign, OP_NUMBER) ? graph_binary(graph, op, half, sign)
                                      : make(graph, op, half, sign);
}

bool graph_is_closed_condition(const Graph *graph, Expr condition, Expr *a, bool *negated)
{
    Node node = graph->nodes[condition];
    if ((node.op != OP_ADD && node.op != OP_SUB) || !is(graph, node.a, OP_NUMBER) ||
        graph->nodes[node.a].number != 0.5 || !is(graph, node.b, OP_SIGN))
        return false;
    *a = graph->nodes[node.b].a;
    *negated = node.op == OP_SUB;
    return true;
}

Expr graph_at_least_zero(Graph *graph, Expr a)
{
    return closed_condition(graph, a, false);
}

Expr graph_not_positive(Graph *graph, Expr a)
{
    Expr inner;
    bool negated;
    if (graph_is_closed_condition(graph, a, &inner, &negated))
        return negated ? inner : graph_neg(graph, inner);
    return closed_condition(graph, a, true);
}

Expr graph_binary(Graph *graph, Op op, Expr a, Expr b)
{
    if (is(graph, a, OP_NUMBER) && is(graph, b, OP_NUMBER))
        return graph_number(graph, op_apply(op, graph->nodes[a].number, graph->nodes[b].number));
    switch (op) {
    case OP_ADD: return graph_add(graph, a, b);
    case OP_SUB: return graph_sub(graph, a, b);
    case OP_MUL: return graph_mul(graph, a, b);
    case OP_DIV: return graph_div(graph, a, b);
    case OP_POW: return power(graph, a, b);
    case OP_WHERE: return graph_where(graph, a, b);
    case OP_MIN:
    case OP_MAX: return a == b ? a : make_ordered(graph, op, a, b);
    default: return make(graph, op, a, b);
    }
}

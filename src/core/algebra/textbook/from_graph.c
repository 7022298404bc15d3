#include <math.h>
#include <stdlib.h>

#include "core/algebra/textbook/angles.h"
#include "core/algebra/textbook/brackets.h"
#include "core/algebra/textbook/convert.h"
#include "core/algebra/textbook/powers.h"
#include "core/algebra/textbook/shorten.h"

/* A shared sum with more terms goes into brackets, instead of being copied by each user. */
enum { LONGEST_COPIED = 64, LONGEST_ANGLE = 200 };

/* Later nodes are seldom cheaper. So if the share of the effort that is spent leads the share of
 * the nodes that are read by this much, it would not last, and a tape is better left as it is. */
#define MOST_LEAD 0.2

typedef struct {
    const Poly *sum, *factor; /* the node's value, and the same as one term */
    uint8_t users;            /* 1 if its only user is a sum */
} Reading;

typedef struct {
    Expr expr;
    double sign;
} Summand;

typedef struct {
    Algebra *algebra;
    Reading *of; /* by Expr */
    LIST(Summand) pending;
} Reader;

static bool is_sum(const Node *node)
{
    return node->op == OP_ADD || node->op == OP_SUB || node->op == OP_NEG;
}

static const Poly *leaf(Algebra *algebra, Expr expr)
{
    return poly_of_atom(algebra, atom_intern(algebra, (AtomKey){.op = ATOM_LEAF, .leaf = expr}));
}

static const Poly *flatten_safely(Algebra *algebra, const Poly *poly)
{
    const Poly *opened = brackets_open(algebra, poly, OPEN_SAFE, NULL, algebra->effort);
    if (!opened)
        algebra->effort = 0;
    return opened ? angles_contract(algebra, opened) : poly;
}

static const Poly *finished(Algebra *algebra, const Poly *poly)
{
    if (algebra->purpose == FOR_READING)
        return shorten(algebra, poly);
    return brackets_gather(algebra, flatten_safely(algebra, poly));
}

static const Poly *as_factor(Reader *reader, Expr expr)
{
    Algebra *algebra = reader->algebra;
    Reading *reading = &reader->of[expr];
    if (reading->sum->count < 2)
        return reading->sum;
    if (!reading->factor && algebra->purpose == FOR_READING)
        reading->factor = brackets_close(algebra, shorten(algebra, reading->sum));
    if (!reading->factor) {
        const Poly *flat = flatten_safely(algebra, reading->sum);
        bool stays_closed = !brackets_safe_to_open(flat);
        reading->factor =
            brackets_close(algebra, stays_closed ? brackets_gather(algebra, flat) : flat);
    }
    return reading->factor;
}

static void push_operands(Reader *reader, Summand summand)
{
    Node node = reader->algebra->graph->nodes[summand.expr];
    double sign = summand.sign;
    if (!LIST_ADD(reader->pending, (Summand){node.a, node.op == OP_NEG ? -sign : sign}) ||
        (node.op != OP_NEG &&
         !LIST_ADD(reader->pending, (Summand){node.b, node.op == OP_SUB ? -sign : sign})))
        reader->algebra->failed = true;
}

/* Takes in a whole tree of additions at once, so that a long sum costs its length. */
static const Poly *read_sum(Reader *reader, Expr expr)
{
    TermList terms = {0};
    push_operands(reader, (Summand){expr, 1});
    while (reader->pending.count) {
        Summand next = reader->pending.items[--reader->pending.count];
        const Poly *sum = reader->of[next.expr].sum;
        if (!sum)
            push_operands(reader, next);
        else
            terms_add_poly(reader->algebra, &terms,
                           sum->count > LONGEST_COPIED ? as_factor(reader, next.expr) : sum,
                           next.sign);
    }
    return poly_collect(reader->algebra, &terms);
}

static bool is_product_of_variables(const Graph *graph, const Poly *poly)
{
    if (poly->count != 1)
        return false;
    const Monomial *monomial = poly->terms[0].monomial;
    for (size_t i = 0; i < monomial->count; i++) {
        const AtomKey *key = &monomial->factors[i].atom->key;
        if (key->op != ATOM_LEAF || graph->nodes[key->leaf].op != OP_VARIABLE)
            return false;
    }
    return true;
}

/* For a tape, any other denominator stays as it was written, and is divided by once. */
static const Poly *read_product(Reader *reader, Node node)
{
    Algebra *algebra = reader->algebra;
    bool reading = algebra->purpose == FOR_READING, divides = node.op == OP_DIV;
    const Poly *a = as_factor(reader, node.a);
    if (divides && !reading && !is_product_of_variables(algebra->graph, reader->of[node.b].sum))
        return powers_multiply(algebra, a,
                               leaf(algebra, graph_div(algebra->graph, EXPR_ONE, node.b)), 1);
    const Poly *product = powers_multiply(algebra, a, as_factor(reader, node.b), divides ? -1 : 1);
    return reading ? powers_tidy_roots(algebra, product) : product;
}

static const Poly *read_swing(Reader *reader, Node node)
{
    Algebra *algebra = reader->algebra;
    const Poly *written = reader->of[node.a].sum;
    const Poly *angle = brackets_open(algebra, written, OPEN_LINEAR, NULL, LONGEST_ANGLE);
    const Poly *sine = angles_function(algebra, OP_SIN, angle ? angle : written);
    if (algebra->purpose == FOR_SPEED && sine->count && sine->terms[0].monomial->count) {
        /* The tape keeps the angle as it was written. */
        Atom *atom = sine->terms[0].monomial->factors[0].atom;
        if (atom->expr == EXPR_ZERO) {
            Graph *graph = algebra->graph;
            Expr turned = graph_unary(graph, OP_SIN, node.a);
            atom->expr = sine->terms[0].coefficient < 0 ? graph_neg(graph, turned) : turned;
            atom->partner->expr = graph_unary(graph, OP_COS, node.a);
        }
    }
    return node.op == OP_SIN ? sine : angles_function(algebra, OP_COS, angle ? angle : written);
}

static bool is_number(const Poly *poly, double *number)
{
    *number = poly->count ? poly->terms[0].coefficient : 0;
    return poly->count == 0 || (poly->count == 1 && poly->terms[0].monomial->count == 0);
}

/* The u of a sum that is u^2, or NULL. */
static const Poly *root_of_square(Algebra *algebra, const Poly *poly)
{
    if (poly->count != 1 || poly->terms[0].coefficient < 0)
        return NULL;
    const Monomial *square = poly->terms[0].monomial;
    Factor halved[FACTOR_LIMIT];
    for (size_t i = 0; i < square->count; i++) {
        if (square->factors[i].power % 2)
            return NULL;
        halved[i] = (Factor){square->factors[i].atom, square->factors[i].power / 2};
    }
    return poly_of_term(algebra, (Term){sqrt(poly->terms[0].coefficient),
                                        monomial_intern(algebra, halved, square->count)});
}

static const Poly *read_function(Reader *reader, Node node)
{
    Algebra *algebra = reader->algebra;
    AtomKey key = {.op = node.op, .a = shorten(algebra, reader->of[node.a].sum)};
    if (op_arity(node.op) == 2)
        key.b = shorten(algebra, reader->of[node.b].sum);
    double a, b = 0;
    bool b_known = !key.b || is_number(key.b, &b);
    if (is_number(key.a, &a) && b_known && isfinite(op_apply(node.op, a, b)))
        return poly_number(algebra, op_apply(node.op, a, b));
    if (node.op == OP_POW && b_known && b == round(b) && fabs(b) <= HIGHEST_WHOLE_POWER)
        return powers_tidy_roots(algebra, powers_multiply(algebra, poly_number(algebra, 1),
                                                          as_factor(reader, node.a), (ptrdiff_t)b));
    const Poly *root = node.op == OP_SQRT ? root_of_square(algebra, key.a) : NULL;
    if (root)
        key = (AtomKey){.op = OP_ABS, .a = root};
    return poly_of_atom(algebra, atom_intern(algebra, key));
}

/* The graph makes a division by 0 into a number that is not finite. */
static const Poly *read_number(Algebra *algebra, Expr expr)
{
    double number = algebra->graph->nodes[expr].number;
    if (isfinite(number))
        return poly_number(algebra, number);
    return algebra->purpose == FOR_SPEED
               ? leaf(algebra, expr)
               : powers_multiply(algebra, poly_number(algebra, 1), algebra->zero, -1);
}

/* NULL for an addition that its user will take in. */
static const Poly *read_node(Reader *reader, Expr expr)
{
    Algebra *algebra = reader->algebra;
    Node node = algebra->graph->nodes[expr];
    if (is_sum(&node))
        return reader->of[expr].users == 1 ? NULL : read_sum(reader, expr);
    switch (node.op) {
    case OP_NUMBER: return read_number(algebra, expr);
    case OP_VARIABLE: return leaf(algebra, expr);
    case OP_MUL:
    case OP_DIV: return read_product(reader, node);
    case OP_SIN:
    case OP_COS: return read_swing(reader, node);
    default:
        return algebra->purpose == FOR_SPEED ? leaf(algebra, expr) : read_function(reader, node);
    }
}

static void count_users(Reader *reader, const ExprList *order)
{
    for (size_t i = 0; i < order->count; i++) {
        const Node *node = &reader->algebra->graph->nodes[order->items[i]];
        for (size_t j = 0; j < op_arity(node->op); j++) {
            uint8_t *users = &reader->of[j ? node->b : node->a].users;
            *users = *users == 0 && is_sum(node) ? 1 : 2;
        }
    }
}

static bool can_go_on(const Algebra *algebra)
{
    return !algebra->failed && (algebra->effort || algebra->purpose == FOR_READING);
}

bool convert_from_graph(Algebra *algebra, const Expr *exprs, size_t count, const Poly **polys)
{
    ExprList order = {0};
    Reader reader = {algebra, .of = array_new(algebra->graph->count, sizeof(Reading))};
    if (reader.of && graph_reach(algebra->graph, exprs, count, &order)) {
        count_users(&reader, &order);
        for (size_t i = 0; i < count; i++)
            reader.of[exprs[i]].users = 2;
        double effort = (double)algebra->effort;
        for (size_t i = 0; i < order.count && can_go_on(algebra); i++) {
            reader.of[order.items[i]].sum = read_node(&reader, order.items[i]);
            double spent = 1 - (double)algebra->effort / effort;
            if (algebra->purpose == FOR_SPEED &&
                spent > MOST_LEAD + (double)i / (double)order.count)
                algebra->effort = 0;
        }
        for (size_t i = 0; i < count && can_go_on(algebra); i++)
            polys[i] = finished(algebra, reader.of[exprs[i]].sum);
    } else {
        algebra->failed = true;
    }
    free(order.items);
    free(reader.of);
    free(reader.pending.items);
    return can_go_on(algebra);
}

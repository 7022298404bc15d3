#include <math.h>
#include <stdlib.h>

#include "core/algebra/textbook/convert.h"

static Expr write_power(Graph *graph, Expr base, ptrdiff_t power)
{
    Expr result = EXPR_ONE;
    for (; power; power /= 2) {
        if (power % 2)
            result = graph_mul(graph, result, base);
        if (power > 1)
            base = graph_mul(graph, base, base);
    }
    return result;
}

/* `start` times the factors that change with the motion, or times those that do not. */
static Expr write_factors(Graph *graph, Expr start, const Monomial *monomial, bool moving)
{
    Expr below = EXPR_ONE;
    for (size_t i = 0; i < monomial->count; i++) {
        Factor factor = monomial->factors[i];
        if (((factor.atom->uses & USES_MOTION) != 0) != moving)
            continue;
        Expr *side = factor.power > 0 ? &start : &below;
        *side = graph_mul(graph, *side, write_power(graph, factor.atom->expr, labs(factor.power)));
    }
    return graph_div(graph, start, below);
}

/* The constant factors come first, so that their product can be hoisted. */
static Expr write_sum(Graph *graph, const Poly *poly)
{
    Expr added = EXPR_ZERO, taken = EXPR_ZERO;
    for (size_t i = 0; poly && i < poly->count; i++) {
        Term term = poly->terms[i];
        Expr constant = graph_number(graph, fabs(term.coefficient));
        constant = write_factors(graph, constant, term.monomial, false);
        Expr *side = term.coefficient > 0 ? &added : &taken;
        *side = graph_add(graph, *side, write_factors(graph, constant, term.monomial, true));
    }
    return graph_sub(graph, added, taken);
}

/* Whether a sine and its cosine are worked out in any case. */
static bool comes_free(const Atom *sine, const size_t *uses)
{
    return sine && sine->expr != EXPR_ZERO &&
           (uses[sine->id] || uses[sine->partner->id] || !sine->swings);
}

/* The addition formulas are much cheaper than another sine and cosine. */
static void write_swing(const Algebra *algebra, Atom *sine, const size_t *uses)
{
    Graph *graph = algebra->graph;
    if (algebra->purpose == FOR_READING || !comes_free(sine->halves[0], uses) ||
        !comes_free(sine->halves[1], uses)) {
        Expr angle = write_sum(graph, sine->key.a);
        sine->expr = graph_unary(graph, OP_SIN, angle);
        sine->partner->expr = graph_unary(graph, OP_COS, angle);
        return;
    }
    Expr s[2], c[2];
    for (size_t i = 0; i < 2; i++) {
        s[i] = sine->halves[i]->expr;
        c[i] = sine->halves[i]->partner->expr;
    }
    bool alike = sine->signs[0] == sine->signs[1];
    Expr sum = graph_binary(graph, alike ? OP_ADD : OP_SUB, graph_mul(graph, s[0], c[1]),
                            graph_mul(graph, c[0], s[1]));
    sine->expr = sine->signs[0] < 0 ? graph_neg(graph, sum) : sum;
    sine->partner->expr = graph_binary(graph, alike ? OP_SUB : OP_ADD, graph_mul(graph, c[0], c[1]),
                                       graph_mul(graph, s[0], s[1]));
}

static void write_atom(const Algebra *algebra, Atom *atom, const size_t *uses)
{
    Graph *graph = algebra->graph;
    Op op = (Op)atom->key.op;
    if (atom->partner) {
        write_swing(algebra, op == OP_SIN ? atom : atom->partner, uses);
        return;
    }
    Expr a = write_sum(graph, atom->key.a);
    if (atom->key.op == ATOM_BRACKET)
        atom->expr = a;
    else if (atom->key.b)
        atom->expr = graph_binary(graph, op, a, write_sum(graph, atom->key.b));
    else
        atom->expr = graph_unary(graph, op, a);
}

bool convert_to_graph(Algebra *algebra, const Poly *const *polys, size_t count, Expr *exprs)
{
    size_t *uses = array_new(algebra->atoms.count, sizeof *uses);
    if (!uses)
        return false;
    atoms_count_uses(algebra, polys, count, uses);
    for (size_t id = 0; id < algebra->atoms.count; id++)
        if (uses[id] && algebra->atoms.items[id]->expr == EXPR_ZERO)
            write_atom(algebra, algebra->atoms.items[id], uses);
    for (size_t i = 0; i < count; i++)
        exprs[i] = write_sum(algebra->graph, polys[i]);
    free(uses);
    return algebra->graph->health == GRAPH_SOUND;
}

#include "core/algebra/textbook/simplify.h"

#include <stdlib.h>
#include <string.h>

#include "core/algebra/textbook/convert.h"

/* (sigma/r)^12 is harmless where sigma^12 and r^12 might leave the range of a double. */
enum { HIGHEST_POWER = 6 };

/* Writing a term takes a few nodes, and the graph must not be pushed past its limit. */
enum { NODES_PER_TERM = 8 };

static bool powers_are_low(const Poly *poly)
{
    for (size_t i = 0; poly && i < poly->count; i++)
        for (size_t j = 0; j < poly->terms[i].monomial->count; j++)
            if (labs(poly->terms[i].monomial->factors[j].power) > HIGHEST_POWER)
                return false;
    return true;
}

static bool stays_in_range(const Algebra *algebra, const Poly *const *polys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!powers_are_low(polys[i]))
            return false;
    for (size_t id = 0; id < algebra->atoms.count; id++)
        if (!powers_are_low(algebra->atoms.items[id]->key.a))
            return false;
    return true;
}

bool simplify_exprs(Graph *graph, Expr *exprs, size_t count, size_t effort)
{
    size_t room = (GRAPH_NODE_LIMIT - graph->count) / NODES_PER_TERM;
    const Poly **polys = array_new(count, sizeof(const Poly *));
    Expr *simplified = array_new(count, sizeof *simplified);
    Algebra algebra;
    bool done = algebra_init(&algebra, graph, FOR_SPEED, effort < room ? effort : room) && polys &&
                simplified && convert_from_graph(&algebra, exprs, count, polys) &&
                stays_in_range(&algebra, polys, count) &&
                convert_to_graph(&algebra, polys, count, simplified);
    if (done)
        memcpy(exprs, simplified, count * sizeof *exprs);
    algebra_destroy(&algebra);
    free(polys);
    free(simplified);
    return done;
}

#include "core/derivation/working.h"

#include "core/algebra/textbook/convert.h"

const Poly **working_new_polys(Derivation *derivation, size_t count)
{
    const Poly **polys = arena_alloc(&derivation->arena, (count + 1) * sizeof(const Poly *));
    derivation->algebra.failed |= !polys;
    return polys;
}

const Poly **working_read(Derivation *derivation, const Expr *exprs, size_t count, size_t effort)
{
    const Poly **polys = working_new_polys(derivation, count);
    derivation->algebra.effort = effort;
    if (polys && count)
        convert_from_graph(&derivation->algebra, exprs, count, polys);
    return polys;
}

Expr *working_new_exprs(Derivation *derivation, size_t count)
{
    Expr *exprs = arena_alloc(&derivation->arena, (count + 1) * sizeof *exprs);
    derivation->algebra.failed |= !exprs;
    return exprs;
}

const Poly *working_read_one(Derivation *derivation, Expr expr, size_t effort)
{
    const Poly **polys = working_read(derivation, &expr, 1, effort);
    return derivation->algebra.failed ? derivation->algebra.zero : polys[0];
}

Expr working_write(Derivation *derivation, const Poly *poly)
{
    Expr expr = EXPR_ZERO;
    derivation->algebra.failed |= !convert_to_graph(&derivation->algebra, &poly, 1, &expr);
    return expr;
}

Expr working_simplify(Derivation *derivation, Expr expr, size_t effort)
{
    return working_write(derivation, working_read_one(derivation, expr, effort));
}

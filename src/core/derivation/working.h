/* Passing between a derivation's graph, where it calculates, and its algebra, which simplifies. For
 * derivation/ only. A failure shows in algebra.failed. */
#pragma once

#include "core/derivation/derivation.h"

const Poly **working_new_polys(Derivation *derivation, size_t count);
Expr *working_new_exprs(Derivation *derivation, size_t count); /* all EXPR_ZERO */

/* Simplifies, with so much effort. */
const Poly **working_read(Derivation *derivation, const Expr *exprs, size_t count, size_t effort);
const Poly *working_read_one(Derivation *derivation, Expr expr, size_t effort);

Expr working_write(Derivation *derivation, const Poly *poly);

/* Both in turn. */
Expr working_simplify(Derivation *derivation, Expr expr, size_t effort);

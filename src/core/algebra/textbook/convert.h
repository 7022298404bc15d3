/* Between the graph and the normal form. Neither direction recurses. */
#pragma once

#include "core/algebra/textbook/poly.h"

/* Gives each expression in the form that suits the algebra's purpose. With no effort left it
 * still gives a true form for reading, only a longer one. False on failure. */
bool convert_from_graph(Algebra *algebra, const Expr *exprs, size_t count, const Poly **polys);

bool convert_to_graph(Algebra *algebra, const Poly *const *polys, size_t count, Expr *exprs);

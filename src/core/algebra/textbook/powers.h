/* Products and powers that leave brackets closed. */
#pragma once

#include "core/algebra/textbook/poly.h"

enum { HIGHEST_WHOLE_POWER = 64 };

/* a b^power, where each is one term or 0. What would be too large for one term keeps brackets. */
const Poly *powers_multiply(Algebra *algebra, const Poly *a, const Poly *b, ptrdiff_t power);

/* sqrt(u)^2 is u, u sqrt(u) is sqrt(u)^3, and abs(u)^2 is u^2. */
const Poly *powers_tidy_roots(Algebra *algebra, const Poly *poly);

/* Puts the terms that hold `atom`, a bracket or a square root, over its lowest power, so that
 * 1/sqrt(1 - v^2) + v^2/sqrt(1 - v^2)^3 is 1/sqrt(1 - v^2)^3. NULL if that is no denominator, if
 * nothing changes, or if it takes too much. */
const Poly *powers_over_lowest(Algebra *algebra, const Poly *poly, Atom *atom);

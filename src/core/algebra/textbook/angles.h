/* Sines and cosines in the normal form. */
#pragma once

#include "core/algebra/textbook/poly.h"

/* OP_SIN or OP_COS of an angle, as one term or none. Opposite angles share their atoms. */
const Poly *angles_function(Algebra *algebra, Op op, const Poly *angle);

/* Applies sin^2 + cos^2 = 1 and the addition formulas wherever they shorten the sum. */
const Poly *angles_contract(Algebra *algebra, const Poly *poly);

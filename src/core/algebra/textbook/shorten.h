/* The search for the form of a sum that a textbook would print. */
#pragma once

#include "core/algebra/textbook/poly.h"

/* Tries several ways of multiplying out, and returns the shortest result, gathered. */
const Poly *shorten(Algebra *algebra, const Poly *poly);

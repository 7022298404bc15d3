/* Putting sums into brackets, and multiplying them out again. */
#pragma once

#include "core/algebra/textbook/poly.h"

/* The sum as one term, or none: what its terms have in common, times a bracket. */
const Poly *brackets_close(Algebra *algebra, const Poly *poly);

/* A bracket around any sum, just as it is. */
Term brackets_seal(Algebra *algebra, const Poly *poly);

/* Which brackets to multiply out. Each of the first four takes in those before it. */
typedef enum {
    OPEN_VELOCITIES, /* those with rates, unless they are raised to a power */
    OPEN_SWINGING,   /* those that hold a sine or cosine of the motion */
    OPEN_MOVING,
    OPEN_ALL,
    OPEN_LINEAR, /* those that change with the motion, and are not raised to a power */
    OPEN_SAFE,   /* only those that cost no accuracy */
    OPEN_ONE     /* only the exception */
} Opening;

/* `exception` may be NULL; but for OPEN_ONE it stays closed. Gives NULL rather than go past
 * `term_limit` or the effort that is left. */
const Poly *brackets_open(Algebra *algebra, const Poly *poly, Opening opening,
                          const Atom *exception, size_t term_limit);

/* Whether OPEN_SAFE may multiply out a bracket around this sum. */
bool brackets_safe_to_open(const Poly *poly);

/* Gathers terms that differ only in their coefficients, as in (m1 + m2) l1^2 theta1'^2, and pulls
 * out common factors. */
const Poly *brackets_gather(Algebra *algebra, const Poly *poly);

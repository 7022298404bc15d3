/* The matrices of small motions about an equilibrium, in symbols. */
#pragma once

#include "core/derivation/derivation.h"

typedef struct {
    char matrix; /* M, C, K or J, as in Linearisation */
    size_t row, column;
    const Poly *formula; /* NULL if it has no value at the equilibrium, though its limit has */
    double value;
} MatrixEntry;

/* A coordinate that rests at 0 or at a multiple of a right angle has that value put in. Any other,
 * and each multiplier, stays a symbol for its value at the equilibrium. */
typedef struct SmallMotions {
    const double *position, *multipliers;
    const MatrixEntry *entries; /* those that are not 0, matrix by matrix */
    size_t count;
    bool secret; /* the numbers would give a hidden parameter away */
} SmallMotions;

/* Sets derivation->small_motions, from the numbers that were found at that setup. */
bool small_motions_derive(Derivation *derivation, const Setup *setup, const Linearisation *numbers,
                          size_t effort, Error *error);

/* Solves coupled equations of motion for the accelerations and the multipliers. */
#pragma once

#include "core/derivation/derivation.h"

/* Fills in `solved` and `solved_multipliers`, each only if all its answers are short. */
bool cramer_solve(Derivation *derivation, size_t effort);

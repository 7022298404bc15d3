/* The Legendre transform of a Lagrangian, and Hamilton's equations. */
#pragma once

#include "core/derivation/derivation.h"

/* In these sums each VARIABLE_RATE stands for the momentum of its coordinate. */
typedef struct Hamiltonian {
    const Poly *energy;
    const Poly **rates;     /* n: dH/dp */
    const Poly **forces;    /* n: -dH/dq, with the applied forces and the multipliers */
    const Poly **residuals; /* m: of the constraints */
    const Poly **var_rates;
} Hamiltonian;

/* Sets derivation->hamiltonian. Fails unless L is quadratic in the rates, with a regular mass. */
bool hamiltonian_derive(Derivation *derivation, size_t effort, Error *error);

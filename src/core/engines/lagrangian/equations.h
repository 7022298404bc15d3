/* The Euler-Lagrange equations of a model, collected into
 *
 *     A q'' = b + J^T multipliers,    J q'' = bias.
 */
#pragma once

#include "core/language/model.h"
#include "core/linalg/sparsity.h"

typedef struct Equations {
    const Model *model;
    Graph graph; /* grown from a copy of the model's, whose every Expr holds here too */
    size_t n, m; /* coordinates, constraints */

    Expr *momentum; /* n: dL/dq' */
    Expr *gradient; /* n: dL/dq */
    Expr *applied;  /* n: Q, the model's forces less dD/dq' */
    Expr *force;    /* n: b = dL/dq + Q - (d/dt dL/dq', less its terms in q'') */

    Sparsity sparsity; /* of A = d2L/dq'dq' */
    Expr *mass;        /* its entries */

    Expr *jacobian; /* m by n: df/dq, or df/dq' for a rolling constraint */
    Expr *slip;     /* m: what each constraint demands of the rates, J q' + ... = 0 */
    Expr *bias;     /* m */

    Expr energy;        /* sum(q' dL/dq') - L */
    Expr explicit_rate; /* how L changes with t, and through the vars */

    /* With multipliers . J q', driving - heating is d energy / dt. */
    Expr driving; /* the model's forces . q' - explicit_rate */
    Expr heating; /* dD/dq' . q' */
} Equations;

/* Destroy it even after a failure. The model must outlive it. */
bool equations_derive(Equations *equations, const Model *model, Error *error);
void equations_destroy(Equations *equations);

/* Writes the entries of A that are not 0 into an n by n matrix. */
void equations_fill_mass(const Equations *equations, Expr *matrix);

/* The inside of a Routhian. For routhian.c and routhian_linearise.c only. */
#pragma once

#include "core/engines/lagrangian/equations.h"
#include "core/measure/routhian.h"

struct Routhian {
    const Equations *equations;
    const Sim *sim;
    size_t n, m, s, c; /* coordinates, constraints, remaining and cyclic coordinates */
    size_t *indices;   /* the remaining, then the cyclic */

    Graph graph;
    Expr *mass;   /* n by n */
    Expr *forces; /* f, then its slopes by each coordinate and each rate; NULL until needed */
    Expr *momentum_slopes; /* n by n: dp/dq, a row for each q */
    ExprList state_order, linear_order, applied_order;
    LIST(double) values; /* by node */

    double *phase, *multipliers, *held_position, *held_momenta;
    bool has_forces;
    double held_potential; /* of those forces; it is 0 at the first position that was held */
    double *on_line;       /* a phase at rest, for routhian_work */
    double *matrix, *step, *w, *u; /* W and U are transposed */
    Arena arena;
};

/* Finds the order in which to evaluate the roots, and frees their list. */
bool routhian_plan(Routhian *routhian, ExprList *roots, ExprList *order, Error *error);

/* Fills `values` for a phase and `multipliers`. */
void routhian_evaluate_at(Routhian *routhian, const ExprList *order, const double *phase);

static inline void routhian_evaluate(Routhian *routhian, const ExprList *order)
{
    routhian_evaluate_at(routhian, order, routhian->phase);
}

/* Of the model's forces at rest, between two positions. It is nan across a pole. */
double routhian_work(Routhian *routhian, const double *from, const double *to);

/* Puts the factors of A_cc, from `values`, in `matrix`. False if it is singular. */
bool routhian_factor_cyclic_mass(Routhian *routhian);

/* Sets the rates of `phase` to rest but for the cyclic ones, and leaves that state evaluated. */
bool routhian_find_cyclic_rates(Routhian *routhian);

static inline Expr violation_of(const Routhian *routhian, size_t k)
{
    return routhian->equations->model->constraints.items[k].residual;
}

static inline double value_of(const Routhian *routhian, Expr expr)
{
    return routhian->values.items[expr];
}

/* An entry of an n by n matrix of expressions, by places in `indices`. */
static inline double entry(const Routhian *routhian, const Expr *matrix, size_t i, size_t j)
{
    return value_of(routhian, matrix[routhian->indices[i] * routhian->n + routhian->indices[j]]);
}

/* With s for the remaining coordinates and c for the cyclic, the equations A q'' = f hold p_c
 * still. So a small motion x of s changes the cyclic rates by -(W x + U x'), where
 *
 *     A_cc W = dp_c/ds,   A_cc U = A_cs,
 *
 * and its matrices are
 *
 *     M = A_ss - A_sc U,   C = -df/ds' - A_sc W + df/dc' U,   K = -df/ds + df/dc' W.
 */
#include "core/measure/routhian_private.h"

#include <string.h>

#include "core/algebra/calculus.h"
#include "core/linalg/cholesky.h"
#include "core/linalg/vector.h"

/* A drag -c |v| v has a slope at rest, but its formula there is 0/0. */
static const double CREEP = 1e-100;
/* Gyroscopic terms that cancel to this share of their size are 0. */
static const double CANCELLED = 1e-12;

static bool plan_slopes(Routhian *routhian, Error *error)
{
    const Equations *equations = routhian->equations;
    Graph *graph = &routhian->graph;
    size_t n = routhian->n;
    Expr *forces = arena_alloc(&routhian->arena, (3 * n + 1) * n * sizeof *forces);
    if (!forces)
        return error_no_memory(error);
    routhian->momentum_slopes = forces + (2 * n + 1) * n;
    for (size_t i = 0; i < n; i++) {
        forces[i] = equations->force[i];
        for (size_t k = 0; k < routhian->m; k++)
            forces[i] = graph_add(graph, forces[i],
                                  graph_mul(graph, graph_variable(graph, VARIABLE_MULTIPLIER, k),
                                            equations->jacobian[k * n + i]));
    }
    for (size_t j = 0; j < n; j++) {
        Expr coordinate = graph_variable(graph, VARIABLE_COORDINATE, j);
        Expr rate = graph_variable(graph, VARIABLE_RATE, j);
        calculus_partial(graph, forces, n, coordinate, forces + (1 + j) * n);
        calculus_partial(graph, forces, n, rate, forces + (1 + n + j) * n);
        calculus_partial(graph, equations->momentum, n, coordinate,
                         routhian->momentum_slopes + j * n);
    }
    ExprList roots = {0};
    graph_list_add(graph, &roots, forces, (3 * n + 1) * n);
    graph_list_add(graph, &roots, routhian->mass, n * n);
    routhian->forces =
        routhian_plan(routhian, &roots, &routhian->linear_order, error) ? forces : NULL;
    return routhian->forces != NULL;
}

static bool find_matrices(Routhian *routhian, Linearisation *out)
{
    size_t n = routhian->n;
    size_t s = routhian->s;
    size_t c = routhian->c;
    const Expr *mass = routhian->mass;
    const Expr *by_position = routhian->forces + n;
    const Expr *by_rate = by_position + n * n;
    routhian_evaluate(routhian, &routhian->linear_order);
    if (!routhian_factor_cyclic_mass(routhian))
        return false;
    for (size_t j = 0; j < s; j++) {
        for (size_t k = 0; k < c; k++) {
            routhian->w[j * c + k] = entry(routhian, routhian->momentum_slopes, j, s + k);
            routhian->u[j * c + k] = entry(routhian, mass, j, s + k);
        }
        cholesky_solve(c, routhian->matrix, routhian->w + j * c);
        cholesky_solve(c, routhian->matrix, routhian->u + j * c);
    }
    for (size_t at = 0; at < s * s; at++) {
        size_t i = at / s;
        size_t j = at % s;
        out->force[i] = value_of(routhian, routhian->forces[routhian->indices[i]]);
        out->mass[at] = entry(routhian, mass, i, j);
        out->stiffness[at] = -entry(routhian, by_position, j, i);
        double damping = -entry(routhian, by_rate, j, i);
        double size = fabs(damping);
        for (size_t k = 0; k < c; k++) {
            double inertia = entry(routhian, mass, i, s + k);
            double push = entry(routhian, by_rate, s + k, i);
            out->mass[at] -= inertia * routhian->u[j * c + k];
            out->stiffness[at] += push * routhian->w[j * c + k];
            damping += push * routhian->u[j * c + k] - inertia * routhian->w[j * c + k];
            size += fabs(inertia * routhian->w[j * c + k]);
        }
        out->damping[at] = fabs(damping) <= CANCELLED * size ? 0 : damping;
    }
    return vector_is_finite(s * s, out->damping) && vector_is_finite(s * s, out->stiffness);
}

bool routhian_linearise(Routhian *routhian, Linearisation *linearisation, Error *error)
{
    size_t n = routhian->n;
    size_t s = routhian->s;
    if (!routhian->forces && !plan_slopes(routhian, error))
        return false;
    memcpy(routhian->phase, routhian->held_position, n * sizeof(double));
    for (size_t i = 0; i < s; i++)
        routhian->phase[routhian->indices[i]] = linearisation->position[i];
    for (size_t k = 0; k < routhian->m; k++)
        routhian->multipliers[k] = linearisation->multipliers[k];
    if (!routhian_find_cyclic_rates(routhian))
        return error_set(error, "no rates give the cyclic momenta there");
    for (size_t k = 0; k < routhian->m; k++) {
        for (size_t i = 0; i < s; i++)
            linearisation->jacobian[k * s + i] =
                value_of(routhian, routhian->equations->jacobian[k * n + routhian->indices[i]]);
        linearisation->violation[k] = value_of(routhian, violation_of(routhian, k));
        linearisation->rolling[k] = routhian->equations->model->constraints.items[k].rolling;
    }
    if (find_matrices(routhian, linearisation))
        return true;
    for (size_t i = 0; i < s; i++)
        routhian->phase[n + routhian->indices[i]] = CREEP;
    return find_matrices(routhian, linearisation) ||
           error_set(error, "the forces have no finite slope there");
}

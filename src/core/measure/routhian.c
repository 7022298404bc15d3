/* With s for the remaining coordinates and c for the cyclic, the equations A q'' = f hold p_c
 * still. So a small motion x of s changes the cyclic rates by -(W x + U x'), where
 *
 *     A_cc W = dp_c/ds,   A_cc U = A_cs,
 *
 * and its matrices are
 *
 *     M = A_ss - A_sc U,   C = -df/ds' - A_sc W + df/dc' U,   K = -df/ds + df/dc' W.
 */
#include "core/measure/routhian.h"

#include <stdlib.h>
#include <string.h>

#include "core/algebra/calculus.h"
#include "core/engines/lagrangian/equations.h"
#include "core/linalg/cholesky.h"
#include "core/linalg/vector.h"
#include "core/measure/observable.h"

enum { NEWTON_LIMIT = 200 };

/* Newton's method has arrived when its step is this share of the unknowns. */
static const double CONVERGED = 1e-12;
/* A drag -c |v| v has a slope at rest, but its formula there is 0/0. */
static const double CREEP = 1e-100;

struct Routhian {
    const Equations *equations;
    const Sim *sim;
    size_t n, m, s, c; /* coordinates, constraints, remaining and cyclic coordinates */
    size_t *indices;   /* the remaining, then the cyclic */

    Graph graph;
    Expr *mass;   /* n by n */
    Expr *forces; /* f, then its slopes by each coordinate and each rate; NULL until needed */
    Expr *momentum_slopes; /* n by n: dp/dq, a row for each q */
    ExprList state_order, linear_order;
    LIST(double) values; /* by node */

    double *phase, *multipliers, *held_position, *held_momenta;
    double *matrix, *step, *w, *u; /* W and U are transposed */
    Arena arena;
};

static bool reach(Routhian *routhian, ExprList *roots, ExprList *order, Error *error)
{
    Graph *graph = &routhian->graph;
    if (graph->health == GRAPH_SOUND &&
        (!graph_reach(graph, roots->items, roots->count, order) ||
         !array_reserve(&routhian->values.items, &routhian->values.capacity, graph->count,
                        sizeof(double))))
        graph->health = GRAPH_NO_MEMORY;
    free(roots->items);
    return graph_check(graph, error);
}

static Expr violation_of(const Routhian *routhian, size_t k)
{
    return routhian->equations->model->constraints.items[k].residual;
}

static bool plan_state(Routhian *routhian, Error *error)
{
    const Equations *equations = routhian->equations;
    Graph *graph = &routhian->graph;
    size_t n = routhian->n;
    ExprList roots = {0};
    graph_list_add(graph, &roots, &equations->energy, 1);
    graph_list_add(graph, &roots, equations->jacobian, routhian->m * n);
    for (size_t k = 0; k < routhian->m; k++)
        graph_list_add(graph, &roots, (Expr[]){violation_of(routhian, k)}, 1);
    for (size_t i = routhian->s; i < n; i++) {
        graph_list_add(graph, &roots, &equations->momentum[routhian->indices[i]], 1);
        graph_list_add(graph, &roots, routhian->mass + routhian->indices[i] * n, n);
    }
    return reach(routhian, &roots, &routhian->state_order, error);
}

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
    routhian->forces = reach(routhian, &roots, &routhian->linear_order, error) ? forces : NULL;
    return routhian->forces != NULL;
}

static bool equip(Routhian *routhian, const bool *cyclic, Error *error)
{
    size_t n = routhian->n = routhian->equations->n;
    size_t m = routhian->m = routhian->equations->m;
    routhian->indices = arena_alloc(&routhian->arena, n * sizeof *routhian->indices);
    routhian->mass = arena_alloc(&routhian->arena, n * n * sizeof *routhian->mass);
    if (!routhian->indices || !routhian->mass ||
        !graph_init_copy(&routhian->graph, &routhian->equations->graph))
        return error_no_memory(error);
    equations_fill_mass(routhian->equations, routhian->mass);
    for (size_t i = 0; i < n; i++)
        if (!cyclic[i])
            routhian->indices[routhian->s++] = i;
    for (size_t i = 0; i < n; i++)
        if (cyclic[i])
            routhian->indices[routhian->s + routhian->c++] = i;
    size_t side = routhian->c > m ? routhian->c : m;
    size_t forces = routhian->equations->model->multiplier_count;
    size_t coupling = routhian->s * routhian->c;
    double *memory = arena_alloc(
        &routhian->arena, (4 * n + forces + side * (side + 1) + 2 * coupling) * sizeof *memory);
    if (!memory)
        return error_no_memory(error);
    routhian->phase = carve(&memory, 2 * n);
    routhian->multipliers = carve(&memory, forces);
    routhian->held_position = carve(&memory, n);
    routhian->held_momenta = carve(&memory, n);
    routhian->matrix = carve(&memory, side * side);
    routhian->step = carve(&memory, side);
    routhian->w = carve(&memory, coupling);
    routhian->u = carve(&memory, coupling);
    return plan_state(routhian, error);
}

Routhian *routhian_new(const Sim *sim, const bool *cyclic, Error *error)
{
    Routhian *routhian = calloc(1, sizeof *routhian);
    if (routhian)
        routhian->equations = system_equations(sim_system(sim));
    if (routhian ? equip(routhian, cyclic, error) : error_no_memory(error))
        return routhian;
    routhian_free(routhian);
    return NULL;
}

void routhian_free(Routhian *routhian)
{
    if (!routhian)
        return;
    graph_destroy(&routhian->graph);
    free(routhian->state_order.items);
    free(routhian->linear_order.items);
    free(routhian->values.items);
    arena_destroy(&routhian->arena);
    free(routhian);
}

Indices routhian_remaining(const Routhian *routhian)
{
    return (Indices){routhian->indices, routhian->s};
}

Indices routhian_cyclic(const Routhian *routhian)
{
    return (Indices){routhian->indices + routhian->s, routhian->c};
}

size_t routhian_constraint_count(const Routhian *routhian)
{
    return routhian->m;
}

const double *routhian_rates(const Routhian *routhian)
{
    return routhian->phase + routhian->n;
}

static void evaluate(Routhian *routhian, const ExprList *order)
{
    Variables variables = sim_variables(routhian->sim);
    variables.of[VARIABLE_COORDINATE] = routhian->phase;
    variables.of[VARIABLE_RATE] = routhian->phase + routhian->n;
    variables.of[VARIABLE_MULTIPLIER] = routhian->multipliers;
    graph_evaluate(&routhian->graph, order, &variables, routhian->values.items);
}

static double value_of(const Routhian *routhian, Expr expr)
{
    return routhian->values.items[expr];
}

/* An entry of an n by n matrix of expressions, by places in `indices`. */
static double entry(const Routhian *routhian, const Expr *matrix, size_t i, size_t j)
{
    return value_of(routhian, matrix[routhian->indices[i] * routhian->n + routhian->indices[j]]);
}

void routhian_hold(Routhian *routhian, const Sim *sim)
{
    routhian->sim = sim;
    memcpy(routhian->phase, sim_phase(sim), 2 * routhian->n * sizeof(double));
    memcpy(routhian->held_position, sim_phase(sim), routhian->n * sizeof(double));
    evaluate(routhian, &routhian->state_order);
    for (size_t i = 0; i < routhian->c; i++)
        routhian->held_momenta[i] =
            value_of(routhian, routhian->equations->momentum[routhian->indices[routhian->s + i]]);
}

static bool factor_cyclic_mass(Routhian *routhian)
{
    size_t c = routhian->c;
    for (size_t i = 0; i < c * c; i++)
        routhian->matrix[i] =
            entry(routhian, routhian->mass, routhian->s + i / c, routhian->s + i % c);
    return cholesky_factor(c, routhian->matrix) == NOT_FOUND;
}

/* Newton's method, which needs one step unless L is more than quadratic in the rates. A step out of
 * L's domain, as past the speed of light, is halved. Leaves the state evaluated. */
static bool find_cyclic_rates(Routhian *routhian)
{
    Indices cyclic = routhian_cyclic(routhian);
    double *rates = routhian->phase + routhian->n;
    double *step = routhian->step;
    memset(rates, 0, routhian->n * sizeof *rates);
    memset(step, 0, cyclic.count * sizeof *step);
    for (int steps = 0; steps < NEWTON_LIMIT; steps++) {
        evaluate(routhian, &routhian->state_order);
        bool inside = isfinite(value_of(routhian, routhian->equations->energy));
        if (steps == 0 ? !inside
                       : inside && vector_largest(cyclic.count, step) <=
                                       CONVERGED * vector_largest(routhian->n, rates))
            return inside;
        for (size_t i = 0; i < cyclic.count; i++)
            step[i] = inside
                          ? routhian->held_momenta[i] -
                                value_of(routhian, routhian->equations->momentum[cyclic.items[i]])
                          : step[i] / 2;
        if (inside && vector_largest(cyclic.count, step) == 0)
            return true;
        if (inside && !factor_cyclic_mass(routhian))
            return false;
        if (inside)
            cholesky_solve(cyclic.count, routhian->matrix, step);
        for (size_t i = 0; i < cyclic.count; i++)
            rates[cyclic.items[i]] += inside ? step[i] : -step[i];
    }
    return false;
}

/* The slope of a constraint that binds the position, by a coordinate that may move. */
static double slope_of(const Routhian *routhian, size_t k, size_t i, size_t fixed)
{
    bool counts = i != fixed && !routhian->equations->model->constraints.items[k].rolling;
    return counts ? value_of(routhian, routhian->equations->jacobian[k * routhian->n + i]) : 0;
}

/* Gauss and Newton's method: the shortest moves of all but one coordinate. */
static bool meet_constraints(Routhian *routhian, size_t fixed)
{
    size_t n = routhian->n;
    size_t m = routhian->m;
    double *step = routhian->step;
    for (int steps = 0; steps < NEWTON_LIMIT; steps++) {
        evaluate(routhian, &routhian->state_order);
        for (size_t k = 0; k < m; k++) {
            bool rolling = routhian->equations->model->constraints.items[k].rolling;
            step[k] = rolling ? 0 : value_of(routhian, violation_of(routhian, k));
            for (size_t j = 0; j <= k; j++) {
                double sum = rolling && j == k;
                for (size_t i = 0; i < n; i++)
                    sum += slope_of(routhian, k, i, fixed) * slope_of(routhian, j, i, fixed);
                routhian->matrix[k * m + j] = sum;
            }
        }
        if (!vector_is_finite(m, step) || vector_largest(m, step) == 0)
            return vector_is_finite(m, step);
        if (cholesky_factor(m, routhian->matrix) != NOT_FOUND)
            return false;
        cholesky_solve(m, routhian->matrix, step);
        double longest = 0;
        for (size_t i = 0; i < n; i++) {
            double move = 0;
            for (size_t k = 0; k < m; k++)
                move -= slope_of(routhian, k, i, fixed) * step[k];
            routhian->phase[i] += move;
            longest = fmax(longest, fabs(move));
        }
        if (longest <= CONVERGED * vector_largest(n, routhian->phase))
            return true;
    }
    return false;
}

double routhian_potential(Routhian *routhian, size_t coordinate, double value)
{
    memcpy(routhian->phase, routhian->held_position, routhian->n * sizeof(double));
    routhian->phase[coordinate] = value;
    bool found =
        (routhian->m == 0 || meet_constraints(routhian, coordinate)) && find_cyclic_rates(routhian);
    return found ? value_of(routhian, routhian->equations->energy) : NAN;
}

static bool find_matrices(Routhian *routhian, Linearisation *out)
{
    size_t n = routhian->n;
    size_t s = routhian->s;
    size_t c = routhian->c;
    const Expr *mass = routhian->mass;
    const Expr *by_position = routhian->forces + n;
    const Expr *by_rate = by_position + n * n;
    evaluate(routhian, &routhian->linear_order);
    if (!factor_cyclic_mass(routhian))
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
        out->damping[at] = fabs(damping) <= CONVERGED * size ? 0 : damping;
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
    if (!find_cyclic_rates(routhian))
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

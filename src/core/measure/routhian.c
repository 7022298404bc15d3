#include "core/measure/routhian_private.h"

#include <stdlib.h>
#include <string.h>

#include "core/linalg/cholesky.h"
#include "core/linalg/vector.h"
#include "core/measure/observable.h"

enum { NEWTON_LIMIT = 200 };

/* Newton's method has arrived when its step is this share of the unknowns. */
static const double CONVERGED = 1e-12;
/* Or this share, if the steps have stopped shrinking: near a pole of Euler's angles they are then
 * rounding. */
static const double STALLED = 1e-6;

bool routhian_plan(Routhian *routhian, ExprList *roots, ExprList *order, Error *error)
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
    return routhian_plan(routhian, &roots, &routhian->state_order, error);
}

static bool plan_forces(Routhian *routhian, Error *error)
{
    ExprList roots = {0};
    graph_list_add(&routhian->graph, &roots, routhian->equations->applied, routhian->n);
    for (size_t i = 0; i < routhian->n; i++)
        routhian->has_forces |= routhian->equations->applied[i] != EXPR_ZERO;
    return routhian_plan(routhian, &roots, &routhian->applied_order, error);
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
        &routhian->arena, (6 * n + forces + side * (side + 1) + 2 * coupling) * sizeof *memory);
    if (!memory)
        return error_no_memory(error);
    routhian->phase = carve(&memory, 2 * n);
    routhian->on_line = memset(carve(&memory, 2 * n), 0, 2 * n * sizeof *memory);
    routhian->multipliers = carve(&memory, forces);
    routhian->held_position = carve(&memory, n);
    routhian->held_momenta = carve(&memory, n);
    routhian->matrix = carve(&memory, side * side);
    routhian->step = carve(&memory, side);
    routhian->w = carve(&memory, coupling);
    routhian->u = carve(&memory, coupling);
    return plan_state(routhian, error) && plan_forces(routhian, error);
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
    free(routhian->applied_order.items);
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

void routhian_evaluate_at(Routhian *routhian, const ExprList *order, const double *phase)
{
    Variables variables = sim_variables(routhian->sim);
    variables.of[VARIABLE_COORDINATE] = phase;
    variables.of[VARIABLE_RATE] = phase + routhian->n;
    variables.of[VARIABLE_MULTIPLIER] = routhian->multipliers;
    graph_evaluate(&routhian->graph, order, &variables, routhian->values.items);
}

void routhian_hold(Routhian *routhian, const Sim *sim)
{
    bool is_first = !routhian->sim;
    routhian->sim = sim;
    double work = is_first ? NAN : routhian_work(routhian, routhian->held_position, sim_phase(sim));
    routhian->held_potential = isnan(work) ? 0 : routhian->held_potential - work;
    memcpy(routhian->phase, sim_phase(sim), 2 * routhian->n * sizeof(double));
    memcpy(routhian->held_position, sim_phase(sim), routhian->n * sizeof(double));
    routhian_evaluate(routhian, &routhian->state_order);
    for (size_t i = 0; i < routhian->c; i++)
        routhian->held_momenta[i] =
            value_of(routhian, routhian->equations->momentum[routhian->indices[routhian->s + i]]);
}

bool routhian_factor_cyclic_mass(Routhian *routhian)
{
    size_t c = routhian->c;
    for (size_t i = 0; i < c; i++)
        for (size_t j = 0; j < c; j++)
            routhian->matrix[i * c + j] =
                entry(routhian, routhian->mass, routhian->s + i, routhian->s + j);
    return cholesky_factor(c, routhian->matrix) == NOT_FOUND;
}

/* Newton's method, which needs one step unless L is more than quadratic in the rates. A step out of
 * L's domain, as past the speed of light, is halved. */
bool routhian_find_cyclic_rates(Routhian *routhian)
{
    Indices cyclic = routhian_cyclic(routhian);
    double *rates = routhian->phase + routhian->n;
    double *step = routhian->step;
    memset(rates, 0, routhian->n * sizeof *rates);
    memset(step, 0, cyclic.count * sizeof *step);
    double previous = INFINITY;
    for (int steps = 0; steps < NEWTON_LIMIT; steps++) {
        routhian_evaluate(routhian, &routhian->state_order);
        bool inside = isfinite(value_of(routhian, routhian->equations->energy));
        double length = vector_largest(cyclic.count, step);
        double size = vector_largest(routhian->n, rates);
        bool arrived =
            length <= CONVERGED * size || (length <= STALLED * size && length > previous / 2);
        if (steps == 0 ? !inside : inside && arrived)
            return inside;
        previous = steps == 0 ? INFINITY : length;
        for (size_t i = 0; i < cyclic.count; i++)
            step[i] = inside
                          ? routhian->held_momenta[i] -
                                value_of(routhian, routhian->equations->momentum[cyclic.items[i]])
                          : step[i] / 2;
        if (inside && vector_largest(cyclic.count, step) == 0)
            return true;
        if (inside && !routhian_factor_cyclic_mass(routhian))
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
        routhian_evaluate(routhian, &routhian->state_order);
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

/* Moves `phase` there, and returns the potential of the model's forces. */
static double move_to(Routhian *routhian, size_t coordinate, double value)
{
    memcpy(routhian->phase, routhian->held_position, routhian->n * sizeof(double));
    routhian->phase[coordinate] = value;
    if (routhian->m > 0 && !meet_constraints(routhian, coordinate))
        return NAN;
    return routhian->held_potential -
           routhian_work(routhian, routhian->held_position, routhian->phase);
}

double routhian_potential(Routhian *routhian, size_t coordinate, double value)
{
    double of_forces = move_to(routhian, coordinate, value);
    if (isnan(of_forces) || !routhian_find_cyclic_rates(routhian))
        return NAN;
    return value_of(routhian, routhian->equations->energy) + of_forces;
}

double routhian_energy(Routhian *routhian, size_t coordinate, double value)
{
    double of_forces = routhian->has_forces ? move_to(routhian, coordinate, value) : 0;
    return sim_ledger(routhian->sim).energy + (isnan(of_forces) ? 0 : of_forces);
}

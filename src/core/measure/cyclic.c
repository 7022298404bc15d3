/* An expression is taken to vanish if it is within its own rounding of 0 at several states that
 * are in no way special, near the present one and far from it. */
#include "core/measure/cyclic.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "core/algebra/calculus.h"
#include "core/engines/lagrangian/equations.h"
#include "core/measure/observable.h"

static const double NUDGES[] = {0.0713, -0.377, 1.913, -7.31, 41.9, -283.7};
/* The bound on rounding is of first order, and leaves out that of the inputs. */
static const double ROUNDING_MARGIN = 64;

typedef struct {
    const Sim *sim;
    Graph graph;
    ExprList order;
    LIST(double) values;
    double *phase;
} Prover;

static bool vanishes(Prover *prover, Expr expr)
{
    if (expr == EXPR_ZERO)
        return true;
    Graph *graph = &prover->graph;
    Expr roots[] = {expr, calculus_rounding(graph, expr)};
    if (!graph_reach(graph, roots, COUNT(roots), &prover->order) ||
        !array_reserve(&prover->values.items, &prover->values.capacity, graph->count,
                       sizeof(double)))
        graph->health = GRAPH_NO_MEMORY;
    size_t n = sim_degrees(prover->sim);
    Variables variables = sim_variables(prover->sim);
    variables.of[VARIABLE_COORDINATE] = prover->phase;
    variables.of[VARIABLE_RATE] = prover->phase + n;
    bool tried = false;
    for (size_t k = 0; graph->health == GRAPH_SOUND && k < COUNT(NUDGES); k++) {
        double t = sim_time(prover->sim) + fabs(NUDGES[k]);
        variables.of[VARIABLE_TIME] = &t;
        for (size_t i = 0; i < 2 * n; i++) {
            double present = sim_phase(prover->sim)[i];
            double nudge = NUDGES[k] * sin(1 + (double)(i * (k + 1)));
            prover->phase[i] = present != 0 ? present * (1 + nudge) : nudge;
        }
        graph_evaluate(graph, &prover->order, &variables, prover->values.items);
        double value = prover->values.items[expr];
        if (fabs(value) > ROUNDING_MARGIN * DBL_EPSILON * prover->values.items[roots[1]])
            return false;
        tried |= isfinite(value) != 0;
    }
    return tried;
}

static bool is_free_of(Prover *prover, const Expr *exprs, size_t count, VariableKind kind,
                       size_t coordinate)
{
    Expr variable = graph_variable(&prover->graph, kind, coordinate);
    for (size_t i = 0; i < count; i++) {
        Expr slope = EXPR_ZERO;
        if (graph_uses(&prover->graph, exprs[i], 1U << kind))
            calculus_partial(&prover->graph, &exprs[i], 1, variable, &slope);
        if (!vanishes(prover, slope))
            return false;
    }
    return true;
}

static bool is_cyclic(Prover *prover, const Equations *equations, size_t i)
{
    bool unforced =
        vanishes(prover, equations->gradient[i]) && vanishes(prover, equations->applied[i]);
    for (size_t k = 0; unforced && k < equations->m; k++)
        unforced = vanishes(prover, equations->jacobian[k * equations->n + i]);
    const Model *model = equations->model;
    for (size_t k = 0; unforced && k < model->contacts.count; k++)
        unforced = is_free_of(prover, &model->contacts.items[k].gap, 1, VARIABLE_COORDINATE, i);
    for (size_t k = 0; unforced && k < model->frictions.count; k++)
        unforced = is_free_of(prover, model->frictions.items[k].slip,
                              model->frictions.items[k].size, VARIABLE_RATE, i);
    return unforced &&
           is_free_of(prover, equations->applied, equations->n, VARIABLE_COORDINATE, i) &&
           is_free_of(prover, equations->slip, equations->m, VARIABLE_COORDINATE, i);
}

bool cyclic_find(const Sim *sim, bool *cyclic, Error *error)
{
    const Equations *equations = system_equations(sim_system(sim));
    if (!equations)
        return error_set(error, "this system has no symbolic equations, to find momenta in");
    Prover prover = {sim, .phase = array_new(2 * equations->n, sizeof(double))};
    if (!graph_init_copy(&prover.graph, &equations->graph) || !prover.phase)
        prover.graph.health = GRAPH_NO_MEMORY;
    for (size_t i = 0; prover.graph.health == GRAPH_SOUND && i < equations->n; i++)
        cyclic[i] = is_cyclic(&prover, equations, i);
    bool found = graph_check(&prover.graph, error);
    graph_destroy(&prover.graph);
    free(prover.order.items);
    free(prover.values.items);
    free(prover.phase);
    return found;
}

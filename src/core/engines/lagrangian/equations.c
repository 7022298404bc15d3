#include "core/engines/lagrangian/equations.h"

#include <stdlib.h>

#include "core/algebra/calculus.h"

/* The coordinates, then the rates, then t. */
typedef struct {
    Expr all[2 * MODEL_COORDINATE_LIMIT + 1];
    const Expr *coordinates, *rates;
} Unknowns;

static void derive_lagrangian(Equations *equations, const Unknowns *unknowns)
{
    Graph *graph = &equations->graph;
    const Model *model = equations->model;
    size_t n = equations->n;
    Expr slopes[COUNT(unknowns->all)];
    Expr friction[MODEL_COORDINATE_LIMIT];
    calculus_gradient(graph, model->lagrangian, unknowns->all, 2 * n + 1, slopes);
    calculus_gradient(graph, model->dissipation, unknowns->rates, n, friction);
    calculus_total(graph, slopes + n, n, equations->force);

    equations->explicit_rate = slopes[2 * n];
    Partials by_var = {0};
    calculus_partials(graph, model->lagrangian, USES_VAR, &by_var);
    for (size_t i = 0; i < by_var.count; i++) {
        Expr rate = graph->var_rates.items[graph->nodes[by_var.items[i].variable].index];
        equations->explicit_rate = graph_add(graph, equations->explicit_rate,
                                             graph_mul(graph, by_var.items[i].slope, rate));
    }
    free(by_var.items);
    equations->energy = graph_neg(graph, model->lagrangian);
    equations->driving = graph_neg(graph, equations->explicit_rate);
    for (size_t i = 0; i < n; i++) {
        Expr applied = graph_sub(graph, model->coordinates.items[i].force, friction[i]);
        equations->gradient[i] = slopes[i];
        equations->momentum[i] = slopes[n + i];
        equations->applied[i] = applied;
        equations->force[i] =
            graph_add(graph, graph_sub(graph, slopes[i], equations->force[i]), applied);
        Expr rate = unknowns->rates[i];
        equations->energy =
            graph_add(graph, equations->energy, graph_mul(graph, rate, slopes[n + i]));
        equations->driving = graph_add(graph, equations->driving,
                                       graph_mul(graph, rate, model->coordinates.items[i].force));
        equations->heating =
            graph_add(graph, equations->heating, graph_mul(graph, rate, friction[i]));
    }

    /* A is symmetric, so each row is needed only from the diagonal on. */
    for (size_t j = 0; j < n; j++) {
        Expr *row = equations->mass + j * n;
        calculus_partial(graph, equations->momentum + j, n - j, unknowns->rates[j], row + j);
        for (size_t i = j + 1; i < n; i++)
            equations->mass[i * n + j] = row[i];
    }
}

/* A holonomic f = 0 demands df/dt = 0 of the rates, which has the form of a rolling constraint. */
static void derive_constraint(Equations *equations, const Unknowns *unknowns, size_t k)
{
    Graph *graph = &equations->graph;
    const Constraint *constraint = &equations->model->constraints.items[k];
    equations->slip[k] = constraint->residual;
    if (!constraint->rolling)
        calculus_total(graph, &constraint->residual, 1, &equations->slip[k]);
    calculus_gradient(graph, constraint->residual,
                      constraint->rolling ? unknowns->rates : unknowns->coordinates, equations->n,
                      equations->jacobian + k * equations->n);
    calculus_total(graph, &equations->slip[k], 1, &equations->bias[k]);
    equations->bias[k] = graph_neg(graph, equations->bias[k]);
}

bool equations_derive(Equations *equations, const Model *model, Error *error)
{
    size_t n = model->coordinates.count;
    size_t m = model->constraints.count;
    Expr *memory = array_new((4 + n + m) * n + 2 * m, sizeof *memory);
    *equations = (Equations){.model = model, .n = n, .m = m, .momentum = memory};
    if (!memory || !graph_init_copy(&equations->graph, &model->graph))
        return error_no_memory(error);
    equations->gradient = equations->momentum + n;
    equations->applied = equations->gradient + n;
    equations->force = equations->applied + n;
    equations->mass = equations->force + n;
    equations->jacobian = equations->mass + n * n;
    equations->slip = equations->jacobian + m * n;
    equations->bias = equations->slip + m;

    Unknowns unknowns = {.coordinates = unknowns.all, .rates = unknowns.all + n};
    for (size_t i = 0; i < n; i++) {
        unknowns.all[i] = graph_variable(&equations->graph, VARIABLE_COORDINATE, i);
        unknowns.all[n + i] = graph_variable(&equations->graph, VARIABLE_RATE, i);
    }
    unknowns.all[2 * n] = graph_variable(&equations->graph, VARIABLE_TIME, 0);
    derive_lagrangian(equations, &unknowns);
    for (size_t k = 0; k < m; k++)
        derive_constraint(equations, &unknowns, k);
    return graph_check(&equations->graph, error);
}

void equations_destroy(Equations *equations)
{
    graph_destroy(&equations->graph);
    free(equations->momentum);
    *equations = (Equations){0};
}

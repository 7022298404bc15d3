#include "core/engines/lagrangian/equations.h"

#include <stdlib.h>

#include "core/algebra/calculus.h"

typedef struct {
    Expr *all; /* the coordinates, then the rates, then t */
    const Expr *coordinates, *rates;
    Expr *slopes, *friction; /* scratch, as long as `all` and as the rates */
} Unknowns;

/* Row i of A has an entry for each rate that the i-th momentum holds. */
static bool find_sparsity(Equations *equations)
{
    const Graph *graph = &equations->graph;
    Sparsity *sparsity = &equations->sparsity;
    ExprList order = {0};
    bool fits = sparsity_init(sparsity, equations->n);
    for (size_t i = 0; fits && i < equations->n; i++) {
        fits = graph_reach(graph, &equations->momentum[i], 1, &order);
        for (size_t k = 0; fits && k < order.count; k++) {
            Node node = graph->nodes[order.items[k]];
            if (node.op == OP_VARIABLE && node.kind == VARIABLE_RATE && node.index < i)
                fits = LIST_ADD(sparsity->columns, node.index);
        }
        fits = fits && sparsity_end_row(sparsity, i);
    }
    free(order.items);
    return fits;
}

/* Column by column, so that the entries of one share what they can. */
static void derive_mass(Equations *equations, const Unknowns *unknowns)
{
    Graph *graph = &equations->graph;
    const Sparsity *sparsity = &equations->sparsity;
    bool fits = find_sparsity(equations);
    equations->mass = array_new(sparsity->columns.count, sizeof(Expr));
    size_t *below = fits ? sparsity_link_columns(sparsity) : NULL;
    if (!equations->mass || !below)
        graph->health = GRAPH_NO_MEMORY;
    for (size_t i = 0; graph->health == GRAPH_SOUND && i < equations->n; i++)
        for (size_t k = sparsity->starts[i]; k < sparsity->starts[i + 1]; k++)
            equations->mass[k] = equations->momentum[i];

    ExprList memo = {0};
    Expr *column = unknowns->slopes;
    for (size_t j = 0; graph->health == GRAPH_SOUND && j < equations->n; j++) {
        size_t count = 0;
        for (size_t k = sparsity_diagonal(sparsity, j); k != NOT_FOUND; k = below[k])
            column[count++] = equations->mass[k];
        calculus_partial_with(graph, &memo, column, count, unknowns->rates[j], column);
        count = 0;
        for (size_t k = sparsity_diagonal(sparsity, j); k != NOT_FOUND; k = below[k])
            equations->mass[k] = column[count++];
    }
    free(memo.items);
    free(below);
}

static void derive_lagrangian(Equations *equations, const Unknowns *unknowns)
{
    Graph *graph = &equations->graph;
    const Model *model = equations->model;
    size_t n = equations->n;
    Expr *slopes = unknowns->slopes;
    Expr *friction = unknowns->friction;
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
    Expr *memory = array_new((4 + m) * n + 2 * m + 5 * n + 2, sizeof *memory);
    *equations = (Equations){.model = model, .n = n, .m = m, .momentum = memory};
    if (!memory || !graph_init_copy(&equations->graph, &model->graph))
        return error_no_memory(error);
    equations->gradient = equations->momentum + n;
    equations->applied = equations->gradient + n;
    equations->force = equations->applied + n;
    equations->jacobian = equations->force + n;
    equations->slip = equations->jacobian + m * n;
    equations->bias = equations->slip + m;

    Expr *all = equations->bias + m;
    Unknowns unknowns = {all, all, all + n, all + 2 * n + 1, all + 4 * n + 2};
    for (size_t i = 0; i < n; i++) {
        unknowns.all[i] = graph_variable(&equations->graph, VARIABLE_COORDINATE, i);
        unknowns.all[n + i] = graph_variable(&equations->graph, VARIABLE_RATE, i);
    }
    unknowns.all[2 * n] = graph_variable(&equations->graph, VARIABLE_TIME, 0);
    derive_lagrangian(equations, &unknowns);
    derive_mass(equations, &unknowns);
    for (size_t k = 0; k < m; k++)
        derive_constraint(equations, &unknowns, k);
    return graph_check(&equations->graph, error);
}

void equations_destroy(Equations *equations)
{
    graph_destroy(&equations->graph);
    sparsity_destroy(&equations->sparsity);
    free(equations->mass);
    free(equations->momentum);
    *equations = (Equations){0};
}

void equations_fill_mass(const Equations *equations, Expr *matrix)
{
    const Sparsity *sparsity = &equations->sparsity;
    size_t n = equations->n;
    for (size_t i = 0; i < n; i++)
        for (size_t k = sparsity->starts[i]; k < sparsity->starts[i + 1]; k++) {
            size_t j = sparsity->columns.items[k];
            matrix[i * n + j] = matrix[j * n + i] = equations->mass[k];
        }
}

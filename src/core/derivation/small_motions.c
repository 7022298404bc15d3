#include "core/derivation/small_motions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/algebra/calculus.h"
#include "core/derivation/working.h"
#include "core/linalg/vector.h"

/* An equilibrium is found to better than this, in radians or as a share of its distance from 0. */
static const double EXACT = 1e-11;
/* A formula must give the number to this share of the largest in its matrix. */
static const double AGREEMENT = 1e-7;

typedef struct {
    Derivation *derivation;
    Graph *graph;
    ExprList from, to;
    Variables variables; /* at the equilibrium */
    LIST(MatrixEntry) entries;
    size_t effort;
} Lineariser;

static bool is_right_angles(double angle, double *count)
{
    *count = round(angle / M_PI_2);
    return fabs(angle / M_PI_2 - *count) <= EXACT;
}

static void replace(Lineariser *work, Expr from, double number)
{
    graph_list_add(work->graph, &work->from, &from, 1);
    graph_list_add(work->graph, &work->to, (Expr[]){graph_number(work->graph, number)}, 1);
}

static void substitute(Lineariser *work, Expr *exprs, size_t count)
{
    if (work->graph->health == GRAPH_SOUND)
        calculus_substitute(work->graph, exprs, count, work->from.items, work->to.items,
                            work->from.count, exprs);
}

/* The graph would make sin(pi) into 1e-16. */
static void replace_right_angles(Lineariser *work, const Expr *exprs, size_t count)
{
    static const double sines[] = {0, 1, 0, -1};
    ExprList order = {0};
    if (!graph_reach(work->graph, exprs, count, &order))
        work->graph->health = GRAPH_NO_MEMORY;
    for (size_t i = 0; work->graph->health == GRAPH_SOUND && i < order.count; i++) {
        Node node = work->graph->nodes[order.items[i]];
        if (node.op != OP_SIN && node.op != OP_COS)
            continue;
        substitute(work, &node.a, 1);
        Node angle = work->graph->nodes[node.a];
        double turns;
        if (angle.op == OP_NUMBER && angle.number != 0 && is_right_angles(angle.number, &turns))
            replace(work, order.items[i],
                    sines[(size_t)(fmod(turns + (node.op == OP_COS), 4) + 4) % 4]);
    }
    free(order.items);
}

static void add_matrix(Lineariser *work, char name, Expr *exprs, size_t rows, const double *numbers)
{
    size_t n = work->derivation->n;
    size_t count = rows * n;
    replace_right_angles(work, exprs, count);
    substitute(work, exprs, count);
    ExprList order = {0};
    double *values = array_new(work->graph->count, sizeof *values);
    if (!values || !graph_reach(work->graph, exprs, count, &order))
        work->derivation->algebra.failed = true;
    else
        graph_evaluate(work->graph, &order, &work->variables, values);
    double largest = vector_largest(count, numbers);
    for (size_t i = 0; i < count && !work->derivation->algebra.failed; i++) {
        bool agrees = fabs(values[exprs[i]] - numbers[i]) <= AGREEMENT * largest;
        const Poly *formula =
            agrees ? working_read_one(work->derivation, exprs[i], work->effort) : NULL;
        bool negligible = fabs(numbers[i]) <= EXACT * largest || fabs(numbers[i]) < 1e-50;
        if (formula ? formula->count > 0 : !negligible)
            work->derivation->algebra.failed |=
                !LIST_ADD(work->entries,
                          (MatrixEntry){name, i / n, i % n, formula, negligible ? 0 : numbers[i]});
    }
    free(values);
    free(order.items);
}

/* Fills the matrix of -df/dx, for x of a kind. */
static void find_slopes(Lineariser *work, const Expr *forces, VariableKind kind, Expr *matrix)
{
    size_t n = work->derivation->n;
    Expr *column = working_new_exprs(work->derivation, n);
    for (size_t j = 0; column && j < n; j++) {
        calculus_partial(work->graph, forces, n, graph_variable(work->graph, kind, j), column);
        for (size_t i = 0; i < n; i++)
            matrix[i * n + j] = graph_neg(work->graph, column[i]);
    }
}

static void add_matrices(Lineariser *work, const Linearisation *numbers, Expr *forces, Expr *matrix)
{
    Derivation *derivation = work->derivation;
    size_t n = derivation->n;
    equations_fill_mass(&derivation->free, matrix);
    add_matrix(work, 'M', matrix, n, numbers->mass);
    for (size_t i = 0; i < n; i++) {
        Expr right = working_write(derivation, derivation->right[i]);
        forces[i] =
            graph_sub(work->graph, right, working_write(derivation, derivation->inertial[i]));
    }
    find_slopes(work, forces, VARIABLE_RATE, matrix);
    add_matrix(work, 'C', matrix, n, numbers->damping);
    find_slopes(work, forces, VARIABLE_COORDINATE, matrix);
    add_matrix(work, 'K', matrix, n, numbers->stiffness);
    memcpy(matrix, derivation->free.jacobian, derivation->m * n * sizeof *matrix);
    add_matrix(work, 'J', matrix, derivation->m, numbers->jacobian);
}

static void *keep(Derivation *derivation, const void *items, size_t bytes)
{
    void *copy = arena_alloc(&derivation->arena, bytes + 1);
    derivation->algebra.failed |= !copy;
    return copy && bytes > 0 ? memcpy(copy, items, bytes) : copy;
}

bool small_motions_derive(Derivation *derivation, const Setup *setup, const Linearisation *numbers,
                          size_t effort, Error *error)
{
    size_t n = derivation->n;
    const Model *model = derivation->model;
    SmallMotions *motions = arena_alloc(&derivation->arena, sizeof *motions);
    Expr *exprs = working_new_exprs(derivation, (n + 1) * n);
    double *position = keep(derivation, numbers->position, n * sizeof *position);
    double *rest = arena_alloc(&derivation->arena, (n + model->vars.count) * sizeof *rest);
    if (!motions || !exprs || !position || !rest)
        return error_no_memory(error);
    for (size_t i = 0; i < model->vars.count; i++)
        rest[n + i] = setup_values(setup)[model->vars.items[i].start];
    Lineariser work = {derivation, derivation->algebra.graph, .effort = effort / 4 / n,
                       .variables = {{[VARIABLE_SETTING] = setup_values(setup),
                                      [VARIABLE_TIME] = rest,
                                      [VARIABLE_COORDINATE] = position,
                                      [VARIABLE_RATE] = rest,
                                      [VARIABLE_VAR] = rest + n,
                                      [VARIABLE_MULTIPLIER] = numbers->multipliers}}};
    for (size_t i = 0; i < n; i++) {
        double turns;
        replace(&work, graph_variable(work.graph, VARIABLE_RATE, i), 0);
        if (position[i] == 0 || (is_right_angles(position[i], &turns) && turns != 0))
            replace(&work, graph_variable(work.graph, VARIABLE_COORDINATE, i),
                    round(position[i] / M_PI_2) * M_PI_2);
    }
    add_matrices(&work, numbers, exprs, exprs + n);
    *motions = (SmallMotions){
        position, keep(derivation, numbers->multipliers, derivation->m * sizeof(double)),
        keep(derivation, work.entries.items, work.entries.count * sizeof(MatrixEntry)),
        work.entries.count, false};
    for (size_t i = 0; i < model->settings.count; i++)
        motions->secret |= setup_is_hidden(setup, i);
    derivation->small_motions = motions;
    free(work.from.items);
    free(work.to.items);
    free(work.entries.items);
    return (!derivation->algebra.failed && work.graph->health == GRAPH_SOUND) ||
           error_set(error, "the matrices are too large to write out");
}

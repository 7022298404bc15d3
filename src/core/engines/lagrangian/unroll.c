#include "core/engines/lagrangian/program.h"

#include <stdlib.h>

#include "core/linalg/cholesky.h"
#include "core/linalg/ordering.h"

/* Each is a few nodes, in each of the tapes that are tried. */
enum { MOST_PRODUCTS = GRAPH_NODE_LIMIT / 20 };

/* Cholesky's loops take several products at once, so instructions pay only for a matrix that is
 * small, with up to this many, or stays mostly 0. */
enum { FEW_PRODUCTS = 200 };

/* Where constraints make up for a mass matrix that is this near to singular, only the penalty of
 * linalg/constrained.h keeps the digits. */
#define LEAST_CONSTRAINED_PIVOT 1e-5

/* No pivot is sound beside this. */
#define OUT_OF_REACH 1e300

typedef struct {
    size_t row, column, source;
} Entry;

typedef LIST(Entry) EntryList;

static bool list_entries(const Program *program, EntryList *entries)
{
    const Equations *equations = &program->equations;
    const Sparsity *mass = &equations->sparsity;
    size_t n = equations->n;
    bool listed = true;
    for (size_t i = 0; i < n; i++) {
        for (size_t k = mass->starts[i]; k < mass->starts[i + 1]; k++)
            listed = listed && LIST_ADD(*entries, ((Entry){i, mass->columns.items[k], k}));
        listed &= equations->m == 0 || equations->mass[sparsity_diagonal(mass, i)] != EXPR_ZERO;
    }
    for (size_t k = 0; k < equations->m; k++) {
        for (size_t i = 0; i < n; i++)
            if (equations->jacobian[k * n + i] != EXPR_ZERO)
                listed =
                    listed &&
                    LIST_ADD(*entries, ((Entry){n + k, i, program->layout.jacobian + k * n + i}));
        listed = listed && LIST_ADD(*entries, ((Entry){n + k, n + k, NOT_FOUND}));
    }
    return listed;
}

static int compare_entries(const void *a, const void *b)
{
    const Entry *first = a, *second = b;
    if (first->row != second->row)
        return first->row < second->row ? -1 : 1;
    return (first->column > second->column) - (first->column < second->column);
}

static bool fill_sparsity(Sparsity *sparsity, size_t n, const EntryList *entries)
{
    sparsity_destroy(sparsity);
    bool filled = sparsity_init(sparsity, n);
    for (size_t k = 0; filled && k < entries->count; k++) {
        Entry entry = entries->items[k];
        filled = entry.column == entry.row ? sparsity_end_row(sparsity, entry.row)
                                           : LIST_ADD(sparsity->columns, entry.column);
    }
    return filled;
}

static bool reorder(Elimination *plan, EntryList *entries)
{
    size_t rows = plan->matrix.n;
    size_t *places = plan->order + rows;
    for (size_t i = 0; i < rows; i++)
        places[plan->order[i]] = i;
    for (size_t k = 0; k < entries->count; k++) {
        Entry *entry = &entries->items[k];
        size_t a = places[entry->row];
        size_t b = places[entry->column];
        *entry = (Entry){a > b ? a : b, a > b ? b : a, entry->source};
    }
    qsort(entries->items, entries->count, sizeof(Entry), compare_entries);
    plan->sources = array_new(entries->count, sizeof *plan->sources);
    for (size_t k = 0; plan->sources && k < entries->count; k++)
        plan->sources[k] = entries->items[k].source;
    return plan->sources && fill_sparsity(&plan->matrix, rows, entries);
}

bool unroll_plan(Program *program)
{
    Elimination *plan = &program->elimination;
    size_t n = program->equations.n;
    size_t rows = n + program->equations.m;
    size_t worth =
        FEW_PRODUCTS + rows * rows < MOST_PRODUCTS ? FEW_PRODUCTS + rows * rows : MOST_PRODUCTS;
    EntryList entries = {0};
    plan->order = array_new(2 * rows, sizeof *plan->order);
    bool planned = plan->order && list_entries(program, &entries) && entries.count > 0 &&
                   fill_sparsity(&plan->matrix, rows, &entries) &&
                   order_by_minimum_degree(&plan->matrix, n, worth, plan->order) &&
                   reorder(plan, &entries) &&
                   sparsity_of_factor(&plan->matrix, worth, &plan->factor);
    free(entries.items);
    return planned;
}

void elimination_destroy(Elimination *elimination)
{
    free(elimination->order);
    free(elimination->sources);
    sparsity_destroy(&elimination->matrix);
    sparsity_destroy(&elimination->factor);
}

/* One solution under way. Arrays by row are in the order of elimination. */
typedef struct {
    Program *program;
    Graph *graph;
    bool holonomic_only; /* the rolling constraints are left out */
    Expr *lower;         /* L, by entry, with 1/D on the diagonal */
    Expr *scaled;        /* the present row of L D, by column; at first that of the matrix */
    Expr *x;             /* by row */
    Expr *pivots;        /* by constraint */
} Solver;

static bool is_left_out(const Solver *solver, size_t row)
{
    const Equations *equations = &solver->program->equations;
    return solver->holonomic_only && row >= equations->n &&
           equations->model->constraints.items[row - equations->n].rolling;
}

static Expr invert_pivot(const Solver *solver, size_t row, Expr pivot, Expr diagonal)
{
    const Program *program = solver->program;
    Graph *graph = solver->graph;
    size_t n = program->equations.n;
    if (row < n) {
        double strictness =
            program->equations.m > 0 ? LEAST_CONSTRAINED_PIVOT / CHOLESKY_LEAST_PIVOT : 1;
        return graph_binary(graph, OP_PIVOT, pivot,
                            graph_mul(graph, graph_number(graph, strictness), diagonal));
    }
    if (is_left_out(solver, row))
        return EXPR_ZERO;
    Expr size = solver->pivots[row - n] = graph_neg(graph, pivot);
    Expr bar = EXPR_ZERO;
    if (program->pivot_limits.count > 0) {
        size_t first = program->pivot_limits.first + (row - n) * PIVOT_LIMITS;
        Expr excess =
            graph_sub(graph, size, graph_variable(graph, VARIABLE_MODE, first + PIVOT_CEILING));
        bar = graph_add(graph, graph_variable(graph, VARIABLE_MODE, first + PIVOT_FLOOR),
                        graph_where(graph, excess, graph_number(graph, OUT_OF_REACH)));
    }
    return graph_neg(graph, graph_binary(graph, OP_PIVOT, size, bar));
}

/* Factors one row, and takes it through the forward substitution. */
static void eliminate_row(const Solver *solver, size_t i)
{
    const Elimination *plan = &solver->program->elimination;
    const Sparsity *factor = &plan->factor;
    const size_t *columns = factor->columns.items;
    Graph *graph = solver->graph;
    Expr *scaled = solver->scaled;
    Expr *lower = solver->lower;
    for (size_t entry = factor->starts[i]; entry < factor->starts[i + 1]; entry++) {
        size_t j = columns[entry];
        Expr own = scaled[j];
        for (size_t k = factor->starts[j]; k < sparsity_diagonal(factor, j); k++)
            scaled[j] = graph_sub(graph, scaled[j], graph_mul(graph, scaled[columns[k]], lower[k]));
        if (j == i) {
            lower[entry] = invert_pivot(solver, plan->order[i], scaled[j], own);
        } else {
            lower[entry] = graph_mul(graph, scaled[j], lower[sparsity_diagonal(factor, j)]);
            solver->x[i] =
                graph_sub(graph, solver->x[i], graph_mul(graph, lower[entry], solver->x[j]));
        }
    }
    for (size_t entry = factor->starts[i]; entry < factor->starts[i + 1]; entry++)
        scaled[columns[entry]] = EXPR_ZERO;
}

static void substitute_back(const Solver *solver, Expr *solved)
{
    const Sparsity *factor = &solver->program->elimination.factor;
    Graph *graph = solver->graph;
    Expr *x = solver->x;
    size_t *below = sparsity_link_columns(factor);
    if (!below)
        graph->health = GRAPH_NO_MEMORY;
    for (size_t i = factor->n; below && i-- > 0;) {
        size_t diagonal = sparsity_diagonal(factor, i);
        x[i] = graph_mul(graph, x[i], solver->lower[diagonal]);
        for (size_t k = below[diagonal]; k != NOT_FOUND; k = below[k])
            x[i] = graph_sub(graph, x[i], graph_mul(graph, solver->lower[k], solved[k]));
        for (size_t k = factor->starts[i]; k < diagonal; k++)
            solved[k] = x[i]; /* by entry: the x of its row */
    }
    free(below);
}

/* The right side is `forces`, which may be NULL for 0, and `demands`. Returns the solution by row,
 * and after it the constraints' pivots; release with free. NULL if the graph has become unsound.
 * The graph holds equal expressions once, so solutions share their factors. */
static Expr *solve(Program *program, const Expr *terms, bool holonomic_only, const Expr *forces,
                   const Expr *demands)
{
    const Elimination *plan = &program->elimination;
    Graph *graph = &program->equations.graph;
    size_t n = program->equations.n;
    size_t rows = plan->matrix.n;
    size_t entries = plan->factor.columns.count;
    Expr *result = array_new(4 * rows + 2 * entries, sizeof *result);
    if (!result) {
        graph->health = GRAPH_NO_MEMORY;
        return NULL;
    }
    Solver solver = {program,
                     graph,
                     holonomic_only,
                     .pivots = result + rows,
                     .x = result + 2 * rows,
                     .scaled = result + 3 * rows,
                     .lower = result + 4 * rows};
    for (size_t i = 0; i < rows; i++) {
        size_t row = plan->order[i];
        solver.x[i] = row >= n ? demands[row - n] : forces ? forces[row] : EXPR_ZERO;
        for (size_t k = plan->matrix.starts[i]; k < plan->matrix.starts[i + 1]; k++)
            if (plan->sources[k] != NOT_FOUND && !is_left_out(&solver, row))
                solver.scaled[plan->matrix.columns.items[k]] = terms[plan->sources[k]];
        eliminate_row(&solver, i);
    }
    substitute_back(&solver, solver.lower + entries);
    for (size_t i = 0; i < rows; i++)
        result[plan->order[i]] = solver.x[i];
    return result;
}

/* J q' is 0 unless the constraint itself moves; summing its rounding would only add noise. */
static Expr power_of_constraints(Program *program, const Expr *terms, const Expr *multipliers)
{
    Graph *graph = &program->equations.graph;
    size_t n = program->equations.n;
    Expr power = EXPR_ZERO;
    for (size_t k = 0; k < program->equations.m; k++) {
        Expr along = EXPR_ZERO;
        for (size_t i = 0; program->driven[k] && i < n; i++)
            along = graph_add(graph, along,
                              graph_mul(graph, terms[program->layout.jacobian + k * n + i],
                                        graph_variable(graph, VARIABLE_RATE, i)));
        power = graph_add(graph, power, graph_mul(graph, multipliers[k], along));
    }
    return power;
}

void unroll_motion(Program *program, const Expr *terms, ExprList *outputs)
{
    Graph *graph = &program->equations.graph;
    const TermLayout *layout = &program->layout;
    size_t n = program->equations.n;
    size_t m = program->equations.m;
    Expr *x = solve(program, terms, false, terms + layout->force, terms + layout->bias);
    if (!x)
        return;
    for (size_t k = 0; k < m; k++)
        x[n + k] = graph_neg(graph, x[n + k]);
    const Expr *accounts = terms + layout->accounts;
    Expr totals[ACCOUNT_COUNT] = {[ACCOUNT_DRIVING] =
                                      graph_add(graph, accounts[ACCOUNT_DRIVING],
                                                power_of_constraints(program, terms, x + n)),
                                  [ACCOUNT_HEAT] = accounts[ACCOUNT_HEAT]};
    graph_list_add(graph, outputs, x, n);
    graph_list_add(graph, outputs, terms + layout->var_rates, layout->accounts - layout->var_rates);
    graph_list_add(graph, outputs, totals, ACCOUNT_COUNT);
    graph_list_add(graph, outputs, x + n, 2 * m);
    free(x);
}

void unroll_projection(Program *program, const Expr *terms, ExprList *outputs)
{
    Graph *graph = &program->equations.graph;
    for (int of_rates = 0; of_rates < 2; of_rates++) {
        Expr *x = solve(program, terms, !of_rates, NULL,
                        terms + (of_rates ? program->layout.slip : program->layout.residual));
        for (size_t i = 0; x && i < program->equations.n; i++)
            graph_list_add(graph, outputs, (Expr[]){graph_neg(graph, x[i])}, 1);
        free(x);
    }
}

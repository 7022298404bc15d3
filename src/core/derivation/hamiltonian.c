/* With L = q'^T A q'/2 + a . q' + L0 and A = U D U^T,
 *
 *     H = sum(y_i^2 / (2 D_i)) - L0,   where   U y = p - a.
 *
 * Completing the squares so gives the textbook's (p_phi - p_psi cos(theta))^2/(2 I1 sin(theta)^2).
 */
#include "core/derivation/hamiltonian.h"

#include <string.h>

#include "core/algebra/calculus.h"
#include "core/derivation/working.h"

enum { MOST_COORDINATES = 200 };

typedef struct {
    Derivation *derivation;
    Graph *graph;
    size_t n, effort; /* for each simplifying */
    Expr *rates, *zeros;
    Expr *matrix, *excess; /* n by n, and n: scratch */
} Transform;

static Expr at_rest(const Transform *transform, Expr expr)
{
    calculus_substitute(transform->graph, &expr, 1, transform->rates, transform->zeros,
                        transform->n, &expr);
    return expr;
}

/* False if a rate is in the mass matrix. */
static bool load(const Transform *transform)
{
    Derivation *derivation = transform->derivation;
    const Sparsity *sparsity = &derivation->free.sparsity;
    size_t n = transform->n;
    memset(transform->matrix, 0, n * n * sizeof *transform->matrix);
    for (size_t i = 0; i < n; i++) {
        for (size_t k = sparsity->starts[i]; k < sparsity->starts[i + 1]; k++) {
            size_t j = sparsity->columns.items[k];
            Expr entry = working_write(derivation, derivation->mass[k]);
            transform->matrix[i * n + j] = transform->matrix[j * n + i] = entry;
            if (graph_uses(transform->graph, entry, USES_RATE))
                return false;
        }
        Expr offset = at_rest(transform, working_write(derivation, derivation->momentum[i]));
        transform->excess[i] = graph_sub(transform->graph, transform->rates[i], offset);
    }
    return true;
}

/* Eliminates from the last coordinate or from the first. NULL if a pivot is 0. */
static const Poly *complete_squares(const Transform *transform, bool backwards)
{
    Derivation *derivation = transform->derivation;
    Graph *graph = transform->graph;
    size_t n = transform->n;
    Expr *matrix = transform->matrix;
    Expr energy =
        graph_neg(graph, at_rest(transform, working_write(derivation, derivation->lagrangian)));
    for (size_t step = 0; step < n; step++) {
        size_t k = backwards ? n - 1 - step : step;
        Expr pivot = working_simplify(derivation, matrix[k * n + k], transform->effort);
        Expr y = working_simplify(derivation, transform->excess[k], transform->effort);
        if (pivot == EXPR_ZERO)
            return NULL;
        energy = graph_add(graph, energy,
                           graph_div(graph, graph_mul(graph, y, y),
                                     graph_mul(graph, graph_number(graph, 2), pivot)));
        size_t first = backwards ? 0 : k + 1;
        size_t end = backwards ? k : n;
        for (size_t i = first; i < end; i++) {
            Expr factor = graph_div(graph, matrix[i * n + k], pivot);
            transform->excess[i] =
                graph_sub(graph, transform->excess[i], graph_mul(graph, factor, y));
            for (size_t j = first; factor != EXPR_ZERO && j < end; j++)
                matrix[i * n + j] = graph_sub(graph, matrix[i * n + j],
                                              graph_mul(graph, factor, matrix[k * n + j]));
        }
    }
    return working_read_one(derivation, energy, transform->effort * n);
}

/* Puts dH/dp in place of each rate, and simplifies. */
static const Poly **in_momenta(const Transform *transform, Expr *exprs, size_t count,
                               const Expr *slopes)
{
    calculus_substitute(transform->graph, exprs, count, transform->rates, slopes, transform->n,
                        exprs);
    return working_read(transform->derivation, exprs, count, transform->effort * transform->n);
}

static void differentiate(const Transform *transform, Hamiltonian *hamiltonian)
{
    Derivation *derivation = transform->derivation;
    const Model *model = derivation->model;
    Graph *graph = transform->graph;
    size_t n = transform->n;
    Expr energy = working_write(derivation, hamiltonian->energy);
    Expr *slopes = transform->excess;
    Expr *exprs = working_new_exprs(derivation, n + derivation->m + model->vars.count);
    if (!exprs)
        return;
    calculus_gradient(graph, energy, transform->rates, n, slopes);
    hamiltonian->rates = working_read(derivation, slopes, n, transform->effort * n);
    for (size_t i = 0; i < n && !derivation->algebra.failed; i++) {
        slopes[i] = working_write(derivation, hamiltonian->rates[i]);
        exprs[i] = working_write(derivation, derivation->right[i]);
    }
    calculus_substitute(graph, exprs, n, transform->rates, slopes, n, exprs);
    for (size_t i = 0; i < n; i++) {
        Expr slope;
        calculus_partial(graph, &energy, 1, graph_variable(graph, VARIABLE_COORDINATE, i), &slope);
        exprs[i] = graph_sub(graph, exprs[i], slope);
    }
    hamiltonian->forces = working_read(derivation, exprs, n, transform->effort * n);
    for (size_t k = 0; k < derivation->m; k++)
        exprs[k] = model->constraints.items[k].residual;
    hamiltonian->residuals = in_momenta(transform, exprs, derivation->m, slopes);
    for (size_t i = 0; i < model->vars.count; i++)
        exprs[i] = working_write(derivation, derivation->var_rates[i]);
    hamiltonian->var_rates = in_momenta(transform, exprs, model->vars.count, slopes);
}

bool hamiltonian_derive(Derivation *derivation, size_t effort, Error *error)
{
    size_t n = derivation->n;
    if (n == 0 || derivation->model->multiplier_count > derivation->m)
        return error_set(error, "there are no Hamilton's equations for a model with %s",
                         n == 0 ? "no coordinates" : "contacts or friction");
    if (n > MOST_COORDINATES)
        return error_set(error, "a Hamiltonian is found for up to the limit of %d coordinates",
                         MOST_COORDINATES);
    Hamiltonian *hamiltonian = arena_alloc(&derivation->arena, sizeof *hamiltonian);
    Expr *memory = working_new_exprs(derivation, (n + 3) * n);
    if (!hamiltonian || !memory)
        return error_no_memory(error);
    Transform transform = {derivation,
                           derivation->algebra.graph,
                           n,
                           effort / 8 / n,
                           memory,
                           memory + n,
                           memory + 3 * n,
                           memory + 2 * n};
    for (size_t i = 0; i < n; i++)
        transform.rates[i] = graph_variable(transform.graph, VARIABLE_RATE, i);
    for (int order = 0; order < 2; order++) {
        if (!load(&transform))
            return error_set(error, "L is more than quadratic in the rates, so they cannot be "
                                    "written in terms of the momenta");
        const Poly *energy = complete_squares(&transform, order == 0);
        if (energy && (!hamiltonian->energy || poly_size(energy) < poly_size(hamiltonian->energy)))
            hamiltonian->energy = energy;
    }
    if (!hamiltonian->energy && !derivation->algebra.failed)
        return error_set(error,
                         "the mass matrix is singular, so the momenta do not determine the rates");
    if (hamiltonian->energy)
        differentiate(&transform, hamiltonian);
    derivation->hamiltonian = hamiltonian;
    return (!derivation->algebra.failed && transform.graph->health == GRAPH_SOUND) ||
           error_set(error, "Hamilton's equations are too large to write out");
}

/* Cramer's rule on
 *
 *     | A  -J^T | | q''         |   | b    |
 *     | J   0   | | multipliers | = | bias |,
 *
 * which gives each unknown as one fraction, the form that a textbook has. */
#include "core/derivation/cramer.h"

#include "core/derivation/working.h"

enum { MOST_UNKNOWNS = 7 };
/* In the units of poly_size: equations that are worth trying, and an answer of about a line. */
enum { LONGEST_TRIED = 150, LONGEST_ANSWER = 32 };

typedef struct {
    size_t size;
    Expr rows[MOST_UNKNOWNS][MOST_UNKNOWNS + 1]; /* the right side is in the column `size` */
} LinearSystem;

static LinearSystem assemble(Derivation *derivation)
{
    const Sparsity *sparsity = &derivation->free.sparsity;
    Graph *graph = derivation->algebra.graph;
    size_t n = derivation->n;
    LinearSystem system = {.size = n + derivation->m};
    for (size_t i = 0; i < n; i++) {
        for (size_t k = sparsity->starts[i]; k < sparsity->starts[i + 1]; k++) {
            size_t j = sparsity->columns.items[k];
            system.rows[i][j] = system.rows[j][i] = working_write(derivation, derivation->mass[k]);
        }
        Expr applied = working_write(derivation, derivation->applied[i]);
        system.rows[i][system.size] =
            graph_sub(graph, applied, working_write(derivation, derivation->inertial[i]));
    }
    for (size_t k = 0; k < derivation->m; k++) {
        for (size_t i = 0; i < n; i++) {
            system.rows[n + k][i] = working_write(derivation, derivation->jacobian[k * n + i]);
            system.rows[i][n + k] = graph_neg(graph, system.rows[n + k][i]);
        }
        system.rows[n + k][system.size] = working_write(derivation, derivation->bias[k]);
    }
    return system;
}

/* The equations that an unknown is tied to, with itself first. The rest would only put one more
 * factor above and below the line. */
static LinearSystem block_of(const LinearSystem *system, size_t unknown)
{
    size_t members[MOST_UNKNOWNS] = {unknown};
    unsigned taken = 1U << unknown;
    LinearSystem block = {.size = 1};
    for (size_t i = 0; i < block.size; i++)
        for (size_t j = 0; j < system->size; j++)
            if (!(taken >> j & 1) && system->rows[members[i]][j] != EXPR_ZERO) {
                taken |= 1U << j;
                members[block.size++] = j;
            }
    for (size_t i = 0; i < block.size; i++)
        for (size_t j = 0; j <= block.size; j++)
            block.rows[i][j] = system->rows[members[i]][j < block.size ? members[j] : system->size];
    return block;
}

/* With `first` for the first column. Laplace's expansion: minors[set] has those rows, and as many
 * of the leading columns. */
static Expr determinant(Graph *graph, const LinearSystem *system, size_t first)
{
    Expr minors[1 << MOST_UNKNOWNS] = {EXPR_ONE};
    unsigned all = (1U << system->size) - 1;
    for (unsigned set = 1; set <= all; set++) {
        size_t column = (size_t)__builtin_popcount(set) - 1;
        bool subtracts = false;
        for (size_t row = system->size; row-- > 0;) {
            if (!(set >> row & 1))
                continue;
            Expr term = graph_mul(graph, system->rows[row][column > 0 ? column : first],
                                  minors[set & ~(1U << row)]);
            minors[set] = (subtracts ? graph_sub : graph_add)(graph, minors[set], term);
            subtracts = !subtracts;
        }
    }
    return minors[all];
}

static const Poly **solve_for(Derivation *derivation, const LinearSystem *system, size_t first,
                              size_t count, size_t effort)
{
    Graph *graph = derivation->algebra.graph;
    const Poly **answers = working_new_polys(derivation, count);
    for (size_t i = 0; answers && i < count; i++) {
        LinearSystem block = block_of(system, first + i);
        Expr below = working_simplify(derivation, determinant(graph, &block, 0), effort);
        Expr above = working_simplify(derivation, determinant(graph, &block, block.size), effort);
        if (below == EXPR_ZERO)
            return NULL;
        answers[i] = working_read_one(derivation, graph_div(graph, above, below), effort);
        if (poly_size(answers[i]) > LONGEST_ANSWER)
            return NULL;
    }
    return count > 0 ? answers : NULL;
}

bool cramer_solve(Derivation *derivation, size_t effort)
{
    size_t n = derivation->n;
    size_t m = derivation->m;
    double length = 0;
    for (size_t i = 0; i < n; i++)
        length += poly_size(derivation->left[i]) + poly_size(derivation->right[i]);
    if (derivation->apart || n + m > MOST_UNKNOWNS || length > LONGEST_TRIED ||
        derivation->model->multiplier_count > m)
        return true;
    LinearSystem system = assemble(derivation);
    derivation->solved = solve_for(derivation, &system, 0, n, effort / MOST_UNKNOWNS);
    derivation->solved_multipliers = solve_for(derivation, &system, n, m, effort / MOST_UNKNOWNS);
    return !derivation->algebra.failed;
}

#include "core/linalg/ordering.h"

#include <stdint.h>
#include <stdlib.h>

enum { WORD_BITS = 64 };

typedef struct {
    size_t degree;
    size_t awaited; /* the rows that must go before it; NOT_FOUND once it has gone itself */
} Vertex;

/* The graph of the rows that are left, with a row of bits for the neighbours of each. */
typedef struct {
    size_t n, words;
    uint64_t *edges;
    Vertex *vertices;
} EliminationGraph;

static uint64_t *neighbours_of(const EliminationGraph *graph, size_t row)
{
    return graph->edges + row * graph->words;
}

static uint64_t bit_of(size_t row)
{
    return (uint64_t)1 << row % WORD_BITS;
}

static void connect(EliminationGraph *graph, size_t from, size_t to)
{
    neighbours_of(graph, from)[to / WORD_BITS] |= bit_of(to);
    graph->vertices[from].degree++;
}

static size_t choose(const EliminationGraph *graph)
{
    size_t best = NOT_FOUND;
    for (size_t row = 0; row < graph->n; row++)
        if (graph->vertices[row].awaited == 0 &&
            (best == NOT_FOUND || graph->vertices[row].degree < graph->vertices[best].degree))
            best = row;
    return best;
}

/* Its neighbours become each other's. */
static void eliminate(EliminationGraph *graph, size_t row)
{
    const uint64_t *own = neighbours_of(graph, row);
    graph->vertices[row].awaited = NOT_FOUND;
    for (size_t other = 0; other < graph->n; other++) {
        if (!(own[other / WORD_BITS] & bit_of(other)))
            continue;
        uint64_t *theirs = neighbours_of(graph, other);
        for (size_t word = 0; word < graph->words; word++)
            theirs[word] |= own[word];
        theirs[row / WORD_BITS] &= ~bit_of(row);
        theirs[other / WORD_BITS] &= ~bit_of(other);
        graph->vertices[other].degree = 0;
        for (size_t word = 0; word < graph->words; word++)
            graph->vertices[other].degree += (size_t)__builtin_popcountll(theirs[word]);
    }
}

static void release_constraints(EliminationGraph *graph, const Sparsity *matrix,
                                size_t first_constraint, size_t gone)
{
    for (size_t row = first_constraint; row < matrix->n; row++)
        for (size_t k = matrix->starts[row]; k < sparsity_diagonal(matrix, row); k++)
            graph->vertices[row].awaited -= matrix->columns.items[k] == gone;
}

bool order_by_minimum_degree(const Sparsity *matrix, size_t first_constraint, size_t most_products,
                             size_t *order)
{
    size_t n = matrix->n;
    size_t words = n / WORD_BITS + 1;
    EliminationGraph graph = {n, words, array_new(n * words, sizeof(uint64_t)),
                              array_new(n, sizeof(Vertex))};
    bool fits = graph.edges && graph.vertices;
    for (size_t row = 0; fits && row < n; row++)
        for (size_t k = matrix->starts[row]; k < sparsity_diagonal(matrix, row); k++) {
            connect(&graph, row, matrix->columns.items[k]);
            connect(&graph, matrix->columns.items[k], row);
            graph.vertices[row].awaited += row >= first_constraint;
        }
    for (size_t i = 0, products = 0; fits && i < n; i++) {
        order[i] = choose(&graph);
        size_t degree = graph.vertices[order[i]].degree;
        products += degree * (degree + 1) / 2;
        fits = products <= most_products;
        eliminate(&graph, order[i]);
        release_constraints(&graph, matrix, first_constraint, order[i]);
    }
    free(graph.edges);
    free(graph.vertices);
    return fits;
}

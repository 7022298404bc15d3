/* Storing, finding and walking nodes. The constructors that simplify are in construct.c. */
#include "core/algebra/graph.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_TABLE_SIZE = 256 };

/* The table holds an Expr plus one, so that a zeroed place is free. */
enum { FREE_PLACE = 0 };

static uint64_t payload(Node node)
{
    uint64_t bits;
    memcpy(&bits, &node.number, sizeof bits);
    return bits;
}

/* Where the node is in the table, or where it belongs. */
static Expr *find_place(const Graph *graph, Node node)
{
    uint64_t hash = (payload(node) ^ (payload(node) >> 29)) * 0x9e3779b97f4a7c15U + node.op;
    hash = (hash ^ (hash >> 32)) * 0xbf58476d1ce4e5b9U;
    for (size_t i = (size_t)(hash >> 32);; i++) {
        Expr *place = &graph->table[i & (graph->table_size - 1)];
        if (*place == FREE_PLACE)
            return place;
        Node other = graph->nodes[*place - 1];
        if (other.op == node.op && payload(other) == payload(node))
            return place;
    }
}

static bool resize_table(Graph *graph, size_t size)
{
    Expr *table = calloc(size, sizeof *table);
    if (!table)
        return false;
    free(graph->table);
    graph->table = table;
    graph->table_size = size;
    for (Expr i = 0; i < graph->count; i++)
        *find_place(graph, graph->nodes[i]) = i + 1;
    return true;
}

Expr graph_intern(Graph *graph, Node node)
{
    if (graph->health != GRAPH_SOUND)
        return EXPR_ZERO;
    Expr *place = find_place(graph, node);
    if (*place != FREE_PLACE)
        return *place - 1;

    if (graph->count == GRAPH_NODE_LIMIT) {
        graph->health = GRAPH_TOO_LARGE;
        return EXPR_ZERO;
    }
    if (!array_reserve(&graph->nodes, &graph->capacity, graph->count + 1, sizeof node)) {
        graph->health = GRAPH_NO_MEMORY;
        return EXPR_ZERO;
    }
    size_t arity = op_arity(node.op);
    node.uses = (uint16_t)((node.op == OP_VARIABLE ? 1U << node.kind : 0U) |
                           (arity > 0 ? graph->nodes[node.a].uses : 0U) |
                           (arity > 1 ? graph->nodes[node.b].uses : 0U));
    graph->nodes[graph->count++] = node;
    *place = (Expr)graph->count;
    if (2 * graph->count > graph->table_size && !resize_table(graph, 2 * graph->table_size))
        graph->health = GRAPH_NO_MEMORY;
    return (Expr)graph->count - 1;
}

Expr graph_number(Graph *graph, double number)
{
    /* Adding 0 turns -0 into 0. */
    return graph_intern(graph, (Node){.op = OP_NUMBER, .number = number + 0.0});
}

Expr graph_variable(Graph *graph, VariableKind kind, size_t index)
{
    return graph_intern(graph, (Node){.op = OP_VARIABLE, .kind = kind, .index = (uint32_t)index});
}

bool graph_init(Graph *graph)
{
    *graph = (Graph){0};
    if (!resize_table(graph, FIRST_TABLE_SIZE))
        return false;
    graph_number(graph, 0);
    graph_number(graph, 1);
    return graph->health == GRAPH_SOUND;
}

bool graph_init_copy(Graph *graph, const Graph *original)
{
    *graph = (Graph){.health = original->health};
    if (!array_reserve(&graph->nodes, &graph->capacity, original->count, sizeof(Node)))
        return false;
    graph->count = original->count;
    memcpy(graph->nodes, original->nodes, graph->count * sizeof(Node));
    graph_list_add(graph, &graph->var_rates, original->var_rates.items, original->var_rates.count);
    return graph->health != GRAPH_NO_MEMORY && resize_table(graph, original->table_size);
}

void graph_destroy(Graph *graph)
{
    free(graph->nodes);
    free(graph->table);
    free(graph->var_rates.items);
    free(graph->rates.items);
    free(graph->full_rates.items);
    *graph = (Graph){0};
}

bool graph_check(const Graph *graph, Error *error)
{
    if (graph->health == GRAPH_TOO_LARGE)
        return error_set(error, "the model is too large: its equations pass the limit of "
                                "5,000,000 nodes after differentiation");
    return graph->health == GRAPH_SOUND || error_no_memory(error);
}

static void mark(uint64_t *marks, Expr expr)
{
    marks[expr / 64] |= (uint64_t)1 << expr % 64;
}

bool graph_reach(const Graph *graph, const Expr *roots, size_t root_count, ExprList *order)
{
    size_t words = 1;
    for (size_t i = 0; i < root_count; i++)
        if (roots[i] / 64 >= words)
            words = roots[i] / 64 + 1;
    uint64_t *marks = calloc(words, sizeof *marks);
    if (!marks)
        return false;
    for (size_t i = 0; i < root_count; i++)
        mark(marks, roots[i]);

    order->count = 0;
    bool fits = true;
    for (size_t word = words; fits && word-- > 0;)
        while (fits && marks[word]) {
            unsigned bit = 63 - (unsigned)__builtin_clzll(marks[word]);
            marks[word] ^= (uint64_t)1 << bit;
            Expr expr = (Expr)(64 * word + bit);
            Node node = graph->nodes[expr];
            if (op_arity(node.op) > 0)
                mark(marks, node.a);
            if (op_arity(node.op) > 1)
                mark(marks, node.b);
            fits = LIST_ADD(*order, expr);
        }
    free(marks);

    for (size_t i = 0; i < order->count / 2; i++) {
        Expr *mirror = &order->items[order->count - 1 - i];
        Expr kept = order->items[i];
        order->items[i] = *mirror;
        *mirror = kept;
    }
    return fits;
}

bool graph_holds(Graph *graph, Expr whole, Expr part)
{
    ExprList order = {0};
    bool reached = graph_reach(graph, &whole, 1, &order);
    bool holds = reached && order.items[order_position(&order, part)] == part;
    if (!reached)
        graph->health = GRAPH_NO_MEMORY;
    free(order.items);
    return holds;
}

Expr order_position(const ExprList *order, Expr expr)
{
    size_t low = 0;
    for (size_t high = order->count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (order->items[middle] <= expr)
            low = middle;
        else
            high = middle;
    }
    return (Expr)low;
}

Node graph_renumber(const Graph *graph, const ExprList *order, size_t i)
{
    Node node = graph->nodes[order->items[i]];
    if (op_arity(node.op) > 0)
        node.a = order_position(order, node.a);
    if (op_arity(node.op) > 1)
        node.b = order_position(order, node.b);
    return node;
}

void graph_list_add(Graph *graph, ExprList *list, const Expr *exprs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!LIST_ADD(*list, exprs[i]))
            graph->health = GRAPH_NO_MEMORY;
}

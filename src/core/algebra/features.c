#include "core/algebra/features.h"

#include <stdlib.h>

#include "core/algebra/relevance.h"

/* Beyond this, a power of a number near 1 is as sudden as an exponential. */
enum { LARGEST_TAME_POWER = 32 };

const FeatureRule *feature_rule(Op op)
{
    /* exp(-40) is below rounding, and so are 1 - tanh(20) and 1 - erf(6). */
    static const FeatureRule exponential = {{-40, 40}, 4, 0.25};
    static const FeatureRule sigmoid = {{-20, 20}, 2, 0.25};
    static const FeatureRule error_function = {{-6, 6}, 1.5, 0.125};
    static const FeatureRule turn = {{-INFINITY, INFINITY}, 2 * M_PI, 0};
    /* These fall off as a power, so they are felt from afar. */
    static const FeatureRule divisor = {{-INFINITY, INFINITY}, 0, 15};
    static const FeatureRule arctangent = {{-INFINITY, INFINITY}, 4, 3};
    switch (op) {
    case OP_EXP:
    case OP_SINH:
    case OP_COSH: return &exponential;
    case OP_TANH: return &sigmoid;
    case OP_ERF: return &error_function;
    case OP_SIN:
    case OP_COS:
    case OP_TAN: return &turn;
    case OP_DIV:
    case OP_LOG: return &divisor;
    case OP_ATAN: return &arctangent;
    default: return NULL;
    }
}

typedef struct {
    Graph *graph;
    FeatureSet *set;
    ExprList arguments, weights;
} Finder;

static void add_feature(Finder *finder, Op op, Expr argument, Expr weight)
{
    Graph *graph = finder->graph;
    const FeatureRule *rule = feature_rule(op);
    if (!rule || weight == EXPR_ZERO || !graph_uses(graph, argument, USES_MOTION))
        return;
    /* A sine and its cosine are made one after the other. */
    size_t last = finder->arguments.count - 1;
    if (finder->arguments.count > 0 && finder->arguments.items[last] == argument &&
        finder->set->features.items[last].rule == rule) {
        finder->weights.items[last] = relevance_either(graph, finder->weights.items[last], weight);
        return;
    }
    Feature feature = {rule,
                       rule != feature_rule(OP_SIN) && !graph_uses(graph, argument, USES_RATE)};
    if (!LIST_ADD(finder->set->features, feature) || !LIST_ADD(finder->weights, weight) ||
        !LIST_ADD(finder->arguments, argument))
        graph->health = GRAPH_NO_MEMORY;
}

/* A negative power is a divisor, and a large or moving one is exp(p log |a|). */
static void add_power(Finder *finder, Node node, Expr weight)
{
    Graph *graph = finder->graph;
    Expr size = graph_unary(graph, OP_ABS, node.a);
    Expr exponent = graph_mul(graph, node.b, graph_unary(graph, OP_LOG, size));
    if (graph_uses(graph, node.b, USES_MOTION)) {
        add_feature(finder, OP_EXP, exponent, weight);
        return;
    }
    Expr excess = graph_sub(graph, graph_unary(graph, OP_ABS, node.b),
                            graph_number(graph, LARGEST_TAME_POWER));
    add_feature(finder, OP_DIV, node.a, graph_where(graph, graph_neg(graph, node.b), weight));
    add_feature(finder, OP_EXP, exponent, graph_where(graph, excess, weight));
}

void features_find(FeatureSet *set, Graph *graph, const Expr *roots, size_t count)
{
    *set = (FeatureSet){0};
    Finder finder = {.graph = graph, .set = set};
    Relevance relevance = relevance_find(graph, roots, count);
    for (size_t i = 0; graph->health == GRAPH_SOUND && i < relevance.order.count; i++) {
        Expr expr = relevance.order.items[i];
        Node node = graph->nodes[expr];
        if (node.op == OP_POW)
            add_power(&finder, node, relevance.weights[expr]);
        else
            add_feature(&finder, node.op, op_arity(node.op) > 1 ? node.b : node.a,
                        relevance.weights[expr]);
    }
    graph_list_add(graph, &finder.arguments, finder.weights.items, finder.weights.count);
    if (graph->health == GRAPH_SOUND &&
        !interval_tape_compile(&set->tape, graph, finder.arguments.items, finder.arguments.count,
                               0))
        graph->health = GRAPH_NO_MEMORY;
    relevance_destroy(&relevance);
    free(finder.arguments.items);
    free(finder.weights.items);
}

void features_destroy(FeatureSet *set)
{
    free(set->features.items);
    interval_tape_destroy(&set->tape);
}

#include "core/algebra/interval_tape.h"

#include <stdlib.h>

#include "core/algebra/features.h"

static bool holds_still(Node node)
{
    return !(node.uses & USES_MOTION & ~USES_MODE);
}

static bool trace_path(const IntervalTape *tape, const Expr *roots, size_t count, TapePath *path)
{
    ExprList order = {0};
    bool traced = graph_reach(&(Graph){.nodes = tape->nodes.items}, roots, count, &order);
    for (size_t i = 0; traced && i < order.count; i++) {
        Node node = tape->nodes.items[order.items[i]];
        ExprList *list = node.op == OP_VARIABLE ? &path->inputs : &path->operations;
        traced = holds_still(node) || LIST_ADD(*list, order.items[i]);
    }
    free(order.items);
    return traced;
}

bool interval_tape_compile(IntervalTape *tape, const Graph *graph, const Expr *roots, size_t count,
                           size_t path_count)
{
    *tape = (IntervalTape){0};
    ExprList order = {0};
    bool compiled = graph_reach(graph, roots, count, &order);
    for (size_t i = 0; compiled && i < order.count; i++) {
        Node node = graph_renumber(graph, &order, i);
        compiled = LIST_ADD(tape->nodes, node) &&
                   (!holds_still(node) || LIST_ADD(tape->constants, (Expr)i));
    }
    for (size_t i = 0; compiled && i < count; i++)
        compiled = LIST_ADD(tape->roots, order_position(&order, roots[i]));
    for (size_t i = 0; compiled && i < path_count; i++)
        compiled = LIST_ADD(tape->paths, (TapePath){0}) &&
                   trace_path(tape, &tape->roots.items[i], 1, &tape->paths.items[i]);
    free(order.items);
    return compiled && trace_path(tape, tape->roots.items, count, &tape->whole);
}

static void path_destroy(TapePath *path)
{
    free(path->inputs.items);
    free(path->operations.items);
}

void interval_tape_destroy(IntervalTape *tape)
{
    for (size_t i = 0; i < tape->paths.count; i++)
        path_destroy(&tape->paths.items[i]);
    path_destroy(&tape->whole);
    free(tape->paths.items);
    free(tape->nodes.items);
    free(tape->roots.items);
    free(tape->constants.items);
    *tape = (IntervalTape){0};
}

bool interval_tape_equals(const IntervalTape *tape, const IntervalTape *other)
{
    bool equal = tape->nodes.count == other->nodes.count && tape->roots.count == other->roots.count;
    for (size_t i = 0; equal && i < tape->nodes.count; i++) {
        Node a = tape->nodes.items[i];
        Node b = other->nodes.items[i];
        equal = a.op == b.op && a.a == b.a && a.b == b.b;
    }
    for (size_t i = 0; equal && i < tape->roots.count; i++)
        equal = tape->roots.items[i] == other->roots.items[i];
    return equal;
}

/* An operation of one operand gets it twice. */
static Expr second_operand(Node node)
{
    return op_arity(node.op) > 1 ? node.b : node.a;
}

static double apply_at(Node node, size_t end, const Enclosure *nodes)
{
    return op_apply(node.op, nodes[node.a].ends[end], nodes[second_operand(node)].ends[end]);
}

void interval_tape_prepare(const IntervalTape *tape, const Variables *constants, Enclosure *nodes)
{
    for (size_t i = 0; i < tape->constants.count; i++) {
        Expr at = tape->constants.items[i];
        Node node = tape->nodes.items[at];
        double x =
            op_arity(node.op) ? apply_at(node, 0, nodes) : node_evaluate(node, constants, NULL);
        nodes[at] = (Enclosure){{x, x}, {x, x}, {0, 0}};
    }
}

static Interval natural_range(Node node, const Enclosure *nodes)
{
    if (node.op == OP_MUL && node.a == node.b)
        return interval_square(nodes[node.a].range);
    return interval_apply(node.op, nodes[node.a].range, nodes[second_operand(node)].range);
}

void interval_tape_bound(const IntervalTape *tape, Enclosure *nodes)
{
    const ExprList *operations = &tape->whole.operations;
    for (size_t i = 0; i < operations->count; i++)
        nodes[operations->items[i]].range =
            natural_range(tape->nodes.items[operations->items[i]], nodes);
}

double interval_tape_evaluate(const IntervalTape *tape, size_t root, size_t end, Enclosure *nodes)
{
    const ExprList *operations = &tape->paths.items[root].operations;
    for (size_t i = 0; i < operations->count; i++)
        nodes[operations->items[i]].ends[end] =
            apply_at(tape->nodes.items[operations->items[i]], end, nodes);
    return nodes[tape->roots.items[root]].ends[end];
}

/* A function lies under the steepest lines that rise from its two ends, and over those that fall.
 */
static void narrow_by_slope(Enclosure *node, double duration)
{
    double rise = node->ends[1] - node->ends[0];
    Interval slope = node->slope;
    Interval bound = interval_of(node->ends[0], node->ends[1]);
    if (!isfinite(rise) || isnan(slope.low) || isnan(slope.high))
        return;
    if (slope.low >= 0 || slope.high <= 0) {
        node->range = bound;
        return;
    }
    double spread = slope.high - slope.low;
    double top = node->ends[0] + slope.high * ((rise - slope.low * duration) / spread);
    double bottom = node->ends[0] + slope.low * ((slope.high * duration - rise) / spread);
    bound = interval_with(bound, fmin(top, node->range.high));
    node->range = interval_with(bound, fmax(bottom, node->range.low));
}

Roughness interval_tape_refine(const IntervalTape *tape, size_t root, double duration,
                               Enclosure *nodes)
{
    const TapePath *path = &tape->paths.items[root];
    Roughness roughness = {false, false};
    for (size_t i = 0; i < path->inputs.count; i++) {
        nodes[path->inputs.items[i]].range = INTERVAL_ENTIRE;
        narrow_by_slope(&nodes[path->inputs.items[i]], duration);
    }
    for (size_t i = 0; i < path->operations.count; i++) {
        Node node = tape->nodes.items[path->operations.items[i]];
        Enclosure *own = &nodes[path->operations.items[i]];
        MovingInterval a = {nodes[node.a].range, nodes[node.a].slope};
        MovingInterval b = {nodes[second_operand(node)].range, nodes[second_operand(node)].slope};
        own->range = natural_range(node, nodes);
        own->slope = interval_slope(node.op, a, b, own->range);
        narrow_by_slope(own, duration);

        const FeatureRule *rule = feature_rule(node.op);
        roughness.torn |= interval_may_tear(node.op, a.range, b.range);
        roughness.unresolved |=
            (own->range.low < own->range.high && !interval_is_finite(own->slope)) ||
            (rule && feature_is_swept(rule, b.range, 1));
    }
    return roughness;
}

/* What holds the bodies of a model that draws nothing, read from its physics: rods, strings, floors
 * and walls, a spring, a centre of force. What cannot be told for sure is left out. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/algebra/calculus.h"
#include "core/language/elaboration.h"

static const Expr origin[VECTOR_MOST_PARTS] = {EXPR_ZERO};

Expr squared_distance(Graph *graph, const Expr *a, const Expr *b)
{
    Expr square = EXPR_ZERO;
    for (size_t i = 0; i < VECTOR_MOST_PARTS; i++) {
        Expr part = graph_sub(graph, b[i], a[i]);
        square = graph_add(graph, square, graph_mul(graph, part, part));
    }
    return square;
}

static Expr replaced(Graph *graph, Expr whole, Expr part, Expr by)
{
    calculus_substitute(graph, &whole, 1, &part, &by, 1, &whole);
    return whole;
}

/* At settings that are arbitrary, and a state that is so too and differs from trial to trial. */
static double trial_value(Parser *parser, Expr expr, int trial)
{
    ExprList order = {0};
    double *values = graph_reach(parser->graph, &expr, 1, &order)
                         ? array_new(order.count, sizeof *values)
                         : NULL;
    double value = NAN;
    need_memory(parser, values != NULL);
    for (size_t i = 0; values && i < order.count; i++) {
        Node node = graph_renumber(parser->graph, &order, i);
        double turns = (double)i * M_SQRT2 + (node.uses & USES_MOTION ? trial * M_LN2 : 0);
        value = values[i] =
            node.op == OP_VARIABLE ? 0.5 + fmod(turns, 1) : node_evaluate(node, NULL, values);
    }
    free(values);
    free(order.items);
    return value;
}

/* The graph does not know that sin^2 + cos^2 = 1, so this is tried on numbers. */
static bool is_fixed_length(Parser *parser, Expr square)
{
    enum { TRIALS = 4 };
    static const double rounding = 1e-10;
    double first = trial_value(parser, square, 0);
    for (int trial = 1; trial < TRIALS; trial++)
        if (!(fabs(trial_value(parser, square, trial) - first) < rounding * first))
            return false;
    return true;
}

/* Whether the motion enters an expression, and only through the distance between two points. */
static bool depends_on_distance(Parser *parser, Expr expr, const Expr *a, const Expr *b)
{
    Graph *graph = parser->graph;
    Expr rest = replaced(graph, expr, squared_distance(graph, a, b), EXPR_ONE);
    rest = replaced(graph, rest, squared_distance(graph, b, a), EXPR_ONE);
    return rest != expr && !graph_uses(graph, rest, USES_MOTION);
}

static void add_link(Parser *parser, ShapeKind kind, const Expr *a, const Expr *b)
{
    add_shape(parser, kind, 2, 0, (Expr[]){a[0], a[1], a[2], b[0], b[1], b[2]}, "");
}

/* False if nothing keeps the two at a distance, or within one. */
static bool draw_link(Parser *parser, const Expr *a, const Expr *b)
{
    const Model *model = parser->model;
    bool rigid = is_fixed_length(parser, squared_distance(parser->graph, a, b));
    for (size_t i = 0; i < model->constraints.count; i++)
        rigid |= depends_on_distance(parser, model->constraints.items[i].residual, a, b);
    bool linked = rigid || string_length(parser, a, b) != EXPR_ZERO;
    if (linked)
        add_link(parser, rigid ? SHAPE_ROD : SHAPE_ROPE, a, b);
    return linked;
}

/* To the latest body that it is linked to, or else the origin, or else a point that has a name and
 * is fixed or driven. */
static bool draw_link_of(Parser *parser, const PointMass *bodies, size_t which)
{
    const Expr *at = bodies[which].point.parts;
    for (size_t i = which; i-- > 0;)
        if (draw_link(parser, bodies[i].point.parts, at))
            return true;
    if (draw_link(parser, origin, at))
        return true;
    for (size_t i = 0; i < parser->model->scope->symbols.count; i++) {
        Value point = parser->model->scope->symbols.items[i].value;
        Expr anchor[VECTOR_MOST_PARTS] = {EXPR_ZERO};
        memcpy(anchor, point.parts, point.size * sizeof(Expr));
        if (point.size > 1 && !value_uses(parser, point, USES_MOTION & ~(unsigned)USES_TIME) &&
            draw_link(parser, anchor, at))
            return true;
    }
    return false;
}

static void add_unbounded(Parser *parser, ShapeKind kind, PointMass body, Expr turn, Expr third)
{
    const Expr *at = body.point.parts;
    add_shape(parser, kind, 1, 3, (Expr[]){at[0], at[1], at[2], body.mass.parts[0], turn, third},
              "");
}

/* A step such as floor(x) has no slope, so a gradient would not show it. */
static bool is_arithmetic_in(Parser *parser, Expr expr, unsigned kinds)
{
    ExprList order = {0};
    need_memory(parser, graph_reach(parser->graph, &expr, 1, &order));
    bool plain = true;
    for (size_t i = 0; i < order.count; i++) {
        Node node = parser->graph->nodes[order.items[i]];
        plain &=
            !(node.uses & kinds) || node.op <= OP_NEG || (node.op >= OP_ADD && node.op <= OP_DIV);
    }
    free(order.items);
    return plain;
}

/* Sets the gradient of a gap, if that is linear in a flat point and in nothing else that moves. */
static bool find_normal(Parser *parser, Expr gap, Value point, Expr normal[2])
{
    Graph *graph = parser->graph;
    Expr rest = gap;
    for (size_t i = 0; i < 2; i++) {
        /* A stand-in for the part, which need not be a coordinate. */
        Expr part = graph_variable(graph, VARIABLE_COLUMN, i);
        if (graph_uses(graph, point.parts[i], USES_COORDINATE))
            rest = replaced(graph, rest, point.parts[i], part);
    }
    for (size_t i = 0; i < 2; i++)
        calculus_partial(graph, &rest, 1, graph_variable(graph, VARIABLE_COLUMN, i), &normal[i]);
    unsigned allowed = USES_TIME | USES_COLUMN;
    return point.size == 2 && graph_uses(graph, rest, USES_COLUMN) &&
           !graph_uses(graph, rest, USES_MOTION & ~allowed) &&
           is_arithmetic_in(parser, rest, USES_COLUMN) &&
           !graph_uses(graph, normal[0], USES_COLUMN) && !graph_uses(graph, normal[1], USES_COLUMN);
}

static void draw_half_plane(Parser *parser, PointMass body, Expr gap, const Expr normal[2])
{
    Graph *graph = parser->graph;
    Expr square = squared_distance(graph, origin, (Expr[]){normal[0], normal[1], EXPR_ZERO});
    add_unbounded(parser, SHAPE_HALF_PLANE, body,
                  graph_binary(graph, OP_ATAN2, normal[1], normal[0]),
                  graph_div(graph, gap, graph_unary(graph, OP_SQRT, square)));
}

/* Returns whether there is any. */
static bool draw_plane_contacts(Parser *parser, PointMass body)
{
    bool found = false;
    for (size_t i = 0; i < parser->model->contacts.count; i++) {
        const Contact *contact = &parser->model->contacts.items[i];
        Expr normal[2];
        if (contact->region == EXPR_ONE && find_normal(parser, contact->gap, body.point, normal)) {
            draw_half_plane(parser, body, contact->gap, normal);
            found = true;
        }
    }
    return found;
}

/* A named point that is fixed to the body and meets a plane is a corner, which has no size. */
static void draw_corners(Parser *parser, PointMass body)
{
    if (parser->model->contacts.count == 0)
        return;
    for (size_t i = 0; i < parser->model->scope->symbols.count; i++) {
        PointMass corner = {.point = parser->model->scope->symbols.items[i].value};
        Expr *at = corner.point.parts;
        if (corner.point.size != 2)
            continue;
        at[2] = EXPR_ZERO;
        if (is_fixed_length(parser, squared_distance(parser->graph, body.point.parts, at)) &&
            draw_plane_contacts(parser, corner))
            add_link(parser, SHAPE_ROD, body.point.parts, at);
    }
}

/* A contact |POINT| >= RADIUS is a ball about the origin. */
static void draw_round_contacts(Parser *parser, const Expr *at)
{
    Graph *graph = parser->graph;
    Expr distance = graph_unary(graph, OP_SQRT, squared_distance(graph, origin, at));
    for (size_t i = 0; i < parser->model->contacts.count; i++) {
        const Contact *contact = &parser->model->contacts.items[i];
        Expr radius = graph_neg(graph, replaced(graph, contact->gap, distance, EXPR_ZERO));
        if (contact->region == EXPR_ONE && !graph_uses(graph, radius, USES_MOTION) &&
            graph_sub(graph, distance, radius) == contact->gap)
            add_shape(parser, SHAPE_BALL, 1, 1, (Expr[]){EXPR_ZERO, EXPR_ZERO, EXPR_ZERO, radius},
                      "");
    }
}

/* Its contacts; the ground on which a fall stops; and the table under what only slides. */
static void draw_surfaces(Parser *parser, PointMass body)
{
    Graph *graph = parser->graph;
    const Model *model = parser->model;
    Expr normal[2];
    draw_plane_contacts(parser, body);
    draw_corners(parser, body);
    draw_round_contacts(parser, body.point.parts);
    for (size_t i = 0; i < model->stops.count; i++) {
        Expr gap = graph_neg(graph, model->stops.items[i].margin);
        if (find_normal(parser, gap, body.point, normal) && normal[0] == EXPR_ZERO &&
            normal[1] == EXPR_ONE)
            draw_half_plane(parser, body, gap, normal);
    }
    if (body.point.size == 2 && !graph_uses(graph, body.point.parts[1], USES_MOTION))
        draw_half_plane(parser, body, EXPR_ZERO, (Expr[]){EXPR_ZERO, EXPR_ONE});
}

/* The generalized force on a coordinate, but for dissipation. */
static Expr force_on(Parser *parser, size_t index)
{
    Graph *graph = parser->graph;
    Expr force = parser->model->lagrangian;
    calculus_partial(graph, &force, 1, graph_variable(graph, VARIABLE_COORDINATE, index), &force);
    return graph_add(graph, force, parser->model->coordinates.items[index].force);
}

/* Hooke's law along a lone coordinate is a spring, from the left or from above. */
static void draw_spring(Parser *parser, PointMass body)
{
    Graph *graph = parser->graph;
    Expr coordinate = graph_variable(graph, VARIABLE_COORDINATE, 0), slope = force_on(parser, 0);
    calculus_partial(graph, &slope, 1, coordinate, &slope);
    if (slope == EXPR_ZERO || graph_uses(graph, slope, USES_MOTION))
        return;
    for (size_t axis = 0; axis < 2; axis++)
        if (body.point.parts[axis] == coordinate &&
            !graph_uses(graph, body.point.parts[1 - axis], USES_MOTION))
            add_unbounded(parser, SHAPE_WALL_SPRING, body,
                          graph_number(graph, axis ? -M_PI / 2 : 0), graph_neg(graph, slope));
}

void draw_radius(Parser *parser, const Expr *at)
{
    add_link(parser, SHAPE_LINE, origin, at);
    add_shape(parser, SHAPE_LABEL, 1, 0, origin, "+");
}

/* If the force depends on the distance from the origin. */
static void draw_centre(Parser *parser, const Expr *at)
{
    if (graph_holds(parser->graph, force_on(parser, 0),
                    squared_distance(parser->graph, origin, at)))
        draw_radius(parser, at);
}

void draw_supports(Parser *parser, const PointMass *bodies, size_t count)
{
    for (size_t i = 0; i < count && !parser->failed; i++) {
        if (bodies[i].point.angle)
            continue;
        bool linked = draw_link_of(parser, bodies, i);
        draw_surfaces(parser, bodies[i]);
        if (count == 1 && parser->model->coordinates.count == 1)
            draw_spring(parser, bodies[i]);
        else if (count == 1 && !linked && parser->model->coordinates.count > 1)
            draw_centre(parser, bodies[i].point.parts);
    }
}

static bool is_link(const Drawing *drawing)
{
    return drawing->kind == SHAPE_SPRING || drawing->kind == SHAPE_ROPE ||
           (drawing->kind == SHAPE_ROD && drawing->number_count == 0);
}

static bool point_uses(const Graph *graph, const Expr *point, unsigned kinds)
{
    return graph_uses(graph, point[0], kinds) || graph_uses(graph, point[1], kinds) ||
           graph_uses(graph, point[2], kinds);
}

/* In a picture of bobs and links alone, a link that swings from a point in the air gets a pivot. */
void draw_missing_pivots(Parser *parser)
{
    const Model *model = parser->model;
    size_t count = model->drawings.count;
    for (size_t i = 0; i < count; i++) {
        ShapeKind kind = model->drawings.items[i].kind;
        if (!is_link(&model->drawings.items[i]) && kind != SHAPE_BOB && kind != SHAPE_BOX &&
            kind != SHAPE_TRAIL && kind != SHAPE_HALF_PLANE)
            return;
    }
    for (size_t i = 0; i < count && !parser->failed; i++) {
        Drawing link = model->drawings.items[i];
        const Expr *start = link.exprs, *end = start + 3 * (link.point_count - 1);
        bool start_swings = point_uses(parser->graph, start, USES_COORDINATE);
        if (is_link(&link) && start_swings != point_uses(parser->graph, end, USES_COORDINATE))
            add_shape(parser, SHAPE_PIVOT, 1, 0, start_swings ? end : start, "");
    }
}

/* What is drawn without being asked for: labelled forces, and the bodies of a model that draws
 * nothing. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/algebra/calculus.h"
#include "core/language/elaboration.h"

/* More trails than this would hide the bodies. */
enum { MOST_TRAILS = 4 };

/* A model with more is no first exercise, and searching it for points and links would take long. */
enum { MOST_COORDINATES = 24, MOST_NAMES = 200, MOST_NODES = 20000 };

/* Between the pivots of two pendulums of length 1. */
#define PIVOT_SPACING 2.5

typedef LIST(PointMass) Bodies;

void add_shape(Parser *parser, ShapeKind kind, size_t points, size_t numbers, const Expr *exprs,
               const char *text)
{
    Drawing drawing = {kind, points, numbers,
                       keep_array(parser, exprs, 3 * points + numbers, sizeof(Expr)), text};
    need_memory(parser, LIST_ADD(parser->building->drawings, drawing));
}

/* With 0 for the parts that it lacks. */
static Value padded(Value point)
{
    for (size_t i = point.size; i < VECTOR_MOST_PARTS; i++)
        point.parts[i] = EXPR_ZERO;
    return point;
}

static bool is_coordinate(const Parser *parser, Expr expr)
{
    Node node = parser->graph->nodes[expr];
    return node.op == OP_VARIABLE && node.kind == VARIABLE_COORDINATE;
}

static Expr rate_of(Graph *graph, Expr expr)
{
    calculus_total(graph, &expr, 1, &expr);
    return expr;
}

/* The second derivative of L by a coordinate's rate. */
static Expr inertia_of(Parser *parser, Expr coordinate)
{
    Expr inertia = parser->model->lagrangian, rate = rate_of(parser->graph, coordinate);
    for (int i = 0; i < 2; i++)
        calculus_partial(parser->graph, &inertia, 1, rate, &inertia);
    return inertia;
}

/* Whether L has the square of the rate of each part. Two coordinates are the parts of one point
 * only if they have the same inertia. */
static bool carries_mass(Parser *parser, Value point)
{
    Graph *graph = parser->graph;
    bool carries = !point.angle && value_uses(parser, point, USES_COORDINATE) &&
                   !value_uses(parser, point, USES_RATE | USES_MULTIPLIER | USES_ACCELERATION);
    for (size_t i = 0; carries && i < point.size; i++) {
        Expr part = point.parts[i], rate = rate_of(graph, part);
        carries = rate == EXPR_ZERO || graph_holds(parser->graph, parser->model->lagrangian,
                                                   graph_mul(graph, rate, rate));
        if (is_coordinate(parser, part) && is_coordinate(parser, point.parts[0]))
            carries &= inertia_of(parser, part) == inertia_of(parser, point.parts[0]);
    }
    return carries;
}

/* A vector is a point, and so is x1 with y1 and perhaps z1. Otherwise the size is below 2. */
static Value point_named(Parser *parser, const Symbol *symbol)
{
    Value point = symbol->value;
    if (point.size != 1 || *symbol->name != 'x')
        return padded(point);
    Text name = {0};
    for (size_t axis = 1; axis < VECTOR_MOST_PARTS && point.size == axis; axis++) {
        text_clear(&name);
        text_printf(&name, "%c%s", "xyz"[axis], symbol -> name + 1);
        const Symbol *part = find_symbol(parser, text_string(&name));
        if (part && part->value.size == 1 && value_uses(parser, part->value, USES_COORDINATE))
            point.parts[point.size++] = part->value.parts[0];
    }
    text_destroy(&name);
    return padded(point);
}

/* Whether some body has the number as a part. */
static bool is_placed(const Bodies *bodies, Expr number)
{
    for (size_t i = 0; i < bodies->count; i++)
        for (size_t j = 0; j < bodies->items[i].point.size; j++)
            if (bodies->items[i].point.parts[j] == number)
                return true;
    return false;
}

static void find_points_in_lagrangian(Parser *parser, Bodies *bodies)
{
    const Scope *scope = parser->model->scope;
    for (size_t i = 0; i < scope->symbols.count; i++) {
        PointMass body = {value_scalar(EXPR_ONE, (Dimension){0}, (SourceSpan){0}),
                          point_named(parser, &scope->symbols.items[i]), false};
        bool is_new = false;
        for (size_t j = 0; j < body.point.size; j++)
            is_new |= !is_placed(bodies, body.point.parts[j]);
        if (body.point.size > 1 && is_new && carries_mass(parser, body.point))
            need_memory(parser, LIST_ADD(*bodies, body));
    }
}

/* A y or one of a row of many goes up and down, and any other number sideways. */
static size_t axis_of(const Parser *parser, Expr number)
{
    if (!is_coordinate(parser, number))
        return 0;
    const Model *model = parser->model;
    size_t start = model->coordinates.items[parser->graph->nodes[number].index].start;
    return model->settings.items[start].array || strchr("yzh", *model->settings.items[start].name);
}

static Expr lagrangian_at_rest(Parser *parser, Expr angle, double value)
{
    Graph *graph = parser->graph;
    Expr from[] = {angle, rate_of(graph, angle)}, to[] = {graph_number(graph, value), EXPR_ZERO};
    Expr result = parser->model->lagrangian;
    calculus_substitute(graph, &result, 1, from, to, COUNT(from), &result);
    return result;
}

/* The value of a lone angle that points down, from the phase of the first harmonic of -V. */
static Expr downward_angle(Parser *parser, Expr angle)
{
    Graph *graph = parser->graph;
    if (parser->model->coordinates.count > 1 || !is_coordinate(parser, angle) ||
        graph_uses(graph, parser->model->lagrangian, USES_TIME | USES_VAR))
        return EXPR_ZERO;
    Expr cosine = graph_sub(graph, lagrangian_at_rest(parser, angle, 0),
                            lagrangian_at_rest(parser, angle, M_PI));
    Expr sine = graph_sub(graph, lagrangian_at_rest(parser, angle, M_PI / 2),
                          lagrangian_at_rest(parser, angle, -M_PI / 2));
    return cosine == EXPR_ZERO && sine == EXPR_ZERO ? EXPR_ZERO
                                                    : graph_binary(graph, OP_ATAN2, sine, cosine);
}

/* An angle is a pendulum of length 1, whose rod this draws. */
static Value place_number(Parser *parser, Value number, size_t rank)
{
    Graph *graph = parser->graph;
    Value point = {.size = 2};
    if (!number.angle) {
        point.dimension = number.dimension;
        point.parts[0] = graph_number(graph, (double)rank);
        point.parts[axis_of(parser, number.parts[0])] = number.parts[0];
        return point;
    }
    Expr angle = graph_sub(graph, number.parts[0], downward_angle(parser, number.parts[0]));
    Expr pivot = graph_number(graph, PIVOT_SPACING * (double)rank);
    point.parts[0] = graph_add(graph, pivot, graph_unary(graph, OP_SIN, angle));
    point.parts[1] = graph_neg(graph, graph_unary(graph, OP_COS, angle));
    point.angle = true;
    Expr rod[] = {pivot, EXPR_ZERO, EXPR_ZERO, point.parts[0], point.parts[1], EXPR_ZERO};
    add_shape(parser, SHAPE_PIVOT, 1, 0, rod, "");
    add_shape(parser, SHAPE_ROD, 2, 0, rod, "");
    return point;
}

/* With no masses, a lone coordinate is a body if it is an angle or is named like a position. */
static void place_lone_coordinate(Parser *parser, Bodies *bodies)
{
    const Symbol *symbol = find_symbol(parser, parser->model->coordinates.items[0].name);
    if (!symbol || (!symbol->value.angle && !(strchr("xyzh", *symbol->name) && !symbol->name[1])))
        return;
    PointMass body = {value_scalar(EXPR_ONE, (Dimension){0}, (SourceSpan){0}),
                      place_number(parser, symbol->value, 0), false};
    need_memory(parser, LIST_ADD(*bodies, body));
}

/* Polar coordinates under a central force: L lacks the angle, and has the square of its rate times
 * that of the radius. */
static void place_polar_point(Parser *parser, size_t radius_index, Bodies *bodies)
{
    Graph *graph = parser->graph;
    Expr radius = graph_variable(graph, VARIABLE_COORDINATE, radius_index);
    Expr angle = graph_variable(graph, VARIABLE_COORDINATE, 1 - radius_index);
    Expr inertia = inertia_of(parser, angle), at_centre, zero = EXPR_ZERO;
    calculus_substitute(graph, &inertia, 1, &radius, &zero, 1, &at_centre);
    if (at_centre != EXPR_ZERO || !graph_holds(graph, inertia, graph_mul(graph, radius, radius)) ||
        graph_holds(graph, parser->model->lagrangian, angle))
        return;
    const Symbol *symbol = find_symbol(parser, parser->model->coordinates.items[radius_index].name);
    PointMass body = {value_scalar(EXPR_ONE, (Dimension){0}, (SourceSpan){0}), {.size = 2}, false};
    body.point.dimension = symbol ? symbol->value.dimension : (Dimension){0};
    body.point.parts[0] = graph_mul(graph, radius, graph_unary(graph, OP_COS, angle));
    body.point.parts[1] = graph_mul(graph, radius, graph_unary(graph, OP_SIN, angle));
    draw_radius(parser, body.point.parts);
    need_memory(parser, LIST_ADD(*bodies, body));
}

/* Points come before numbers, for beside a point a number is one of its parts or its turn. */
static void find_bodies(Parser *parser, bool searches, Bodies *bodies)
{
    for (size_t i = 0; i < parser->masses.count; i++) {
        PointMass body = parser->masses.items[i];
        body.point = padded(body.point);
        if (body.point.size > 1)
            need_memory(parser, LIST_ADD(*bodies, body));
    }
    if (bodies->count == 0 && searches)
        find_points_in_lagrangian(parser, bodies);
    if (bodies->count > 0)
        return;
    for (size_t i = 0; i < parser->masses.count; i++) {
        PointMass body = parser->masses.items[i];
        body.point = place_number(parser, body.point, i);
        need_memory(parser, LIST_ADD(*bodies, body));
    }
    if (bodies->count == 0 && parser->model->coordinates.count == 1)
        place_lone_coordinate(parser, bodies);
    for (size_t i = 0; i < 2 && bodies->count == 0 && parser->model->coordinates.count == 2; i++)
        place_polar_point(parser, i, bodies);
}

static void draw_body(Parser *parser, PointMass body, bool has_trail)
{
    const Expr *at = body.point.parts;
    Expr exprs[] = {at[0], at[1], at[2], body.mass.parts[0]};
    bool slides = body.point.size == 2 && !graph_uses(parser->graph, at[1], USES_MOTION);
    note_drawn_point(parser, body.point);
    if (has_trail && !slides && graph_uses(parser->graph, at[0], USES_MOTION))
        add_shape(parser, SHAPE_TRAIL, 1, 0, exprs, "");
    add_shape(parser, slides ? SHAPE_BOX : SHAPE_BOB, 1, 1, exprs, "");
}

/* A force on a number has a place only if that is a part of one of the bodies. */
static void draw_force(Parser *parser, const PointForce *force, const Bodies *bodies)
{
    Expr exprs[2 * VECTOR_MOST_PARTS] = {EXPR_ZERO}, *vector = exprs + VECTOR_MOST_PARTS;
    bool placed = force->point.size > 1;
    if (placed) {
        note_drawn_point(parser, force->point);
        memcpy(exprs, force->point.parts, force->point.size * sizeof(Expr));
        memcpy(vector, force->force.parts, force->force.size * sizeof(Expr));
    }
    for (size_t i = 0; i < bodies->count && !placed; i++)
        for (size_t axis = 0; axis < VECTOR_MOST_PARTS && !placed; axis++) {
            const Expr *at = bodies->items[i].point.parts;
            placed = at[axis] == force->point.parts[0];
            memcpy(exprs, at, VECTOR_MOST_PARTS * sizeof(Expr));
            vector[axis] = placed ? force->force.parts[0] : EXPR_ZERO;
        }
    if (placed)
        add_shape(parser, SHAPE_FORCE, 2, 0, exprs, force->label);
}

void draw_masses_and_forces(Parser *parser)
{
    Model *model = parser->building;
    bool searches =
        model->coordinates.count <= MOST_COORDINATES && model->scope->symbols.count <= MOST_NAMES &&
        model->multiplier_count <= MOST_COORDINATES && parser->graph->count <= MOST_NODES;
    Bodies bodies = {0};
    if (model->drawings.count == 0) {
        model->opens_on_plots = parser->masses.count == 0;
        find_bodies(parser, searches, &bodies);
    }
    for (size_t i = 0; i < bodies.count; i++)
        draw_body(parser, bodies.items[i], bodies.count <= MOST_TRAILS);
    if (searches && bodies.count <= MOST_COORDINATES) {
        draw_supports(parser, bodies.items, bodies.count);
        draw_missing_pivots(parser);
    }
    for (size_t i = 0; i < parser->labelled_forces.count; i++)
        draw_force(parser, &parser->labelled_forces.items[i], &bodies);
    free(bodies.items);
}

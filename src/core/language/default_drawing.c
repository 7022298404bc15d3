/* What is drawn without being asked for: labelled forces, and the masses of a model that draws
 * nothing. */
#include <string.h>

#include "core/language/elaboration.h"

/* More trails than this would hide the masses. */
enum { MOST_TRAILS = 4 };

/* Between the pivots of two pendulums of length 1. */
#define PIVOT_SPACING 2.5

/* Where a mass or a force is drawn. */
typedef struct {
    Expr at[VECTOR_MOST_PARTS];
    Expr pivot;  /* its x, for an angle */
    size_t axis; /* along which a number moves it; NOT_FOUND for an angle */
} Spot;

void add_shape(Parser *parser, ShapeKind kind, size_t points, size_t numbers, const Expr *exprs,
               const char *text)
{
    Drawing drawing = {kind, points, numbers,
                       keep_array(parser, exprs, 3 * points + numbers, sizeof(Expr)), text};
    need_memory(parser, LIST_ADD(parser->building->drawings, drawing));
}

/* An angle swings, a y or a row of many goes up and down, and the rest goes sideways. */
static Spot spot_of_number(Parser *parser, Value point, size_t rank)
{
    Graph *graph = parser->graph;
    const Model *model = parser->model;
    Node node = graph->nodes[point.parts[0]];
    const Setting *start = node.op == OP_VARIABLE && node.kind == VARIABLE_COORDINATE
                               ? &model->settings.items[model->coordinates.items[node.index].start]
                               : NULL;
    if (point.angle) {
        Expr pivot = graph_number(graph, PIVOT_SPACING * (double)rank);
        return (Spot){{graph_add(graph, pivot, graph_unary(graph, OP_SIN, point.parts[0])),
                       graph_neg(graph, graph_unary(graph, OP_COS, point.parts[0]))},
                      pivot,
                      NOT_FOUND};
    }
    if (start && (start->array || strchr("yzh", *start->name)))
        return (Spot){{graph_number(graph, (double)rank), point.parts[0]}, .axis = 1};
    return (Spot){{point.parts[0]}, .axis = 0};
}

static Spot spot_of_vector(Parser *parser, Value point)
{
    Spot spot = {.axis = NOT_FOUND};
    memcpy(spot.at, point.parts, point.size * sizeof(Expr));
    note_drawn_point(parser, point);
    return spot;
}

static void draw_mass(Parser *parser, size_t rank, bool has_vectors)
{
    const PointMass *mass = &parser->masses.items[rank];
    /* Beside a point, a number is the turn of a body. */
    if (mass->point.size == 1 && has_vectors)
        return;
    Spot spot = mass->point.size > 1 ? spot_of_vector(parser, mass->point)
                                     : spot_of_number(parser, mass->point, rank);
    if (mass->point.size == 1 && spot.axis == NOT_FOUND) {
        Expr rod[] = {spot.pivot, EXPR_ZERO, EXPR_ZERO, spot.at[0], spot.at[1], EXPR_ZERO};
        add_shape(parser, SHAPE_PIVOT, 1, 0, rod, "");
        add_shape(parser, SHAPE_ROD, 2, 0, rod, "");
    }
    Expr bob[] = {spot.at[0], spot.at[1], spot.at[2], mass->mass.parts[0]};
    if (mass->point.size > 1 && parser->masses.count <= MOST_TRAILS)
        add_shape(parser, SHAPE_TRAIL, 1, 0, bob, "");
    add_shape(parser, SHAPE_BOB, 1, 1, bob, "");
}

/* A force on a number has a place only in the default picture. */
static void draw_force(Parser *parser, const PointForce *force, bool numbers_are_drawn)
{
    Spot spot = {.axis = NOT_FOUND};
    Expr exprs[2 * VECTOR_MOST_PARTS] = {EXPR_ZERO};
    if (force->point.size > 1) {
        spot = spot_of_vector(parser, force->point);
        memcpy(exprs + VECTOR_MOST_PARTS, force->force.parts, force->force.size * sizeof(Expr));
    } else {
        for (size_t i = 0; numbers_are_drawn && i < parser->masses.count; i++) {
            Value point = parser->masses.items[i].point;
            if (point.parts[0] == force->point.parts[0])
                spot = spot_of_number(parser, point, i);
        }
        if (spot.axis == NOT_FOUND)
            return;
        exprs[VECTOR_MOST_PARTS + spot.axis] = force->force.parts[0];
    }
    memcpy(exprs, spot.at, sizeof spot.at);
    add_shape(parser, SHAPE_FORCE, 2, 0, exprs, force->label);
}

void draw_masses_and_forces(Parser *parser)
{
    bool draws_nothing = parser->model->drawings.count == 0;
    bool has_vectors = false;
    for (size_t i = 0; i < parser->masses.count; i++)
        has_vectors |= parser->masses.items[i].point.size > 1;
    for (size_t i = 0; draws_nothing && i < parser->masses.count; i++)
        draw_mass(parser, i, has_vectors);
    for (size_t i = 0; i < parser->labelled_forces.count; i++)
        draw_force(parser, &parser->labelled_forces.items[i], draws_nothing && !has_vectors);
}

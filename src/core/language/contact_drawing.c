/* What contacts add to a picture without being asked: slack in a rope, and their forces. */
#include <stdlib.h>

#include "core/algebra/calculus.h"
#include "core/language/elaboration.h"

/* With more, as in a gas, the arrows would cost more than they could show. */
enum { MOST_MULTIPLIERS = 40, MOST_DRAWINGS = 200 };

static Expr string_length_one_way(Parser *parser, const Expr *a, const Expr *b)
{
    Graph *graph = parser->graph;
    Expr distance = graph_unary(graph, OP_SQRT, squared_distance(graph, a, b)), zero = EXPR_ZERO;
    for (size_t i = 0; i < parser->model->contacts.count; i++) {
        Expr gap = parser->model->contacts.items[i].gap, length = EXPR_ZERO;
        calculus_substitute(graph, &gap, 1, &distance, &zero, 1, &length);
        if (length != gap && graph_sub(graph, length, distance) == gap)
            return length;
    }
    return EXPR_ZERO;
}

Expr string_length(Parser *parser, const Expr *a, const Expr *b)
{
    Expr length = string_length_one_way(parser, a, b);
    return length != EXPR_ZERO ? length : string_length_one_way(parser, b, a);
}

static void give_rope_its_length(Parser *parser, Drawing *rope)
{
    const Expr *a = rope->exprs, *b = a + VECTOR_MOST_PARTS;
    Expr length = string_length(parser, a, b);
    if (length == EXPR_ZERO)
        return;
    Expr exprs[] = {a[0], a[1], a[2], b[0], b[1], b[2], length};
    rope->exprs = keep_array(parser, exprs, COUNT(exprs), sizeof(Expr));
    rope->number_count = 1;
}

/* A drawn body's centre, and the coordinates that place it. */
typedef struct {
    Expr centre[VECTOR_MOST_PARTS];
    bool has_centre;
    ExprList coordinates;
} Placement;

static void list_variables(Parser *parser, const Expr *exprs, size_t count, VariableKind kind,
                           ExprList *found)
{
    need_memory(parser, graph_reach(parser->graph, exprs, count, found));
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        Node node = parser->graph->nodes[found->items[i]];
        if (node.op == OP_VARIABLE && node.kind == kind)
            found->items[kept++] = found->items[i];
    }
    found->count = kept;
}

static bool lists(const ExprList *list, Expr expr)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == expr)
            return true;
    return false;
}

/* False if it is no body that moves. A polygon or a bar has no centre, for the mean of its corners
 * need not be its centre of mass. */
static bool place_body(Parser *parser, const Drawing *drawing, Placement *place)
{
    ShapeKind kind = drawing->kind;
    place->has_centre = kind == SHAPE_BOB || kind == SHAPE_BOX || kind == SHAPE_BALL ||
                        kind == SHAPE_DISK || kind == SHAPE_RING;
    bool is_slab = kind == SHAPE_POLYGON || kind == SHAPE_AREA || kind == SHAPE_WHEEL ||
                   (kind == SHAPE_ROD && drawing->number_count == 1) ||
                   (kind == SHAPE_ARC && drawing->number_count == 4);
    if (!place->has_centre && !is_slab)
        return false;
    for (size_t i = 0; i < VECTOR_MOST_PARTS; i++)
        place->centre[i] = drawing->exprs[i];
    list_variables(parser, drawing->exprs, VECTOR_MOST_PARTS * drawing->point_count,
                   VARIABLE_COORDINATE, &place->coordinates);
    return place->coordinates.count > 0;
}

/* Where a coordinate moves two bodies, there is no telling on which of them a force acts. */
static bool moves_alone(const Placement *places, size_t count, size_t which)
{
    const ExprList *own = &places[which].coordinates;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < own->count && i != which; j++)
            if (lists(&places[i].coordinates, own->items[j]))
                return false;
    return own->count <= VECTOR_MOST_PARTS;
}

static Expr dot(Graph *graph, const Expr *a, const Expr *b)
{
    Expr sum = EXPR_ZERO;
    for (size_t i = 0; i < VECTOR_MOST_PARTS; i++)
        sum = graph_add(graph, sum, graph_mul(graph, a[i], b[i]));
    return sum;
}

static void add_multiple(Graph *graph, Expr *vector, Expr factor, const Expr *other)
{
    for (size_t i = 0; i < VECTOR_MOST_PARTS; i++)
        vector[i] = graph_add(graph, vector[i], graph_mul(graph, factor, other[i]));
}

/* The generalized forces are Q[j] = d source / d q[j], or / d q'[j]. The force at the centre r that
 * does their work has F . dr/dq[j] = Q[j]; Gram-Schmidt on the dr/dq[j] gives the least such F. */
static void draw_force_of(Parser *parser, const Placement *place, Expr source, VariableKind by,
                          const char *name)
{
    Graph *graph = parser->graph;
    Expr exprs[2 * VECTOR_MOST_PARTS] = {place->centre[0], place->centre[1], place->centre[2]};
    Expr *force = exprs + VECTOR_MOST_PARTS, axes[VECTOR_MOST_PARTS][VECTOR_MOST_PARTS];
    bool acts = false;
    for (size_t j = 0; j < place->coordinates.count; j++) {
        Expr coordinate = place->coordinates.items[j], generalized, *axis = axes[j];
        calculus_partial(graph, &source, 1,
                         graph_variable(graph, by, graph->nodes[coordinate].index), &generalized);
        calculus_partial(graph, place->centre, VECTOR_MOST_PARTS, coordinate, axis);
        Expr lacking = graph_sub(graph, generalized, dot(graph, force, axis));
        for (size_t k = 0; k < j; k++) {
            Expr share = graph_div(graph, dot(graph, axis, axes[k]), dot(graph, axes[k], axes[k]));
            add_multiple(graph, axis, graph_neg(graph, share), axes[k]);
        }
        add_multiple(graph, force, graph_div(graph, lacking, dot(graph, axis, axis)), axis);
        acts |= generalized != EXPR_ZERO;
    }
    if (acts)
        add_shape(parser, SHAPE_FORCE, 2, 0, exprs, name);
}

/* `drawn` is the multipliers that the model's own forces show. */
static void draw_forces_on(Parser *parser, const Placement *place, const ExprList *drawn)
{
    Graph *graph = parser->graph;
    const Model *model = parser->model;
    for (size_t i = 0; i < model->contacts.count; i++) {
        const Contact *contact = &model->contacts.items[i];
        Expr size = graph_variable(graph, VARIABLE_MULTIPLIER, contact->multiplier);
        if (!lists(drawn, size))
            draw_force_of(parser, place, graph_mul(graph, size, contact->gap), VARIABLE_COORDINATE,
                          contact->name);
    }
    for (size_t i = 0; i < model->frictions.count; i++) {
        const Friction *friction = &model->frictions.items[i];
        Expr power = EXPR_ZERO;
        for (size_t k = 0; k < friction->size; k++) {
            Expr part = graph_variable(graph, VARIABLE_MULTIPLIER, friction->multiplier + k);
            if (!lists(drawn, part))
                power = graph_add(graph, power, graph_mul(graph, part, friction->slip[k]));
        }
        draw_force_of(parser, place, power, VARIABLE_RATE, friction->name);
    }
}

void draw_contacts(Parser *parser)
{
    Model *model = parser->building;
    size_t count = model->drawings.count, bodies = 0;
    size_t interactions = model->contacts.count + model->frictions.count;
    if (interactions == 0 || interactions > MOST_MULTIPLIERS || count > MOST_DRAWINGS ||
        parser->failed)
        return;
    Placement places[MOST_DRAWINGS + 1] = {0};
    ExprList forces = {0}, drawn = {0};
    for (size_t i = 0; i < count; i++) {
        Drawing *drawing = &model->drawings.items[i];
        if (drawing->kind == SHAPE_ROPE && drawing->point_count == 2)
            give_rope_its_length(parser, drawing);
        if (drawing->kind == SHAPE_FORCE)
            graph_list_add(parser->graph, &forces, drawing->exprs + VECTOR_MOST_PARTS,
                           VECTOR_MOST_PARTS);
        bodies += place_body(parser, drawing, &places[bodies]);
    }
    list_variables(parser, forces.items, forces.count, VARIABLE_MULTIPLIER, &drawn);
    for (size_t i = 0; i < bodies; i++)
        if (places[i].has_centre && moves_alone(places, bodies, i))
            draw_forces_on(parser, &places[i], &drawn);
    for (size_t i = 0; i <= bodies; i++)
        free(places[i].coordinates.items);
    free(forces.items);
    free(drawn.items);
}

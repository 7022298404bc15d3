/* The `draw` statement. */
#include <stdlib.h>

#include "core/base/spelling.h"
#include "core/language/elaboration.h"

typedef struct {
    const char *name;
    size_t least_points, most_points, least_numbers, most_numbers;
    const char *arguments;
} ShapeForm;

static const ShapeForm forms[] = {
    [SHAPE_PIVOT] = {"pivot", 1, 1, 0, 0, "a point"},
    [SHAPE_TRAIL] = {"trail", 1, 1, 0, 1, "a point, and perhaps how long it lasts"},
    [SHAPE_BOB] = {"bob", 1, 1, 0, 1, "a point, and perhaps a mass"},
    [SHAPE_BOX] = {"box", 1, 1, 0, 2, "a point, and perhaps a mass and a turn"},
    [SHAPE_ROD] = {"rod", 2, 2, 0, 1, "two points, and perhaps a width"},
    [SHAPE_SPRING] = {"spring", 2, 2, 0, 0, "two points"},
    [SHAPE_GROUND] = {"ground", 2, 2, 0, 0, "two points"},
    [SHAPE_ROPE] = {"rope", 2, SIZE_MAX, 0, 0, "two points or more"},
    [SHAPE_DISK] = {"disk", 1, 1, 1, 2, "a centre, a radius, and perhaps a turn"},
    [SHAPE_RING] = {"ring", 1, 1, 1, 2, "a centre, a radius, and perhaps a turn"},
    [SHAPE_ARC] = {"arc", 1, 1, 3, 4,
                   "a centre, a radius, the angles from and to, and perhaps a width"},
    [SHAPE_CURVE] = {"curve", 1, 1, 2, 2, "POINT for s = FROM to TO"},
    [SHAPE_ARROW] = {"arrow", 2, 2, 0, 0, "a point, a vector, and perhaps a quoted label"},
    [SHAPE_LABEL] = {"label", 1, 1, 0, 0, "a point and a quoted text"},
    [SHAPE_BALL] = {"ball", 1, 1, 1, 2, "a centre, a radius, and perhaps a turn"},
    [SHAPE_POLYGON] = {"polygon", 3, SIZE_MAX, 0, 0, "three points or more"},
    [SHAPE_FORCE] = {"force", 2, 2, 0, 0, "a point, a vector, and perhaps a quoted label"},
    [SHAPE_WHEEL] = {"wheel", 3, 3, 0, 0, "a centre, and vectors to a face and to the rim"},
    [SHAPE_FLOOR] = {"floor", 1, 1, 1, 1, "a centre, and the distance to its edges"},
    [SHAPE_LINE] = {"line", 2, SIZE_MAX, 0, 0, "two points or more"},
    [SHAPE_CONTOUR] = {"contour", 1, 1, 2, 2, "POINT for s = FROM to TO"},
    [SHAPE_AREA] = {"area", 1, 1, 2, 2, "POINT for s = FROM to TO"},
    [SHAPE_SWEEP] = {"sweep", 2, 2, 1, 1, "a centre, a point, and the time for one sector"},
};

typedef struct {
    const Statement *statement;
    Drawing drawing;
    ExprList exprs;
} Sketch;

static void refuse_arguments(Parser *parser, const Sketch *sketch, SourceSpan place)
{
    const ShapeForm *form = &forms[sketch->drawing.kind];
    advise_on_commas(parser, refuse(parser, place, "draw %s takes %s; a point is written (x, y)",
                                    form->name, form->arguments));
}

void note_drawn_point(Parser *parser, Value point)
{
    Dimension dimension = point.dimension;
    parser->building->three_dimensional |= point.size == 3;
    parser->building->drawn_in_metres |= dimension.certainty != DIMENSION_UNKNOWN &&
                                         dimension.given &&
                                         dimension_equal(dimension, dimension_length);
}

static void add_argument(Parser *parser, Sketch *sketch, const Syntax *syntax)
{
    const ShapeForm *form = &forms[sketch->drawing.kind];
    Drawing *drawing = &sketch->drawing;
    Value value = elaborate(parser, syntax);
    bool wants_point = drawing->point_count < form->most_points;
    if (wants_point != (value.size > 1) ||
        (!wants_point && drawing->number_count == form->most_numbers))
        refuse_arguments(parser, sketch, value.place);
    if (wants_point)
        note_drawn_point(parser, value);
    for (size_t i = 0; i < (wants_point ? 3U : 1U); i++)
        need_memory(parser, LIST_ADD(sketch->exprs, i < value.size ? value.parts[i] : EXPR_ZERO));
    *(wants_point ? &drawing->point_count : &drawing->number_count) += 1;
}

static bool find_shape(const Token *name, ShapeKind *kind)
{
    for (size_t i = 0; i < COUNT(forms); i++) {
        *kind = (ShapeKind)i;
        if (token_is_word(name, forms[i].name))
            return true;
    }
    return false;
}

bool at_traced_shape(const Token *name)
{
    ShapeKind kind;
    return find_shape(name, &kind) && shape_is_traced(kind);
}

static void refuse_shape(Parser *parser, const Token *name)
{
    Guess guess = {.word = name->text};
    for (size_t i = 0; i < COUNT(forms); i++)
        guess_consider(&guess, forms[i].name);
    Error *error = refuse(parser, name->place, "unknown shape '%s'", name->text);
    guess_offer(&guess, error);
    for (size_t i = 0; !guess.best && i < COUNT(forms); i++)
        error_append(error, "%s%s", i ? ", " : "; there are ", forms[i].name);
}

/* "draw" shape expression {"," expression} [[","] string] */
void parse_draw(Parser *parser, Statement *statement)
{
    const Token *name = expect(parser, TOKEN_NAME, "a shape, such as bob or rod");
    ShapeKind kind;
    if (!find_shape(name, &kind))
        refuse_shape(parser, name);
    else if (shape_is_traced(kind) && parser->locals.count == 0)
        refuse(parser, parser->token->place, "draw %s takes %s", forms[kind].name,
               forms[kind].arguments);
    Syntax *shape = syntax_new(parser, SYNTAX_CHOICE, name->place);
    shape->number = kind;
    statement->head.value = shape;
    Clause *clause;
    do {
        clause = add_clause(parser, statement);
        clause->value = parse_expression(parser);
    } while (take_if(parser, ',') && parser->token->kind != TOKEN_STRING);
    statement->head.word = parser->token->kind == TOKEN_STRING ? "labelled" : NULL;
    clause->label = parse_label(parser);
    shape->place = place_since(parser, name);
}

static void add_arguments(Parser *parser, void *context)
{
    Sketch *sketch = context;
    for (const Clause *clause = sketch->statement->first; clause; clause = clause->next)
        add_argument(parser, sketch, clause->value);
}

/* The statement's first range is that of the shape's own variable, which runs smoothly. */
static void add_trace(Parser *parser, Sketch *sketch, const Syntax *range)
{
    Expr along = graph_variable(parser->graph, VARIABLE_COLUMN, 0);
    Value value = value_scalar(along, (Dimension){0}, range->place);
    Binding variable = {range->text, value, false, parser->bindings};
    parser->bindings = &variable;
    add_arguments(parser, sketch);
    parser->bindings = variable.outer;
    add_argument(parser, sketch, range->first);
    add_argument(parser, sketch, range->last);
}

/* A rope of one point and a range goes through all of its points. */
static bool joins_points(const Statement *statement, ShapeKind kind)
{
    return forms[kind].most_points == SIZE_MAX && statement->ranges && !statement->first->next;
}

static void add_drawing(Parser *parser, void *context)
{
    Sketch sketch = *(const Sketch *)context;
    const Statement *statement = sketch.statement;
    Drawing *drawing = &sketch.drawing;
    const ShapeForm *form = &forms[drawing->kind];
    bool joins = joins_points(statement, drawing->kind);
    if (shape_is_traced(drawing->kind))
        add_trace(parser, &sketch, statement->ranges->first);
    else
        for_each_index(parser, joins ? statement->ranges : NULL, statement->size, add_arguments,
                       &sketch);

    drawing->text = statement->last->label;
    bool has_text = statement->head.word || *drawing->text;
    bool too_few = drawing->point_count < form->least_points;
    if ((too_few && !joins) || drawing->number_count < form->least_numbers ||
        (drawing->kind == SHAPE_LABEL && !has_text))
        refuse_arguments(parser, &sketch, statement->head.value->place);
    drawing->exprs = keep_array(parser, sketch.exprs.items, sketch.exprs.count, sizeof(Expr));
    if (!too_few)
        need_memory(parser, LIST_ADD(parser->building->drawings, *drawing));
    free(sketch.exprs.items);
}

void add_drawings(Parser *parser, const Statement *statement)
{
    Sketch blank = {statement, .drawing.kind = (ShapeKind)statement->head.value->number};
    const Syntax *ranges = joins_points(statement, blank.drawing.kind) ? NULL : statement->ranges;
    Syntax rest;
    if (ranges && shape_is_traced(blank.drawing.kind)) {
        rest = *ranges;
        rest.first = rest.first->next;
        ranges = &rest;
    }
    for_each_index(parser, ranges, statement->size, add_drawing, &blank);
}

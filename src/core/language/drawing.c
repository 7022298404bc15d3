/* The `draw` statement. */
#include <stdlib.h>

#include "core/base/spelling.h"
#include "core/language/parser.h"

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
    Drawing drawing;
    ExprList exprs;
} Sketch;

static void refuse_arguments(Parser *parser, const Sketch *sketch, SourceSpan place)
{
    const ShapeForm *form = &forms[sketch->drawing.kind];
    advise_on_commas(parser, refuse(parser, place, "draw %s takes %s; a point is written (x, y)",
                                    form->name, form->arguments));
}

static void parse_argument(Parser *parser, Sketch *sketch)
{
    const ShapeForm *form = &forms[sketch->drawing.kind];
    Drawing *drawing = &sketch->drawing;
    Value value = parse_expression(parser);
    bool wants_point = drawing->point_count < form->most_points;
    if (wants_point != (value.size > 1) ||
        (!wants_point && drawing->number_count == form->most_numbers))
        refuse_arguments(parser, sketch, value.place);
    parser->building->three_dimensional |= value.size == 3;
    for (size_t i = 0; i < (wants_point ? 3U : 1U); i++)
        need_memory(parser, LIST_ADD(sketch->exprs, i < value.size ? value.parts[i] : EXPR_ZERO));
    *(wants_point ? &drawing->point_count : &drawing->number_count) += 1;
}

/* Marks `for` and `to`, which would otherwise be factors, and returns the curve's variable. */
static const Token *claim_curve_words(Parser *parser)
{
    Token *tokens = parser->lexer.tokens.items;
    const Token *variable = NULL;
    Token *to = NULL;
    for (Token *token = tokens + 1; token->kind != TOKEN_END; token++)
        if (!variable && token_is_word(token, "for") && token[1].kind == TOKEN_NAME &&
            token[2].kind == '=') {
            token->kind = TOKEN_KEYWORD;
            variable = token + 1;
        } else if (variable && token > variable + 2 && !to && token_is_word(token, "to")) {
            to = token;
            to->kind = TOKEN_KEYWORD;
        }
    return to ? variable : NULL;
}

/* curve = expression "for" name "=" expression "to" expression */
static void parse_curve(Parser *parser, Sketch *sketch)
{
    const Token *name = claim_curve_words(parser);
    if (!name) {
        refuse_arguments(parser, sketch, parser->token->place);
        return;
    }
    Expr along = graph_variable(parser->graph, VARIABLE_COLUMN, 0);
    Symbol variable = {.name = name->text, .kind = SYMBOL_DEFINITION};
    variable.value = value_scalar(along, (Dimension){0}, name->place);
    parser->local = &variable;
    parse_argument(parser, sketch);
    parser->local = NULL;
    expect(parser, TOKEN_KEYWORD, "'for'");
    take(parser);
    expect(parser, '=', "'='");
    parse_argument(parser, sketch);
    expect(parser, TOKEN_KEYWORD, "'to'");
    parse_argument(parser, sketch);
}

static bool parse_shape_name(Parser *parser, ShapeKind *kind)
{
    const Token *name = expect(parser, TOKEN_NAME, "a shape, such as bob or rod");
    Guess guess = {.word = name->text};
    for (size_t i = 0; i < COUNT(forms); i++) {
        *kind = (ShapeKind)i;
        if (token_is_word(name, forms[i].name))
            return true;
        guess_consider(&guess, forms[i].name);
    }
    Error *error = refuse(parser, name->place, "unknown shape '%s'", name->text);
    guess_offer(&guess, error);
    for (size_t i = 0; !guess.best && i < COUNT(forms); i++)
        error_append(error, "%s%s", i ? ", " : "; there are ", forms[i].name);
    return false;
}

/* "draw" shape expression {"," expression} [[","] string] */
void parse_draw(Parser *parser)
{
    const Token *first = parser->token;
    Sketch sketch = {0};
    Drawing *drawing = &sketch.drawing;
    if (!parse_shape_name(parser, &drawing->kind))
        return;
    parser->in_drawing = true;
    if (shape_is_traced(drawing->kind))
        parse_curve(parser, &sketch);
    else
        do
            parse_argument(parser, &sketch);
        while (take_if(parser, ',') && parser->token->kind != TOKEN_STRING);
    parser->in_drawing = false;

    const ShapeForm *form = &forms[drawing->kind];
    bool has_text = parser->token->kind == TOKEN_STRING;

    drawing->text = parse_description(parser);
    if (drawing->point_count < form->least_points || drawing->number_count < form->least_numbers ||
        (drawing->kind == SHAPE_LABEL && !has_text))
        refuse_arguments(parser, &sketch, place_since(parser, first));
    drawing->exprs = keep_array(parser, sketch.exprs.items, sketch.exprs.count, sizeof(Expr));
    need_memory(parser, LIST_ADD(parser->building->drawings, *drawing));
    free(sketch.exprs.items);
}

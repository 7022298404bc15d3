/* Operations on numbers and vectors, with the checks of their sizes and dimensions. */
#include <math.h>
#include <string.h>

#include "core/algebra/calculus.h"
#include "core/language/elaboration.h"

Value value_scalar(Expr expr, Dimension dimension, SourceSpan place)
{
    return (Value){.size = 1, .parts = {expr}, .dimension = dimension, .place = place};
}

Value value_number(Parser *parser, double number, SourceSpan place)
{
    Dimension dimension = number == 0 ? (Dimension){0} : dimension_none;
    Value value = value_scalar(graph_number(parser->graph, number), dimension, place);
    value.bare = true;
    return value;
}

Value value_part(Value vector, size_t part)
{
    vector.parts[0] = vector.parts[part];
    vector.size = 1;
    return vector;
}

/* If it is a 0 of any size. */
static Value value_widened(Value value, size_t size)
{
    for (; value.any_size && value.size < size; value.size++)
        value.parts[value.size] = EXPR_ZERO;
    value.any_size &= size == 1;
    return value;
}

bool value_uses(const Parser *parser, Value value, unsigned kinds)
{
    bool uses = false;
    for (size_t i = 0; i < value.size; i++)
        uses |= graph_uses(parser->graph, value.parts[i], kinds);
    return uses;
}

static Value combined(Value a, Value b, size_t size, Dimension dimension)
{
    return (Value){.size = size,
                   .dimension = dimension,
                   .has_unit = a.has_unit || b.has_unit,
                   .bare = a.bare && b.bare,
                   .place = place_join(a.place, b.place)};
}

void need_scalar(Parser *parser, Value value, const char *what)
{
    if (value.size == 1)
        return;
    Error *error = refuse(parser, value.place,
                          "%s must be a number, but '%s' is a vector: take one part with .x "
                          "or .y, or its length with |...|",
                          what, spell(parser, value.place));
    advise_on_commas(parser, error);
}

void need_pure_number(Parser *parser, Value value, const char *what)
{
    need_scalar(parser, value, what);
    if (dimension_clashes(value.dimension, dimension_none))
        warn_at(parser, value.place, "%s should be a pure number, but '%s' is %s", what,
                spell(parser, value.place), describe(parser, value.dimension));
}

Dimension need_agreement(Parser *parser, Value a, Value b)
{
    /* A picture may be nudged by a bare number. */
    if (parser->in_drawing && (a.bare || b.bare))
        return a.bare ? b.dimension : a.dimension;
    if (!dimension_clashes(a.dimension, b.dimension))
        return dimension_either(a.dimension, b.dimension);
    warn_at(parser, b.place, "the dimensions differ: '%s' is %s, but '%s' is %s",
            spell(parser, b.place), describe(parser, b.dimension), spell(parser, a.place),
            describe(parser, a.dimension));
    return (Dimension){0}; /* one slip, one warning */
}

static Value need_finite(Parser *parser, Value value)
{
    for (size_t i = 0; i < value.size; i++) {
        /* A product's number is at most three nodes down; see construct.c. */
        Node node = parser->graph->nodes[value.parts[i]];
        for (int depth = 0; depth < 3 && (node.op == OP_NEG || node.op == OP_MUL); depth++)
            node = parser->graph->nodes[node.a];
        if (node.op == OP_NUMBER && !isfinite(node.number))
            refuse(parser, value.place, "'%s' %s", spell(parser, value.place),
                   isnan(node.number) ? "has no real value" : "is infinite, or too large");
    }
    return value;
}

Value value_checked(Parser *parser, Op op, Expr operand, Value result)
{
    if (parser->building && parser->graph->nodes[operand].uses) {
        Origin origin = {op, operand, result.parts[0], result.place};
        need_memory(parser, LIST_ADD(parser->building->origins, origin));
    }
    return need_finite(parser, result);
}

Value value_negate(Parser *parser, Value value)
{
    for (size_t i = 0; i < value.size; i++)
        value.parts[i] = graph_neg(parser->graph, value.parts[i]);
    return value;
}

static const char *size_name(Value value)
{
    return value.size == 1 ? "a number" : value.size == 2 ? "a vector of two" : "a vector of three";
}

void need_same_size(Parser *parser, Value *a, Value *b, const char *action)
{
    *a = value_widened(*a, b->size);
    *b = value_widened(*b, a->size);
    if (a->size == b->size)
        return;
    Error *error =
        refuse(parser, b->place, "cannot %s '%s', which is %s, and '%s', which is %s", action,
               spell(parser, a->place), size_name(*a), spell(parser, b->place), size_name(*b));
    advise_on_commas(parser, error);
}

Value need_size(Parser *parser, Value value, size_t size, const char *owner)
{
    value.any_size |= value.size == 1 && value.parts[0] == EXPR_ZERO;
    value = value_widened(value, size);
    if (value.size != size)
        advise_on_commas(parser, refuse(parser, value.place, "%s takes %s, but '%s' is %s", owner,
                                        size_name((Value){.size = size}),
                                        spell(parser, value.place), size_name(value)));
    return value;
}

Value value_add(Parser *parser, Value a, Value b)
{
    need_same_size(parser, &a, &b, "add or subtract");
    Value sum = combined(a, b, a.size, need_agreement(parser, a, b));
    sum.angle = a.angle && b.angle;
    sum.any_size = a.any_size && b.any_size;
    for (size_t i = 0; i < a.size; i++)
        sum.parts[i] = graph_add(parser->graph, a.parts[i], b.parts[i]);
    return need_finite(parser, sum);
}

Value value_multiply(Parser *parser, Value a, Value b)
{
    if (a.size > 1 && b.size > 1) {
        const char *first = spell(parser, a.place);
        const char *second = spell(parser, b.place);
        refuse(parser, b.place,
               "two vectors have two products: write dot(%s, %s) or cross(%s, %s)%s", first, second,
               first, second, parser->in_drawing ? ", or put a comma between two points" : "");
    }
    Value vector = a.size > 1 ? a : b;
    Expr factor = a.size > 1 ? b.parts[0] : a.parts[0];
    Value product = combined(a, b, vector.size, dimension_times(a.dimension, b.dimension, 1));
    product.any_size = vector.size == 1 && (a.any_size || b.any_size);
    product.angle = (a.angle && b.bare) || (a.bare && b.angle);
    for (size_t i = 0; i < vector.size; i++)
        product.parts[i] = graph_mul(parser->graph, factor, vector.parts[i]);
    return need_finite(parser, product);
}

Value value_divide(Parser *parser, Value a, Value b)
{
    need_scalar(parser, b, "a divisor");
    Value quotient = combined(a, b, a.size, dimension_times(a.dimension, b.dimension, -1));
    if (b.parts[0] == EXPR_ZERO)
        refuse(parser, quotient.place, "'%s' divides by zero", spell(parser, quotient.place));
    quotient.any_size = a.any_size;
    quotient.angle = a.angle && b.bare;
    for (size_t i = 0; i < a.size; i++)
        quotient.parts[i] = graph_div(parser->graph, a.parts[i], b.parts[0]);
    return value_checked(parser, OP_DIV, b.parts[0], quotient);
}

Value value_power(Parser *parser, Value base, Value exponent)
{
    need_pure_number(parser, exponent, "an exponent");
    SourceSpan place = place_join(base.place, exponent.place);
    Node power = parser->graph->nodes[exponent.parts[0]];
    bool constant = power.op == OP_NUMBER;
    if (base.size > 1) {
        if (!constant || power.number != 2)
            refuse(parser, place, "a vector can only be squared: for its length, write |%s|^%s",
                   spell(parser, base.place), spell(parser, exponent.place));
        return value_dot(parser, base, base, place);
    }
    Dimension dimension = base.dimension;
    if (constant)
        dimension = dimension_times(dimension_none, base.dimension, power.number);
    else if (!dimension_equal(dimension, dimension_none))
        dimension = (Dimension){0};
    Value result = combined(base, exponent, 1, dimension);
    result.parts[0] = graph_binary(parser->graph, OP_POW, base.parts[0], exponent.parts[0]);
    if (constant && power.number == floor(power.number))
        return power.number < 0 ? value_checked(parser, OP_DIV, base.parts[0], result)
                                : need_finite(parser, result);
    return value_checked(parser, OP_POW, base.parts[0], result);
}

static Value vector_product(Parser *parser, Value *a, Value *b, SourceSpan place)
{
    *a = value_widened(*a, b->size);
    *b = value_widened(*b, a->size);
    Value lone = a->size == 1 ? *a : *b;
    if (lone.size == 1)
        refuse(parser, lone.place, "this product needs two vectors, but '%s' is a number",
               spell(parser, lone.place));
    need_same_size(parser, a, b, "multiply");
    Value product = combined(*a, *b, 1, dimension_times(a->dimension, b->dimension, 1));
    product.place = place;
    return product;
}

Value value_dot(Parser *parser, Value a, Value b, SourceSpan place)
{
    Value product = vector_product(parser, &a, &b, place);
    for (size_t i = 0; i < a.size; i++) {
        Expr term = graph_mul(parser->graph, a.parts[i], b.parts[i]);
        product.parts[0] = graph_add(parser->graph, product.parts[0], term);
    }
    return need_finite(parser, product);
}

/* In the plane it is a number: the part along z. */
Value value_cross(Parser *parser, Value a, Value b, SourceSpan place)
{
    Value product = vector_product(parser, &a, &b, place);
    product.size = a.size == 3 ? 3 : 1;
    for (size_t i = 0; i < product.size; i++) {
        size_t j = a.size == 3 ? (i + 1) % 3 : 0;
        size_t k = (j + 1) % 3;
        Expr forward = graph_mul(parser->graph, a.parts[j], b.parts[k]);
        Expr backward = graph_mul(parser->graph, a.parts[k], b.parts[j]);
        product.parts[i] = graph_sub(parser->graph, forward, backward);
    }
    return need_finite(parser, product);
}

Value value_length(Parser *parser, Value value, SourceSpan place)
{
    Value length = value;
    length.place = place;
    length.literal = length.any_size = false;
    if (value.size == 1) {
        length.parts[0] = graph_unary(parser->graph, OP_ABS, value.parts[0]);
        return length;
    }
    Expr square = value_dot(parser, value, value, place).parts[0];
    length.size = 1;
    length.parts[0] = graph_unary(parser->graph, OP_SQRT, square);
    return value_checked(parser, OP_SQRT, square, length);
}

Value value_rate(Parser *parser, Value value, SourceSpan place)
{
    const char *why = NULL;
    if (value_uses(parser, value, USES_ACCELERATION))
        why = "it would be a third derivative, and a model has only coordinates, rates and "
              "accelerations";
    else if (value_uses(parser, value, USES_MULTIPLIER | USES_COLUMN))
        why = "only an expression of the state and t has a rate";
    if (value.bare)
        why = "a number has no rate; for the rate of a power, write (x^2)'";
    if (why)
        refuse(parser, place, "%s is not allowed: %s", spell(parser, place), why);

    Value rate = {.size = value.size,
                  .dimension = dimension_times(value.dimension, dimension_time, -1),
                  .has_unit = value.has_unit,
                  .any_size = value.any_size,
                  .place = place};
    if (!parser->failed)
        (value_uses(parser, value, USES_RATE) ? calculus_full_total : calculus_total)(
            parser->graph, value.parts, value.size, rate.parts);
    return rate;
}

Value value_vector(Parser *parser, const Value *parts, size_t count, SourceSpan place)
{
    Value vector = {.size = count, .bare = true, .place = place};
    const Value *measured = NULL; /* bare parts take the dimension of the others */
    for (size_t i = 0; i < count; i++) {
        need_scalar(parser, parts[i], "each part of a vector");
        vector.parts[i] = parts[i].parts[0];
        vector.has_unit |= parts[i].has_unit;
        vector.bare &= parts[i].bare;
        if (parts[i].bare)
            continue;
        vector.dimension =
            measured ? need_agreement(parser, *measured, parts[i]) : parts[i].dimension;
        if (!measured || !parts[i].unit.name)
            vector.unit = parts[i].unit;
        if (!measured || measured->dimension.certainty != DIMENSION_KNOWN)
            measured = &parts[i];
    }
    /* (0, 1) may be a direction or a point. */
    if (vector.bare)
        vector.dimension = (Dimension){.certainty = DIMENSION_GUESSED};
    return vector;
}

Value value_component(Parser *parser, Value vector, const char *axis, SourceSpan place)
{
    size_t index = strlen(axis) == 1 ? (size_t)(*axis - 'x') : NOT_FOUND;
    vector = value_widened(vector, VECTOR_MOST_PARTS);
    vector.place = place;
    if (vector.size == 1)
        refuse(parser, place, "only a vector has parts: to multiply, use * or a space");
    else if (index >= vector.size)
        refuse(parser, place, "this vector's parts are %s",
               vector.size == 2 ? ".x and .y" : ".x, .y and .z");
    return value_part(vector, index < vector.size ? index : 0);
}

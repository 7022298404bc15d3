/* The built-in functions. */
#include <strings.h>

#include "core/algebra/calculus.h"
#include "core/language/parser.h"

enum { MOST_ARGUMENTS = 8 };

typedef struct {
    const struct Function *function;
    Value arguments[MOST_ARGUMENTS];
    size_t count;
    SourceSpan place;
} Call;

typedef struct Function {
    const char *name;
    Value (*apply)(Parser *parser, const Call *call);
    Op op;
    size_t least, most; /* arguments */
} Function;

static Value apply_op(Parser *parser, const Call *call, Dimension dimension)
{
    Value x = call->arguments[0];
    need_scalar(parser, x, scratch_string(parser, "the argument of %s", call->function->name));
    Op op = call->function->op;
    Value value = value_scalar(graph_unary(parser->graph, op, x.parts[0]), dimension, call->place);
    value.bare = x.bare;
    return value_checked(parser, op, x.parts[0], value);
}

static Value apply_pure(Parser *parser, const Call *call)
{
    need_pure_number(parser, call->arguments[0],
                     scratch_string(parser, "the argument of %s", call->function->name));
    return apply_op(parser, call, dimension_none);
}

static Value apply_sqrt(Parser *parser, const Call *call)
{
    Value x = call->arguments[0];
    Value root = apply_op(parser, call, dimension_times(dimension_none, x.dimension, 0.5));
    root.has_unit = x.has_unit;
    return root;
}

static Value apply_sign(Parser *parser, const Call *call)
{
    return apply_op(parser, call, dimension_none);
}

static Value apply_abs(Parser *parser, const Call *call)
{
    return value_length(parser, call->arguments[0], call->place);
}

/* atan2, min and max compare their arguments. */
static Value apply_comparing(Parser *parser, const Call *call)
{
    Op op = call->function->op;
    Value result = call->arguments[0];
    for (size_t i = 0; i < call->count; i++) {
        Value next = call->arguments[i];
        need_scalar(parser, next,
                    scratch_string(parser, "an argument of %s", call->function->name));
        if (i == 0)
            continue;
        result.dimension = result.bare ? next.dimension
                           : next.bare ? result.dimension
                                       : need_agreement(parser, result, next);
        result.parts[0] = graph_binary(parser->graph, op, result.parts[0], next.parts[0]);
        result.bare &= next.bare;
        result.has_unit |= next.has_unit;
    }
    Value value = value_scalar(result.parts[0], result.dimension, call->place);
    value.bare = result.bare;
    value.has_unit = result.has_unit && op != OP_ATAN2;
    if (op != OP_ATAN2)
        return value;
    value.dimension = dimension_none;
    return value_checked(parser, op, result.parts[0], value);
}

static Value apply_dot(Parser *parser, const Call *call)
{
    return value_dot(parser, call->arguments[0], call->arguments[1], call->place);
}

static Value apply_cross(Parser *parser, const Call *call)
{
    return value_cross(parser, call->arguments[0], call->arguments[1], call->place);
}

static Value apply_diff(Parser *parser, const Call *call)
{
    Value f = call->arguments[0];
    Value x = call->arguments[1];
    Node variable = parser->graph->nodes[x.parts[0]];
    if (x.size > 1 || variable.op != OP_VARIABLE ||
        !(variable.uses & (USES_COORDINATE | USES_RATE)))
        refuse(parser, x.place,
               "diff takes a partial derivative by a coordinate or a rate, which '%s' is not; for "
               "a time derivative, write (%s)'",
               spell(parser, x.place), spell(parser, f.place));
    for (size_t i = 0; i < f.size; i++)
        if (graph_uses(parser->graph, f.parts[i], USES_MULTIPLIER))
            refuse(parser, f.place, "a multiplier cannot be differentiated");
    Value slope = {.size = f.size,
                   .dimension = dimension_times(f.dimension, x.dimension, -1),
                   .has_unit = f.has_unit || x.has_unit,
                   .place = call->place};
    if (!parser->failed)
        calculus_partial(parser->graph, f.parts, f.size, x.parts[0], slope.parts);
    return slope;
}

static const Function functions[] = {
    {"sin", apply_pure, OP_SIN, 1, 1},
    {"cos", apply_pure, OP_COS, 1, 1},
    {"tan", apply_pure, OP_TAN, 1, 1},
    {"asin", apply_pure, OP_ASIN, 1, 1},
    {"acos", apply_pure, OP_ACOS, 1, 1},
    {"atan", apply_pure, OP_ATAN, 1, 1},
    {"arcsin", apply_pure, OP_ASIN, 1, 1},
    {"arccos", apply_pure, OP_ACOS, 1, 1},
    {"arctan", apply_pure, OP_ATAN, 1, 1},
    {"sinh", apply_pure, OP_SINH, 1, 1},
    {"cosh", apply_pure, OP_COSH, 1, 1},
    {"tanh", apply_pure, OP_TANH, 1, 1},
    {"exp", apply_pure, OP_EXP, 1, 1},
    {"log", apply_pure, OP_LOG, 1, 1},
    {"ln", apply_pure, OP_LOG, 1, 1},
    {"sqrt", apply_sqrt, OP_SQRT, 1, 1},
    {"abs", apply_abs, OP_ABS, 1, 1},
    {"sign", apply_sign, OP_SIGN, 1, 1},
    {"atan2", apply_comparing, OP_ATAN2, 2, 2},
    {"min", apply_comparing, OP_MIN, 2, MOST_ARGUMENTS},
    {"max", apply_comparing, OP_MAX, 2, MOST_ARGUMENTS},
    {"dot", apply_dot, OP_MUL, 2, 2},
    {"cross", apply_cross, OP_MUL, 2, 2},
    {"diff", apply_diff, OP_DIV, 2, 2},
};

static const Function *find_function(const char *name)
{
    for (size_t i = 0; i < COUNT(functions); i++)
        if (strcasecmp(functions[i].name, name) == 0)
            return &functions[i];
    return NULL;
}

bool is_function(const char *name)
{
    return find_function(name) != NULL;
}

const char *function_name(size_t index)
{
    return index < COUNT(functions) ? functions[index].name : NULL;
}

static void refuse_missing_brackets(Parser *parser, const Token *name)
{
    const Token *next = parser->token;
    bool simple = next->kind == TOKEN_NAME || next->kind == TOKEN_NUMBER;
    refuse(parser, name->place, "%s needs brackets around its argument: write %s(%s)", name->text,
           spell(parser, place_since(parser, name)), simple ? spell(parser, next->place) : "...");
}

/* call = name ["^" number] "(" expression {"," expression} ")" */
Value parse_call(Parser *parser, const Token *name)
{
    const Function *function = find_function(name->text);
    const Token *power = NULL;
    if (take_if(parser, '^')) {
        if (parser->token->kind != TOKEN_NUMBER)
            refuse(parser, name->place,
                   "this power of %s has two readings: write %s(x)^n for a power, or asin, acos or "
                   "atan for an inverse",
                   name->text, name->text);
        power = take(parser);
    }
    if (parser->token->kind != '(')
        refuse_missing_brackets(parser, name);

    Call call = {.function = function};
    call.count = parse_arguments(parser, call.arguments, MOST_ARGUMENTS);
    call.place = place_since(parser, name);
    if (call.count < function->least || call.count > function->most) {
        const char *wanted = function->most == 1   ? "one argument"
                             : function->most == 2 ? "two arguments"
                                                   : "two to eight arguments";
        advise_on_commas(parser, refuse(parser, call.place, "%s takes %s, not %zu", function->name,
                                        wanted, call.count));
    }
    if (parser->failed)
        return value_number(parser, 0, call.place);
    Value value = function->apply(parser, &call);
    return power ? value_power(parser, value, value_number(parser, power->number, power->place))
                 : value;
}

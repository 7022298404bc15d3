/* The built-in functions. */
#include <strings.h>

#include "core/algebra/calculus.h"
#include "core/language/elaboration.h"

enum { MOST_ARGUMENTS = 8 };

typedef struct {
    const Builtin *function;
    Value arguments[MOST_ARGUMENTS];
    size_t count;
    SourceSpan place;
} Call;

struct Builtin {
    const char *name;
    Value (*apply)(Parser *parser, const Call *call);
    Op op;
    size_t least, most; /* arguments */
};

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

static Value apply_cbrt(Parser *parser, const Call *call)
{
    Value x = call->arguments[0];
    Value root = apply_op(parser, call, dimension_times(dimension_none, x.dimension, 1.0 / 3));
    root.has_unit = x.has_unit;
    return root;
}

/* 1 from 0 on. */
static Value apply_step(Parser *parser, const Call *call)
{
    Value x = call->arguments[0];
    need_scalar(parser, x, "the argument of step");
    Expr on = graph_where(parser->graph, graph_at_least_zero(parser->graph, x.parts[0]), EXPR_ONE);
    Value value = value_scalar(on, dimension_none, call->place);
    value.bare = x.bare;
    return value_checked(parser, OP_SIGN, x.parts[0], value);
}

/* x - p floor(x/p), which has the sign of p. */
static Value apply_mod(Parser *parser, const Call *call)
{
    Value x = call->arguments[0];
    Value period = call->arguments[1];
    need_scalar(parser, x, "an argument of mod");
    Expr turns = graph_unary(parser->graph, OP_FLOOR, value_divide(parser, x, period).parts[0]);
    Value whole = value_multiply(parser, period, value_scalar(turns, dimension_none, period.place));
    whole.bare = x.bare && period.bare;
    whole.angle = period.angle;
    if (period.bare)
        whole.dimension = x.dimension;
    return value_add(parser, x, value_negate(parser, whole));
}

static Value apply_hypot(Parser *parser, const Call *call)
{
    return value_length(parser, value_vector(parser, call->arguments, call->count, call->place),
                        call->place);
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
        !(variable.uses & (USES_COORDINATE | USES_RATE | USES_VAR)))
        refuse(parser, x.place,
               "diff takes a partial derivative by a coordinate or a rate, which '%s' is not; for "
               "a time derivative, write (%s)'",
               spell(parser, x.place), spell(parser, f.place));
    for (size_t i = 0; i < f.size; i++)
        if (graph_uses(parser->graph, f.parts[i], USES_MULTIPLIER | USES_ACCELERATION))
            refuse(parser, f.place, "a multiplier or an acceleration cannot be differentiated");
    Value slope = {.size = f.size,
                   .dimension = dimension_times(f.dimension, x.dimension, -1),
                   .has_unit = f.has_unit || x.has_unit,
                   .place = call->place};
    if (!parser->failed)
        calculus_partial(parser->graph, f.parts, f.size, x.parts[0], slope.parts);
    return slope;
}

static const Builtin functions[] = {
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
    {"erf", apply_pure, OP_ERF, 1, 1},
    {"cbrt", apply_cbrt, OP_CBRT, 1, 1},
    {"floor", apply_pure, OP_FLOOR, 1, 1},
    {"step", apply_step, OP_WHERE, 1, 1},
    {"mod", apply_mod, OP_FLOOR, 2, 2},
    {"hypot", apply_hypot, OP_SQRT, 2, VECTOR_MOST_PARTS},
    {"atan2", apply_comparing, OP_ATAN2, 2, 2},
    {"min", apply_comparing, OP_MIN, 2, MOST_ARGUMENTS},
    {"max", apply_comparing, OP_MAX, 2, MOST_ARGUMENTS},
    {"dot", apply_dot, OP_MUL, 2, 2},
    {"cross", apply_cross, OP_MUL, 2, 2},
    {"diff", apply_diff, OP_DIV, 2, 2},
};

const Builtin *find_builtin(const char *name)
{
    for (size_t i = 0; i < COUNT(functions); i++)
        if (strcasecmp(functions[i].name, name) == 0)
            return &functions[i];
    return NULL;
}

const char *builtin_name(size_t index)
{
    return index < COUNT(functions) ? functions[index].name : NULL;
}

void check_argument_count(Parser *parser, const Syntax *call)
{
    const Builtin *function = call->builtin;
    if (call->count >= function->least && call->count <= function->most)
        return;
    const char *wanted = function->most == 1   ? "one argument"
                         : function->most == 2 ? "two arguments"
                         : function->most == 3 ? "two or three arguments"
                                               : "two to eight arguments";
    advise_on_commas(parser, refuse(parser, call->place, "%s takes %s, not %zu", function->name,
                                    wanted, call->count));
}

Value elaborate_builtin(Parser *parser, const Syntax *syntax)
{
    Call call = {.function = syntax->builtin, .place = syntax->place};
    for (const Syntax *argument = syntax->first; argument; argument = argument->next)
        call.arguments[call.count++] = elaborate(parser, argument);
    return parser->failed ? value_number(parser, 0, call.place)
                          : call.function->apply(parser, &call);
}

/* What a name in an expression stands for. Whatever the user declared comes first, so that a new
 * function or constant never takes a name away from a model. */
#include <math.h>
#include <string.h>

#include "core/language/parser.h"

const Symbol *find_symbol(const Parser *parser, const char *name)
{
    if (parser->local && strcmp(parser->local->name, name) == 0)
        return parser->local;
    return parser->model ? scope_find(parser->model->scope, name) : NULL;
}

static size_t find_column(const Parser *parser, const char *name)
{
    for (size_t i = 0; i < parser->columns.count; i++)
        if (strcmp(parser->columns.names[i], name) == 0)
            return i;
    return NOT_FOUND;
}

static size_t rate_stem_length(const char *name)
{
    size_t length = strlen(name);
    return length > 4 && strcmp(name + length - 4, "_dot") == 0 ? length - 4 : 0;
}

const char *rate_stem(Parser *parser, const char *name)
{
    size_t length = rate_stem_length(name);
    return length ? scratch_string(parser, "%.*s", (int)length, name) : NULL;
}

static bool is_own_name(const Parser *parser, const char *name)
{
    return find_symbol(parser, name) || find_column(parser, name) != NOT_FOUND;
}

bool is_declared(Parser *parser, const char *name)
{
    const char *stem = rate_stem(parser, name);
    return is_own_name(parser, name) || (stem && is_own_name(parser, stem));
}

static Value column_value(Parser *parser, size_t column, SourceSpan place)
{
    size_t n = parser->columns.degrees;
    Expr variable = column == 0   ? graph_variable(parser->graph, VARIABLE_TIME, 0)
                    : column <= n ? graph_variable(parser->graph, VARIABLE_COORDINATE, column - 1)
                    : column <= 2 * n ? graph_variable(parser->graph, VARIABLE_RATE, column - 1 - n)
                                      : graph_variable(parser->graph, VARIABLE_COLUMN, column);
    return value_scalar(variable, (Dimension){0}, place);
}

static Value own_value(Parser *parser, const char *name, SourceSpan place)
{
    const Symbol *symbol = find_symbol(parser, name);
    size_t column = find_column(parser, name);
    bool is_no_column =
        !symbol || symbol->kind == SYMBOL_PARAMETER || symbol->kind == SYMBOL_DEFINITION;
    if (!symbol || (is_no_column && column != NOT_FOUND))
        return column_value(parser, column, place);

    Value value = symbol->value;
    value.place = place;
    for (size_t i = 0; !parser->building && i < value.size; i++) {
        /* A phrase has a graph of its own. */
        Formula formula = {0};
        need_memory(parser, formula_extract(&parser->model->graph, value.parts[i], &parser->scratch,
                                            &formula));
        value.parts[i] = formula_insert(&formula, parser->graph);
    }
    return value;
}

static Value parse_exponential(Parser *parser, const Token *e)
{
    Value exponent = parse_exponent(parser);
    const Token *next = parser->token;
    if (exponent.literal && !next->spaced && (next->kind == TOKEN_NAME || next->kind == '('))
        refuse(parser, next->place,
               "it is not clear where this exponent ends: put all of it in brackets, e^(...)");
    need_pure_number(parser, exponent, "an exponent");
    Expr power = graph_unary(parser->graph, OP_EXP, exponent.parts[0]);
    Value value = value_scalar(power, dimension_none, place_since(parser, e));
    return value_checked(parser, OP_EXP, exponent.parts[0], value);
}

/* np.sin and math.pi, as a Python programmer writes them. */
static bool is_python_module(const Token *name)
{
    static const char *const modules[] = {"math", "np", "numpy", "sp", "sympy"};
    for (size_t i = 0; i < COUNT(modules); i++)
        if (strcmp(name->text, modules[i]) == 0)
            return name[1].kind == '.' && name[2].kind == TOKEN_NAME;
    return false;
}

Value parse_name(Parser *parser)
{
    const Token *name = take(parser);
    if (strcmp(name->text, "t") == 0)
        return value_scalar(graph_variable(parser->graph, VARIABLE_TIME, 0), dimension_time,
                            name->place);
    if (is_own_name(parser, name->text))
        return own_value(parser, name->text, name->place);
    if (is_declared(parser, name->text)) {
        Value stem = own_value(parser, rate_stem(parser, name->text), name->place);
        return value_rate(parser, stem, name->place);
    }

    if (is_python_module(name)) {
        take(parser);
        name = take(parser);
    }
    if (is_function(name->text))
        return parse_call(parser, name);
    if (strcmp(name->text, "e") == 0 && take_if(parser, '^'))
        return parse_exponential(parser, name);
    bool degree = token_is_word(name, "deg");
    if (!degree && !token_is_word(name, "pi"))
        refuse_unknown_name(parser, name);
    Value constant = value_number(parser, degree ? M_PI / 180 : M_PI, name->place);
    constant.bare = !degree;
    constant.angle = constant.has_unit = degree;
    return constant;
}

/* What a name in an expression begins. Whatever the user declared comes first, so that a new
 * function or constant never takes a name away from a model. */
#include <string.h>

#include "core/language/syntax/syntax.h"

static Syntax *parse_exponential(Parser *parser, const Token *e)
{
    Syntax *power = syntax_new(parser, SYNTAX_EXPONENTIAL, e->place);
    syntax_add(power, parse_exponent(parser));
    const Token *next = parser->token;
    if (syntax_is_literal(power->first) && !next->spaced &&
        (next->kind == TOKEN_NAME || next->kind == '('))
        refuse(parser, next->place,
               "it is not clear where this exponent ends: put all of it in brackets, e^(...)");
    return power;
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

static void need_brackets(Parser *parser, const Token *name)
{
    const Token *next = parser->token;
    bool simple = next->kind == TOKEN_NAME || next->kind == TOKEN_NUMBER;
    if (next->kind != '(')
        refuse(parser, name->place, "%s needs brackets around its argument: write %s(%s)",
               name->text, spell(parser, place_since(parser, name)),
               simple ? spell(parser, next->place) : "...");
}

/* call = name ["^" number] "(" expression {"," expression} ")" */
static Syntax *parse_builtin(Parser *parser, const Token *name)
{
    Syntax *power = NULL;
    if (take_if(parser, '^')) {
        if (parser->token->kind != TOKEN_NUMBER)
            refuse(parser, name->place,
                   "this power of %s has two readings: write %s(x)^n for a power, or asin, acos or "
                   "atan for an inverse",
                   name->text, name->text);
        power = syntax_new(parser, SYNTAX_NUMBER, parser->token->place);
        power->number = take(parser)->number;
    }
    need_brackets(parser, name);
    Syntax *call = syntax_new(parser, SYNTAX_BUILTIN, name->place);
    call->builtin = find_builtin(name->text);
    parse_arguments(parser, call);
    if (!parser->failed)
        check_argument_count(parser, call);
    if (!power)
        return call;
    call = syntax_around(parser, SYNTAX_POWER, call);
    syntax_add(call, power);
    return call;
}

static Syntax *parse_own_call(Parser *parser, const Token *name, const Function *function)
{
    Syntax *call = syntax_named(parser, SYNTAX_CALL, name);
    if (!function) {
        refuse(parser, name->place,
               "%s uses itself, and a function cannot: for a series, write sum(... for i = 1 to n)",
               name->text);
        return call;
    }
    const char *heading = spell(parser, function->parameters->place);
    if (parser->token->kind != '(')
        refuse(parser, name->place, "%s is a function: give it its argument%s, as in %s",
               name->text, function->parameters->count > 1 ? "s" : "", heading);
    parse_arguments(parser, call);
    if (call->count != function->parameters->count)
        advise_on_commas(parser, refuse(parser, call->place, "%s takes %zu argument%s, not %zu",
                                        heading, function->parameters->count,
                                        function->parameters->count > 1 ? "s" : "", call->count));
    /* The body is gone through at every call; a huge count need only stay huge. */
    call->size += function->body->size < EXPANSION_LIMIT ? function->body->size : EXPANSION_LIMIT;
    return call;
}

/* series = "sum" "(" expression ranges ")" */
static Syntax *parse_series(Parser *parser, const Token *name)
{
    Syntax *series = syntax_new(parser, SYNTAX_SERIES, name->place);
    size_t outer = parser->locals.count;
    if (!take_if(parser, '(') || !claim_ranges(parser, false))
        refuse(parser, name->place, "a sum needs a range: write sum(x[i] for i = 1 to n)");
    syntax_add(series, parse_nested(parser, parse_expression));
    if (parser->token->kind == ',')
        refuse(parser, parser->token->place,
               "a sum has one term and no comma before its range: write sum(x[i] for i = 1 to n)");
    syntax_add(series, parse_ranges(parser));
    expect(parser, ')', "')'");
    parser->locals.count = outer;
    series->place = place_since(parser, name);
    return series;
}

/* choice = "if" "(" condition "," expression "," expression ")" */
static Syntax *parse_if(Parser *parser, const Token *name)
{
    static const char form[] = "a choice is written if(COMPARISON, A, B), as in if(x > 0, k x, 0)";
    Syntax *choice = syntax_new(parser, SYNTAX_IF, name->place);
    if (!take_if(parser, '('))
        refuse(parser, name->place, form);
    syntax_add(choice, parse_nested(parser, parse_condition));
    while (take_if(parser, ','))
        syntax_add(choice, parse_nested(parser, parse_expression));
    expect(parser, ')', "')'");
    choice->place = place_since(parser, name);
    if (choice->count != 3)
        advise_on_commas(parser, refuse(parser, choice->place, form));
    return choice;
}

/* Where x and x[1] both exist, a space sets a unit apart: x [m]. */
static bool at_index_of(Parser *parser, const Token *name)
{
    const Token *open = parser->token;
    return open->kind == '[' && !is_local(parser, name->text) &&
           find_announced(parser, array_key(parser, name->text)) &&
           (!open->spaced || !is_declared(parser, name->text));
}

static Syntax *parse_element(Parser *parser, const Token *name)
{
    Syntax *element = syntax_named(parser, SYNTAX_ELEMENT, name);
    parse_indices(parser, element, NULL);
    return element;
}

Syntax *parse_name(Parser *parser)
{
    const Token *name = take(parser);
    if (at_index_of(parser, name))
        return parse_element(parser, name);
    const Symbol *symbol = is_local(parser, name->text) ? NULL : find_announced(parser, name->text);
    if (symbol && symbol->kind == SYMBOL_FUNCTION)
        return parse_own_call(parser, name, symbol->function);
    if (strcmp(name->text, "t") == 0 && !(parser->in_function && is_local(parser, "t")))
        return syntax_new(parser, SYNTAX_TIME, name->place);
    if (is_declared(parser, name->text))
        return syntax_named(parser, SYNTAX_NAME, name);
    Token stem = {.text = rate_stem(parser, name->text), .place = name->place};
    if (stem.text && at_index_of(parser, &stem))
        return syntax_around(parser, SYNTAX_RATE, parse_element(parser, &stem));

    if (is_python_module(name)) {
        take(parser);
        name = take(parser);
    }
    if (find_builtin(name->text))
        return parse_builtin(parser, name);
    if (token_is_word(name, "sum"))
        return parse_series(parser, name);
    if (token_is_word(name, "if"))
        return parse_if(parser, name);
    if (strcmp(name->text, "e") == 0 && take_if(parser, '^'))
        return parse_exponential(parser, name);
    bool degree = token_is_word(name, "deg");
    if (!degree && !token_is_word(name, "pi"))
        refuse_unknown_name(parser, name);
    return syntax_new(parser, degree ? SYNTAX_DEGREE : SYNTAX_PI, name->place);
}

/* The grammar of expressions, from tight to loose. What has two readings is refused here. */
#include <math.h>
#include <string.h>

#include "core/language/syntax/syntax.h"

static Syntax *descend(Parser *parser, Syntax *(*parse)(Parser *parser))
{
    if (++parser->nesting > MODEL_NESTING_LIMIT)
        refuse(parser, parser->token->place, "this expression is nested past the limit of %d",
               MODEL_NESTING_LIMIT);
    Syntax *inside =
        parser->failed ? syntax_new(parser, SYNTAX_NUMBER, parser->token->place) : parse(parser);
    parser->nesting--;
    return inside;
}

static Syntax *parse_enclosed(Parser *parser, Syntax *(*parse)(Parser *parser), bool in_bars)
{
    bool outer = parser->in_bars;
    parser->in_bars = in_bars;
    Syntax *inside = descend(parser, parse);
    parser->in_bars = outer;
    return inside;
}

Syntax *parse_nested(Parser *parser, Syntax *(*parse)(Parser *parser))
{
    return parse_enclosed(parser, parse, false);
}

void parse_arguments(Parser *parser, Syntax *call)
{
    expect(parser, '(', "'('");
    do
        syntax_add(call, parse_nested(parser, parse_expression));
    while (take_if(parser, ','));
    if (parser->token->kind == '<' || parser->token->kind == '>')
        refuse(parser, parser->token->place,
               "a comparison is no number: write if(COMPARISON, A, B)");
    call->place = place_join(call->place, expect(parser, ')', "')'")->place);
}

/* group = "(" expression ["," expression ["," expression]] ")" */
static Syntax *parse_group(Parser *parser)
{
    Syntax *group = syntax_new(parser, SYNTAX_GROUP, parser->token->place);
    parse_arguments(parser, group);
    if (group->count > VECTOR_MOST_PARTS)
        advise_on_commas(parser, refuse(parser, group->place, "a vector has two or three parts"));
    return group;
}

/* primary = number | name | call | group | "|" expression "|" */
static Syntax *parse_primary(Parser *parser)
{
    const Token *first = parser->token;
    if (first->kind == TOKEN_NAME)
        return parse_name(parser);
    if (first->kind == '(')
        return parse_group(parser);
    if (take_if(parser, '|')) {
        Syntax *length =
            syntax_around(parser, SYNTAX_LENGTH, parse_enclosed(parser, parse_expression, true));
        if (!take_if(parser, '|'))
            refuse(parser, first->place, "this '|' is never closed: another '|' is missing");
        length->place = place_since(parser, first);
        return length;
    }
    if (first->kind == '[' && token_is_word(parser->lexer.tokens.items, "param") &&
        first[2].kind == ',')
        refuse(parser, first->place,
               "a list is given element by element, as in param m[1] = 2, m[2] = 5; for a vector, "
               "use ( and )");
    else if (first->kind == '[')
        refuse(parser, first->place,
               "square brackets hold the unit of what stands before them: to group, or for a "
               "vector, use ( and )");
    else if (!take_if(parser, TOKEN_NUMBER))
        refuse_token(parser, "a number, a name or '('");
    Syntax *number = syntax_new(parser, SYNTAX_NUMBER, first->place);
    number->number = first->number;
    return number;
}

/* After a declared name, "(t)" says nothing, and any other lone name or number looks like a call.
 */
static void parse_argument_of_name(Parser *parser, const Token *name, Syntax *value)
{
    const Token *open = parser->token;
    if (open->kind != '(' || open->spaced)
        return;
    const Token *inside = open + 1 + (open[1].kind == '-' && open[2].kind == TOKEN_NUMBER);
    if ((inside->kind != TOKEN_NAME && inside->kind != TOKEN_NUMBER) || inside[1].kind != ')')
        return;
    const Symbol *symbol = is_local(parser, name->text) ? NULL : find_announced(parser, name->text);
    const char *before = spell(parser, value->place);
    const char *argument = spell(parser, place_join(open[1].place, inside->place));
    value->place = place_join(value->place, inside[1].place);
    if (strcmp(argument, "t") == 0 && (!symbol || symbol->kind != SYMBOL_PARAMETER))
        parser->token = inside + 2;
    else
        refuse(parser, value->place,
               "%s is not a function, so '%s(%s)' has two readings: write %s*%s for the product, "
               "or %s alone for its value",
               before, before, argument, before, argument, before);
}

/* postfix = primary {"'" | "." ("x" | "y" | "z")} */
Syntax *parse_postfix(Parser *parser)
{
    const Token *first = parser->token;
    Syntax *value = parse_primary(parser);
    bool named = !parser->failed && (value->kind == SYNTAX_NAME || value->kind == SYNTAX_ELEMENT);
    for (;;) {
        if (named)
            parse_argument_of_name(parser, first, value);
        if (take_if(parser, '.')) {
            Syntax *part =
                syntax_named(parser, SYNTAX_PART, expect(parser, TOKEN_NAME, "x, y or z"));
            syntax_add(part, value);
            value = part;
        } else if (take_if(parser, '\'')) {
            if (parser->token[-1].spaced && parser->token->kind == TOKEN_NAME &&
                !parser->token->spaced)
                refuse(parser, parser->token[-1].place,
                       "a text goes in double quotes, \"like this\"; a single one is a rate");
            value = syntax_around(parser, SYNTAX_RATE, value);
        } else {
            return value;
        }
        value->place = place_since(parser, first);
    }
}

static Syntax *parse_signed(Parser *parser);

/* x^1/2 is hardly meant as x/2, and x^3/2 may not be meant as (x^3)/2. */
static void check_fraction_after(Parser *parser, const char *base, const Syntax *exponent)
{
    const Token *slash = parser->token;
    if (!syntax_is_literal(exponent) || slash[1].kind != TOKEN_NUMBER)
        return;
    double power = slash[-1].number;
    SourceSpan place = place_join(exponent->place, slash[1].place);
    const char *above = spell(parser, exponent->place);
    const char *below = spell(parser, slash[1].place);
    if (power == 1)
        refuse(parser, place, "'%s^%s/%s' has two readings: write %s^(%s/%s) or (%s^%s)/%s", base,
               above, below, base, above, below, base, above, below);
    else if (slash[1].number == 2 && fmod(power, 2) == 1 && !slash->spaced)
        warn_at(parser, place, "this is read as (%s^%s)/2: for the other reading write %s^(%s/2)",
                base, above, base, above);
}

Syntax *parse_exponent(Parser *parser)
{
    return descend(parser, parse_signed);
}

/* power = postfix ["^" signed] */
static Syntax *parse_power(Parser *parser)
{
    Syntax *base = parse_postfix(parser);
    if (!take_if(parser, '^'))
        return base;
    Syntax *exponent = parse_exponent(parser);
    if (parser->token->kind == '/')
        check_fraction_after(parser, spell(parser, base->place), exponent);
    Syntax *power = syntax_around(parser, SYNTAX_POWER, base);
    syntax_add(power, exponent);
    return power;
}

/* signed = {"+" | "-"} power */
static Syntax *parse_signed(Parser *parser)
{
    const Token *first = parser->token;
    if (first->kind != '-' && first->kind != '+')
        return parse_power(parser);
    Syntax *result = syntax_new(parser, SYNTAX_SIGNED, first->place);
    result->number = 1;
    while (parser->token->kind == '-' || parser->token->kind == '+')
        result->number *= take(parser)->kind == '-' ? -1 : 1;
    syntax_add(result, parse_power(parser));
    return result;
}

static bool at_factor(Parser *parser)
{
    const Token *token = parser->token;
    if (token->kind == TOKEN_NAME)
        return !is_free_word(parser, token, "and") && !is_free_word(parser, token, "or");
    return token->kind == TOKEN_NUMBER || token->kind == '(' ||
           (token->kind == '|' && !parser->in_bars);
}

static void check_number_beside(Parser *parser)
{
    const Token *number = parser->token;
    if (number->kind != TOKEN_NUMBER)
        return;
    const char *before = spell(parser, number[-1].place);
    const char *digits = spell(parser, number->place);
    bool after_unit = number[-1].kind == ']' && !number[-1].ends_index;
    if (number[-1].kind == TOKEN_NUMBER || after_unit)
        refuse(parser, place_join(number[-1].place, number->place),
               "two numbers stand side by side: write one number without a gap (%s%s), or put * "
               "between them",
               after_unit ? "10" : before, after_unit ? "000" : digits);
    else if (!number->spaced)
        refuse(parser, number->place,
               "a number that touches what is before it has two readings: write ^%s for a power, "
               "or *%s for a product",
               digits, digits);
}

/* What a product has ended with so far. */
typedef struct {
    const Syntax *divisor; /* NULL unless that is a quotient */
    SourceSpan dividend;
    bool number; /* a number, or a fraction of two */
} Tail;

static Syntax *parse_juxtaposed(Parser *parser, Tail tail)
{
    const Token *first = parser->token;
    check_number_beside(parser);
    Syntax *factor = parse_power(parser);
    bool bracket = first->kind == '(' || first->kind == '|' || factor->kind == SYNTAX_SERIES;
    if (tail.divisor &&
        !(first->spaced && (tail.number || (syntax_is_literal(tail.divisor) && bracket)))) {
        const char *above = spell(parser, tail.dividend);
        const char *below = spell(parser, tail.divisor->place);
        const char *next = spell(parser, factor->place);
        SourceSpan place = place_join(tail.dividend, factor->place);
        refuse(parser, place, "'%s' has two readings: write %s/(%s %s) or (%s/%s) %s",
               spell(parser, place), above, below, next, above, below, next);
    }
    return factor;
}

/* product = signed {("*" | "/" | "·" | "×") signed | power | unit} */
static Syntax *parse_product(Parser *parser)
{
    Syntax *first = parse_signed(parser);
    Syntax *product = NULL;
    Tail tail = {.number = syntax_is_literal(first)};
    for (;;) {
        int mark = parser->token->kind;
        bool marked = mark == '*' || mark == '/' || mark == TOKEN_DOT || mark == TOKEN_CROSS;
        if (!marked && !at_unit(parser) && !at_factor(parser))
            return product ? product : first;
        if (!product)
            product = syntax_around(parser, SYNTAX_PRODUCT, first);
        Syntax *factor = at_unit(parser)          ? parse_unit(parser, tail.number)
                         : marked && take(parser) ? parse_signed(parser)
                                                  : parse_juxtaposed(parser, tail);
        factor->mark = marked ? mark : 0;
        bool number = syntax_is_literal(factor);
        tail = mark == '/' ? (Tail){factor, product->place, number && tail.number && !tail.divisor}
                           : (Tail){.number = number};
        syntax_add(product, factor);
    }
}

/* 0.29 +- 0.01 */
static void check_error_bar(Parser *parser)
{
    const Token *plus = parser->token;
    if (plus->kind == '+' && plus[1].kind == '-' && !plus[1].spaced &&
        plus[2].kind == TOKEN_NUMBER && (plus[-1].kind == TOKEN_NUMBER || plus[-1].kind == ']') &&
        plus->spaced == plus[2].spaced)
        warn_at(parser, place_join(plus->place, plus[2].place),
                "this subtracts %s: a value has no error bar, so leave it out",
                spell(parser, plus[2].place));
}

/* expression = product {("+" | "-") product} */
Syntax *parse_expression(Parser *parser)
{
    Syntax *first = parse_product(parser);
    if (parser->token->kind != '+' && parser->token->kind != '-')
        return first;
    Syntax *sum = syntax_around(parser, SYNTAX_SUM, first);
    while (parser->token->kind == '+' || parser->token->kind == '-') {
        check_error_bar(parser);
        int mark = take(parser)->kind;
        Syntax *term = parse_product(parser);
        term->mark = mark;
        syntax_add(sum, term);
    }
    return sum;
}

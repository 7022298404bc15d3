/* The grammar of expressions, from tight to loose. What has two readings is refused here. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "core/language/parser.h"

static bool descend(Parser *parser)
{
    if (++parser->nesting > MODEL_NESTING_LIMIT)
        refuse(parser, parser->token->place, "this expression is nested past the limit of %d",
               MODEL_NESTING_LIMIT);
    return !parser->failed;
}

static Value parse_nested(Parser *parser, bool in_bars)
{
    bool outer = parser->in_bars;
    parser->in_bars = in_bars;
    Value value =
        descend(parser) ? parse_expression(parser) : value_number(parser, 0, parser->token->place);
    parser->nesting--;
    parser->in_bars = outer;
    return value;
}

size_t parse_arguments(Parser *parser, Value *values, size_t room)
{
    size_t count = 0;
    expect(parser, '(', "'('");
    do {
        Value value = parse_nested(parser, false);
        if (count < room)
            values[count] = value;
        count++;
    } while (take_if(parser, ','));
    expect(parser, ')', "')'");
    return count;
}

/* group = "(" expression ["," expression ["," expression]] ")" */
static Value parse_group(Parser *parser)
{
    const Token *first = parser->token;
    Value parts[3];
    size_t count = parse_arguments(parser, parts, COUNT(parts));
    SourceSpan place = place_since(parser, first);
    if (count > COUNT(parts)) {
        advise_on_commas(parser, refuse(parser, place, "a vector has two or three parts"));
        return parts[0];
    }
    if (count > 1)
        return value_vector(parser, parts, count, place);
    parts[0].place = place;
    parts[0].literal = false;
    return parts[0];
}

/* primary = number | name | call | group | "|" expression "|" */
static Value parse_primary(Parser *parser)
{
    const Token *first = parser->token;
    if (first->kind == TOKEN_NAME)
        return parse_name(parser);
    if (first->kind == '(')
        return parse_group(parser);
    if (take_if(parser, '|')) {
        Value inside = parse_nested(parser, true);
        if (!take_if(parser, '|'))
            refuse(parser, first->place, "this '|' is never closed: another '|' is missing");
        return value_length(parser, inside, place_since(parser, first));
    }
    if (first->kind == '[')
        refuse(parser, first->place,
               "square brackets hold the unit of what stands before them: to group, or for a "
               "vector, use ( and )");
    else if (!take_if(parser, TOKEN_NUMBER))
        refuse_token(parser, "a number, a name or '('");
    Value number = value_number(parser, first->number, first->place);
    number.literal = true;
    return number;
}

static Value parse_component(Parser *parser, Value vector)
{
    const Token *axis = expect(parser, TOKEN_NAME, "x, y or z");
    size_t index = strlen(axis->text) == 1 ? (size_t)(axis->text[0] - 'x') : NOT_FOUND;
    vector.place = place_join(vector.place, axis->place);
    if (vector.size == 1)
        refuse(parser, vector.place, "only a vector has parts: to multiply, use * or a space");
    else if (index >= vector.size)
        refuse(parser, vector.place, "this vector's parts are %s",
               vector.size == 2 ? ".x and .y" : ".x, .y and .z");
    else
        vector.parts[0] = vector.parts[index];
    vector.size = 1;
    return vector;
}

/* After a declared name, "(t)" says nothing, and any other lone name or number looks like a call.
 */
static void parse_argument_of_name(Parser *parser, const Token *name, Value *value)
{
    const Token *open = parser->token;
    if (open->kind != '(' || open->spaced)
        return;
    const Token *inside = open + 1 + (open[1].kind == '-' && open[2].kind == TOKEN_NUMBER);
    if ((inside->kind != TOKEN_NAME && inside->kind != TOKEN_NUMBER) || inside[1].kind != ')')
        return;
    const Symbol *symbol = find_symbol(parser, name->text);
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
static Value parse_postfix(Parser *parser)
{
    const Token *first = parser->token;
    Value value = parse_primary(parser);
    bool named = !parser->failed && parser->token == first + 1 && first->kind == TOKEN_NAME &&
                 is_declared(parser, first->text);
    for (;;) {
        if (named)
            parse_argument_of_name(parser, first, &value);
        if (take_if(parser, '.')) {
            value = parse_component(parser, value);
        } else if (take_if(parser, '\'')) {
            if (parser->token[-1].spaced && parser->token->kind == TOKEN_NAME &&
                !parser->token->spaced)
                refuse(parser, parser->token[-1].place,
                       "a text goes in double quotes, \"like this\"; a single one is a rate");
            const Symbol *symbol = named ? find_symbol(parser, first->text) : NULL;
            if (symbol && symbol->kind == SYMBOL_PARAMETER)
                warn_at(parser, place_since(parser, first),
                        "%s' is 0, since %s is a parameter: if it moves, declare it with coord",
                        first->text, first->text);
            value = value_rate(parser, value, place_since(parser, first));
        } else {
            return value;
        }
    }
}

static Value parse_signed(Parser *parser);

/* x^1/2 is hardly meant as x/2, and x^3/2 may not be meant as (x^3)/2. */
static void check_fraction_after(Parser *parser, const char *base, Value exponent)
{
    const Token *slash = parser->token;
    if (!exponent.literal || slash->kind != '/' || slash[1].kind != TOKEN_NUMBER)
        return;
    double power = fabs(parser->graph->nodes[exponent.parts[0]].number);
    SourceSpan place = place_join(exponent.place, slash[1].place);
    const char *above = spell(parser, exponent.place);
    const char *below = spell(parser, slash[1].place);
    if (power == 1)
        refuse(parser, place, "'%s^%s/%s' has two readings: write %s^(%s/%s) or (%s^%s)/%s", base,
               above, below, base, above, below, base, above, below);
    else if (slash[1].number == 2 && fmod(power, 2) == 1 && !slash->spaced)
        warn_at(parser, place, "this is read as (%s^%s)/2: for the other reading write %s^(%s/2)",
                base, above, base, above);
}

Value parse_exponent(Parser *parser)
{
    Value exponent =
        descend(parser) ? parse_signed(parser) : value_number(parser, 0, parser->token->place);
    parser->nesting--;
    return exponent;
}

/* power = postfix ["^" signed] */
static Value parse_power(Parser *parser)
{
    Value base = parse_postfix(parser);
    if (!take_if(parser, '^'))
        return base;
    Value exponent = parse_exponent(parser);
    if (parser->token->kind == '/')
        check_fraction_after(parser, spell(parser, base.place), exponent);
    return value_power(parser, base, exponent);
}

/* signed = {"+" | "-"} power */
static Value parse_signed(Parser *parser)
{
    const Token *first = parser->token;
    bool negative = false;
    while (parser->token->kind == '-' || parser->token->kind == '+')
        negative ^= take(parser)->kind == '-';
    Value value = parse_power(parser);
    value.place = place_join(first->place, value.place);
    return negative ? value_negate(parser, value) : value;
}

static bool at_factor(const Parser *parser)
{
    int kind = parser->token->kind;
    return kind == TOKEN_NUMBER || kind == TOKEN_NAME || kind == '(' ||
           (kind == '|' && !parser->in_bars);
}

static void check_number_beside(Parser *parser)
{
    const Token *number = parser->token;
    if (number->kind != TOKEN_NUMBER)
        return;
    const char *before = spell(parser, number[-1].place);
    const char *digits = spell(parser, number->place);
    if (number[-1].kind == TOKEN_NUMBER || number[-1].kind == ']')
        refuse(parser, place_join(number[-1].place, number->place),
               "two numbers stand side by side: write one number without a gap (%s%s), or put * "
               "between them",
               number[-1].kind == ']' ? "10" : before, number[-1].kind == ']' ? "000" : digits);
    else if (!number->spaced)
        refuse(parser, number->place,
               "a number that touches what is before it has two readings: write ^%s for a power, "
               "or *%s for a product",
               digits, digits);
}

/* What a product has ended with so far. */
typedef struct {
    Value divisor;
    SourceSpan dividend;
    bool divided; /* by `divisor` */
    bool number;  /* a number, or a fraction of two */
} Tail;

static Value parse_juxtaposed(Parser *parser, Tail tail)
{
    const Token *first = parser->token;
    check_number_beside(parser);
    Value factor = parse_power(parser);
    bool bracket = first->kind == '(' || first->kind == '|';
    bool plain = first->spaced && (tail.number || (tail.divisor.literal && bracket));
    if (tail.divided && !plain) {
        const char *above = spell(parser, tail.dividend);
        const char *below = spell(parser, tail.divisor.place);
        const char *next = spell(parser, factor.place);
        SourceSpan place = place_join(tail.dividend, factor.place);
        refuse(parser, place, "'%s' has two readings: write %s/(%s %s) or (%s/%s) %s",
               spell(parser, place), above, below, next, above, below, next);
    }
    return factor;
}

static Value multiply(Parser *parser, int mark, Value a, Value b)
{
    bool vectors = a.size > 1 && b.size > 1;
    if (vectors && mark == TOKEN_DOT)
        return value_dot(parser, a, b, place_join(a.place, b.place));
    if (vectors && mark == TOKEN_CROSS)
        return value_cross(parser, a, b, place_join(a.place, b.place));
    return value_multiply(parser, a, b);
}

/* product = signed {("*" | "/" | "·" | "×") signed | power | unit} */
static Value parse_product(Parser *parser)
{
    Value product = parse_signed(parser);
    Tail tail = {.number = product.literal};
    for (;;) {
        int mark = parser->token->kind;
        if (at_unit(parser)) {
            product = parse_unit(parser, product, tail.number);
            tail = (Tail){0};
        } else if (take_if(parser, '/')) {
            Value divisor = parse_signed(parser);
            bool fraction = tail.number && !tail.divided && divisor.literal;
            tail = (Tail){divisor, product.place, true, fraction};
            product = value_divide(parser, product, divisor);
        } else {
            bool marked = (mark == '*' || mark == TOKEN_DOT || mark == TOKEN_CROSS) && take(parser);
            if (!marked && !at_factor(parser))
                return product;
            Value factor = marked ? parse_signed(parser) : parse_juxtaposed(parser, tail);
            product = multiply(parser, mark, product, factor);
            tail = (Tail){.number = factor.literal};
        }
    }
}

/* expression = product {("+" | "-") product} */
Value parse_expression(Parser *parser)
{
    Value sum = parse_product(parser);
    while (parser->token->kind == '+' || parser->token->kind == '-') {
        bool minus = take(parser)->kind == '-';
        Value term = parse_product(parser);
        parser->added_bare_number |= parser->nesting == 0 && sum.bare != term.bare;
        sum = value_add(parser, sum, minus ? value_negate(parser, term) : term);
    }
    return sum;
}

Value parse_scalar(Parser *parser, const char *what)
{
    Value value = parse_expression(parser);
    need_scalar(parser, value, what);
    return value;
}

static bool at_inequality(const Parser *parser)
{
    int kind = parser->token->kind;
    return kind == '<' || kind == '>' || kind == TOKEN_AT_MOST || kind == TOKEN_AT_LEAST ||
           kind == TOKEN_NOT_EQUAL;
}

/* comparison = expression inequality expression {inequality expression} */
Comparison parse_comparison(Parser *parser)
{
    const Token *first = parser->token;
    Graph *graph = parser->graph;
    Value left = parse_scalar(parser, "each side of a comparison");
    if (parser->token->kind == '=')
        refuse(parser, parser->token->place, "an exact equality would be missed: use < or >");
    else if (!at_inequality(parser))
        refuse_token(parser, "<, >, <= or >=");

    Comparison comparison = {.why = ""};
    for (bool is_first = true; at_inequality(parser); is_first = false) {
        int kind = take(parser)->kind;
        Value right = parse_scalar(parser, "each side of a comparison");
        if (!left.bare && !right.bare)
            need_agreement(parser, left, right);
        Expr margin = graph_sub(graph, left.parts[0], right.parts[0]);
        if (kind == '<' || kind == TOKEN_AT_MOST)
            margin = graph_neg(graph, margin);
        if (kind == TOKEN_NOT_EQUAL)
            margin = graph_unary(graph, OP_ABS, margin);
        /* The least normal number changes a margin of 0 and, in effect, no other. */
        if (kind == TOKEN_AT_MOST || kind == TOKEN_AT_LEAST)
            margin = graph_intern(
                graph, (Node){.op = OP_ADD, .a = margin, .b = graph_number(graph, DBL_MIN)});
        comparison.margin =
            is_first ? margin : graph_binary(graph, OP_MIN, comparison.margin, margin);
        left = right;
    }
    comparison.place = place_since(parser, first);
    comparison.text = keep(parser, spell(parser, comparison.place));
    return comparison;
}

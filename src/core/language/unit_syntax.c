/* Units as they are written: 9.81 [m/s^2], 30 deg. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/language/parser.h"

static Scale scale_times(Scale a, Scale b, double power)
{
    return (Scale){a.times * pow(power < 0 ? b.over : b.times, fabs(power)),
                   a.over * pow(power < 0 ? b.times : b.over, fabs(power)),
                   dimension_times(a.dimension, b.dimension, power), false};
}

static Scale parse_unit_product(Parser *parser);

static void refuse_unit_name(Parser *parser, const Token *name)
{
    Scale ignored;
    const char *word = name->text;
    Error *error = refuse(parser, name->place, "unknown unit '%s'", word);
    static const char *const usual[] = {"kg", "m", "cm", "km", "s",   "N",
                                        "J",  "W", "Pa", "Hz", "rad", "deg"};
    for (size_t i = 0; i < COUNT(usual); i++)
        if (strcasecmp(word, usual[i]) == 0) {
            error_append(error, "; did you mean '%s'?", usual[i]);
            return;
        }
    for (int cut = 1; cut < 4 && word[cut - 1] && word[cut]; cut++)
        if (unit_find(scratch_string(parser, "%.*s", cut, word), &ignored) &&
            unit_find(word + cut, &ignored)) {
            error_append(error, "; did you mean '%.*s %s'?", cut, word, word + cut);
            return;
        }
    error_append(error, ": known are m g s rad N J W Pa Hz C A V T, with the prefixes "
                        "G M k c m u, and deg, min, h, rpm and 1");
}

/* unit factor = (name | "1" | "(" unit product ")") ["^" ["-"] number] */
static Scale parse_unit_factor(Parser *parser)
{
    const Token *first = parser->token;
    Scale scale = {1, 1, dimension_none, false};
    if (take_if(parser, '(')) {
        scale = parse_unit_product(parser);
        expect(parser, ')', "')'");
    } else if (take_if(parser, TOKEN_DEGREE)) {
        unit_find("deg", &scale);
    } else if (take_if(parser, TOKEN_NAME)) {
        if (!unit_find(first->text, &scale))
            refuse_unit_name(parser, first);
    } else if (first->number != 1 || !take_if(parser, TOKEN_NUMBER)) {
        refuse_token(parser, "a unit");
    }
    if (!take_if(parser, '^'))
        return scale;
    bool bracketed = take_if(parser, '(');
    double power = take_if(parser, '-') ? -1 : 1;
    power *= expect(parser, TOKEN_NUMBER, "a power")->number;
    if (bracketed && take_if(parser, '/'))
        power /= expect(parser, TOKEN_NUMBER, "a number")->number;
    if (bracketed)
        expect(parser, ')', "')'");
    return scale_times((Scale){1, 1, dimension_none, false}, scale, power);
}

/* unit product = unit factor {["*" | "·" | "/"] unit factor} */
static Scale parse_unit_product(Parser *parser)
{
    Scale scale = parse_unit_factor(parser);
    bool divided = false;
    while (parser->token->kind != ']' && parser->token->kind != ')' && !parser->failed) {
        bool dividing = take_if(parser, '/');
        if (divided && !dividing)
            refuse(parser, parser->token->place,
                   "a unit after a '/' has two readings: write [kg/(m s)] or [kg s/m]");
        if (!dividing && !take_if(parser, '*') && !take_if(parser, TOKEN_DOT))
            take_if(parser, '.');
        divided = dividing;
        scale = scale_times(scale, parse_unit_factor(parser), dividing ? -1 : 1);
    }
    return scale;
}

/* Refuses square brackets that hold mathematics, which may even pass for a unit: m [g h]. */
static void check_not_grouping(Parser *parser, const Token *open, Value product)
{
    size_t names = 0;
    size_t declared = 0;
    bool mathematics = false;
    bool divides = false;
    bool gram_or_hour = false;
    for (const Token *token = open + 1; token->kind != ']'; token++) {
        Scale ignored;
        bool power_sign = token[-1].kind == '^' || token[-1].kind == '(';
        divides |= token->kind == '/';
        mathematics |= strchr("+',|[", token->kind < TOKEN_END ? token->kind : ' ') ||
                       (token->kind == '-' && !power_sign);
        if (token->kind != TOKEN_NAME)
            continue;
        bool own = is_declared(parser, token->text);
        names++;
        declared += own;
        gram_or_hour |= strcmp(token->text, "g") == 0 || strcmp(token->text, "h") == 0;
        mathematics |= !unit_find(token->text, &ignored) &&
                       (own || is_function(token->text) || strcmp(token->text, "t") == 0);
    }
    bool all_declared = names > 0 && declared == names;
    if (mathematics || (all_declared && names > 1 && gram_or_hour && !divides))
        refuse(parser, open->place, "square brackets hold a unit: to group, use ( and )");
    else if (all_declared && !product.bare && !product.has_unit)
        warn_at(
            parser, open->place,
            "this is read as a unit, though its letters are also your names: to group, use ( and "
            ")");
}

static const char *spell_unit(Parser *parser, const Token *first, const Token *end)
{
    Text name = {0};
    for (const Token *token = first; token < end; token++) {
        bool word = token->kind == TOKEN_NAME || token->kind == TOKEN_DEGREE;
        if (word && token > first && token[-1].kind != '/' && token[-1].kind != '(')
            text_add(&name, " ");
        if (word)
            text_add(&name, token->kind == TOKEN_NAME ? token->text : "deg");
        else if (token->kind == TOKEN_NUMBER)
            text_add_number(&name, token->number);
        else if (token->kind < TOKEN_END && token->kind != '*' && token->kind != '.')
            text_add_character(&name, (uint32_t)token->kind);
    }
    const char *kept = keep(parser, strcmp(text_string(&name), "1") ? text_string(&name) : "");
    text_destroy(&name);
    return kept;
}

bool at_unit(Parser *parser)
{
    const Token *token = parser->token;
    return token->kind == '[' || token->kind == TOKEN_DEGREE ||
           (token_is_word(token, "deg") && !is_declared(parser, token->text));
}

Value parse_unit(Parser *parser, Value product, bool ends_in_number)
{
    const Token *first = take(parser);
    Scale scale;
    const char *name = "deg";
    unit_find(name, &scale);
    if (first->kind == '[') {
        check_not_grouping(parser, first, product);
        scale = parse_unit_product(parser);
        name = spell_unit(parser, first + 1, parser->token);
        expect(parser, ']', "']'");
    }
    SourceSpan place = place_since(parser, first);
    if (product.has_unit && !ends_in_number)
        refuse(parser, place,
               "'%s' has a unit already: leave this one out, or put it in round brackets with its "
               "own number",
               spell(parser, product.place));
    if (!isnormal(scale.times / scale.over))
        refuse(parser, place, "this unit is too large or too small");

    Value value = value_multiply(parser, product, value_number(parser, scale.times, place));
    value = value_divide(parser, value, value_number(parser, scale.over, place));
    if (product.has_unit) {
        value.dimension = dimension_times(product.dimension, scale.dimension, 1);
    } else {
        value.dimension = scale.dimension;
        value.unit = (Unit){name, scale.times / scale.over};
    }
    value.angle = scale.angle && !product.has_unit;
    value.has_unit = true;
    value.bare = false;
    parser->has_units |= scale.dimension.given;
    return value;
}

const char *unit_names_ahead(Parser *parser, SourceSpan *place)
{
    const Token *number = parser->token;
    const Token *token = number + (number->kind == '-' || number->kind == '+');
    if (token->kind != TOKEN_NUMBER)
        return NULL;
    token += token[1].kind == '/' && token[2].kind == TOKEN_NUMBER ? 3 : 1;
    const Token *first = token;
    if (first->kind != TOKEN_NAME && first->kind != TOKEN_DEGREE)
        return NULL;
    bool all_declared = true;
    for (; token->kind != TOKEN_END && token->kind != ',' && token->kind != TOKEN_STRING; token++) {
        Scale ignored;
        bool power = token->kind == '^' || ((token->kind == '-' || token->kind == TOKEN_NUMBER) &&
                                            (token[-1].kind == '^' || token[-1].kind == '-'));
        if (token->kind == TOKEN_NAME ? !unit_find(token->text, &ignored)
                                      : !power && token->kind != '/' && token != first)
            return NULL;
        all_declared &= token->kind != TOKEN_NAME || is_declared(parser, token->text);
    }
    if (token == first + 1 && (first->kind == TOKEN_DEGREE || strcmp(first->text, "deg") == 0))
        return NULL;

    *place = place_join(number->place, token[-1].place);
    const char *digits = spell(parser, place_join(number->place, first[-1].place));
    const char *names = spell(parser, place_join(first->place, token[-1].place));
    if (!all_declared)
        return scratch_string(parser, "a unit goes in square brackets: write %s [%s]", digits,
                              names);
    return scratch_string(
        parser, "'%s' has two readings: write %s [%s] for the unit, or %s*%s for the product",
        spell(parser, *place), digits, names, digits, names);
}

/* Units as they are written: 9.81 [m/s^2], 30 deg. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/language/syntax/syntax.h"

static Scale scale_times(Scale a, Scale b, double power)
{
    return (Scale){a.times * pow(power < 0 ? b.over : b.times, fabs(power)),
                   a.over * pow(power < 0 ? b.times : b.over, fabs(power)),
                   dimension_times(a.dimension, b.dimension, power), false, false};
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
    error_append(error, ": known are m g s rad N J W Pa Hz C A V T eV, with the prefixes "
                        "G M k c m u n p, and deg, min, h, day, yr, AU, ft, in, mph, rpm and 1");
}

/* unit factor = (name | "1" | "(" unit product ")") ["^" ["-"] number] */
static Scale parse_unit_factor(Parser *parser)
{
    const Token *first = parser->token;
    Scale scale = {.times = 1, .over = 1, .dimension = dimension_none};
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
    return scale_times((Scale){.times = 1, .over = 1, .dimension = dimension_none}, scale, power);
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

/* Refuses square brackets that hold mathematics, which may even pass for a unit: m [g h]. Returns
 * whether all of their names are also the model's. */
static bool check_not_grouping(Parser *parser, const Token *open)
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
                       (own || find_builtin(token->text) || strcmp(token->text, "t") == 0);
    }
    bool all_declared = names > 0 && declared == names;
    if (mathematics || (all_declared && names > 1 && gram_or_hour && !divides))
        refuse(parser, open->place, "square brackets hold a unit: to group, use ( and )");
    return all_declared;
}

/* Refuses x[i] and x[2] where x has no index. */
static void check_not_index(Parser *parser, const Token *open)
{
    const Token *name = open - 1;
    if (open->spaced || open == parser->lexer.tokens.items || name->kind != TOKEN_NAME)
        return;
    if (token_is_word(parser->lexer.tokens.items, "coord") && !is_declared(parser, name->text) &&
        open->reach == 2 && is_declared(parser, open[1].text) &&
        !unit_find(open[1].text, &(Scale){0}))
        refuse(parser, open->place, "for %s coordinates, write %s[1..%s]", open[1].text, name->text,
               open[1].text);
    bool is_index = open[1].kind == TOKEN_NUMBER && open[1].number != 1;
    for (const Token *token = open + 1; token < open + open->reach; token++) {
        Scale ignored;
        /* A curve's variable is often s. */
        is_index |= token->kind == TOKEN_NAME && is_local(parser, token->text) &&
                    !(parser->in_drawing && unit_find(token->text, &ignored));
    }
    if (is_index)
        refuse(parser, place_join(name->place, open[open->reach].place),
               "%s was not declared with an index: leave the brackets out, or declare it as in "
               "param %s[i] = 1 for i = 1 to n",
               name->text, name->text);
    else if (open[1].kind == TOKEN_NUMBER && open->reach == 2)
        warn_at(parser, open->place,
                "this is read as the unit 1, since %s was not declared with an index; coord %s[1] "
                "= 0 would give it one",
                name->text, name->text);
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

Syntax *parse_unit(Parser *parser, bool after_number)
{
    const Token *first = take(parser);
    WrittenUnit unit = {.after_number = after_number};
    Syntax *syntax = syntax_new(parser, SYNTAX_UNIT, first->place);
    syntax->text = "deg";
    unit_find(syntax->text, &unit.scale);
    if (first->kind == '[') {
        check_not_index(parser, first);
        unit.spells_own_names = check_not_grouping(parser, first);
        unit.scale = parse_unit_product(parser);
        syntax->text = spell_unit(parser, first + 1, parser->token);
        expect(parser, ']', "']'");
    }
    syntax->place = place_since(parser, first);
    if (!isnormal(unit.scale.times / unit.scale.over))
        refuse(parser, syntax->place, "this unit is too large or too small");
    WrittenUnit *kept = syntax_alloc(parser, sizeof unit);
    if (kept)
        *kept = unit;
    syntax->unit = kept;
    return syntax;
}

static bool is_unit_name(Parser *parser, const Token *token)
{
    Scale scale;
    return unit_find(token->text, &scale) && !is_local(parser, token->text) &&
           !(scale.yields && is_declared(parser, token->text));
}

UnitNames unit_names_ahead(Parser *parser)
{
    const Token *number = parser->token;
    const Token *token = number + (number->kind == '-' || number->kind == '+');
    UnitNames found = {0};
    if (token->kind != TOKEN_NUMBER)
        return found;
    token += token[1].kind == '/' && token[2].kind == TOKEN_NUMBER ? 3 : 1;
    const Token *first = token;
    if (first->kind != TOKEN_NAME && first->kind != TOKEN_DEGREE)
        return found;
    bool all_declared = true;
    bool any_declared = false;
    for (; token->kind != TOKEN_END && token->kind != ',' && token->kind != TOKEN_STRING &&
           token->kind != TOKEN_KEYWORD;
         token++) {
        bool power = token->kind == '^' || ((token->kind == '-' || token->kind == TOKEN_NUMBER) &&
                                            (token[-1].kind == '^' || token[-1].kind == '-'));
        if (token->kind == TOKEN_NAME ? !is_unit_name(parser, token)
                                      : !power && token->kind != '/' && token != first)
            return found;
        bool declared = token->kind == TOKEN_NAME && is_declared(parser, token->text);
        all_declared &= token->kind != TOKEN_NAME || declared;
        any_declared |= declared;
    }
    if (token == first + 1 && (first->kind == TOKEN_DEGREE || strcmp(first->text, "deg") == 0))
        return found;

    found.place = place_join(number->place, token[-1].place);
    const char *digits = spell(parser, place_join(number->place, first[-1].place));
    const char *names = spell(parser, place_join(first->place, token[-1].place));
    const char *bracketed = scratch_string(parser, "%s [%s]", digits, names);
    found.bracketed = any_declared ? NULL : bracketed;
    found.advice =
        all_declared
            ? scratch_string(
                  parser, "'%s' has two readings: write %s for the unit, or %s*%s for the product",
                  spell(parser, found.place), bracketed, digits, names)
            : scratch_string(parser, "a unit goes in square brackets: write %s", bracketed);
    return found;
}

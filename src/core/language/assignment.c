/* NAME = VALUE, wherever it stands: in `set`, a preset, the command line or the lab. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/algebra/calculus.h"
#include "core/base/spelling.h"
#include "core/language/parser.h"

/* theta3_dot is part 3 of theta_dot. */
static bool find_part(Parser *parser, const char *name, Assignment *key)
{
    const char *stem = rate_stem(parser, name);
    const char *numbered = stem ? stem : name;
    size_t letters = strlen(numbered);
    while (letters > 0 && strchr("0123456789", numbered[letters - 1]))
        letters--;
    const char *whole = scratch_string(parser, "%.*s%s", (int)letters, name, stem ? "_dot" : "");
    size_t setting = model_find_setting(parser->model, whole);
    if (setting == NOT_FOUND || !parser->model->settings.items[setting].traits.counted_by)
        return false;
    key->setting = setting;
    key->part = strtoul(numbered + letters, NULL, 10);
    if (key->part == 0)
        refuse(parser, key->place, "there is no %s: the parts are counted from 1", name);
    return true;
}

static void refuse_unknown_setting(Parser *parser, const char *name, SourceSpan place)
{
    const Model *model = parser->model;
    if (find_symbol(parser, name)) {
        refuse(parser, place,
               "'%s' is a definition, and only a parameter or a start can be set: declare it with "
               "param",
               name);
        return;
    }
    Error *error = refuse(parser, place, "there is no setting '%s'", name);
    Guess guess = {.word = name};
    for (size_t i = 0; i < model->settings.count; i++)
        guess_consider(&guess, model->settings.items[i].name);
    guess_offer(&guess, error);
    for (size_t i = 0; !guess.best && i < model->settings.count && i < 30; i++)
        error_append(error, "%s%s", i ? ", " : "; there are ", model->settings.items[i].name);
}

/* key = name ["'"] */
Assignment parse_key(Parser *parser)
{
    const Token *first = parser->token;
    const char *name = expect(parser, TOKEN_NAME, "the name of a parameter or a coordinate")->text;
    if (take_if(parser, '\''))
        name = scratch_string(parser, "%s_dot", name);
    Assignment key = {.setting = model_find_setting(parser->model, name),
                      .place = place_since(parser, first)};
    if (key.setting == NOT_FOUND && !find_part(parser, name, &key))
        refuse_unknown_setting(parser, name, key.place);
    return key;
}

Expr at_start(Parser *parser, Expr expr, SourceSpan place)
{
    Graph *graph = parser->graph;
    if (graph_uses(graph, expr, USES_MULTIPLIER))
        refuse(parser, place, "a multiplier is not known before the start");
    if (parser->failed || !graph_uses(graph, expr, USES_MOTION))
        return expr;
    Expr from[2 * MODEL_COORDINATE_LIMIT + 1] = {graph_variable(graph, VARIABLE_TIME, 0)};
    Expr to[COUNT(from)] = {EXPR_ZERO};
    size_t count = 1;
    for (size_t i = 0; i < parser->model->coordinates.count; i++) {
        const Coordinate *coordinate = &parser->model->coordinates.items[i];
        from[count] = graph_variable(graph, VARIABLE_COORDINATE, i);
        to[count++] = graph_variable(graph, VARIABLE_SETTING, coordinate->start);
        from[count] = graph_variable(graph, VARIABLE_RATE, i);
        to[count++] = graph_variable(graph, VARIABLE_SETTING, coordinate->rate_start);
    }
    calculus_substitute(graph, &expr, 1, from, to, count, &expr);
    return expr;
}

static Value parse_choice(Parser *parser, const char *name, const char *const *choices)
{
    const Token *word = take(parser);
    for (size_t i = 0; choices[i]; i++)
        if (token_is_word(word, choices[i]))
            return value_scalar(graph_number(parser->graph, (double)i), (Dimension){0},
                                word->place);
    Error *error = refuse(parser, word->place, "%s cannot be '%s'", name, word->text);
    for (size_t i = 0; choices[i]; i++)
        error_append(error, "%s%s",
                     i == 0           ? ": choose "
                     : choices[i + 1] ? ", "
                                      : " or ",
                     choices[i]);
    return value_number(parser, 0, word->place);
}

Value parse_setting_value(Parser *parser, const char *name, SettingTraits traits)
{
    if (traits.choices && parser->token->kind == TOKEN_NAME)
        return parse_choice(parser, name, traits.choices);
    SourceSpan place;
    const char *advice = unit_names_ahead(parser, &place);
    if (advice)
        refuse(parser, place, "%s", advice);
    Value value = parse_scalar(parser, name);
    if (!traits.start && graph_uses(parser->graph, value.parts[0], USES_MOTION))
        refuse(parser, value.place,
               "the parameter %s cannot depend on a coordinate or on t: for something that "
               "changes, write a definition, %s = ...",
               name, name);
    value.parts[0] = at_start(parser, value.parts[0], value.place);
    return value;
}

static Dimension setting_dimension(Parser *parser, const char *name)
{
    const char *stem = rate_stem(parser, name);
    const Symbol *symbol = find_symbol(parser, name);
    if (symbol || !stem || !find_symbol(parser, stem))
        return symbol ? symbol->value.dimension : (Dimension){0};
    return dimension_times(find_symbol(parser, stem)->value.dimension, dimension_time, -1);
}

void check_setting_value(Parser *parser, const Setting *setting, Value value)
{
    double number = value.literal ? parser->graph->nodes[value.parts[0]].number : 0;
    if (setting->angle && fabs(number) > 2 * M_PI)
        warn_at(parser, value.place,
                "%s is an angle, and %g is read as radians: for degrees write %g deg",
                setting->name, number, number);
    Dimension wanted = setting_dimension(parser, setting->name);
    if (value.has_unit && dimension_clashes(value.dimension, wanted))
        warn_at(parser, value.place, "the dimensions differ: %s is %s, but '%s' is %s",
                setting->name, describe(parser, wanted), spell(parser, value.place),
                describe(parser, value.dimension));
}

Value parse_assigned_value(Parser *parser, Assignment *assignment)
{
    if (parser->failed)
        return value_number(parser, 0, assignment->place);
    const Setting *setting = &parser->model->settings.items[assignment->setting];
    Value value = parse_setting_value(parser, setting->name, setting->traits);
    if (parser->failed)
        return value;
    check_setting_value(parser, setting, value);
    assignment->value = keep_formula(parser, value.parts[0], value.place);
    assignment->text = keep_source(parser, value.place);
    return value;
}

/* assignment = key "=" value */
Assignment parse_assignment(Parser *parser)
{
    Assignment assignment = parse_key(parser);
    expect(parser, '=', "'=' and a value");
    parse_assigned_value(parser, &assignment);
    return assignment;
}

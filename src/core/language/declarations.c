/* The statements that declare names or give them values. */
#include <stdlib.h>
#include <string.h>

#include "core/language/parser.h"

static bool is_column(SymbolKind kind)
{
    return kind != SYMBOL_PARAMETER && kind != SYMBOL_DEFINITION;
}

static void refuse_second_definition(Parser *parser, const Token *name, const Symbol *first)
{
    Error where = {0};
    error_locate(&where, first->place);
    Error *error = refuse(parser, name->place, "'%s' is already declared, on line %zu", name->text,
                          where.line);
    if (first->place.source != name->place.source)
        error_append(error, " of %s", where.file);
    if (first->kind == SYMBOL_PARAMETER || first->kind == SYMBOL_COORDINATE)
        error_append(error, ": to change its value, write set %s = ...", name->text);
    else
        error_append(error, ": choose another name");
}

static void check_new_name(Parser *parser, const Token *name, SymbolKind kind)
{
    const char *word = name->text;
    const char *stem = rate_stem(parser, word);
    const Symbol *moving = stem ? find_symbol(parser, stem) : NULL;
    if (find_symbol(parser, word))
        refuse_second_definition(parser, name, find_symbol(parser, word));
    else if (strcmp(word, "t") == 0)
        refuse(parser, name->place, "'t' is the time: choose another name");
    else if (moving && moving->kind == SYMBOL_COORDINATE)
        refuse(
            parser, name->place,
            "'%s' is the column of %s's rate: choose another name, or start it with set %s' = ...",
            word, stem, stem);
    else if (kind == SYMBOL_COORDINATE &&
             find_symbol(parser, scratch_string(parser, "%s_dot", word)))
        refuse(parser, name->place,
               "the column of this coordinate's rate would repeat the name '%s_dot'", word);
    else if (is_column(kind) && (strcmp(word, "energy") == 0 || strcmp(word, "work") == 0))
        refuse(parser, name->place, "'%s' is a column already: choose another name", word);
}

const char *declare(Parser *parser, const Token *name, SymbolKind kind, size_t index, Value value)
{
    check_new_name(parser, name, kind);
    value.literal = value.bare = false;
    value.unit = (Unit){0};
    Symbol symbol = {keep(parser, name->text), kind, index, value, name->place};
    if (!parser->failed)
        need_memory(parser, scope_add(parser->building->scope, symbol));
    return symbol.name;
}

const char *parse_description(Parser *parser)
{
    return parser->token->kind == TOKEN_STRING ? keep(parser, take(parser)->text) : "";
}

/* What a name given this value has for a dimension: with no unit written, it fits anything. */
static Value as_named(Value value, Expr expr)
{
    if (!value.has_unit)
        value.dimension = (Dimension){0};
    else if (!value.unit.name && !value.angle && value.dimension.certainty == DIMENSION_KNOWN)
        value.dimension.certainty = DIMENSION_GUESSED;
    value.parts[0] = expr;
    return value;
}

static Unit unit_of(Parser *parser, Value value)
{
    if (value.unit.name && !value.angle)
        return value.unit;
    return shown_unit(parser, value.has_unit ? value.dimension : (Dimension){0}, value.angle);
}

static Setting make_setting(Parser *parser, const char *name, Value value, SourceSpan place)
{
    return (Setting){.name = name,
                     .description = "",
                     .unit = unit_of(parser, value),
                     .angle = value.angle,
                     .stated = true,
                     .counter = NOT_FOUND,
                     .initial = keep_formula(parser, value.parts[0], value.place),
                     .place = place};
}

static SettingTraits traits_of(const Parser *parser, const char *name)
{
    const Source *source = &parser->reading->source;
    for (size_t i = 0; i < source->trait_count; i++)
        if (strcmp(source->traits[i].name, name) == 0)
            return source->traits[i];
    return (SettingTraits){0};
}

/* "param" name "=" value [string] {"," ...} */
void parse_param(Parser *parser)
{
    Model *model = parser->building;
    do {
        const Token *name = expect(parser, TOKEN_NAME, "the name of a parameter");
        if (!take_if(parser, '='))
            refuse(parser, name->place, "the parameter %s needs a value: write %s = 1, say",
                   name->text, name->text);
        SettingTraits traits = traits_of(parser, name->text);
        Value value = parse_setting_value(parser, name->text, traits);
        size_t index = model->settings.count;
        Value named = as_named(value, graph_variable(parser->graph, VARIABLE_SETTING, index));
        Setting setting = make_setting(
            parser, declare(parser, name, SYMBOL_PARAMETER, index, named), value, name->place);
        setting.traits = traits;
        setting.text = keep_source(parser, value.place);
        setting.description = parse_description(parser);
        need_memory(parser, LIST_ADD(model->settings, setting));
    } while (take_if(parser, ','));
}

static Unit rate_unit_of(Parser *parser, Unit unit)
{
    bool plain = !strchr(unit.name, '/');
    if (!*unit.name)
        return unit;
    return (Unit){keep(parser, scratch_string(parser, plain ? "%s/s" : "(%s)/s", unit.name)),
                  unit.factor};
}

static void add_coordinate(Parser *parser, const Token *name, Value start)
{
    Model *model = parser->building;
    size_t index = model->coordinates.count;
    if (index == MODEL_COORDINATE_LIMIT)
        refuse(parser, name->place, "the model has more than the limit of %d coordinates",
               MODEL_COORDINATE_LIMIT);
    Value named = as_named(start, graph_variable(parser->graph, VARIABLE_COORDINATE, index));
    Setting position = make_setting(parser, declare(parser, name, SYMBOL_COORDINATE, index, named),
                                    start, name->place);
    position.traits.start = true;
    Setting rate = {.name = keep(parser, scratch_string(parser, "%s_dot", name->text)),
                    .description = "",
                    .unit = rate_unit_of(parser, position.unit),
                    .traits.start = true,
                    .counter = NOT_FOUND,
                    .place = name->place};
    Coordinate coordinate = {.name = position.name,
                             .start = model->settings.count,
                             .rate_start = model->settings.count + 1,
                             .unit = position.unit,
                             .length = named.dimension.certainty != DIMENSION_UNKNOWN &&
                                       !dimension_equal(named.dimension, dimension_none),
                             .place = name->place};
    if (!parser->failed)
        need_memory(parser, LIST_ADD(model->settings, position) &&
                                LIST_ADD(model->settings, rate) &&
                                LIST_ADD(model->coordinates, coordinate));
}

static Value parse_start(Parser *parser, const Token *name)
{
    Value zero = value_number(parser, 0, name->place);
    if (take_if(parser, '='))
        return parse_setting_value(parser, name->text, (SettingTraits){.start = true});
    return parser->token->kind == '[' ? parse_unit(parser, zero, true) : zero;
}

/* Returns the coordinate's index. */
static size_t parse_starting_rate(Parser *parser, const Token *name)
{
    Model *model = parser->building;
    if (!find_symbol(parser, name->text))
        add_coordinate(parser, name, value_number(parser, 0, name->place));
    const Symbol *symbol = find_symbol(parser, name->text);
    if (symbol && symbol->kind != SYMBOL_COORDINATE)
        refuse_second_definition(parser, name, symbol);
    if (parser->failed || !symbol)
        return 0;
    Coordinate *coordinate = &model->coordinates.items[symbol->index];
    Setting *rate = &model->settings.items[coordinate->rate_start];
    if (rate->stated)
        refuse(parser, name->place, "%s' has a start already: to change it, write set %s' = ...",
               name->text, name->text);
    Value value = parse_start(parser, name);
    check_setting_value(parser, rate, value);
    rate->initial = keep_formula(parser, value.parts[0], value.place);
    rate->stated = true;
    if (value.unit.name && !value.angle)
        rate->unit = value.unit;
    return symbol->index;
}

/* "coord" name ["'"] ["=" value] [string] {"," ...} */
void parse_coord(Parser *parser)
{
    Model *model = parser->building;
    do {
        Token name = *expect(parser, TOKEN_NAME, "the name of a coordinate");
        const char *stem = rate_stem(parser, name.text);
        bool is_rate = take_if(parser, '\'');
        if (!is_rate && stem && find_symbol(parser, stem)) {
            name.text = stem;
            is_rate = true;
        }
        if (parser->token->kind == '(')
            refuse(parser, parser->token->place,
                   "a coordinate's start is written without brackets: coord %s = 1, %s' = 0",
                   name.text, name.text);
        size_t index = model->coordinates.count;
        if (is_rate)
            index = parse_starting_rate(parser, &name);
        else
            add_coordinate(parser, &name, parse_start(parser, &name));
        const char *description = parse_description(parser);
        if (parser->failed)
            return;
        Setting *start = &model->settings.items[model->coordinates.items[index].start];
        start[is_rate && *start->description ? 1 : 0].description = description;
    } while (take_if(parser, ','));
}

static Quantity make_quantity(Parser *parser, const char *name, Value value)
{
    return (Quantity){name, "", value.parts[0], shown_unit(parser, value.dimension, value.angle),
                      value.place};
}

/* name ["(t)"] "=" expression [string] */
void parse_definition(Parser *parser)
{
    const Token *name = take(parser);
    if (take_if(parser, '(') && !(token_is_word(take(parser), "t") && take_if(parser, ')')))
        refuse(parser, name->place, "a definition takes no arguments: write %s = ...", name->text);
    expect(parser, '=', "'='");
    SourceSpan place;
    const char *advice = unit_names_ahead(parser, &place);
    Value value = parse_expression(parser);
    if (advice)
        warn_at(parser, place, "this is read as a product; %s", advice);
    parse_description(parser);

    /* g = 9.81 is declared without a unit, as a parameter could be. */
    if (value.bare && value.size == 1)
        value.dimension = (Dimension){0};
    declare(parser, name, SYMBOL_DEFINITION, 0, value);
}

/* "watch" name "=" expression [string] {"," ...} */
void parse_watch(Parser *parser)
{
    do {
        const Token *name = expect(parser, TOKEN_NAME, "a name for the watch");
        if (!take_if(parser, '='))
            refuse(parser, name->place, "a watch needs a name of its own: write watch NAME = ...");
        Value value = parse_scalar(parser, "a watch");
        Quantity watch =
            make_quantity(parser, declare(parser, name, SYMBOL_WATCH, 0, value), value);
        watch.description = parse_description(parser);
        need_memory(parser, LIST_ADD(parser->building->watches, watch));
    } while (take_if(parser, ','));
}

/* "set" assignment {"," assignment} */
void parse_set(Parser *parser)
{
    Model *model = parser->building;
    do {
        Assignment assignment = parse_assignment(parser);
        if (parser->failed)
            return;
        Setting *setting = &model->settings.items[assignment.setting];
        if (assignment.part > 0) {
            need_memory(parser, LIST_ADD(model->part_defaults, assignment));
        } else {
            setting->initial = assignment.value;
            setting->stated = true;
            setting->place = assignment.place;
        }
    } while (take_if(parser, ','));
}

/* "preset" words ":" [assignment {"," assignment}] [string] */
void parse_preset(Parser *parser)
{
    const Token *name = expect(parser, TOKEN_WORDS, "a name for the preset");
    if (!take_if(parser, ':'))
        refuse(parser, name->place, "a preset's name is one word and a colon: preset NAME: a = 1");
    if (scope_find(&parser->preset_names, name->text))
        refuse(parser, name->place, "there is a preset '%s' already", name->text);
    need_memory(parser, scope_add(&parser->preset_names, (Symbol){.name = name->text}));

    LIST(Assignment) assignments = {0};
    if (parser->token->kind != TOKEN_STRING && parser->token->kind != TOKEN_END)
        do {
            Assignment assignment = parse_assignment(parser);
            need_memory(parser, LIST_ADD(assignments, assignment));
        } while (take_if(parser, ','));
    Preset preset = {.name = keep(parser, name->text), .count = assignments.count};
    preset.description = parse_description(parser);
    preset.assignments = keep_array(parser, assignments.items, preset.count, sizeof(Assignment));
    need_memory(parser, LIST_ADD(parser->building->presets, preset));
    free(assignments.items);
}

/* "hide" name {"," name} */
void parse_hide(Parser *parser)
{
    do {
        Assignment key = parse_key(parser);
        if (parser->failed)
            return;
        Setting *setting = &parser->building->settings.items[key.setting];
        if (setting->traits.start || key.part > 0)
            refuse(parser, key.place,
                   "only a whole parameter can be hidden, not a start or a part");
        setting->hidden = true;
    } while (take_if(parser, ','));
}

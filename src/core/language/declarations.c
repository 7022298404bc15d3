/* The statements that declare names. */
#include <string.h>

#include "core/language/elaboration.h"

/* What a name given this value has for a dimension: with no unit written, it fits anything. */
static Value as_named(Value value, Expr expr)
{
    if (!value.has_unit)
        value.dimension = (Dimension){0};
    else if (!value.unit.name && !value.angle && value.dimension.certainty == DIMENSION_KNOWN)
        value.dimension.certainty = DIMENSION_GUESSED;
    value.parts[0] = expr;
    value.any_size = false;
    return value;
}

static Unit unit_of(Parser *parser, Value value)
{
    if (value.unit.name && !value.angle)
        return value.unit;
    return shown_unit(parser, value.has_unit ? value.dimension : (Dimension){0}, value.angle);
}

/* The number of the next setting, with an index or with none. */
static size_t next_setting(const Parser *parser, const char *array)
{
    const Model *model = parser->model;
    bool reserved = !array && model->plain_settings < parser->reserved_settings;
    return reserved ? model->plain_settings : model->settings.count;
}

/* NULL after a refusal. */
static Setting *store_setting(Parser *parser, Setting setting)
{
    Model *model = parser->building;
    size_t index = next_setting(parser, setting.array);
    if (index == model->settings.count)
        need_memory(parser, LIST_ADD(model->settings, setting));
    if (parser->failed)
        return NULL;
    model->plain_settings += !setting.array;
    model->settings.items[index] = setting;
    return &model->settings.items[index];
}

/* Declares a name for a variable, and adds the setting that gives or starts it. */
static Setting *add_setting(Parser *parser, Name name, SymbolKind kind, Expr variable, Value value)
{
    size_t index = parser->graph->nodes[variable].index;
    Setting setting = {.name = declare(parser, name, kind, index, as_named(value, variable)),
                       .description = "",
                       .angle = value.angle,
                       .is_parameter = kind == SYMBOL_PARAMETER,
                       .stated = true,
                       .traits.start = kind != SYMBOL_PARAMETER,
                       .counter = NOT_FOUND,
                       .place = name.place};
    setting.unit = unit_of(parser, value);
    setting.initial = keep_formula(parser, value.parts[0], value.place);
    if (parser->failed)
        return NULL;
    setting.array = find_symbol(parser, setting.name)->array;
    return store_setting(parser, setting);
}

/* Declares a number, and returns its variable. */
typedef Expr Declaration(Parser *parser, Name name, Value value, const char *description);

/* A vector is declared part by part, as r_x and r_y. */
static void declare_parts(Parser *parser, Name name, Value value, const char *description,
                          Declaration *declaration)
{
    if (value.size == 1) {
        declaration(parser, name, value, description);
        return;
    }
    if (find_symbol(parser, name.text))
        refuse_second_definition(parser, name, find_symbol(parser, name.text));
    Value vector = as_named(value, EXPR_ZERO);
    for (size_t i = 0; i < value.size; i++)
        vector.parts[i] =
            declaration(parser, part_name(parser, name, i), value_part(value, i), description);
    declare(parser, name, SYMBOL_VECTOR, 0, vector);
}

SettingTraits traits_of(const Parser *parser, const char *name)
{
    const Source *source = &parser->reading->source;
    for (size_t i = 0; i < source->trait_count; i++)
        if (strcmp(source->traits[i].name, name) == 0)
            return source->traits[i];
    return (SettingTraits){0};
}

static Expr declare_parameter(Parser *parser, Name name, Value value, const char *description)
{
    Expr variable =
        graph_variable(parser->graph, VARIABLE_SETTING, next_setting(parser, name.array));
    Setting *setting = add_setting(parser, name, SYMBOL_PARAMETER, variable, value);
    if (setting) {
        setting->traits = traits_of(parser, name.text);
        setting->description = description;
    }
    return variable;
}

void add_parameter(Parser *parser, const Clause *clause, void *unused)
{
    (void)unused;
    Model *model = parser->building;
    Name name = elaborate_name(parser, clause->target.name);
    Value value = elaborate_setting_value(parser, clause->value, name.text,
                                          traits_of(parser, name.text).start);
    size_t first = next_setting(parser, name.array);
    declare_parts(parser, name, value, clause->label, declare_parameter);
    for (size_t i = first; i < first + value.size && !parser->failed; i++)
        model->settings.items[i].text =
            keep_part_source(parser, clause->value, value.size, i - first);
}

static Unit rate_unit_of(Parser *parser, Unit unit)
{
    bool plain = !strchr(unit.name, '/');
    if (!*unit.name)
        return unit;
    return (Unit){keep(parser, scratch_string(parser, plain ? "%s/s" : "(%s)/s", unit.name)),
                  unit.factor};
}

static Expr declare_coordinate(Parser *parser, Name name, Value start, const char *description)
{
    Model *model = parser->building;
    if (model->coordinates.count == MODEL_COORDINATE_LIMIT)
        refuse(parser, name.place, "the model has more than the limit of %d coordinates",
               MODEL_COORDINATE_LIMIT);
    Expr variable = graph_variable(parser->graph, VARIABLE_COORDINATE, model->coordinates.count);
    Setting *position = add_setting(parser, name, SYMBOL_COORDINATE, variable, start);
    if (!position)
        return variable;
    position->description = description;
    Setting rate = {.name = keep(parser, scratch_string(parser, "%s_dot", name.text)),
                    .description = "",
                    .unit = rate_unit_of(parser, position->unit),
                    .traits.start = true,
                    .counter = NOT_FOUND,
                    .array = position->array,
                    .place = name.place};
    Dimension dimension = as_named(start, variable).dimension;
    Coordinate coordinate = {.name = position->name,
                             .start = (size_t)(position - model->settings.items),
                             .rate_start = next_setting(parser, name.array),
                             .unit = position->unit,
                             .length = dimension.certainty != DIMENSION_UNKNOWN &&
                                       !dimension_equal(dimension, dimension_none),
                             .place = name.place};
    need_memory(parser, store_setting(parser, rate) && LIST_ADD(model->coordinates, coordinate));
    return variable;
}

static void start_rate(Parser *parser, Name name, size_t index, Value value, const char *label)
{
    Model *model = parser->building;
    Setting *start = &model->settings.items[model->coordinates.items[index].start];
    Setting *rate = &model->settings.items[model->coordinates.items[index].rate_start];
    if (rate->stated)
        refuse(parser, name.place, "%s' has a start already: to change it, write set %s' = ...",
               name.text, name.text);
    check_setting_value(parser, rate, value);
    rate->initial = keep_formula(parser, value.parts[0], value.place);
    rate->stated = true;
    if (value.unit.name && !value.angle)
        rate->unit = value.unit;
    (*start->description ? rate : start)->description = label;
}

/* A coordinate that is first named by its rate starts at 0, with as many parts as are written. */
static void add_starting_rate(Parser *parser, Name name, const Clause *clause)
{
    if (!find_symbol(parser, name.text)) {
        const Syntax *value = clause->value;
        value = value->kind == SYNTAX_PRODUCT && value->first->kind == SYNTAX_GROUP ? value->first
                : value->kind == SYNTAX_PRODUCT                                     ? value->last
                                                                                    : value;
        Value zero = value_number(parser, 0, name.place);
        zero.size = value->kind == SYNTAX_GROUP ? value->count : 1;
        declare_parts(parser, name, zero, "", declare_coordinate);
    }
    const Symbol *symbol = find_symbol(parser, name.text);
    if (parser->failed)
        return;
    Value position = symbol->value;
    if ((symbol->kind != SYMBOL_COORDINATE && symbol->kind != SYMBOL_VECTOR) ||
        !value_uses(parser, position, USES_COORDINATE))
        refuse_second_definition(parser, name, symbol);
    Value value = elaborate_setting_value(parser, clause->value, name.text, true);
    value = need_size(parser, value, position.size, name.text);
    for (size_t i = 0; i < position.size && !parser->failed; i++)
        start_rate(parser, name, parser->graph->nodes[position.parts[i]].index,
                   value_part(value, i), clause->label);
}

void add_coordinate(Parser *parser, const Clause *clause, void *unused)
{
    (void)unused;
    Name name = elaborate_name(parser, clause->target.name);
    if (clause->target.primes > 0)
        add_starting_rate(parser, name, clause);
    else
        declare_parts(parser, name, elaborate_setting_value(parser, clause->value, name.text, true),
                      clause->label, declare_coordinate);
}

static Expr declare_var(Parser *parser, Name name, Value start, const char *description)
{
    Model *model = parser->building;
    if (model->vars.count == MODEL_VAR_LIMIT)
        refuse(parser, name.place, "the model has more than the limit of %d variables",
               MODEL_VAR_LIMIT);
    Expr variable = graph_variable(parser->graph, VARIABLE_VAR, model->vars.count);
    Setting *setting = add_setting(parser, name, SYMBOL_VAR, variable, start);
    if (setting) {
        setting->description = description;
        need_memory(
            parser,
            LIST_ADD(parser->graph->var_rates, EXPR_ZERO) &&
                LIST_ADD(model->vars, (Var){.name = setting->name,
                                            .expr = variable,
                                            .start = (size_t)(setting - model->settings.items)}));
    }
    return variable;
}

void add_var(Parser *parser, const Clause *clause, void *unused)
{
    (void)unused;
    Name name = elaborate_name(parser, clause->target.name);
    declare_parts(parser, name, elaborate_setting_value(parser, clause->value, name.text, true),
                  clause->label, declare_var);
}

void add_definition(Parser *parser, const Clause *clause, void *unused)
{
    (void)unused;
    Name name = elaborate_name(parser, clause->target.name);
    Value value = elaborate(parser, clause->value);
    if (clause->doubt)
        warn_at(parser, value.place, "this is read as a product; %s", clause->doubt);
    /* g = 9.81 is declared without a unit, as a parameter could be. */
    if (value.bare && value.size == 1)
        value.dimension = (Dimension){0};
    declare(parser, name, SYMBOL_DEFINITION, 0, value);
}

void add_watch(Parser *parser, const Clause *clause, void *unused)
{
    (void)unused;
    Name name = elaborate_name(parser, clause->target.name);
    Value value = elaborate_scalar(parser, clause->value, "a watch");
    Quantity watch = {declare(parser, name, SYMBOL_WATCH, 0, value), clause->label, value.parts[0],
                      shown_unit(parser, value.dimension, value.angle), value.place};
    need_memory(parser, LIST_ADD(parser->building->watches, watch));
}

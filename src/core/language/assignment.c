/* NAME = VALUE, wherever it stands: in `set`, a preset, the command line or the lab. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/algebra/calculus.h"
#include "core/base/spelling.h"
#include "core/language/elaboration.h"

/* theta3_dot is part 3 of theta_dot. */
static bool find_part(Parser *parser, const char *name, Keys *key)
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
    key->settings[key->count++] = setting;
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
    for (size_t i = 0;
         !guess.best && i < model->settings.count && i < 30 && *model->settings.items[i].name; i++)
        error_append(error, "%s%s", i ? ", " : "; there are ", model->settings.items[i].name);
}

/* Whether a name is an array's, and then an index. */
static bool looks_like_element(Parser *parser, const char *name)
{
    for (size_t length = 1; name[length - 1] && name[length]; length++)
        if (strchr("0123456789m", name[length]) &&
            find_symbol(parser, scratch_string(parser, "%.*s[]", (int)length, name)))
            return true;
    return false;
}

static void add_key(Parser *parser, Name name, size_t primes, Keys *keys)
{
    const Model *model = parser->model;
    const char *full = primes ? scratch_string(parser, "%s_dot", name.text) : name.text;
    bool missing = name.array && !model->engine && !find_named(parser, name);
    size_t setting = missing ? NOT_FOUND : model_find_setting(model, full);
    if (setting != NOT_FOUND) {
        keys->settings[keys->count++] = setting;
        return;
    }
    /* What was written for one count need not fit another. */
    if (find_part(parser, full, keys) ||
        (parser->building && (missing || !find_symbol(parser, name.text)) &&
         looks_like_element(parser, name.text) &&
         (parser->resizing || counts_have_moved(model, NULL))))
        return;
    if (missing)
        refuse_missing_element(parser, name);
    else
        refuse_unknown_setting(parser, full, keys->place);
}

Keys elaborate_key(Parser *parser, Target target)
{
    Keys keys = {.place = target.place};
    Name name = elaborate_name(parser, target.name);
    if (target.primes > 1)
        refuse(parser, target.place, "an acceleration cannot be set: it follows from the forces");
    if (parser->failed)
        return keys;
    const char *stem = rate_stem(parser, name.text);
    const Symbol *vector = find_named(parser, name);
    if (!vector && stem && !target.primes && find_symbol(parser, stem) &&
        find_symbol(parser, stem)->kind == SYMBOL_VECTOR) {
        name.text = stem;
        target.primes = 1;
        vector = find_symbol(parser, stem);
    }
    bool is_vector = vector && vector->kind == SYMBOL_VECTOR;
    if (target.axis && vector && (is_vector || vector->value.size == 1))
        value_component(parser, vector->value, target.axis, target.place);
    if (!is_vector)
        add_key(parser, name, target.primes, &keys);
    for (size_t i = 0; is_vector && i < vector->value.size && !parser->failed; i++)
        if (!target.axis || *target.axis == "xyz"[i])
            add_key(parser, part_name(parser, name, i), target.primes, &keys);
    if (parser->failed)
        keys.count = 0;
    return keys;
}

static Expr start_of(Parser *parser, Node variable)
{
    const Model *model = parser->model;
    if (variable.kind == VARIABLE_TIME)
        return EXPR_ZERO;
    size_t setting = variable.kind == VARIABLE_VAR ? model->vars.items[variable.index].start
                     : variable.kind == VARIABLE_RATE
                         ? model->coordinates.items[variable.index].rate_start
                         : model->coordinates.items[variable.index].start;
    return graph_variable(parser->graph, VARIABLE_SETTING, setting);
}

Expr at_start(Parser *parser, Expr expr, SourceSpan place)
{
    Graph *graph = parser->graph;
    if (graph_uses(graph, expr, USES_MULTIPLIER | USES_ACCELERATION))
        refuse(parser, place, "%s is not known before the start",
               graph_uses(graph, expr, USES_MULTIPLIER) ? "a multiplier" : "an acceleration");
    if (parser->failed || !graph_uses(graph, expr, USES_MOTION))
        return expr;
    ExprList from = {0};
    ExprList to = {0};
    need_memory(parser, graph_reach(graph, &expr, 1, &from));
    for (size_t i = 0; i < from.count; i++) {
        Node node = graph->nodes[from.items[i]];
        if (node.op != OP_VARIABLE || node.kind == VARIABLE_SETTING)
            continue;
        from.items[to.count] = from.items[i];
        graph_list_add(graph, &to, &(Expr){start_of(parser, node)}, 1);
    }
    calculus_substitute(graph, &expr, 1, from.items, to.items, to.count, &expr);
    free(from.items);
    free(to.items);
    return expr;
}

Value elaborate_setting_value(Parser *parser, const Syntax *syntax, const char *name, bool start)
{
    Value value = elaborate(parser, syntax);
    if (!start && value_uses(parser, value, USES_MOTION))
        refuse(parser, value.place,
               "the parameter %s cannot depend on a coordinate or on t: for something that "
               "changes, write a definition, %s = ...",
               name, name);
    for (size_t i = 0; i < value.size; i++)
        value.parts[i] = at_start(parser, value.parts[i], value.place);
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

const char *keep_part_source(Parser *parser, const Syntax *value, size_t size, size_t part)
{
    if (size == 1)
        return keep_expanded(parser, value->place);
    if (value->kind != SYNTAX_GROUP || value->count != size)
        return keep(parser, scratch_string(parser, "(%s).%c", keep_expanded(parser, value->place),
                                           "xyz"[part]));
    for (value = value->first; part > 0; part--)
        value = value->next;
    return keep_expanded(parser, value->place);
}

void add_assignments(Parser *parser, Keys keys, const Syntax *syntax, Assignments *assignments)
{
    if (keys.count == 0 || parser->failed)
        return;
    const Setting *first = &parser->model->settings.items[keys.settings[0]];
    Value value = elaborate_setting_value(parser, syntax, first->name, first->traits.start);
    size_t written = value.size;
    if (keys.count == 1)
        need_scalar(parser, value, first->name);
    else
        value = need_size(parser, value, keys.count, spell(parser, keys.place));
    for (size_t i = 0; i < keys.count && !parser->failed; i++) {
        check_setting_value(parser, &parser->model->settings.items[keys.settings[i]],
                            value_part(value, i));
        Assignment assignment = {keys.settings[i], keys.part,
                                 keep_formula(parser, value.parts[i], value.place),
                                 keep_part_source(parser, syntax, written, i), keys.place};
        need_memory(parser, LIST_ADD(*assignments, assignment));
    }
}

void elaborate_assignment(Parser *parser, const Clause *clause, void *assignments)
{
    add_assignments(parser, elaborate_key(parser, clause->target), clause->value, assignments);
}

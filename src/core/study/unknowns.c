#include "core/study/unknowns.h"

#include <stdlib.h>
#include <string.h>

#include "core/language/inline_expression.h"
#include "core/language/units.h"

static const char NAME_CHARACTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

void unknowns_destroy(Unknowns *unknowns)
{
    arena_destroy(&unknowns->arena);
    table_destroy(&unknowns->constants);
    *unknowns = (Unknowns){0};
}

const char *si_unit_name(Unit unit, Arena *arena)
{
    Text name = {0};
    for (const char *at = unit.name; *at;) {
        size_t length = *at >= 'A' ? strspn(at, NAME_CHARACTERS) : 0;
        const char *word = arena_string(arena, at, length ? length : 1);
        Scale scale;
        if (!word)
            name.failed = true;
        else if (!unit_find(word, &scale) || scale.times == scale.over)
            text_add(&name, word);
        else if (scale.angle)
            text_add(&name, strcmp(word, "rpm") == 0 ? "rad/s" : "rad");
        else
            dimension_name(scale.dimension, &name);
        at += length ? length : 1;
    }
    const char *kept = name.failed ? NULL : arena_string(arena, text_string(&name), name.length);
    text_destroy(&name);
    return kept;
}

static bool has_setting(const Unknowns *unknowns, SettingKey key)
{
    for (size_t j = 0; j < unknowns->count; j++) {
        const Unknown *other = &unknowns->items[j];
        if (other->kind != UNKNOWN_CONSTANT && other->key.setting == key.setting &&
            other->key.part == key.part)
            return true;
    }
    return false;
}

static bool add(Unknowns *unknowns, Unknown unknown, Error *error)
{
    if (!unknown.name || !unknown.unit)
        return error_no_memory(error);
    for (size_t j = 0; j < unknowns->count; j++)
        if (strcmp(unknowns->items[j].name, unknown.name) == 0)
            return error_set(error, "%s is free twice", unknown.name);
    if (unknowns->count == UNKNOWN_LIMIT)
        return error_set(error, "more names are free than the limit of %d", UNKNOWN_LIMIT);
    unknowns->items[unknowns->count++] = unknown;
    return true;
}

static bool is_start(const Sim *sim, SettingKey key)
{
    const ColumnLayout *places = sim_places(sim);
    for (size_t i = 0; i < 2 * sim_degrees(sim); i++)
        if (sim_start_key(sim, places->q.first + i).setting == key.setting)
            return true;
    return false;
}

static bool add_setting(Unknowns *unknowns, const Sim *sim, SettingKey key, Error *error)
{
    const Setting *setting = &sim_system(sim)->model->settings.items[key.setting];
    if (setting->traits.whole || setting->traits.structural || setting->traits.choices)
        return error_set(error, "%s cannot be free, since it does not vary smoothly",
                         setting->name);
    Text name = {0};
    setup_key_name(sim_setup(sim), key, &name);
    Unknown unknown = {.name = arena_string(&unknowns->arena, text_string(&name), name.length),
                       .unit = si_unit_name(setting->unit, &unknowns->arena),
                       .kind = is_start(sim, key) ? UNKNOWN_START : UNKNOWN_PARAMETER,
                       .key = key,
                       .guess = setup_value(sim_setup(sim), key)};
    text_destroy(&name);
    return add(unknowns, unknown, error);
}

static bool is_mentioned(const Observations *observations, const char *name)
{
    for (size_t m = 0; *name && m < observations->matches.count; m++) {
        const char *text = observations->matches.items[m].model;
        for (const char *at = text; (at = strstr(at, name)); at++)
            if (strspn(at + strlen(name), NAME_CHARACTERS) == 0 &&
                (at == text || at[-1] < 'A' || !strchr(NAME_CHARACTERS, at[-1])))
                return true;
    }
    return false;
}

/* `error` already says that it is no setting, and stays so for what is more likely a slip. */
static bool add_constant(Unknowns *unknowns, const Sim *sim, const Observations *observations,
                         const char *name, Error *error)
{
    Text plain = {0};
    inline_plain_name(name, &plain);
    Unknown unknown = {.name = arena_string(&unknowns->arena, text_string(&plain), plain.length),
                       .unit = "",
                       .kind = UNKNOWN_CONSTANT};
    text_destroy(&plain);
    Error ignored;
    Observable *meaning = observable_parse(sim, &(Table){0}, name, &ignored);
    bool is_taken = meaning != NULL;
    observable_free(meaning);
    if (!unknown.name)
        return error_no_memory(error);
    if (is_taken && *unknown.name)
        return error_set(error, "%s cannot be free, since it is no parameter or starting value",
                         name);
    return *unknown.name && is_mentioned(observations, name) && add(unknowns, unknown, error) &&
           (table_add_column(&unknowns->constants, unknown.name, (Unit){"", 1}) ||
            error_no_memory(error));
}

bool unknowns_add(Unknowns *unknowns, const Sim *sim, const Observations *observations,
                  const char *text, Error *error)
{
    const char *equals = strchr(text, '=');
    size_t length = equals ? (size_t)(equals - text) : strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        length--;
    const char *name = arena_string(&unknowns->arena, text, length);
    if (!name)
        return error_no_memory(error);
    const Setup *setup = sim_setup(sim);
    SettingKey key;
    bool is_setting = setup_find(setup, name, &key, error);
    if (!(is_setting ? add_setting(unknowns, sim, key, error)
                     : add_constant(unknowns, sim, observations, name, error)))
        return false;
    double *guess = &unknowns->items[unknowns->count - 1].guess;
    return !equals || (is_setting ? setup_evaluate(setup, key, equals + 1, guess, NULL, error)
                                  : setup_constant(setup, equals + 1, guess, error));
}

static bool acts_on_the_motion(const Model *model, size_t setting)
{
    ExprList physics = {0}, order = {0};
    bool acts = !model_list_physics(model, &physics) ||
                !graph_reach(&model->graph, physics.items, physics.count, &order);
    for (size_t i = 0; i < order.count; i++) {
        Node node = model->graph.nodes[order.items[i]];
        acts |= node.op == OP_VARIABLE && node.kind == VARIABLE_SETTING && node.index == setting;
    }
    free(physics.items);
    free(order.items);
    return acts;
}

/* Whether the user has set or freed it, or a parameter that serves only to give it, as the speed
 * and the angle of a throw do. */
static bool is_spoken_for(const Unknowns *unknowns, const Sim *sim, SettingKey start)
{
    const Model *model = sim_system(sim)->model;
    const Formula *formula = &model->settings.items[start.setting].initial;
    for (size_t i = 0; i < formula->count; i++) {
        Node node = formula->nodes[i];
        if (node.op != OP_VARIABLE || node.kind != VARIABLE_SETTING)
            continue;
        SettingKey key = {node.index, 0};
        if ((has_setting(unknowns, key) || setup_is_assigned(sim_setup(sim), key)) &&
            !acts_on_the_motion(model, node.index))
            return true;
    }
    return has_setting(unknowns, start) || setup_is_assigned(sim_setup(sim), start);
}

bool unknowns_imply(Unknowns *unknowns, const Sim *sim, size_t column, Error *error)
{
    SettingKey key = sim_start_key(sim, column);
    if (is_spoken_for(unknowns, sim, key))
        return true;
    if (!add_setting(unknowns, sim, key, error))
        return false;
    unknowns->items[unknowns->count - 1].is_implied = true;
    return true;
}

bool unknowns_apply(const Unknowns *unknowns, const double *values, Setup *setup, double *constants,
                    Error *error)
{
    for (size_t j = 0; j < unknowns->count; j++) {
        const Unknown *unknown = &unknowns->items[j];
        if (unknown->kind == UNKNOWN_CONSTANT)
            *constants++ = values[j];
        else if (!setup_assign_number(setup, unknown->key, values[j], error))
            return false;
    }
    return setup_resolve(setup, error);
}

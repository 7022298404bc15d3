/* Assignments: taking them, copying them and writing them out. */
#include "core/system/setup_private.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/spelling.h"
#include "core/language/inline_expression.h"

static bool make_room(Setup *setup, Formula formula)
{
    return array_reserve(&setup->scratch.items, &setup->scratch.capacity, formula.count,
                         sizeof(double));
}

static size_t value_count(const Model *model)
{
    return model->settings.count + model->part_defaults.count;
}

Setup *setup_new(const Model *model)
{
    Setup *setup = calloc(1, sizeof *setup);
    if (!setup)
        return NULL;
    setup->model = model_share(model);
    setup->slots = array_new(model->settings.count, sizeof(Slot));
    setup->values = array_new(value_count(model), sizeof(double));
    bool fits = setup->slots && setup->values;
    for (size_t i = 0; fits && i < model->settings.count; i++) {
        setup->slots[i].entry = NOT_FOUND;
        fits = make_room(setup, model->settings.items[i].initial);
    }
    for (size_t i = 0; fits && i < model->part_defaults.count; i++)
        fits = make_room(setup, model->part_defaults.items[i].value);
    for (size_t i = 0; fits && i < model->requirements.count; i++)
        fits = make_room(setup, model->requirements.items[i].margin);
    if (fits)
        return setup;
    setup_free(setup);
    return NULL;
}

static void clear_entries(Setup *setup)
{
    for (size_t i = 0; i < setup->entries.count; i++)
        free(setup->entries.items[i].storage);
    setup->entries.count = 0;
}

void setup_free(Setup *setup)
{
    if (!setup)
        return;
    clear_entries(setup);
    free(setup->entries.items);
    free(setup->slots);
    free(setup->values);
    free(setup->scratch.items);
    model_free(setup->model);
    free(setup);
}

/* Gives the entry its own copy of what it points to. */
static bool take_ownership(Setup *setup, Entry *entry)
{
    size_t node_bytes = entry->formula.count * sizeof(Node);
    size_t text_bytes = entry->text ? strlen(entry->text) + 1 : 0;
    entry->storage = NULL;
    if (node_bytes + text_bytes == 0)
        return true;
    char *storage = make_room(setup, entry->formula) ? malloc(node_bytes + text_bytes) : NULL;
    if (!storage)
        return false;
    if (node_bytes)
        entry->formula.nodes = memcpy(storage, entry->formula.nodes, node_bytes);
    if (entry->text)
        entry->text = memcpy(storage + node_bytes, entry->text, text_bytes);
    entry->storage = storage;
    return true;
}

const Model *setup_model(const Setup *setup)
{
    return setup->model;
}

bool setup_copy(Setup *setup, const Setup *original)
{
    clear_entries(setup);
    setup->preset = original->preset;
    setup->counts_moved = original->counts_moved;
    setup->lets_elements_go = original->lets_elements_go;
    if (setup->model != original->model)
        return setup_carry_over(setup, original);
    if (!array_reserve(&setup->entries.items, &setup->entries.capacity, original->entries.count,
                       sizeof(Entry)))
        return false;
    for (size_t i = 0; i < original->entries.count; i++) {
        setup->entries.items[i] = original->entries.items[i];
        if (!take_ownership(setup, &setup->entries.items[i]))
            return false;
        setup->entries.count++;
    }
    memcpy(setup->slots, original->slots, setup->model->settings.count * sizeof(Slot));
    memcpy(setup->values, original->values, value_count(setup->model) * sizeof(double));
    return true;
}

Setup *setup_clone(const Setup *setup)
{
    Setup *clone = setup_new(setup->model);
    if (clone && setup_copy(clone, setup))
        return clone;
    setup_free(clone);
    return NULL;
}

size_t setup_bytes(const Setup *setup)
{
    return sizeof *setup + setup->entries.capacity * sizeof(Entry) +
           setup->model->settings.count * sizeof(Slot) +
           (value_count(setup->model) + setup->scratch.capacity) * sizeof(double);
}

bool setup_find(const Setup *setup, const char *name, SettingKey *key, Error *error)
{
    Assignment found;
    if (!inline_key(setup->model, name, &found, error))
        return false;
    *key = (SettingKey){found.setting, found.part};
    return true;
}

void setup_key_name(const Setup *setup, SettingKey key, Text *out)
{
    const char *name = setup->model->settings.items[key.setting].name;
    const char *suffix = strstr(name, "_dot");
    if (key.part == 0)
        text_add(out, name);
    else
        text_printf(out, "%.*s%zu%s", (int)(suffix ? (size_t)(suffix - name) : strlen(name)), name,
                    key.part, suffix ? suffix : "");
}

static size_t find_entry(const Setup *setup, SettingKey key)
{
    const Slot *slot = &setup->slots[key.setting];
    if (key.part == 0)
        return slot->entry;
    for (size_t i = 0; key.part <= slot->last_part && i < setup->entries.count; i++)
        if (setup->entries.items[i].key.setting == key.setting &&
            setup->entries.items[i].key.part == key.part)
            return i;
    return NOT_FOUND;
}

bool setup_is_assigned(const Setup *setup, SettingKey key)
{
    return find_entry(setup, key) != NOT_FOUND || setup->slots[key.setting].entry != NOT_FOUND;
}

bool setup_store(Setup *setup, const Assignment *assignment, Error *error)
{
    Entry entry = {.key = {assignment->setting, assignment->part},
                   .formula = assignment->value,
                   .text = assignment->text};
    size_t index = find_entry(setup, entry.key);
    if (!array_reserve(&setup->entries.items, &setup->entries.capacity, setup->entries.count + 1,
                       sizeof entry) ||
        !take_ownership(setup, &entry))
        return error_no_memory(error);
    if (index == NOT_FOUND)
        index = setup->entries.count++;
    else
        free(setup->entries.items[index].storage);
    setup->entries.items[index] = entry;

    Slot *slot = &setup->slots[entry.key.setting];
    if (entry.key.part == 0)
        slot->entry = index;
    else if (entry.key.part > slot->last_part)
        slot->last_part = entry.key.part;
    return true;
}

bool setup_assign(Setup *setup, SettingKey key, const char *value, BareNumbers bare,
                  Warnings *warnings, Error *error)
{
    Arena arena = {0};
    Assignment assignment = {.setting = key.setting, .part = key.part};
    bool assigned = inline_value(setup->model, value, bare == BARE_IS_SHOWN, &arena, &assignment,
                                 warnings, error) &&
                    setup_store(setup, &assignment, error);
    arena_destroy(&arena);
    return assigned;
}

bool setup_assign_text(Setup *setup, const char *name_equals_value, Warnings *warnings,
                       Error *error)
{
    Arena arena = {0};
    Assignments assignments = {0};
    bool assigned =
        inline_assignment(setup->model, name_equals_value, &arena, &assignments, warnings, error);
    for (size_t i = 0; assigned && i < assignments.count; i++)
        assigned = setup_store(setup, &assignments.items[i], error);
    free(assignments.items);
    arena_destroy(&arena);
    return assigned;
}

bool setup_assign_number(Setup *setup, SettingKey key, double value, Error *error)
{
    /* Adding 0 turns -0 into the 0 that a saved file would give. */
    Assignment assignment = {.setting = key.setting, .part = key.part, .value.number = value + 0.0};
    return setup_store(setup, &assignment, error);
}

bool setup_store_preset(Setup *setup, size_t index, Error *error)
{
    const Preset *preset = &setup->model->presets.items[index];
    for (size_t i = 0; i < setup->entries.count; i++)
        setup->entries.items[i].from_preset = false;
    setup->preset = index + 1;
    for (size_t i = 0; i < preset->count; i++) {
        const Assignment *assignment = &preset->assignments[i];
        if (!setup_store(setup, assignment, error))
            return false;
        size_t entry = find_entry(setup, (SettingKey){assignment->setting, assignment->part});
        setup->entries.items[entry].from_preset = true;
    }
    return true;
}

bool setup_apply_preset(Setup *setup, const char *name, Error *error)
{
    const Model *model = setup->model;
    size_t index = model_find_preset(model, name);
    if (index == NOT_FOUND) {
        Guess guess = {.word = name};
        for (size_t i = 0; i < model->presets.count; i++)
            guess_consider(&guess, model->presets.items[i].name);
        error_set(error, "there is no preset '%s'%s", name,
                  model->presets.count ? "" : ": this system has none");
        for (size_t i = 0; !guess.best && i < model->presets.count; i++)
            error_append(error, "%s%s", i ? ", " : "; there are ", model->presets.items[i].name);
        return guess_offer(&guess, error);
    }
    return setup_store_preset(setup, index, error);
}

void setup_drop_parts(Setup *setup, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < setup->entries.count; i++) {
        Entry entry = setup->entries.items[i];
        if (entry.key.part > count) {
            free(entry.storage);
            continue;
        }
        if (entry.key.part == 0)
            setup->slots[entry.key.setting].entry = kept;
        setup->entries.items[kept++] = entry;
    }
    setup->entries.count = kept;
}

bool setup_evaluate(const Setup *setup, SettingKey key, const char *value, double *result,
                    Warnings *warnings, Error *error)
{
    Arena arena = {0};
    Assignment assignment = {.setting = key.setting, .part = key.part};
    bool sound = inline_value(setup->model, value, false, &arena, &assignment, warnings, error);
    double *scratch = arena_alloc(&arena, assignment.value.count * sizeof *scratch);
    sound = sound && (scratch || error_no_memory(error));
    if (sound) {
        Variables variables = {.of[VARIABLE_SETTING] = setup->values};
        *result = formula_evaluate(&assignment.value, &variables, scratch);
        sound = isfinite(*result) || error_set(error, "%s has no finite value", value);
    }
    arena_destroy(&arena);
    return sound;
}

/* An angle is written in degrees when that gives the same double back. */
static void write_number(const Setting *setting, double number, Text *out)
{
    if (setting->traits.choices) {
        text_add(out, setting->traits.choices[(size_t)number]);
        return;
    }
    char degrees[32];
    snprintf(degrees, sizeof degrees, "%.10g", number * 180 / M_PI);
    if (setting->angle && strtod(degrees, NULL) * M_PI / 180 == number) {
        text_printf(out, "%s deg", degrees);
        return;
    }
    text_add_number(out, number);
    text_add(out, setting->angle ? " [rad]" : "");
}

/* Elements come last, after the counts that they may need. */
void setup_write(const Setup *setup, Text *out)
{
    size_t count = setup->entries.count;
    for (size_t i = 0; i < 2 * count; i++) {
        const Entry *entry = &setup->entries.items[i < count ? i : i - count];
        if ((setup->model->settings.items[entry->key.setting].array != NULL) != (i >= count))
            continue;
        text_add(out, "set ");
        setup_key_name(setup, entry->key, out);
        text_add(out, " = ");
        if (entry->text && !strchr(entry->text, '\n'))
            text_add(out, entry->text);
        else
            write_number(&setup->model->settings.items[entry->key.setting],
                         entry->text ? setup_value(setup, entry->key) : entry->formula.number, out);
        text_add(out, "\n");
    }
}

bool constant_parse(const char *text, double *value, Error *error)
{
    return inline_constant(NULL, NULL, text, value, error);
}

bool setup_constant(const Setup *setup, const char *text, double *value, Error *error)
{
    return inline_constant(setup->model, setup->values, text, value, error);
}

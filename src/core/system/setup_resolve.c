/* From assignments and defaults to values, and the checks on those. */
#include "core/system/setup_private.h"

#include <math.h>

static const Formula *formula_of(const Setup *setup, size_t setting)
{
    size_t entry = setup->slots[setting].entry;
    return entry == NOT_FOUND ? &setup->model->settings.items[setting].initial
                              : &setup->entries.items[entry].formula;
}

static double evaluate(Setup *setup, const Formula *formula)
{
    Variables variables = {.of[VARIABLE_SETTING] = setup->values};
    return formula_evaluate(formula, &variables, setup->scratch.items);
}

static size_t setting_in(Node node)
{
    return node.op == OP_VARIABLE ? node.index : NOT_FOUND;
}

/* Starts a message with a key's name. It is about the file only if the value came from there. */
static void blame(const Setup *setup, SettingKey key, SourceSpan place, Error *error)
{
    Text name = {0};
    setup_key_name(setup, key, &name);
    error_at(error, place, "%s", text_string(&name));
    text_destroy(&name);
}

static SourceSpan place_of(const Setup *setup, size_t setting)
{
    bool assigned = setup->slots[setting].entry != NOT_FOUND;
    return assigned ? (SourceSpan){0} : setup->model->settings.items[setting].place;
}

static bool check_value(const Setup *setup, SettingKey key, double value, SourceSpan place,
                        Error *error)
{
    SettingTraits traits = setup->model->settings.items[key.setting].traits;
    size_t choices = 0;
    while (traits.choices && traits.choices[choices])
        choices++;
    if (setup->counts_moved && setup->model->settings.items[key.setting].array)
        return true;
    bool whole = !(traits.whole || choices) || value == floor(value);
    if (isfinite(value) && whole && (!choices || (value >= 0 && value < (double)choices)))
        return true;
    blame(setup, key, place, error);
    if (!isfinite(value))
        return error_append(error, " has no finite value: look for a division by zero, or the "
                                   "root or logarithm of a negative number");
    if (!choices)
        return error_append(error, " must be a whole number, not %g", value);
    for (size_t i = 0; i < choices; i++)
        error_append(error, "%s%s",
                     i == 0            ? " must be "
                     : i + 1 < choices ? ", "
                                       : " or ",
                     traits.choices[i]);
    return false;
}

static bool refuse_cycle(const Setup *setup, size_t setting, size_t needed, Error *error)
{
    const Setting *settings = setup->model->settings.items;
    if (setting == needed)
        return error_at(error, place_of(setup, setting), "%s is given in terms of itself",
                        settings[setting].name);
    return error_at(error, place_of(setup, setting),
                    "%s and %s are each given in terms of the other, a cycle: give one a number",
                    settings[setting].name, settings[needed].name);
}

/* Depth first, through the slots' own links rather than the call stack. */
static bool resolve_setting(Setup *setup, size_t setting, Error *error)
{
    setup->slots[setting].waiter = NOT_FOUND;
    while (setting != NOT_FOUND) {
        Slot *slot = &setup->slots[setting];
        const Formula *formula = formula_of(setup, setting);
        slot->progress = PROGRESS_STARTED;
        if (slot->cursor == formula->count) {
            setup->values[setting] = evaluate(setup, formula);
            if (!check_value(setup, (SettingKey){setting, 0}, setup->values[setting],
                             place_of(setup, setting), error))
                return false;
            slot->progress = PROGRESS_DONE;
            setting = slot->waiter;
            continue;
        }
        size_t needed = setting_in(formula->nodes[slot->cursor]);
        if (needed == NOT_FOUND || setup->slots[needed].progress == PROGRESS_DONE) {
            slot->hidden |= needed != NOT_FOUND && setup->slots[needed].hidden;
            slot->cursor++;
        } else if (setup->slots[needed].progress == PROGRESS_STARTED) {
            return refuse_cycle(setup, setting, needed, error);
        } else {
            setup->slots[needed].waiter = setting;
            setting = needed;
        }
    }
    return true;
}

static bool has_element(const Model *model, const Formula *formula)
{
    for (size_t i = 0; i < formula->count; i++)
        if (setting_in(formula->nodes[i]) != NOT_FOUND &&
            model->settings.items[formula->nodes[i].index].array)
            return true;
    return false;
}

/* `part` names the key whose value stands in for its setting's, if any does. */
static bool check_requirements(Setup *setup, SettingKey part, Error *error)
{
    const Model *model = setup->model;
    for (size_t i = 0; i < model->requirements.count; i++) {
        const Requirement *requirement = &model->requirements.items[i];
        if (evaluate(setup, &requirement->margin) > 0 ||
            (setup->counts_moved && has_element(model, &requirement->margin)))
            continue;
        Text values = {0};
        for (size_t k = 0; k < requirement->margin.count && values.length < 200; k++) {
            size_t setting = setting_in(requirement->margin.nodes[k]);
            if (setting == NOT_FOUND)
                continue;
            text_add(&values, values.length ? ", " : "");
            setup_key_name(setup, setting == part.setting ? part : (SettingKey){setting, 0},
                           &values);
            if (!setup->slots[setting].hidden)
                text_printf(&values, " = %.10g", setup->values[setting]);
        }
        const Comparison *comparison = &requirement->comparison;
        error_at(error, model->engine ? (SourceSpan){0} : comparison->place,
                 "%s%sthe model requires %s%s%s", text_string(&values),
                 values.length ? ", but " : "", comparison->text, *comparison->why ? ": " : "",
                 comparison->why);
        text_destroy(&values);
        return false;
    }
    return true;
}

static bool resolve_part(Setup *setup, SettingKey key, const Formula *formula, SourceSpan place,
                         double *value, Error *error)
{
    const Setting *settings = setup->model->settings.items;
    size_t counter = settings[key.setting].counter;
    if ((double)key.part > setup->values[counter]) {
        blame(setup, key, place, error);
        return error_append(error, " is set, but %s is only %g", settings[counter].name,
                            setup->values[counter]);
    }
    *value = evaluate(setup, formula);
    double shared = setup->values[key.setting];
    setup->values[key.setting] = *value;
    bool sound =
        check_value(setup, key, *value, place, error) && check_requirements(setup, key, error);
    setup->values[key.setting] = shared;
    return sound;
}

bool setup_resolve(Setup *setup, Error *error)
{
    const Model *model = setup->model;
    size_t count = model->settings.count;
    for (size_t i = 0; i < count; i++) {
        setup->slots[i].progress = PROGRESS_NONE;
        setup->slots[i].cursor = 0;
        setup->slots[i].hidden = model->settings.items[i].hidden;
    }
    setup->counts_moved = false;
    for (size_t i = 0; i < model->counts.count; i++) {
        const Count *built = &model->counts.items[i];
        if (setup->slots[built->setting].progress == PROGRESS_NONE &&
            !resolve_setting(setup, built->setting, error))
            return false;
        setup->counts_moved |= setup->values[built->setting] != built->value;
    }
    for (size_t i = 0; i < count; i++)
        if (setup->slots[i].progress == PROGRESS_NONE && !resolve_setting(setup, i, error))
            return false;
    if (!check_requirements(setup, (SettingKey){NOT_FOUND, 0}, error))
        return false;

    for (size_t i = 0; i < model->part_defaults.count; i++) {
        const Assignment *part = &model->part_defaults.items[i];
        /* A file's parts need not fit a count that was lowered after it. */
        size_t counter = model->settings.items[part->setting].counter;
        if (setup->slots[counter].entry != NOT_FOUND && (double)part->part > setup->values[counter])
            continue;
        if (!resolve_part(setup, (SettingKey){part->setting, part->part}, &part->value, part->place,
                          &setup->values[count + i], error))
            return false;
    }
    for (size_t i = 0; i < setup->entries.count; i++) {
        Entry *entry = &setup->entries.items[i];
        if (entry->key.part > 0 && !resolve_part(setup, entry->key, &entry->formula,
                                                 (SourceSpan){0}, &entry->value, error))
            return false;
    }
    return true;
}

/* Fills in the values of the parts from `first` on. */
static void read_parts(const Setup *setup, size_t setting, size_t first, size_t count,
                       double *values)
{
    const Model *model = setup->model;
    for (size_t i = 0; i < count; i++)
        values[i] = setup->values[setting];
    for (size_t i = 0; i < model->part_defaults.count; i++) {
        const Assignment *part = &model->part_defaults.items[i];
        if (part->setting == setting && part->part - first < count)
            values[part->part - first] = setup->values[model->settings.count + i];
    }
    for (size_t i = 0; i < setup->entries.count; i++) {
        const Entry *entry = &setup->entries.items[i];
        if (entry->key.setting == setting && entry->key.part - first < count)
            values[entry->key.part - first] = entry->value;
    }
}

double setup_value(const Setup *setup, SettingKey key)
{
    double value = setup->values[key.setting];
    if (key.part > 0)
        read_parts(setup, key.setting, key.part, 1, &value);
    return value;
}

bool setup_counts_moved(const Setup *setup)
{
    return setup->counts_moved;
}

const double *setup_values(const Setup *setup)
{
    return setup->values;
}

double setup_named(const Setup *setup, const char *name)
{
    return setup->values[model_find_setting(setup->model, name)];
}

void setup_parts(const Setup *setup, const char *name, size_t part_count, double *values)
{
    read_parts(setup, model_find_setting(setup->model, name), 1, part_count, values);
}

bool setup_is_hidden(const Setup *setup, size_t setting)
{
    return setup->model->settings.items[setting].hidden || setup->slots[setting].hidden;
}

/* Takes assignments over to the same model built for other counts. */
#include "core/system/setup_private.h"

#include <stdlib.h>

static size_t same_setting(const Setup *setup, const Setup *original, size_t setting)
{
    return model_find_setting(setup->model, original->model->settings.items[setting].name);
}

static bool carry_entry(Setup *setup, const Setup *original, const Entry *entry, Error *error)
{
    Node *nodes = array_new(entry->formula.count, sizeof *nodes);
    Assignment assignment = {same_setting(setup, original, entry->key.setting),
                             entry->key.part,
                             {entry->formula.number, nodes, entry->formula.count},
                             .text = entry->text};
    bool fits = assignment.setting != NOT_FOUND;
    for (size_t i = 0; nodes && i < entry->formula.count; i++) {
        nodes[i] = entry->formula.nodes[i];
        if (nodes[i].op != OP_VARIABLE)
            continue;
        size_t setting = same_setting(setup, original, nodes[i].index);
        nodes[i].index = (uint32_t)setting;
        fits &= setting != NOT_FOUND;
    }
    bool stored = nodes && (!fits || setup_store(setup, &assignment, error));
    free(nodes);
    return stored;
}

/* A preset is applied anew, since its ranges may have other lengths. */
bool setup_carry_over(Setup *setup, const Setup *original)
{
    Error ignored;
    for (size_t i = 0; i < setup->model->settings.count; i++)
        setup->slots[i] = (Slot){.entry = NOT_FOUND};
    bool stored =
        original->preset == 0 || setup_store_preset(setup, original->preset - 1, &ignored);
    for (size_t i = 0; stored && i < original->entries.count; i++)
        if (!original->entries.items[i].from_preset)
            stored = carry_entry(setup, original, &original->entries.items[i], &ignored);
    return stored;
}

void setup_let_elements_go(Setup *setup)
{
    setup->lets_elements_go = true;
}

bool setup_check_elements(const Setup *setup, const Setup *original, Error *error)
{
    for (size_t i = 0; i < original->entries.count && !original->lets_elements_go; i++) {
        const Entry *entry = &original->entries.items[i];
        if (!entry->from_preset && same_setting(setup, original, entry->key.setting) == NOT_FOUND)
            return error_set(error, "%s is set, but with these counts there is no such element",
                             original->model->settings.items[entry->key.setting].name);
    }
    return true;
}

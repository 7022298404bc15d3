#include "lab/action.h"

#include <string.h>

#include "core/base/memory.h"
#include "core/base/utf8.h"

static const char *const key_names[] = {[INPUT_CHARACTER] = "Space",
                                        [INPUT_UP] = "Up",
                                        [INPUT_DOWN] = "Down",
                                        [INPUT_LEFT] = "Left",
                                        [INPUT_RIGHT] = "Right",
                                        [INPUT_HOME] = "Home",
                                        [INPUT_END] = "End",
                                        [INPUT_PAGE_UP] = "PageUp",
                                        [INPUT_PAGE_DOWN] = "PageDown",
                                        [INPUT_ENTER] = "Enter",
                                        [INPUT_ESCAPE] = "Escape",
                                        [INPUT_TAB] = "Tab",
                                        [INPUT_BACKSPACE] = "Backspace",
                                        [INPUT_DELETE] = "Delete"};

static uint32_t small(uint32_t letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool starts_with(const char *name, size_t length, const char *word)
{
    size_t same = 0;
    while (same < length && word[same] &&
           small((unsigned char)name[same]) == small((unsigned char)word[same]))
        same++;
    return word[same] == '\0';
}

static bool take_prefix(const char **name, size_t *length, const char *prefix)
{
    size_t size = strlen(prefix);
    if (*length <= size || !starts_with(*name, *length, prefix))
        return false;
    *name += size;
    *length -= size;
    return true;
}

bool input_from_name(const char *name, size_t length, Input *input)
{
    *input = (Input){.control = take_prefix(&name, &length, "Ctrl-")};
    input->shift = take_prefix(&name, &length, "Shift-");
    for (size_t kind = 0; length > 1 && kind < COUNT(key_names); kind++) {
        if (starts_with(name, length, key_names[kind]) && strlen(key_names[kind]) == length) {
            input->kind = (InputKind)kind;
            input->character = kind == INPUT_CHARACTER ? ' ' : 0;
            return true;
        }
    }
    if (input->shift || utf8_count(name, length) != 1)
        return false;
    input->character = utf8_next(&name);
    if (input->control)
        input->character = small(input->character);
    return true;
}

static bool is_same_key(Input a, Input b)
{
    return a.kind == b.kind && a.shift == b.shift && a.control == b.control &&
           (a.kind != INPUT_CHARACTER || a.character == b.character);
}

bool keys_match(const char *keys, Input input, int *which)
{
    for (*which = 0; *keys; ++*which) {
        size_t length = strcspn(keys, " ");
        Input key;
        if (input_from_name(keys, length, &key) && is_same_key(key, input))
            return true;
        keys += length + (keys[length] == ' ');
    }
    return false;
}

const Action *actions_find(ActionTable table, Input input, int *which)
{
    for (size_t i = 0; i < table.count; i++)
        if (keys_match(table.actions[i].keys, input, which))
            return &table.actions[i];
    return NULL;
}

bool actions_run(ActionTable table, void *target, Input input)
{
    int which;
    const Action *action = actions_find(table, input, &which);
    if (action)
        action->run(target, which);
    return action != NULL;
}

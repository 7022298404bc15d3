/* The last line: as many of the keys that matter now as there is room for. */
#include <stdio.h>
#include <string.h>

#include "draw/print.h"
#include "lab/panels/panels.h"

enum { GAP = 2 };

KeyLabel key_label(Look look, const char *keys)
{
    static const char *const arrows[][3] = {{"Up Down Left Right", "↑↓←→", "arrows"},
                                            {"Left Right Down Up", "↑↓←→", "arrows"},
                                            {"Up Down", "↑↓", "up/down"},
                                            {"Left Right", "←→", "left/right"}};
    size_t length = strcspn(keys, " ");
    if (length == 1 && keys[1] == ' ' && strcspn(keys + 2, " ") == 1)
        length = 3;
    KeyLabel label;
    snprintf(label.text, sizeof label.text, "%.*s", (int)length, keys);
    for (size_t i = COUNT(arrows); i-- > 0;)
        if (strncmp(keys, arrows[i][0], strlen(arrows[i][0])) == 0)
            snprintf(label.text, sizeof label.text, "%s",
                     arrows[i][look.glyphs == GLYPHS_ASCII ? 2 : 1]);
    return label;
}

static int width_of(Look look, const KeyEntry *entry)
{
    return print_width(look, key_label(look, entry->keys).text) + 1 +
           print_width(look, entry->hint) + GAP;
}

void draw_hints(const KeyGuide *hints, const Canvas *bar)
{
    int x = 0, spare = bar->area.width + GAP;
    for (size_t i = 0; i < hints->count; i++)
        spare -= hints->items[i].essential ? width_of(bar->look, &hints->items[i]) : 0;
    for (size_t i = 0; i < hints->count; i++) {
        const KeyEntry *entry = &hints->items[i];
        int width = entry->hint ? width_of(bar->look, entry) : 0;
        /* In the narrowest window, the first and the last of the essential ones. */
        bool shed = entry->essential && spare < 0 && x > 0 && i + 1 < hints->count;
        spare += shed ? width : 0;
        if (width == 0 || shed || (!entry->essential && width > spare))
            continue;
        spare -= entry->essential ? 0 : width;
        x = print(bar, x, 0, INK_ACCENT, key_label(bar->look, entry->keys).text) + 1;
        x = print(bar, x, 0, INK_MUTED, entry->hint) + GAP;
    }
}

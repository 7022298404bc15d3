/* The last line: as many of the keys that matter now as there is room for. */
#include <stdio.h>
#include <string.h>

#include "draw/print.h"
#include "lab/state.h"

/* The first of an action's keys, or the first two if they are a pair. */
static void name_keys(const Canvas *bar, const char *keys, char *name, size_t size)
{
    static const char *const arrows[][3] = {{"Up Down Left Right", "←↑↓→", "arrows"},
                                            {"Left Right Up Down", "←↑↓→", "arrows"},
                                            {"Up Down", "↑↓", "up/down"},
                                            {"Left Right", "←→", "left/right"}};
    size_t length = strcspn(keys, " ");
    if (length == 1 && keys[1] == ' ' && strcspn(keys + 2, " ") == 1)
        length = 3;
    snprintf(name, size, "%.*s", (int)length, keys);
    for (size_t i = COUNT(arrows); i-- > 0;)
        if (strncmp(keys, arrows[i][0], strlen(arrows[i][0])) == 0)
            snprintf(name, size, "%s", arrows[i][bar->look.glyphs == GLYPHS_ASCII ? 2 : 1]);
}

static void add_hint(const Canvas *bar, int *x, const char *keys, const char *hint)
{
    char name[32];
    name_keys(bar, keys, name, sizeof name);
    if (*x + print_width(bar->look, name) + 1 + print_width(bar->look, hint) > bar->area.width)
        return;
    *x = print(bar, print(bar, *x, 0, INK_ACCENT, name) + 1, 0, INK_MUTED, hint) + 2;
}

/* Adds the hints of the lab's own actions for these keys, unless a view has taken them. */
static void add_hints_for(const Lab *lab, const Canvas *bar, int *x, const char *names)
{
    while (*names) {
        size_t length = strcspn(names, " ");
        Input key;
        int which;
        input_from_name(names, length, &key);
        const Action *action = lab_find_action(lab, key, &which);
        if (lab->focus != FOCUS_RUN || lab->prompt.answer ||
            !actions_find(lab_view_keys(lab), key, &which))
            add_hint(bar, x, action->keys, action->hint);
        names += length + (names[length] == ' ');
    }
}

static void add_run_hints(const Lab *lab, const Canvas *bar, int *x)
{
    const System *system = lab->experiment->system;
    ActionTable view = lab_view_keys(lab);
    for (size_t i = 0; i < view.count; i++)
        if (view.actions[i].hint)
            add_hint(bar, x, view.actions[i].keys, view.actions[i].hint);
    add_hints_for(lab, bar, x,
                  experiment_has_ended(lab->experiment) ? "r Backspace"
                  : lab->tab > 0                        ? "Tab Space"
                                                        : "Space");
    if (lab->options.paused)
        add_hints_for(lab, bar, x, ".");
    for (size_t i = 0; i < system->shortcut_count && lab->tab == 0; i++)
        add_hint(bar, x, (char[]){system->shortcuts[i].key, '\0'}, system->shortcuts[i].label);
    add_hints_for(lab, bar, x, lab->tab > 0 ? "Up Left m p" : "Up Left Tab m p");
    if (lab->experiment->stage.scene.three_dimensional)
        add_hints_for(lab, bar, x, "(");
    add_hints_for(lab, bar, x, experiment_has_ended(lab->experiment) ? "Enter [ +" : "r Enter [ +");
    add_hints_for(lab, bar, x, sim_has_choice_of_method(lab->experiment->sim) ? "i q" : "q");
}

void lab_render_hints(const Lab *lab, const Canvas *bar)
{
    enum { HELP_ROOM = 8 };
    int x = 0;
    Canvas rest = canvas_part(bar, (Rect){0, 0, bar->area.width - HELP_ROOM, 1});
    if (lab->prompt.answer) {
        add_hints_for(lab, bar, &x, lab->prompt.single_key ? "Escape" : "Enter Escape");
    } else if (lab->focus == FOCUS_HELP) {
        add_hint(bar, &x, "Up Down", "scroll");
        add_hints_for(lab, bar, &x, "Escape q");
    } else {
        if (lab->focus == FOCUS_RUN)
            add_run_hints(lab, &rest, &x);
        else
            add_hints_for(lab, &rest, &x, lab->experiment ? "Up Enter Escape q" : "Up Enter q");
        add_hints_for(lab, bar, &x, "?");
    }
}

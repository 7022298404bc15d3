/* Takes up a model's file anew after it has been edited. */
#include <stdlib.h>
#include <string.h>

#include "draw/must.h"
#include "lab/state.h"

/* Repeats the user's assignments, but for those whose default has been edited: there the file is
 * the later word. */
static Setup *carry_settings(const Experiment *from, const Model *model)
{
    Error ignored;
    Setup *defaults = must(setup_new(model)), *setup = must(setup_new(model));
    Text lines = {0};
    if (setup_resolve(defaults, &ignored))
        setup_write(sim_setup(from->sim), &lines);
    char *rest = NULL;
    for (char *line = lines.bytes ? strtok_r(lines.bytes, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest)) {
        const char *assignment = line + strlen("set ");
        char *name = must(strndup(assignment, strcspn(assignment, " =")));
        SettingKey old_key, key;
        if (setup_find(from->defaults, name, &old_key, &ignored) &&
            setup_find(defaults, name, &key, &ignored) &&
            setup_values(from->defaults)[old_key.setting] == setup_values(defaults)[key.setting])
            setup_assign_text(setup, assignment, NULL, &ignored);
        free(name);
    }
    text_destroy(&lines);
    setup_free(defaults);
    return setup;
}

bool lab_replace_system(Lab *lab, System *system, Error *error)
{
    Stepping stepping = sim_stepping(lab->experiment->sim);
    Setup *carried = carry_settings(lab->experiment, system->model);
    Experiment *experiment = experiment_new(system, carried, stepping, error);
    setup_free(carried);
    if (!experiment)
        experiment = experiment_new(system, NULL, stepping, error);
    if (!experiment) {
        system_free(system);
        return false;
    }
    /* One that drew nothing was on its plots only for want of a picture. */
    bool gains_picture =
        lab->experiment->system->model->opens_on_plots && !system->model->opens_on_plots;
    size_t tab = lab->tabs.current == TAB_TIME && gains_picture ? TAB_SCENE : lab->tabs.current;
    size_t chosen = lab->menu.chosen;
    double doublings = lab->playback.doublings;
    stage_copy_outlook(&experiment->stage, &lab->experiment->stage);
    lab_install(lab, experiment);
    lab_show_tab(lab, tab);
    lab->menu.chosen = chosen < lab->menu.items.count ? chosen : 0;
    lab->playback.doublings = doublings;
    return true;
}

static bool have_same_texts(const Model *a, const Model *b)
{
    bool same = a->sources.count == b->sources.count;
    for (size_t i = 0; same && i < a->sources.count; i++)
        same = strcmp(a->sources.items[i].text, b->sources.items[i].text) == 0;
    return same;
}

const char *lab_model_path(const Lab *lab)
{
    return lab->experiment && !lab->attempt ? lab->experiment->system->path : NULL;
}

size_t lab_model_files(const Lab *lab, const char **paths, size_t most)
{
    if (!lab_model_path(lab))
        return 0;
    const Model *model = lab->experiment->system->model;
    size_t count = 0;
    for (size_t i = 0; i < model->sources.count && count < most; i++)
        if (model->sources.items[i].path)
            paths[count++] = model->sources.items[i].file;
    return count;
}

void lab_reload(Lab *lab)
{
    const char *path = lab_model_path(lab);
    if (!path)
        return;
    Error error;
    System *system = system_load(path, &error);
    text_clear(&lab->messages.fault);
    if (system && have_same_texts(system->model, lab->experiment->system->model)) {
        system_free(system);
    } else if (!system || !lab_replace_system(lab, system, &error)) {
        text_clear(&lab->messages.notice);
        error_describe(&error, "", "", &lab->messages.fault);
    } else if (lab->messages.notice.length == 0) {
        lab_say(lab, INK_GOOD, "Reloaded %s", lab_model_path(lab));
    }
}

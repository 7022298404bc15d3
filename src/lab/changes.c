/* All that changes the run other than time: new systems, restarts, edits and rewinding. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "draw/must.h"
#include "lab/key_budget.h"
#include "lab/secrecy.h"
#include "lab/state.h"

static void show_warnings(Lab *lab, const Warnings *warnings)
{
    if (warnings->count == 0)
        return;
    Text text = {0};
    if (warnings->items[0].file[0])
        text_printf(&text, "%s:%zu: ", warnings->items[0].file, warnings->items[0].line);
    text_printf(&text, "warning: %s", warnings->items[0].message);
    if (warnings->count > 1)
        text_printf(&text, " (and %zu more; ? lists them)", warnings->count - 1);
    lab_say(lab, INK_WARNING, "%s", text_string(&text));
    text_destroy(&text);
}

static void tell_of(Lab *lab, RunChange change, bool same_settings)
{
    lab->variation = (Variation){0};
    apparatus_note_jump(&lab->apparatus, lab->experiment->sim, same_settings);
    tabs_tell(&lab->tabs, change);
}

static void greet_start(Lab *lab)
{
    lab->readout = (Readout){0};
    lab->grip.shape = NOT_FOUND;
    playback_time_afresh(&lab->playback);
    lab_show_tab(lab, lab->tabs.current);
    lab_catch_up(lab);
    const Error *note = sim_note(lab->experiment->sim);
    if (note)
        lab_notify(lab, note->message);
}

void lab_install(Lab *lab, Experiment *experiment)
{
    lab_drop_views(lab);
    lab_set_focus(lab, FOCUS_RUN);
    menu_destroy(&lab->menu);
    setup_free(lab->unvaried);
    lab->unvaried = NULL;
    experiment_free(lab->experiment);
    lab->experiment = experiment;
    menu_init(&lab->menu, experiment->system->model);
    lab->tabs.current = experiment->system->model->opens_on_plots ? TAB_TIME : TAB_SCENE;
    lab->chrome.preset = 0;
    lab->tabs.withheld = 0;
    lab->playback = (Playback){0};
    lab->ramps = (Ramps){0};
    lab->variation = (Variation){0};
    lab->chrome.browsing = false;
    text_clear(&lab->messages.notice);
    text_clear(&lab->messages.fault);
    greet_start(lab);
    show_warnings(lab, &experiment->system->model->warnings);
}

bool lab_open_system(Lab *lab, const char *name, Error *error)
{
    System *system = system_load(name, error);
    return system && lab_adopt_system(lab, system, error);
}

bool lab_adopt_system(Lab *lab, System *system, Error *error)
{
    /* The command line's method or step was meant for another system, and may not suit this one. */
    Stepping asked = lab->options.stepping, plain = {.threads = asked.threads, .isa = asked.isa};
    Experiment *experiment = experiment_new(system, NULL, asked, error);
    if (!experiment)
        experiment = experiment_new(system, NULL, plain, error);
    if (!experiment) {
        system_free(system);
        return false;
    }
    lab_install(lab, experiment);
    return true;
}

static bool differs_in_structure(const Model *model, const Setup *a, const Setup *b)
{
    for (size_t i = 0; i < model->settings.count; i++)
        if (model->settings.items[i].traits.structural && setup_values(a)[i] != setup_values(b)[i])
            return true;
    return false;
}

/* Asks before the memory is spent. The lab keeps a few copies of a run, and the old one goes only
 * when the new one stands. Pages that are never touched cost nothing to try for. */
static bool has_room_for(const Lab *lab, const Setup *setup, Error *error)
{
    static const double megabyte = 1e6, most_in_kiosk = 8e6, copies = 3;
    const Sim *sim = lab->experiment->sim;
    double bytes = sim_memory_with(sim, setup);
    if (bytes <= sim_memory_with(sim, sim_setup(sim)))
        return true;
    if (lab->options.shares_server && bytes > most_in_kiosk)
        return error_set(error, "that needs %.0f MB, past the limit of %.0f MB on a shared server",
                         ceil(bytes / megabyte), most_in_kiosk / megabyte);
    void *volatile trial =
        copies * bytes < (double)PTRDIFF_MAX ? malloc((size_t)(copies * bytes)) : NULL;
    bool found = trial;
    free(trial);
    return found || error_set(error, "there is not enough memory for that: it needs up to %.0f MB",
                              copies * bytes / megabyte);
}

bool lab_restart(Lab *lab, const Setup *setup, Error *error)
{
    Experiment *experiment = lab->experiment;
    if (setup && !has_room_for(lab, setup, error))
        return false;
    Setup *before = must(setup_clone(sim_setup(experiment->sim)));
    bool restarted = experiment_restart(experiment, setup, error);
    bool recounted = setup_model(before) != experiment->system->model;
    if (recounted) {
        menu_follow_model(&lab->menu, experiment->system->model);
        lab->ramps = (Ramps){0};
    }
    bool rebuilt = recounted || differs_in_structure(experiment->system->model, before,
                                                     sim_setup(experiment->sim));
    setup_free(before);
    if (!restarted)
        return false;
    if (rebuilt)
        lab_drop_views(lab);
    tell_of(lab, RUN_RESTARTED, !setup);
    greet_start(lab);
    return true;
}

void lab_note_edit(Lab *lab, EditPace pace)
{
    experiment_note_edit(lab->experiment);
    if (pace == EDIT_ALONE)
        experiment_frame(lab->experiment);
    tell_of(lab, RUN_EDITED, false);
    lab_catch_up(lab);
}

/* Puts a setup into effect in which that setting has been assigned. */
static bool apply(Lab *lab, Setup *setup, size_t setting, EditPace pace, Error *error)
{
    Sim *sim = lab->experiment->sim;
    const Model *model = lab->experiment->system->model;
    if (!setup_resolve(setup, error))
        return false;
    if (model->settings.items[setting].traits.start || experiment_has_ended(lab->experiment) ||
        differs_in_structure(model, setup, sim_setup(sim)))
        return lab_restart(lab, setup, error);
    if (!sim_retune(sim, setup, error))
        return false;
    lab_note_edit(lab, pace);
    return true;
}

bool lab_set_number(Lab *lab, SettingKey key, double value, Error *error)
{
    Setup *setup = must(setup_clone(sim_setup(lab->experiment->sim)));
    bool done = setup_assign_number(setup, key, value, error) &&
                apply(lab, setup, key.setting, EDIT_HURRIED, error);
    setup_free(setup);
    return done;
}

bool lab_may_change(const Lab *lab, size_t setting, Error *error)
{
    const char *name = lab->experiment->system->model->settings.items[setting].name;
    if (setup_is_hidden(sim_setup(lab_sim(lab)), setting))
        return error_set(error, "%s is hidden: it is for you to measure", name);
    return !lab->experiment->locked[setting] || error_set(error, "%s is locked in this step", name);
}

/* When a chain is made shorter, what was set for the links that go is forgotten with them. */
static void drop_lost_parts(const Lab *lab, Setup *setup, SettingKey key, const char *value)
{
    const Model *model = lab->experiment->system->model;
    Error ignored;
    double count;
    for (size_t i = 0; i < model->settings.count; i++) {
        if (model->settings.items[i].counter != key.setting)
            continue;
        if (setup_evaluate(sim_setup(lab_sim(lab)), key, value, &count, NULL, &ignored) &&
            count >= 0 && count < setup_value(setup, key))
            setup_drop_parts(setup, (size_t)count);
        return;
    }
}

static bool assign(Lab *lab, SettingKey key, const char *value, BareNumbers bare, Error *error)
{
    Setup *setup = must(setup_clone(sim_setup(lab->experiment->sim)));
    drop_lost_parts(lab, setup, key, value);
    Warnings warnings = {0};
    bool done =
        setup_assign(setup, key, value, bare, &warnings, error) &&
        apply(lab, setup, key.setting, bare == BARE_IS_SI ? EDIT_HURRIED : EDIT_ALONE, error);
    if (done) {
        ramps_cancel(&lab->ramps, key);
        show_warnings(lab, &warnings);
    }
    free(warnings.items);
    setup_free(setup);
    return done;
}

bool lab_set(Lab *lab, SettingKey key, const char *typed, Error *error)
{
    return secrecy_allows(lab_sim(lab), typed, error) &&
           assign(lab, key, typed, BARE_IS_SHOWN, error);
}

static bool needs_system(const Lab *lab, Error *error)
{
    return lab->experiment || error_set(error, "no system is open yet");
}

const char *lab_read_key(const Lab *lab, const char *text, SettingKey *key, Error *error)
{
    const char *name = text + strspn(text, " \t"), *equals = strchr(name, '=');
    if (!equals) {
        error_set(error, "'%s' should be NAME=VALUE", name);
        return NULL;
    }
    size_t length = (size_t)(equals - name);
    while (length > 0 && strchr(" \t", name[length - 1]))
        length--;
    char *bare_name = must(strndup(name, length));
    bool found = setup_find(sim_setup(lab->experiment->sim), bare_name, key, error);
    free(bare_name);
    return found ? equals + 1 : NULL;
}

bool lab_assign(Lab *lab, const char *name_equals_value, Error *error)
{
    SettingKey key;
    const char *value =
        needs_system(lab, error) ? lab_read_key(lab, name_equals_value, &key, error) : NULL;
    return value && assign(lab, key, value, BARE_IS_SI, error);
}

bool lab_apply_preset(Lab *lab, const char *name, Error *error)
{
    if (!needs_system(lab, error))
        return false;
    Setup *setup = must(setup_new(lab->experiment->system->model));
    bool done = setup_apply_preset(setup, name, error) && lab_restart(lab, setup, error);
    if (done)
        lab->chrome.preset = 1 + model_find_preset(setup_model(setup), name);
    setup_free(setup);
    return done;
}

bool lab_restart_with(Lab *lab, const SettingKey *keys, const double *values, size_t count,
                      Error *error)
{
    Setup *setup = must(setup_clone(sim_setup(lab->experiment->sim)));
    bool done = true;
    for (size_t i = 0; i < count && done; i++)
        done = (!lab->experiment->locked[keys[i].setting] ||
                lab_may_change(lab, keys[i].setting, error)) &&
               setup_assign_number(setup, keys[i], values[i], error);
    done = done && lab_restart(lab, setup, error);
    setup_free(setup);
    return done;
}

bool lab_start_with(Lab *lab, const SettingKey *keys, const double *values, size_t count)
{
    Error error;
    bool paused = lab->options.paused;
    lab->options.paused = false;
    if (lab_restart_with(lab, keys, values, count, &error))
        return true;
    lab->options.paused = paused;
    lab_complain(lab, &error);
    return false;
}

bool lab_start_here(Lab *lab, Error *error)
{
    const Sim *sim = lab->experiment->sim;
    size_t count = sim_state_count(sim);
    if (count == 0)
        return error_set(error, "this system's state is more than its starting values can hold");
    if (sim_depends_on_time(sim))
        return error_set(error,
                         "this model depends on t, so it would not go on the same from t = 0");
    SettingKey *keys = must(array_new(count, sizeof *keys));
    double *values = must(array_new(count, sizeof *values));
    for (size_t i = 0; i < count; i++) {
        keys[i] = sim_start_key(sim, column_of_state(sim_places(sim), i));
        values[i] = sim_values(sim)[column_of_state(sim_places(sim), i)];
    }
    bool done = lab_restart_with(lab, keys, values, count, error);
    free(values);
    free(keys);
    return done;
}

void lab_rewind(Lab *lab, double t)
{
    Experiment *experiment = lab->experiment;
    Error error;
    if (!experiment_rewind(experiment, t, &error)) {
        lab_complain(lab, &error);
        return;
    }
    if (sim_time(experiment->sim) > t)
        lab_notify(lab, sim_time(experiment->sim) > 0 ? "This is as far back as the lab remembers."
                                                      : "This is the start.");
    size_t budget = KEY_BUDGET;
    experiment_advance(experiment, &budget);
    tell_of(lab, RUN_REWOUND, !experiment->edited);
    lab_catch_up(lab);
}

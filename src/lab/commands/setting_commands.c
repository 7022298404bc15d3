/* Changing parameters and starting values. */
#include <stdlib.h>
#include <string.h>

#include "draw/must.h"
#include "lab/commands/script.h"
#include "lab/secrecy.h"
#include "lab/state.h"

enum { BIG_CHANGE = 10 };

static bool choose(Call call)
{
    lab_choose(call.lab, (Move)call.choice);
    return true;
}

static bool nudge(Call call)
{
    lab_nudge(call.lab, call.choice ? 1 : -1);
    return true;
}

static bool nudge_more(Call call)
{
    lab_nudge(call.lab, call.choice ? BIG_CHANGE : -BIG_CHANGE);
    return true;
}

const char *call_read_key(Call call, SettingKey *key)
{
    const char *value = lab_read_key(call.lab, call.text, key, call.error);
    bool allowed = value && (call.author || (lab_may_change(call.lab, key->setting, call.error) &&
                                             secrecy_allows(lab_sim(call.lab), value, call.error)));
    return allowed ? value : NULL;
}

/* A user's bare number is in the unit that they see, as after Enter. */
static bool set(Call call)
{
    if (call.author)
        return lab_assign(call.lab, call.text, call.error);
    if (!*call.text) {
        lab_ask_value(call.lab);
        return true;
    }
    SettingKey key;
    const char *value = call_read_key(call, &key);
    return value && lab_set(call.lab, key, value, call.error);
}

bool call_evaluate(Call call, SettingKey key, Span value, double *number)
{
    char *text = must(strndup(value.start, (size_t)(value.end - value.start)));
    Setup *setup = must(setup_clone(sim_setup(lab_sim(call.lab))));
    bool valid = setup_assign(setup, key, text, call.author ? BARE_IS_SI : BARE_IS_SHOWN, NULL,
                              call.error) &&
                 setup_resolve(setup, call.error);
    *number = valid ? setup_value(setup, key) : 0;
    setup_free(setup);
    free(text);
    return valid;
}

static bool ramp(Call call)
{
    Lab *lab = call.lab;
    SettingKey key;
    const char *rest = call_read_key(call, &key);
    if (!rest)
        return false;
    const Setting *setting = &lab->experiment->system->model->settings.items[key.setting];
    if (setting->traits.start || setting->traits.structural || setting->traits.whole ||
        setting->traits.choices)
        return error_set(call.error, "%s cannot change smoothly; use set", setting->name);
    Span value, duration;
    double to, seconds;
    if (!span_split(span_of(rest), "over", &value, &duration) ||
        !span_read_seconds(duration, &seconds))
        return error_set(call.error, "say over how many seconds, as in 'ramp l = 4 over 3'");
    return call_evaluate(call, key, value, &to) &&
           (ramps_add(&lab->ramps, key, setup_value(sim_setup(lab_sim(lab)), key), to, seconds) ||
            error_set(call.error, "at most %d ramps can run at once", MOST_RAMPS));
}

static bool use_shortcut(Call call)
{
    const System *system = call.lab->experiment->system;
    for (size_t i = 0; i < system->shortcut_count; i++)
        if (system->shortcuts[i].key == *call.text)
            lab_use_shortcut(call.lab, &system->shortcuts[i]);
    return true;
}

static const NamedCommand settings[] = {
    {"select", ARGUMENT_CHOICE, "up|down|page-up|page-down", "down", "Up Down PageUp PageDown k j",
     "choose", "choose a parameter", NEEDS_SYSTEM, .run = choose},
    {"nudge", ARGUMENT_CHOICE, "down|up", "up", "Left Right h l", "change", "change it",
     NEEDS_SYSTEM, .run = nudge},
    {"shove", ARGUMENT_CHOICE, "down|up", "up", "H L Shift-Left Shift-Right", "by more",
     "change it by more", NEEDS_SYSTEM, .run = nudge_more},
    {"set", ARGUMENT_ASSIGNMENTS, "NAME = VALUE", "m = 2", "Enter", "type",
     "type its value, such as 2 pi or 30 [cm]", NEEDS_SYSTEM, set, offer_settings},
    {"ramp", ARGUMENT_FORMULA, "NAME = VALUE over SECONDS", "l = 4 over 3",
     .help = "move a parameter smoothly", .needs = NEEDS_SYSTEM, .run = ramp,
     .offer = offer_settings},
    {"shortcut", ARGUMENT_NAME, "KEY", "v", "< > v x",
     .help = "the system's own keys, if it has any", .needs = NEEDS_SYSTEM, .run = use_shortcut},
};

const CommandGroup setting_commands = {"Parameters", settings, COUNT(settings)};

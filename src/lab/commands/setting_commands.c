/* Changing parameters and starting values. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "draw/must.h"
#include "draw/symbols.h"
#include "lab/commands/script.h"
#include "lab/secrecy.h"
#include "lab/state.h"

enum { BIG_CHANGE = 10, TYPED_DIGITS = 12 };

static bool choose(Call call)
{
    Lab *lab = call.lab;
    Readout *readout = &lab->readout;
    size_t items = lab->menu.items.count;
    size_t count = items + (readout->crowded ? readout->watch_count : 0);
    if (count == 0)
        return true;
    size_t row = readout->chosen ? items + readout->chosen - 1 : lab->menu.chosen;
    row = panel_move(row < count ? row : count - 1, count, (Move)call.choice, true);
    readout->chosen = row < items ? 0 : row - items + 1;
    lab->menu.chosen = row < items ? row : lab->menu.chosen;
    lab->chrome.browsing = true;
    return true;
}

static bool has_chosen_setting(Lab *lab)
{
    if (lab->readout.chosen)
        lab_notify(lab, "That is a reading: it follows from the motion, and cannot be set.");
    return lab->menu.items.count > 0 && !lab->readout.chosen;
}

static bool may_change(Lab *lab, size_t setting)
{
    Error error;
    bool allowed = lab_may_change(lab, setting, &error);
    if (!allowed)
        lab_notify(lab, error.message);
    return allowed;
}

static double part_count(const Lab *lab)
{
    return (double)menu_part_count(&lab->menu, sim_setup(lab_sim(lab)));
}

static void nudge_by(Lab *lab, double presses)
{
    Menu *menu = &lab->menu;
    if (!has_chosen_setting(lab))
        return;
    lab->chrome.browsing = true;
    if (menu_item(menu).picks_part) {
        /* An array has no choice of all. */
        double first = menu_item(menu).element_count > 0, choices = part_count(lab) + 1 - first;
        double next = fmin(fmax((double)menu->part - first, 0), choices - 1) + presses;
        menu->part = (size_t)(first + next - choices * floor(next / choices));
        return;
    }
    const Setup *setup = sim_setup(lab_sim(lab));
    SettingKey key = menu_key(menu, setup);
    if (!may_change(lab, key.setting))
        return;
    /* Near the edge of what the model allows, a smaller change may still fit. */
    double usual = setup_values(lab->experiment->defaults)[key.setting];
    Error error, ignored;
    if (!lab_set(lab, key, menu_nudged(menu, setup, usual, presses).text, &error) &&
        !lab_set(lab, key, menu_nudged(menu, setup, usual, presses / 10).text, &ignored))
        lab_say(lab, INK_ERROR, "%s", error.message);
}

static bool answer_part(void *target, const char *text, Error *error)
{
    Lab *lab = target;
    double part = 0;
    bool has_all = menu_item(&lab->menu).element_count == 0;
    if (!(has_all && strcasecmp(text, "all") == 0) &&
        !(constant_parse(text, &part, error) && part >= 1 && part <= part_count(lab) &&
          part == floor(part)))
        return error_set(error, "give %sa whole number from 1 to %.0f", has_all ? "'all', or " : "",
                         part_count(lab));
    lab->menu.part = (size_t)part;
    return true;
}

static bool answer_value(void *target, const char *text, Error *error)
{
    Lab *lab = target;
    const Setup *setup = sim_setup(lab_sim(lab));
    bool untouched =
        strcmp(text, menu_line(&lab->menu, setup, lab->menu.chosen, TYPED_DIGITS).value.text) == 0;
    if (untouched || text[strspn(text, " ")] == '\0')
        return true;
    return lab_set(lab, menu_key(&lab->menu, setup), text, error);
}

static void ask_value(Lab *lab)
{
    const Menu *menu = &lab->menu;
    if (!has_chosen_setting(lab) || !may_change(lab, menu_item(menu).setting))
        return;
    lab->chrome.browsing = true;
    MenuLine line = menu_line(menu, sim_setup(lab_sim(lab)), menu->chosen, TYPED_DIGITS);
    Look look = lab->options.look;
    char question[2 * sizeof(Symbols) + 8];
    snprintf(question, sizeof question, "%s%s%s =", symbols_of(look, line.name).text,
             line.unit[0] ? " in " : "",
             strcmp(line.unit, "deg") == 0 ? "degrees" : symbols_of(look, line.unit).text);
    lab_ask(lab, question, line.value.text, menu_item(menu).picks_part ? answer_part : answer_value,
            lab);
}

static void apply_shortcut(Lab *lab, const Shortcut *shortcut)
{
    SettingKey key = {model_find_setting(lab->menu.model, shortcut->setting), 0};
    if (!may_change(lab, key.setting))
        return;
    double value = setup_value(sim_setup(lab_sim(lab)), key);
    if (shortcut->action == SHORTCUT_TOGGLE)
        value = value == 0 ? shortcut->amount : 0;
    else
        value = menu_stepped(value, shortcut->amount);
    Error error;
    double shown = value / lab->menu.model->settings.items[key.setting].unit.factor;
    if (!lab_set(lab, key, number_brief(shown, TYPED_DIGITS).text, &error))
        lab_say(lab, INK_ERROR, "%s", error.message);
    for (size_t i = 0; i < lab->menu.items.count; i++)
        if (lab->menu.items.items[i].setting == key.setting)
            lab->menu.chosen = i;
    lab->readout.chosen = 0;
    lab->chrome.browsing = true;
}

static bool nudge(Call call)
{
    nudge_by(call.lab, call.choice ? 1 : -1);
    return true;
}

static bool nudge_more(Call call)
{
    nudge_by(call.lab, call.choice ? BIG_CHANGE : -BIG_CHANGE);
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
        ask_value(call.lab);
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
            apply_shortcut(call.lab, &system->shortcuts[i]);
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

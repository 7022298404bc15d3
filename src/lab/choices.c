/* Acting on what is chosen in the menu or in a list. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "draw/symbols.h"
#include "lab/lesson/tutor.h"
#include "lab/state.h"

enum { TYPED_DIGITS = 12, LONGEST_HELP = 1 << 20 };

void lab_choose(Lab *lab, Move move)
{
    Readout *readout = &lab->readout;
    size_t items = lab->menu.items.count;
    size_t count = items + (readout->crowded ? readout->watch_count : 0);
    if (count == 0)
        return;
    size_t row = readout->chosen ? items + readout->chosen - 1 : lab->menu.chosen;
    row = panel_move(row < count ? row : count - 1, count, move, true);
    readout->chosen = row < items ? 0 : row - items + 1;
    lab->menu.chosen = row < items ? row : lab->menu.chosen;
    lab->chrome.browsing = true;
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

void lab_nudge(Lab *lab, double presses)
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

void lab_ask_value(Lab *lab)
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

void lab_use_shortcut(Lab *lab, const Shortcut *shortcut)
{
    SettingKey key = {model_find_setting(lab->menu.model, shortcut->setting), 0};
    if (!may_change(lab, key.setting))
        return;
    double value = setup_value(sim_setup(lab_sim(lab)), key);
    if (shortcut->action == SHORTCUT_TOGGLE)
        value = value == 0 ? shortcut->amount : 0;
    else
        value = fabs(value + shortcut->amount) < 1e-9 * fabs(value) ? 0 : value + shortcut->amount;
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

void lab_move_choice(Lab *lab, Move move)
{
    if (lab->chrome.focus == FOCUS_PICKER)
        picker_move(&lab->picker, move);
    else if (lab->chrome.focus == FOCUS_PRESETS)
        lab->chrome.preset =
            panel_move(lab->chrome.preset, lab->menu.model->presets.count + 1, move, true);
    else
        lab->placement.list_top =
            (int)panel_move((size_t)lab->placement.list_top, LONGEST_HELP, move, false);
}

static bool start_preset(Lab *lab, Error *error)
{
    if (lab->chrome.preset == 0)
        return lab_restart(lab, lab->experiment->defaults, error);
    const Preset *preset = &lab->menu.model->presets.items[lab->chrome.preset - 1];
    lab_say(lab, INK_TEXT, "%s%s%s", preset->name, preset->description[0] ? ": " : "",
            preset->description);
    return lab_apply_preset(lab, preset->name, error);
}

static bool open_entry(void *target, const char *answer, Error *error)
{
    Lab *lab = target;
    const PickerEntry *entry = picker_entry(&lab->picker);
    if (!is_yes(answer) || !entry)
        return true;
    if (entry->is_lesson)
        return lab_open_lesson(lab, entry->name, lab->options.student, error);
    if (!lab_open_system(lab, entry->name, error))
        return false;
    tutor_dismiss(lab);
    return true;
}

void lab_accept_choice(Lab *lab)
{
    Error error;
    const PickerEntry *entry =
        lab->chrome.focus == FOCUS_PICKER ? picker_entry(&lab->picker) : NULL;
    bool done = true;
    if (lab->attempt && lab->attempt->setting_up)
        return;
    if (entry && (entry->is_lesson || lab->attempt) && lab_loss_on_leaving(lab))
        lab_confirm(lab, lab_loss_on_leaving(lab), "Leave it? (y/n)", open_entry);
    else if (lab->chrome.focus == FOCUS_PICKER)
        done = open_entry(lab, "y", &error);
    else if ((done = lab->chrome.focus != FOCUS_PRESETS || start_preset(lab, &error)))
        lab_set_focus(lab, lab->experiment ? FOCUS_RUN : FOCUS_PICKER);
    if (!done)
        lab_complain(lab, &error);
}

/* Moving in the picker, the presets and the help, and opening what is chosen. */
#include "lab/commands/named_command.h"
#include "lab/lesson/tutor.h"
#include "lab/state.h"

enum { LONGEST_HELP = 1 << 20 };

static bool scroll(Call call)
{
    Lab *lab = call.lab;
    Move move = (Move)call.choice;
    if (lab->chrome.focus == FOCUS_PICKER)
        picker_move(&lab->picker, move);
    else if (lab->chrome.focus == FOCUS_PRESETS)
        lab->chrome.preset =
            panel_move(lab->chrome.preset, lab->menu.model->presets.count + 1, move, true);
    else
        lab->placement.list_top =
            (int)panel_move((size_t)lab->placement.list_top, LONGEST_HELP, move, false);
    return true;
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

static bool open_choice(Call call)
{
    Lab *lab = call.lab;
    if (lab->attempt && lab->attempt->setting_up)
        return true;
    if (lab->chrome.focus != FOCUS_PICKER) {
        if (lab->chrome.focus == FOCUS_PRESETS && !start_preset(lab, call.error))
            return false;
        lab_set_focus(lab, lab->experiment ? FOCUS_RUN : FOCUS_PICKER);
        return true;
    }
    const PickerEntry *entry = picker_entry(&lab->picker);
    if (!entry || !(entry->is_lesson || lab->attempt) || !lab_loss_on_leaving(lab))
        return open_entry(lab, "y", call.error);
    lab_confirm(lab, lab_loss_on_leaving(lab), "Leave it? (y/n)", open_entry);
    return true;
}

static bool search(Call call)
{
    call.lab->picker.searching = call.lab->chrome.focus == FOCUS_PICKER;
    return true;
}

static const NamedCommand lists[] = {
    {"scroll", ARGUMENT_CHOICE, "up|down|page-up|page-down|first|last", "down",
     "Up Down PageUp PageDown Home End k j", "choose", "choose, or scroll the help", NEEDS_LIST,
     .run = scroll},
    {"open", .keys = "Enter", .hint = "open", .help = "open what is chosen", .needs = NEEDS_LIST,
     .run = open_choice},
    {"search", .keys = "/", .hint = "search", .help = "search the picker; so does any free letter",
     .needs = NEEDS_LIST, .run = search},
};

const CommandGroup list_commands = {"In a list", lists, COUNT(lists)};

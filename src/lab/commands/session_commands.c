/* Choosing a system, the help and leaving. */
#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "lab/commands/named_command.h"
#include "lab/lesson/tutor.h"
#include "lab/state.h"

static void toggle_focus(Lab *lab, Focus focus)
{
    Focus now = lab->chrome.focus;
    if (lab->experiment)
        lab_set_focus(lab, now == focus ? FOCUS_RUN : focus);
    else
        lab_set_focus(lab, now == FOCUS_PICKER && focus == FOCUS_HELP ? FOCUS_HELP : FOCUS_PICKER);
}

static bool is_in_catalogue(const char *name)
{
    Catalogue catalogue;
    bool listed = catalogue_init(&catalogue) && catalogue_find(&catalogue, name);
    catalogue_destroy(&catalogue);
    return listed;
}

void path_beside(const char *name, const char *author, Text *out)
{
    const char *slash = author && *name != '/' ? strrchr(author, '/') : NULL;
    text_printf(out, "%.*s%s", slash ? (int)(slash + 1 - author) : 0, slash ? author : "", name);
    if (slash && access(text_string(out), F_OK) != 0) {
        text_clear(out);
        text_add(out, name);
    }
}

void system_name_for(const char *typed, const char *author, Text *out)
{
    for (const char *c = typed; *c; c++)
        text_printf(out, "%c", *c == ' ' ? '-' : tolower((unsigned char)*c));
    if (builtin_find(text_string(out)))
        return;
    text_clear(out);
    path_beside(typed, author, out);
}

static bool open_system(Call call)
{
    if (!*call.text) {
        toggle_focus(call.lab, FOCUS_PICKER);
        return true;
    }
    if (lab_is_in_lesson(call.lab) && !call.author)
        return error_set(call.error, "a lesson is open; to leave it, pick a system with m");
    if (lab_is_in_lesson(call.lab) && !call.lab->attempt->setting_up)
        tutor_dismiss(call.lab);
    Text name = {0};
    system_name_for(call.text, call.author, &name);
    bool opened = call.author || !call.lab->options.kiosk || is_in_catalogue(text_string(&name))
                      ? lab_open_system(call.lab, text_string(&name), call.error)
                      : error_set(call.error, "no system is called '%s'; m lists them", call.text);
    text_destroy(&name);
    return opened;
}

static void offer_systems(const Lab *lab, Completions *completions)
{
    (void)lab;
    Catalogue catalogue;
    if (catalogue_init(&catalogue))
        for (size_t i = 0; i < catalogue.entries.count; i++)
            completions_offer(completions, catalogue.entries.items[i].name);
    catalogue_destroy(&catalogue);
}

static bool open_preset(Call call)
{
    if (!*call.text) {
        toggle_focus(call.lab, FOCUS_PRESETS);
        return true;
    }
    const Model *model = call.lab->experiment->system->model;
    const char *name = call.text;
    for (size_t i = 0; i < model->presets.count && model_find_preset(model, name) == NOT_FOUND; i++)
        if (strcasecmp(model->presets.items[i].name, name) == 0)
            name = model->presets.items[i].name;
    return lab_apply_preset(call.lab, name, call.error);
}

static void offer_presets(const Lab *lab, Completions *completions)
{
    const Model *model = lab->experiment->system->model;
    for (size_t i = 0; i < model->presets.count; i++)
        completions_offer(completions, model->presets.items[i].name);
}

static bool toggle_pause(Call call)
{
    return lab_command(call.lab, call.lab->options.paused ? "play" : "pause", call.error);
}

static bool choose_glyphs(Call call)
{
    Look *look = &call.lab->options.look;
    static const Glyphs choices[] = {GLYPHS_BLOCKS, GLYPHS_BRAILLE, GLYPHS_ASCII};
    Glyphs *fine = &call.lab->chrome.fine_glyphs;
    *fine = look->glyphs == GLYPHS_ASCII ? *fine : look->glyphs;
    look->glyphs = call.choice != NO_CHOICE       ? choices[call.choice]
                   : look->glyphs == GLYPHS_ASCII ? *fine
                                                  : GLYPHS_ASCII;
    return true;
}

static bool open_prompt(Call call)
{
    lab_open_prompt(call.lab, "");
    return true;
}

static bool open_help(Call call)
{
    toggle_focus(call.lab, FOCUS_HELP);
    return true;
}

static bool close_list(Call call)
{
    Lab *lab = call.lab;
    Focus focus = lab->chrome.focus;
    if (focus != FOCUS_RUN && (lab->experiment || focus == FOCUS_HELP))
        toggle_focus(lab, focus);
    else if (lab->apparatus.cursor.out)
        lab->apparatus.cursor.out = false;
    else
        text_clear(&lab->messages.fault);
    return true;
}

static bool confirm_quit(void *target, const char *text, Error *error)
{
    (void)error;
    if (is_yes(text))
        lab_request(target, LAB_WANTS_QUIT);
    return true;
}

static bool quit(Call call)
{
    const char *loss = call.author ? NULL : lab_loss_on_leaving(call.lab);
    if (loss)
        lab_confirm(call.lab, loss, "Quit? (y/n)", confirm_quit);
    else
        lab_request(call.lab, LAB_WANTS_QUIT);
    return true;
}

static const NamedCommand session[] = {
    {"toggle", .keys = "Space", .hint = "pause", .help = "pause, or go on", .run = toggle_pause},
    {"system", ARGUMENT_NAME, "NAME", "pendulum", "m", "systems", "pick another system",
     .run = open_system, .offer = offer_systems},
    {"preset", ARGUMENT_NAME, "NAME", "smile", "p", "presets", "pick a preset of this system",
     NEEDS_SYSTEM | NEEDS_NO_LESSON, open_preset, offer_presets},
    {"look", ARGUMENT_CHOICE, "blocks|braille|ascii", .keys = "a", .hint = "ASCII",
     .help = "draw in ASCII, or as before", .run = choose_glyphs},
    {"prompt", .keys = ":", .hint = "command", .help = "type a command; Tab completes it",
     .run = open_prompt},
    {"help", .keys = "?", .hint = "help", .help = "show the keys, and any warnings",
     .run = open_help},
    {"close", .keys = "Escape", .hint = "back", .help = "close a list, the help or a message",
     .run = close_list},
    {"quit", .keys = "q", .hint = "quit", .help = "quit", .run = quit},
};

const CommandGroup session_commands = {"Anywhere", session, COUNT(session)};

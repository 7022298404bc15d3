/* Runs commands, and completes them at the prompt. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "lab/commands/script.h"
#include "lab/secrecy.h"
#include "lab/state.h"

const CommandGroup *const command_groups[] = {
    &session_commands,   &setting_commands, &motion_commands,   &picture_commands,
    &apparatus_commands, &cursor_commands,  &notebook_commands, &lesson_commands,
    &file_commands,      &list_commands,    &script_commands};
const size_t command_group_count = COUNT(command_groups);

const NamedCommand *named_command_at(size_t index)
{
    for (size_t i = 0; i < command_group_count; i++) {
        if (index < command_groups[i]->count)
            return &command_groups[i]->commands[index];
        index -= command_groups[i]->count;
    }
    return NULL;
}

bool named_command_is_possible(const NamedCommand *command, const Lab *lab, bool authored,
                               Error *error)
{
    const struct {
        unsigned need;
        bool met;
        const char *lack;
    } needs[] = {
        {NEEDS_AUTHOR, authored, "that command is for scripts and lessons"},
        {NEEDS_FILES, !lab->options.kiosk,
         authored ? "a script or a lesson edits and writes no files"
                  : "this lab is a kiosk: it edits and writes no files"},
        {NEEDS_SYSTEM, lab->experiment != NULL, "no system is open yet"},
        {NEEDS_CURSOR, lab->apparatus.cursor.out, "the cursor is not out; C brings it"},
        {NEEDS_STUDENT, lab_is_in_lesson(lab) && !lab->attempt->setting_up,
         "no lesson is open; m lists them"},
        {NEEDS_NO_LESSON, authored || !lab_is_in_lesson(lab), "that is not part of this lesson"},
        {NEEDS_LIST, lab->chrome.focus != FOCUS_RUN, "no list is open"},
    };
    for (size_t i = 0; i < COUNT(needs); i++)
        if ((command->needs & needs[i].need) && !needs[i].met)
            return error_set(error, "%s", needs[i].lack);
    return true;
}

bool named_command_run(const NamedCommand *command, Call call)
{
    Lab *lab = call.lab;
    if (!named_command_is_possible(command, lab, call.author != NULL, call.error))
        return false;
    if (!command->run)
        return true;
    if (lab->messages.card_shown)
        text_clear(&lab->messages.card);
    text_clear(&lab->messages.sheet);
    bool done = command->run(call);
    if (call.author)
        lab_review(lab);
    return done;
}

bool lab_command(Lab *lab, const char *line, Error *error)
{
    Script script = {0};
    text_add(&script.source, line);
    bool done = script_add_line(&script, span_of(text_string(&script.source)), 0, error);
    for (size_t i = 0; done && i < script.cues.count; i++)
        done = cue_perform(&script.cues.items[i], lab, error);
    script_destroy(&script);
    return done;
}

void lab_order(Lab *lab, const char *line)
{
    Error error;
    if (!lab_command(lab, line, &error))
        lab_complain(lab, &error);
}

static bool take_line(void *target, const char *text, Error *error)
{
    return lab_command(target, text, error);
}

static void offer_choices(const char *choices, Completions *completions)
{
    while (*choices) {
        size_t length = strcspn(choices, "|");
        char choice[32];
        snprintf(choice, sizeof choice, "%.*s", (int)length, choices);
        completions_offer(completions, choice);
        choices += length + (choices[length] == '|');
    }
}

static void complete(const void *target, const char *line, Completions *completions)
{
    const Lab *lab = target;
    line += strspn(line, " ");
    size_t length = strcspn(line, " ");
    const NamedCommand *command;
    Error ignored;
    for (size_t i = 0; (command = named_command_at(i)); i++) {
        if (!named_command_is_possible(command, lab, false, &ignored))
            continue;
        if (!line[length])
            completions_offer(completions, command->name);
        if (strlen(command->name) != length || strncasecmp(command->name, line, length) != 0)
            continue;
        snprintf(completions->advice, sizeof completions->advice, "%s%s%s: %s", command->name,
                 command->usage ? " " : "", command->usage ? command->usage : "", command->help);
        if (line[length] && command->argument == ARGUMENT_CHOICE && command->usage)
            offer_choices(command->usage, completions);
        else if (line[length] && command->offer)
            command->offer(lab, completions);
    }
}

void lab_open_prompt(Lab *lab, const char *typed)
{
    lab_ask(lab, ":", typed, take_line, lab);
    lab->prompt.offered = false;
    lab->prompt.complete = complete;
}

void offer_settings(const Lab *lab, Completions *completions)
{
    const Model *model = lab->experiment->system->model;
    Error ignored;
    for (size_t i = 0; i < model->settings.count; i++)
        if (lab_may_change(lab, i, &ignored))
            completions_offer(completions, model->settings.items[i].name);
}

void offer_columns(const Lab *lab, Completions *completions)
{
    const Sim *sim = lab_sim(lab);
    for (size_t i = 0; i < sim_column_count(sim); i++)
        if (!secrecy_hides_column(sim, i))
            completions_offer(completions, sim_columns(sim)[i].name);
}

void offer_views(const Lab *lab, Completions *completions)
{
    for (size_t tab = 0; tab <= lab_view_count; tab++)
        if (tabs_offer(&lab->tabs, tab))
            completions_offer(completions, tab_name(tab));
}

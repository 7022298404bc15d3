/* Finds what a key does: the prompt has it first, then the view, then the table of commands. */
#include "lab/keys.h"

#include <string.h>

#include "draw/must.h"
#include "lab/state.h"

ActionTable keys_of_view(const ViewKind *kind)
{
    return kind ? (ActionTable){kind->title, kind->actions, kind->action_count} : (ActionTable){0};
}

ActionTable lab_view_keys(const Lab *lab)
{
    return keys_of_view(lab->chrome.focus == FOCUS_RUN ? tabs_kind(&lab->tabs) : NULL);
}

static bool is_cursor_key(Input input)
{
    int which;
    for (size_t i = 0; i < cursor_commands.count; i++)
        if (keys_match(cursor_commands.commands[i].keys, input, &which))
            return true;
    return false;
}

/* A list takes the keys from all that is about the run, and the cursor the arrows from the menu. */
static bool is_bound(const NamedCommand *command, const CommandGroup *group, const Lab *lab,
                     Input input)
{
    if (!command->keys || (!lab->experiment && (command->needs & NEEDS_SYSTEM)))
        return false;
    bool cursor_out = lab->apparatus.cursor.out && lab->chrome.focus == FOCUS_RUN;
    if (group == &cursor_commands ? !cursor_out : cursor_out && is_cursor_key(input))
        return false;
    if (group == &session_commands || !(command->needs & (NEEDS_SYSTEM | NEEDS_LIST)))
        return true;
    return (group == &list_commands) == (lab->chrome.focus != FOCUS_RUN);
}

const NamedCommand *lab_find_command(const Lab *lab, Input input, int *which)
{
    for (size_t g = 0; g < command_group_count; g++) {
        for (size_t i = 0; i < command_groups[g]->count; i++) {
            const NamedCommand *command = &command_groups[g]->commands[i];
            if (is_bound(command, command_groups[g], lab, input) &&
                keys_match(command->keys, input, which))
                return command;
        }
    }
    return NULL;
}

static void press(Lab *lab, const NamedCommand *command, Input input, int which)
{
    Error error;
    char own_name[] = {(char)input.character, '\0'};
    Call call = {lab, "", NO_CHOICE, input, NULL, &error};
    bool several = strchr(command->keys, ' ') != NULL;
    if (several && command->argument == ARGUMENT_CHOICE) {
        int choices = 1;
        for (const char *at = command->usage; *at; at++)
            choices += *at == '|';
        call.choice = which % choices;
    } else if (several) {
        call.text = own_name;
    }
    if (!named_command_run(command, call))
        lab_complain(lab, &error);
}

/* A student who sees "a) b) c)" presses one of those, whatever it does at other times. */
static bool is_a_choice(const Lab *lab, Input input)
{
    const LessonPart *part = lab->attempt ? attempt_part(lab->attempt) : NULL;
    return part && lab->chrome.focus == FOCUS_RUN && !lab->attempt->setting_up &&
           input.kind == INPUT_CHARACTER && !input.control &&
           input.character - 'a' < part->option_count &&
           !attempt_is_settled(lab->attempt, lab->attempt->at);
}

/* The picker's own letters keep their meaning, but they may turn out to have begun a word: in
 * "kapitza" only the i is free. What they did is then undone, and the search has them too. */
static bool is_for_search(Lab *lab, const NamedCommand *command, Input input)
{
    Chrome *chrome = &lab->chrome;
    Error ignored;
    size_t length = strlen(chrome->begun);
    bool picking = chrome->focus == FOCUS_PICKER || (chrome->focus == FOCUS_PRESETS && length > 0);
    bool letter =
        picking && input.kind == INPUT_CHARACTER && !input.control && !lab->picker.searching;
    bool idle = !command || !named_command_is_possible(command, lab, false, &ignored) ||
                (input.character == 'm' && !lab->experiment);
    if (letter && !idle && input.character < 0x80 && strchr("ajkp", (int)input.character)) {
        chrome->glyphs_before = length ? chrome->glyphs_before : lab->options.look.glyphs;
        if (length + 1 < sizeof chrome->begun)
            chrome->begun[length] = (char)input.character;
        return false;
    }
    Text word = {0};
    text_add(&word, chrome->begun);
    text_add_character(&word, letter ? input.character : ' ');
    memset(chrome->begun, 0, sizeof chrome->begun);
    if (letter && idle && chrome->focus != FOCUS_PICKER)
        lab_set_focus(lab, FOCUS_PICKER);
    bool resumed =
        letter && idle && length > 0 && picker_search_for(&lab->picker, text_string(&word));
    text_destroy(&word);
    if (resumed)
        lab->options.look.glyphs = chrome->glyphs_before;
    return resumed || (chrome->focus == FOCUS_PICKER && (idle || lab->picker.searching) &&
                       picker_type(&lab->picker, input));
}

static void take_input(Lab *lab, Input input)
{
    if (input.kind >= INPUT_MOUSE_PRESS) {
        lab_point(lab, input);
        return;
    }
    lab_let_go(lab);
    text_clear(&lab->messages.notice);
    if (lab->messages.card_shown)
        text_clear(&lab->messages.card);
    if (lab->messages.sheet.length > 0) {
        int *top = &lab->placement.list_top;
        *top = input.kind == INPUT_DOWN             ? *top + 1
               : input.kind == INPUT_UP && *top > 0 ? *top - 1
                                                    : 0;
        if (input.kind != INPUT_DOWN && input.kind != INPUT_UP)
            text_clear(&lab->messages.sheet);
        return;
    }
    Error error;
    if (lab->prompt.answer) {
        if (!prompt_input(&lab->prompt, input, &error))
            lab_complain(lab, &error);
        return;
    }
    if (actions_run(lab_view_keys(lab), tabs_view(&lab->tabs), input))
        return;
    if (is_a_choice(lab, input)) {
        lab_order(lab, "answer");
        prompt_input(&lab->prompt, input, &error);
        return;
    }
    int which;
    const NamedCommand *command = lab_find_command(lab, input, &which);
    if (!is_for_search(lab, command, input) && command)
        press(lab, command, input, which);
}

void lab_input(Lab *lab, Input input)
{
    take_input(lab, input);
    lab_review(lab);
}

bool lab_is_typing(const Lab *lab)
{
    return lab->prompt.answer ? !lab->prompt.single_key : lab->picker.searching;
}

bool lab_quits_on(const Lab *lab, Input input)
{
    int which;
    const NamedCommand *command = lab_find_command(lab, input, &which);
    return command && strcmp(command->name, "quit") == 0 && !lab->prompt.answer &&
           !lab->picker.searching && !lab_loss_on_leaving(lab);
}

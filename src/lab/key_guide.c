#include "lab/key_guide.h"

#include <string.h>

#include "draw/must.h"
#include "lab/keys.h"
#include "lab/state.h"

static void add_actions(KeyGuide *guide, ActionTable table)
{
    for (size_t i = 0; i < table.count; i++) {
        const Action *action = &table.actions[i];
        must_succeed(LIST_ADD(*guide, (KeyEntry){table.title, action->keys, .hint = action->hint,
                                                 .help = action->help}));
    }
}

static void add_view(const Lab *lab, KeyGuide *guide, const ViewKind *kind)
{
    ActionTable table = keys_of_view(kind);
    table.count -= kind && lab && !lab_data(lab) ? kind->data_action_count : 0;
    add_actions(guide, table);
}

static KeyEntry entry_of(const NamedCommand *command, const char *group)
{
    return (KeyEntry){group,         command->keys, command->name, command->usage,
                      command->hint, command->help, false};
}

void lab_list_keys(const Lab *lab, KeyGuide *guide)
{
    const ViewKind *shown = lab ? tabs_kind(&lab->tabs) : NULL;
    Error ignored;
    add_view(lab, guide, shown);
    for (size_t g = 0; g < command_group_count; g++) {
        const CommandGroup *group = command_groups[g];
        for (size_t i = 0; i < group->count; i++) {
            NamedCommand command = group->commands[i];
            command.needs &= ~(unsigned)(NEEDS_SYSTEM | NEEDS_LIST | NEEDS_CURSOR);
            KeyEntry entry = entry_of(&command, group->title);
            if (group == &list_commands || (group->commands[i].needs & NEEDS_CURSOR))
                entry.hint = NULL; /* the footer has them when they matter */
            if (!lab || named_command_is_possible(&command, lab, false, &ignored))
                must_succeed(LIST_ADD(*guide, entry));
        }
    }
    size_t first_minor = guide->count;
    add_actions(guide, prompt_keys);
    for (size_t i = 0; i < lab_view_count; i++)
        if (lab_views[i] != shown && (!lab || tabs_offer(&lab->tabs, i + 1)))
            add_view(lab, guide, lab_views[i]);
    for (size_t i = first_minor; i < guide->count; i++)
        guide->items[i].hint = NULL;
}

/* Adds the commands that these keys give now, unless a view has taken the key. */
static void add_hints(const Lab *lab, KeyGuide *guide, const char *names, bool essential)
{
    while (*names) {
        size_t length = strcspn(names, " ");
        Input key;
        int which;
        Error ignored;
        input_from_name(names, length, &key);
        const NamedCommand *command = lab_find_command(lab, key, &which);
        if (command && !actions_find(lab_view_keys(lab), key, &which) &&
            named_command_is_possible(command, lab, false, &ignored)) {
            KeyEntry entry = entry_of(command, NULL);
            entry.essential = essential;
            entry.hint = key.character == ' ' && lab->options.paused ? "play" : entry.hint;
            must_succeed(LIST_ADD(*guide, entry));
        }
        names += length + (names[length] == ' ');
    }
}

static void add_lesson_hints(const Lab *lab, KeyGuide *guide)
{
    const Attempt *attempt = lab->attempt;
    const LessonPart *part = attempt_part(attempt);
    const Response *response = &attempt->responses[attempt->at];
    const char *onward = !part ? (lab->options.tray && !attempt->up_to_date ? "hand in" : NULL)
                         : part->kind == PART_UNTIL && !response->right ? NULL
                         : part_is_question(part) && !attempt_is_settled(attempt, attempt->at)
                             ? "answer"
                             : "go on";
    if (onward)
        must_succeed(LIST_ADD(*guide, (KeyEntry){.keys = "A", .hint = onward, .essential = true}));
    if (part && response->hints_shown < part->hint_count)
        add_hints(lab, guide, "I", false);
}

static void add_run_hints(const Lab *lab, KeyGuide *guide)
{
    static const char shortcut_keys[][2] = {"<", ">", "v", "x"};
    const Experiment *experiment = lab->experiment;
    const System *system = experiment->system;
    bool scene = lab->tabs.current == TAB_SCENE;
    const ViewKind *kind = tabs_kind(&lab->tabs);
    const Apparatus *apparatus = &lab->apparatus;
    if (lab->attempt)
        add_lesson_hints(lab, guide);
    if (apparatus->cursor.out)
        add_hints(lab, guide, "Up Enter W Left Escape", false);
    else if (apparatus->stopwatch.state == STOPWATCH_RUNNING)
        add_hints(lab, guide, "S T", false);
    else if (kind && kind->plotted && lab->options.paused)
        add_hints(lab, guide, "C", false);
    else if ((kind && kind->read && !kind->plotted) ||
             (!(kind && kind->fills) &&
              (apparatus->stopwatch.state == STOPWATCH_STOPPED || apparatus->gate_count > 0)))
        add_hints(lab, guide, "W", false);
    add_actions(guide, lab_view_keys(lab));
    add_hints(lab, guide, experiment_has_ended(experiment) ? "Backspace" : "Space", false);
    for (size_t i = 0; i < system->shortcut_count && scene; i++)
        for (size_t k = 0; k < COUNT(shortcut_keys); k++)
            if (system->shortcuts[i].key == shortcut_keys[k][0])
                must_succeed(LIST_ADD(*guide, (KeyEntry){.keys = shortcut_keys[k],
                                                         .hint = system->shortcuts[i].label}));
    if (scene)
        must_succeed(LIST_ADD(*guide, (KeyEntry){.keys = "Up Down Left Right", .hint = "change"}));
    add_hints(lab, guide, lab->attempt && lab->attempt->at > 0 ? "B F" : "F", false);
    add_hints(lab, guide, lab->options.paused ? ". m V p" : "m V p", false);
    add_hints(lab, guide, experiment->stage.scene.three_dimensional ? "( Tab" : "Tab", false);
    add_hints(lab, guide, sim_has_choice_of_method(experiment->sim) ? "Enter [ + i" : "Enter [ +",
              false);
    add_hints(lab, guide, "r : ? q", true);
}

void lab_list_hints(const Lab *lab, KeyGuide *guide)
{
    if (lab->messages.sheet.length > 0) {
        must_succeed(LIST_ADD(*guide, (KeyEntry){.keys = "Up Down", .hint = "scroll"}));
        add_hints(lab, guide, "Escape", false);
    } else if (lab->prompt.answer) {
        add_actions(guide, prompt_keys_now(&lab->prompt));
    } else if (lab->chrome.focus == FOCUS_HELP) {
        must_succeed(LIST_ADD(*guide, (KeyEntry){.keys = "Up Down", .hint = "scroll"}));
        add_hints(lab, guide, "Escape q", true);
    } else if (lab->chrome.focus == FOCUS_RUN) {
        add_run_hints(lab, guide);
    } else if (lab->picker.searching) {
        add_hints(lab, guide, "Up Enter Escape", false);
    } else {
        add_hints(lab, guide, lab->chrome.focus == FOCUS_PICKER ? "Up Enter /" : "Up Enter", false);
        add_hints(lab, guide, lab->experiment ? "Escape ? q" : "? q", true);
    }
}

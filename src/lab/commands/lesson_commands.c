/* Doing a lesson, and the commands by which it limits the lab. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "draw/symbols.h"
#include "lab/lesson/tray.h"
#include "lab/lesson/tutor.h"
#include "lab/state.h"

bool lab_open_lesson(Lab *lab, const char *name, const char *student, Error *error)
{
    Lesson *lesson = lesson_load(name, error);
    if (!lesson || !lesson_rehearse(lesson, "", NULL, NULL, error)) {
        lesson_free(lesson);
        return false;
    }
    tutor_offer(lab, lesson, student);
    return true;
}

/* A user picks a lesson from the list, so a kiosk opens no file of their choosing. */
static bool open_lesson(Call call)
{
    Lab *lab = call.lab;
    if (call.author) {
        Text path = {0};
        path_beside(call.text, call.author, &path);
        bool opened = lab_open_lesson(lab, text_string(&path), "A. Student", call.error);
        text_destroy(&path);
        return opened;
    }
    lab_set_focus(lab, FOCUS_PICKER);
    if (!picker_find_lesson(&lab->picker, call.text))
        return error_set(call.error, "no lesson is called '%s'", call.text);
    return !*call.text || lab_command(lab, "open", call.error);
}

static void offer_lessons(const Lab *lab, Completions *completions)
{
    (void)lab;
    Catalogue catalogue;
    if (lesson_catalogue_init(&catalogue))
        for (size_t i = 0; i < catalogue.entries.count; i++)
            completions_offer(completions, catalogue.entries.items[i].name);
    catalogue_destroy(&catalogue);
}

static bool hand_in(Call call)
{
    Lab *lab = call.lab;
    Attempt *attempt = lab->attempt;
    Tally tally = attempt_tally(attempt);
    if (!lab->options.tray)
        return error_set(call.error,
                         "this lab was started without --hand-in, so your work goes nowhere");
    tutor_keep_work(lab);
    if (attempt->up_to_date)
        return error_set(call.error, "this work has been handed in already");
    Error cause;
    if (!tray_hand_in(lab->options.tray, tally.unanswered ? WORK_PARTIAL : WORK_FINISHED, &cause)) {
        lab_tell(lab, INK_ERROR,
                 "NOT handed in. Your work is still here; tell your teacher:", cause.message);
        return true;
    }
    text_clear(&attempt->handed_in);
    attempt_write(attempt, &lab->notebook, &attempt->handed_in);
    tutor_keep_work(lab);
    lab_tell(lab, INK_GOOD, "Handed in.",
             tally.unanswered ? "Some questions have no answer yet." : "");
    return true;
}

/* `worth` gets the value of an answer that is a formula, which means little to anyone without it.
 */
static bool judge(Lab *lab, const char *text, bool *right, Numeral *worth, Error *error)
{
    const LessonPart *part = attempt_part(lab->attempt);
    size_t choice;
    AnswerKey key;
    Measurements names = {0};
    double value;
    *right = false;
    if (part->kind == PART_CHOOSE) {
        if (!answer_read_choice(part, text, &choice, error))
            return false;
        *right = choice == part->right_option;
        text = part->options[choice - 1];
    }
    Text recorded = {0};
    text_add(&recorded, text);
    bool read = true;
    if (part->kind == PART_ASK) {
        tutor_list_names(lab, &names);
        read = tutor_find_key(lab, &key, error) &&
               answer_read_number(text, &names, &key, &value, error);
        *right = read && answer_is_near(&key, value);
        char *rest;
        (void)strtod(text, &rest);
        Scale unit;
        if (read && (rest == text || (*rest && !unit_read(rest, &unit) && !strchr(rest, '['))))
            *worth = number_with_unit(value, measurement_unit(&key.answer), 4);
    }
    if (*worth->text)
        text_printf(&recorded, " = %s", worth->text);
    if (read)
        attempt_record(lab->attempt, text_string(&recorded), *right);
    text_destroy(&recorded);
    return read;
}

static bool take_answer(void *target, const char *text, Error *error)
{
    Lab *lab = target;
    Attempt *attempt = lab->attempt;
    const LessonPart *part = attempt_part(attempt);
    Response *response = &attempt->responses[attempt->at];
    bool right;
    if (span_is_empty(span_trimmed(span_of(text))))
        return error_set(error, "type an answer, or press Escape");
    Numeral worth = {""};
    if (!judge(lab, text, &right, &worth, error))
        return false;
    char echo[sizeof worth.text + 20] = "", verdict[sizeof echo + 10];
    if (*worth.text)
        snprintf(echo, sizeof echo, " That makes %s.", worth.text);
    snprintf(verdict, sizeof verdict, "%s%s", right ? "Right." : "No.", echo);
    if (part_is_marked(part) && !attempt_is_settled(attempt, attempt->at)) {
        size_t left = part->tries - response->try_count;
        response->hints_shown += response->hints_shown < part->hint_count;
        lab_say(lab, INK_WARNING, "Not yet.%s You have %zu more %s.", echo, left,
                left == 1 ? "try" : "tries");
        return true;
    }
    const char *reason = part->reason ? part->reason : "";
    if (!tutor_go_to(lab, attempt->at + 1, error))
        lab_complain(lab, error);
    else if (part_is_marked(part))
        lab_tell(lab, right ? INK_GOOD : INK_WARNING, verdict, reason);
    else
        lab_tell(lab, INK_TEXT,
                 part->kind == PART_WRITE ? "Your answer is kept."
                                          : "Your prediction is kept; it is not marked.",
                 reason);
    return true;
}

static bool ask_for_answer(Lab *lab, Error *error)
{
    const LessonPart *part = attempt_part(lab->attempt);
    const Response *response = &lab->attempt->responses[lab->attempt->at];
    AnswerKey key = {0};
    if (part->kind == PART_ASK && !tutor_find_key(lab, &key, error))
        return false;
    char question[sizeof(Symbols) + 32] = "Your answer:";
    if (part->kind == PART_CHOOSE)
        snprintf(question, sizeof question,
                 "Your choice, a to %c:", 'a' + (int)part->option_count - 1);
    else if (key.answer.unit[0])
        snprintf(question, sizeof question, "Your answer, in %s:",
                 strcmp(key.answer.unit, "deg") == 0
                     ? "degrees"
                     : symbols_of(lab->options.look, key.answer.unit).text);
    bool revising = part->kind == PART_WRITE && response->try_count > 0;
    lab_ask(lab, question, revising ? response->tries[response->try_count - 1] : "", take_answer,
            lab);
    lab->prompt.offered = false;
    return true;
}

static bool go_on(Call call)
{
    const Attempt *attempt = call.lab->attempt;
    return attempt_part(attempt) ? tutor_go_to(call.lab, attempt->at + 1, call.error)
                                 : error_set(call.error, "this is the end of the lesson");
}

static bool go_back(Call call)
{
    const Attempt *attempt = call.lab->attempt;
    return attempt->at > 0 ? tutor_go_to(call.lab, attempt->at - 1, call.error)
                           : error_set(call.error, "this is the first step");
}

static bool answer(Call call)
{
    const Attempt *attempt = call.lab->attempt;
    const LessonPart *part = attempt_part(attempt);
    bool open = part && part_is_question(part) && !attempt_is_settled(attempt, attempt->at);
    if (open)
        return *call.text ? take_answer(call.lab, call.text, call.error)
                          : ask_for_answer(call.lab, call.error);
    if (*call.text)
        return error_set(call.error, "there is no open question here; F goes on");
    if (part && part->kind == PART_UNTIL && !attempt->responses[attempt->at].right)
        return error_set(call.error, "this step goes on by itself once it is done; F skips it");
    return part ? go_on(call) : hand_in(call);
}

static bool show_hint(Call call)
{
    Attempt *attempt = call.lab->attempt;
    const LessonPart *part = attempt_part(attempt);
    size_t *shown = &attempt->responses[attempt->at].hints_shown;
    if (!part || *shown == part->hint_count)
        return error_set(call.error, "there is no %shint here", *shown ? "further " : "");
    ++*shown;
    return true;
}

static bool set_locks(Call call, bool locked)
{
    Experiment *experiment = call.lab->experiment;
    for (Span rest = span_of(call.text); !span_is_empty(rest);) {
        Span item = span_take_item(&rest);
        char name[LONGEST_NAME];
        snprintf(name, sizeof name, "%.*s", (int)(item.end - item.start), item.start);
        SettingKey key;
        if (setup_find(sim_setup(experiment->sim), name, &key, call.error))
            experiment->locked[key.setting] = locked;
        else if (!span_is(item, "all"))
            return false;
        else
            for (size_t i = 0; i < experiment->system->model->settings.count; i++)
                experiment->locked[i] = locked;
    }
    return true;
}

static bool lock(Call call)
{
    return set_locks(call, true);
}

/* The pointer goes to the first setting that is left for the student. */
static bool unlock(Call call)
{
    Menu *menu = &call.lab->menu;
    Error ignored;
    if (!set_locks(call, false))
        return false;
    for (size_t i = menu->items.count; i-- > 0;)
        if (lab_may_change(call.lab, menu->items.items[i].setting, &ignored))
            menu->chosen = i;
    return true;
}

static bool limit_views(Call call)
{
    unsigned withheld = ~0U;
    for (Span rest = span_of(call.text); !span_is_empty(rest);) {
        Span item = span_take_item(&rest);
        char name[LONGEST_NAME];
        snprintf(name, sizeof name, "%.*s", (int)(item.end - item.start), item.start);
        size_t tab = span_is(item, "all") ? TAB_SCENE : tab_find(name, call.error);
        if (tab == NOT_FOUND)
            return false;
        withheld &= span_is(item, "all") ? 0 : ~(1U << tab);
    }
    Tabs *tabs = &call.lab->tabs;
    tabs->withheld = withheld;
    if (!tabs_offer(tabs, tabs_neighbour(tabs, TAB_SCENE, 1)))
        return error_set(call.error, "this system has no picture, so name another view too");
    lab_show_tab(call.lab, tabs->current);
    return true;
}

static const NamedCommand commands[] = {
    {"answer", ARGUMENT_WORDS, "TEXT", .keys = "A", .hint = "answer",
     .help = "answer the question, or go on", .needs = NEEDS_SYSTEM | NEEDS_STUDENT, .run = answer},
    {"hint", .keys = "I", .hint = "hint", .help = "show a hint",
     .needs = NEEDS_SYSTEM | NEEDS_STUDENT, .run = show_hint},
    {"next", .keys = "F", .hint = "forward", .help = "go on, whether or not this is done",
     .needs = NEEDS_SYSTEM | NEEDS_STUDENT, .run = go_on},
    {"back", .keys = "B", .hint = "back", .help = "go back", .needs = NEEDS_SYSTEM | NEEDS_STUDENT,
     .run = go_back},
    {"hand-in", .help = "hand in the answers and the notebook", .needs = NEEDS_STUDENT,
     .run = hand_in},
    {"lesson", ARGUMENT_NAME, "NAME", .help = "open a lesson", .run = open_lesson,
     .offer = offer_lessons},
    {"lock", ARGUMENT_FORMULA, "NAME, ...", "g, b",
     .help = "keep the student from changing these, or all", .needs = NEEDS_SYSTEM | NEEDS_AUTHOR,
     .run = lock},
    {"unlock", ARGUMENT_FORMULA, "NAME, ...", "l", .help = "let them be changed again",
     .needs = NEEDS_SYSTEM | NEEDS_AUTHOR, .run = unlock},
    {"views", ARGUMENT_FORMULA, "NAME, ...", "scene, time",
     .help = "offer only these views, or all", .needs = NEEDS_SYSTEM | NEEDS_AUTHOR,
     .run = limit_views},
};

const CommandGroup lesson_commands = {"Lessons", commands, COUNT(commands)};

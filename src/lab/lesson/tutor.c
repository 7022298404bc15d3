#include "lab/lesson/tutor.h"

#include <string.h>

#include "lab/lesson/tray.h"
#include "lab/state.h"

enum { MOST_SETTINGS_NAMED = 56, MOST_STATE_NAMED = 32, LONGEST_STUDENT = 100 };

/* The others work from the equations, and so would give a secret away unless the teacher says. */
static const char *const measuring_views[] = {"scene",  "time",    "phase",
                                              "period", "section", "notebook"};

static bool open_system(Lab *lab, Error *error)
{
    const Attempt *attempt = lab->attempt;
    System *system = lesson_system(attempt->lesson, attempt->student, error);
    if (!system)
        return false;
    if (!lab_adopt_system(lab, system, error)) {
        error_locate(error, attempt->lesson->model.items[0].place);
        return false;
    }
    text_clear(&lab->messages.caption);
    if (attempt->lesson->secret_count > 0) {
        lab->tabs.withheld = ~0U;
        for (size_t i = 0; i < COUNT(measuring_views); i++)
            lab->tabs.withheld &= ~(1U << tab_named(measuring_views[i]));
    }
    return true;
}

static bool touches_notebook(const Cue *cue)
{
    for (size_t i = 0; i < notebook_commands.count; i++)
        if (cue->command == &notebook_commands.commands[i])
            return true;
    return false;
}

static bool keeps_secrets(const Lab *lab, const Cue *cue, Error *error)
{
    const Lesson *lesson = lab->attempt->lesson;
    const Setup *setup = sim_setup(lab_sim(lab));
    for (size_t i = 0; i < lesson->secret_count; i++) {
        const Secret *secret = &lesson->secrets[i];
        SettingKey key;
        if (!setup_find(setup, secret->name, &key, error) || !setup_is_hidden(setup, key.setting) ||
            setup_value(setup, key) != secret_value(lesson, secret, lab->attempt->student))
            return error_at(error, cue->place, "this would lose the secret %s", secret->name);
    }
    return true;
}

/* Going back over commands means starting afresh, but the notebook is left as it is. */
static bool set_up(Lab *lab, size_t cue_end, Error *error)
{
    Attempt *attempt = lab->attempt;
    if (cue_end < attempt->cues_done) {
        attempt->cues_done = 0;
        if (!open_system(lab, error))
            return false;
    }
    bool unclean = false;
    while (attempt->cues_done < cue_end) {
        const Cue *cue = &attempt->lesson->script.cues.items[attempt->cues_done++];
        bool again = attempt->cues_done <= attempt->cues_ever_done;
        attempt->cues_ever_done += !again;
        bool edits = cue_is(cue, "set") || cue_is(cue, "method") || cue_is(cue, "dt");
        if (unclean && !edits && !lab_restart(lab, NULL, error))
            return false;
        if (!(again && touches_notebook(cue)) && !cue_perform(cue, lab, error))
            return false;
        if (!keeps_secrets(lab, cue, error))
            return false;
        unclean = edits;
    }
    return !unclean || lab_restart(lab, NULL, error);
}

bool tutor_go_to(Lab *lab, size_t part, Error *error)
{
    Attempt *attempt = lab->attempt;
    attempt->at = part;
    attempt->setting_up = true;
    bool done = set_up(lab,
                       attempt_part(attempt) ? attempt_part(attempt)->cue_end
                                             : attempt->lesson->script.cues.count,
                       error);
    attempt->setting_up = false;
    return done;
}

bool tutor_find_key(const Lab *lab, AnswerKey *key, Error *error)
{
    Measurements settings = {0};
    measurements_add_settings(&settings, lab_sim(lab), lab->experiment->defaults, true,
                              MOST_MEASUREMENTS);
    return answer_key_find(attempt_part(lab->attempt), &settings, key, error);
}

static void add_fitted_line(const Lab *lab, Measurements *names)
{
    NotebookGraph graph;
    Error ignored;
    notebook_graph(&lab->notebook, &graph, &ignored);
    const Measurement *slope = &graph.line.slope, *intercept = &graph.line.intercept;
    measurements_add(names, "slope", slope->value, measurement_unit(slope));
    measurements_add(names, "intercept", intercept->value, measurement_unit(intercept));
}

void tutor_list_names(const Lab *lab, Measurements *names)
{
    measurements_add_settings(names, lab_sim(lab), lab->experiment->defaults, false,
                              MOST_SETTINGS_NAMED);
    add_fitted_line(lab, names);
    const Notebook *notebook = &lab->notebook;
    for (size_t i = 0; i < notebook->columns.count && notebook->notes.count > 0; i++) {
        const Measurement *column = &notebook->columns.items[i];
        if (!notebook->is_setting[i])
            measurements_add(names, column->name,
                             notebook->notes.items[notebook->notes.count - 1].values[i],
                             measurement_unit(column));
    }
}

static bool is_condition_met(const Lab *lab, bool *met, Error *error)
{
    const Apparatus *apparatus = &lab->apparatus;
    const LessonPart *part = attempt_part(lab->attempt);
    Measurements names = {0};
    measurements_add_state(&names, lab_sim(lab), MOST_STATE_NAMED);
    measurements_add_settings(&names, lab_sim(lab), lab->experiment->defaults, true,
                              MOST_SETTINGS_NAMED);
    add_fitted_line(lab, &names);
    size_t passes = 0;
    for (size_t i = 0; i < apparatus->gate_count; i++)
        passes += apparatus->gates[i].count;
    measurements_add(&names, "rows", (double)notebook_rows(&lab->notebook), unit_none);
    measurements_add(&names, "passes", (double)passes, unit_none);
    measurements_add(&names, "pinned", apparatus->pin.sim != NULL, unit_none);
    measurements_add(&names, "stopped", experiment_has_ended(lab->experiment), unit_none);
    if (condition_holds(part->expression, &names, met, error))
        return true;
    error_locate(error, part->place);
    return false;
}

void tutor_watch(Lab *lab)
{
    Attempt *attempt = lab->attempt;
    const LessonPart *part =
        lab_is_in_lesson(lab) && !attempt->setting_up ? attempt_part(attempt) : NULL;
    Error error;
    bool met;
    if (!part || part->kind != PART_UNTIL || attempt->responses[attempt->at].right ||
        lab->variation.count > 0 || lab->prompt.answer || !is_condition_met(lab, &met, &error) ||
        !met)
        return;
    attempt->responses[attempt->at].right = true;
    if (!tutor_go_to(lab, attempt->at + 1, &error))
        lab_complain(lab, &error);
    else if (part->reason)
        lab_tell(lab, INK_TEXT, "", part->reason);
}

void tutor_keep_work(Lab *lab)
{
    Attempt *attempt = lab->attempt;
    if (!lab_is_in_lesson(lab))
        return;
    Text work = {0};
    attempt_write(attempt, &lab->notebook, &work);
    attempt->up_to_date = strcmp(text_string(&work), text_string(&attempt->handed_in)) == 0;
    if (lab->options.tray)
        tray_hold(lab->options.tray, attempt->up_to_date ? NULL : &work);
    text_destroy(&work);
}

void tutor_dismiss(Lab *lab)
{
    Error error;
    if (lab->options.tray && !tray_hand_in(lab->options.tray, WORK_ABANDONED, &error))
        lab_complain(lab, &error);
    attempt_free(lab->attempt);
    lab->attempt = NULL;
}

static bool begin(Lab *lab, const char *student, Error *error)
{
    lab->attempt->student = attempt_keep(lab->attempt, student);
    notebook_destroy(&lab->notebook);
    lab->options.paused = false;
    return open_system(lab, error) && tutor_go_to(lab, 0, error);
}

bool lesson_rehearse(Lesson *lesson, const char *student, QuestionVisitor visit, void *context,
                     Error *error)
{
    if (!lesson_check_secrets(lesson, error))
        return false;
    Lab *lab = lab_new(NULL, NULL, (LabOptions){.stepping.threads = 1, .kiosk = true}, error);
    lab->attempt = attempt_new(lesson);
    bool sound = begin(lab, student, error), met;
    for (const LessonPart *part; sound && (part = attempt_part(lab->attempt));) {
        AnswerKey key;
        sound = part->kind == PART_ASK
                    ? tutor_find_key(lab, &key, error)
                    : part->kind != PART_UNTIL || is_condition_met(lab, &met, error);
        if (sound && visit && part_is_question(part))
            visit(context, part, part->kind == PART_ASK ? &key : NULL);
        sound = sound && tutor_go_to(lab, lab->attempt->at + 1, error);
    }
    lab->attempt->lesson = NULL;
    lab_free(lab);
    return sound;
}

static bool take_name(void *target, const char *name, Error *error)
{
    Lab *lab = target;
    if (span_is_empty(span_trimmed(span_of(name))))
        return error_set(error, "the lesson needs your name");
    if (strlen(name) > LONGEST_STUDENT)
        return error_set(error, "that name is too long");
    tutor_dismiss(lab);
    lab->attempt = attempt_new(lab->offered_lesson);
    lab->offered_lesson = NULL;
    if (!begin(lab, name, error)) {
        lab_complain(lab, error);
        tutor_dismiss(lab);
        return true;
    }
    tutor_keep_work(lab);
    if (lab->options.tray && !tray_is_open(lab->options.tray, error))
        lab_say(lab, INK_ERROR, "Tell your teacher that work cannot be handed in: %s",
                error->message);
    return true;
}

bool tutor_asks_name(const Lab *lab)
{
    return lab->prompt.answer == take_name;
}

void tutor_offer(Lab *lab, Lesson *lesson, const char *student)
{
    lesson_free(lab->offered_lesson);
    lab->offered_lesson = lesson;
    Error ignored;
    if (student && take_name(lab, student, &ignored))
        return;
    lab_ask(lab, "Your full name:", lab->attempt ? lab->attempt->student : "", take_name, lab);
}

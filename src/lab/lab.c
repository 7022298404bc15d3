/* The lab's life, and what it shows of itself to panels and views. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "draw/must.h"
#include "lab/key_budget.h"
#include "lab/keys.h"
#include "lab/lesson/tutor.h"
#include "lab/state.h"

Lab *lab_new(System *system, Setup *setup, LabOptions options, Error *error)
{
    Lab *lab = must(calloc(1, sizeof *lab));
    lab->options = options;
    lab->chrome.fine_glyphs = GLYPHS_BLOCKS;
    lab->grip.shape = NOT_FOUND;
    if (!system) {
        lab_set_focus(lab, FOCUS_PICKER);
        return lab;
    }
    Experiment *experiment = experiment_new(system, setup, options.stepping, error);
    setup_free(setup);
    if (!experiment) {
        system_free(system);
        free(lab);
        return NULL;
    }
    stage_prepare(&experiment->stage, OPENING_BUDGET);
    lab_install(lab, experiment);
    if (options.data)
        lab_show_tab(lab, TAB_TIME);
    return lab;
}

void lab_free(Lab *lab)
{
    if (!lab)
        return;
    lab_drop_views(lab);
    lab_set_focus(lab, FOCUS_RUN);
    menu_destroy(&lab->menu);
    setup_free(lab->unvaried);
    experiment_free(lab->experiment);
    attempt_free(lab->attempt);
    lesson_free(lab->offered_lesson);
    notebook_destroy(&lab->notebook);
    messages_destroy(&lab->messages);
    text_destroy(&lab->draft.name);
    free(lab);
}

void lab_set_focus(Lab *lab, Focus focus)
{
    if (lab->chrome.focus == FOCUS_PICKER)
        picker_close(&lab->picker);
    if (focus == FOCUS_PICKER)
        picker_open(&lab->picker, lab->experiment && !lab->attempt ? lab->experiment->system->name
                                  : lab->attempt || lab->options.tray ? NULL
                                                                      : builtins[0].name);
    lab->chrome.focus = focus;
    lab->placement.list_top = 0;
}

void lab_show_tab(Lab *lab, size_t tab)
{
    Tabs *tabs = &lab->tabs;
    tabs->no_scene = stage_is_empty(&lab->experiment->stage);
    tab = tabs_offer(tabs, tab) ? tab : tabs_neighbour(tabs, tab, 1);
    tabs->previous = tab == tabs->current ? tabs->previous : tabs->current;
    tabs->current = tab;
    lab->apparatus.cursor.out &= tabs_kind(tabs) && tabs_kind(tabs)->plotted;
    tabs_prepare(tabs, TAB_TIME, lab); /* a large window shows it beside the scene */
    tabs_prepare(tabs, tabs->current, lab);
}

void lab_drop_views(Lab *lab)
{
    tabs_drop_views(&lab->tabs);
    apparatus_clear(&lab->apparatus);
    lab->prompt.answer = NULL;
}

void lab_render(Lab *lab, Screen *screen)
{
    if (lab->experiment && !lab_is_moving(lab))
        experiment_frame(lab->experiment);
    if (lab->experiment)
        lab->experiment->stage.ghost =
            lab->apparatus.pin.sim && !lab->apparatus.pin.behind ? &lab->apparatus.pin.scene : NULL;
    KeyGuide hints = {0}, help = {0};
    lab_list_hints(lab, &hints);
    if (lab->chrome.focus == FOCUS_HELP)
        lab_list_keys(lab, &help);
    Overview overview = {
        .look = lab->options.look,
        .paused = lab->options.paused,
        .attempt = lab->attempt,
        .offered = tutor_asks_name(lab) ? lab->offered_lesson : NULL,
        .can_hand_in = lab->options.tray != NULL,
        .about = lab->experiment && !lab->attempt ? lab->experiment->system->model->about : "",
        .chrome = &lab->chrome,
        .experiment = lab->experiment,
        .playback = &lab->playback,
        .tabs = &lab->tabs,
        .apparatus = &lab->apparatus,
        .messages = &lab->messages,
        .prompt = &lab->prompt,
        .hints = &hints,
        .help = &help,
        .stage = lab->experiment ? &lab->experiment->stage : NULL,
        .menu = &lab->menu,
        .readout = &lab->readout,
        .picker = &lab->picker};
    compose_screen(&overview, &lab->placement, screen);
    free(hints.items);
    free(help.items);
}

void lab_request(Lab *lab, LabRequest request)
{
    if (lab->requests.count == MOST_REQUESTS)
        lab->requests.count--;
    lab->requests.items[lab->requests.count++] = request;
}

LabRequest lab_take_request(Lab *lab)
{
    if (lab->requests.count == 0)
        return LAB_WANTS_NOTHING;
    LabRequest request = lab->requests.items[0];
    memmove(lab->requests.items, lab->requests.items + 1, --lab->requests.count * sizeof request);
    return request;
}

void lab_say(Lab *lab, Ink ink, const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    messages_post(&lab->messages, ink, message);
}

void lab_complain(Lab *lab, const Error *error)
{
    if (error->file[0])
        lab_say(lab, INK_ERROR, "%s:%zu:%zu: %s", error->file, error->line, error->column,
                error->message);
    else
        lab_say(lab, INK_ERROR, "%s", error->message);
}

void lab_notify(Lab *lab, const char *message)
{
    lab_say(lab, INK_WARNING, "%s", message);
}

void lab_set_caption(Lab *lab, const char *caption)
{
    text_clear(&lab->messages.caption);
    text_add(&lab->messages.caption, caption);
}

void lab_ask(Lab *lab, const char *question, const char *initial, Answer answer, void *target)
{
    prompt_open(&lab->prompt, question, initial, answer, target);
    /* The views' questions are about the system, in its language. */
    lab->prompt.guarded = target == lab ? NULL : lab_sim(lab);
}

void lab_tell(Lab *lab, Ink ink, const char *first, const char *more)
{
    lab_say(lab, ink, "%s%s%s", first, *first && *more ? " " : "", more);
    lab->messages.notice_seconds = INFINITY;
}

void lab_confirm(Lab *lab, const char *warning, const char *question, Answer answer)
{
    lab_tell(lab, INK_WARNING, warning, "");
    lab_ask(lab, question, "", answer, lab);
    lab->prompt.single_key = true;
}

bool lab_is_in_lesson(const Lab *lab)
{
    return lab->attempt != NULL;
}

void lab_review(Lab *lab)
{
    tutor_watch(lab);
    tutor_keep_work(lab);
}

const char *lab_loss_on_leaving(const Lab *lab)
{
    if (lab->attempt)
        return lab->attempt->up_to_date ? NULL
               : lab->options.tray
                   ? "The lesson has not been handed in, and will be marked unfinished."
                   : "Your answers and your notebook will be lost.";
    return notebook_rows(&lab->notebook) > 0 ? "The notebook will be lost; :copy takes it with you."
                                             : NULL;
}

const char *lab_copied_text(const Lab *lab)
{
    return text_string(&lab->messages.sheet);
}

const Apparatus *lab_apparatus(const Lab *lab)
{
    return &lab->apparatus;
}

const Notebook *lab_notebook(const Lab *lab)
{
    return &lab->notebook;
}

void lab_set_recording(Lab *lab, bool recording)
{
    lab->chrome.recording = recording;
}

void lab_set_background(Lab *lab, Background background)
{
    lab->options.look.background = background;
}

const Sim *lab_sim(const Lab *lab)
{
    return lab->experiment ? lab->experiment->sim : NULL;
}

const struct LabData *lab_data(const Lab *lab)
{
    return lab->options.data;
}

const History *lab_history(const Lab *lab)
{
    return &lab->experiment->history;
}

double lab_time_scale(const Lab *lab)
{
    return lab->experiment->time_scale;
}

double lab_least_potential(const Lab *lab)
{
    return lab->experiment->stage.reach.least_potential;
}

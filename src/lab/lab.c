/* The lab's life: time passing, its views and its messages. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "draw/must.h"
#include "lab/key_budget.h"
#include "lab/state.h"

/* In the user's seconds. */
static const double reading_interval = 0.08, timing_interval = 0.5;

static const double too_slow = 0.9;

Lab *lab_new(System *system, Setup *setup, LabOptions options, Error *error)
{
    Lab *lab = must(calloc(1, sizeof *lab));
    lab->options = options;
    lab->held = NOT_FOUND;
    lab->kept_up = 1;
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
    lab_install(lab, experiment);
    return lab;
}

void lab_free(Lab *lab)
{
    if (!lab)
        return;
    lab_drop_views(lab);
    lab_set_focus(lab, FOCUS_RUN);
    menu_destroy(&lab->menu);
    experiment_free(lab->experiment);
    text_destroy(&lab->notice);
    text_destroy(&lab->fault);
    text_destroy(&lab->caption);
    text_destroy(&lab->file_name);
    free(lab);
}

void lab_set_focus(Lab *lab, Focus focus)
{
    if (lab->focus == FOCUS_PICKER)
        picker_close(&lab->picker);
    if (focus == FOCUS_PICKER)
        picker_open(&lab->picker, lab->experiment ? lab->experiment->system->name : "");
    lab->focus = focus;
    lab->list_top = 0;
}

const ViewKind *lab_view_kind(const Lab *lab)
{
    return lab->tab > 0 ? lab_views[lab->tab - 1] : NULL;
}

void *lab_view(const Lab *lab)
{
    return lab->tab > 0 ? lab->views[lab->tab - 1] : NULL;
}

void lab_show_tab(Lab *lab, size_t tab)
{
    lab->tab = tab == 0 && stage_is_empty(&lab->experiment->stage) ? 1 : tab;
    if (lab->tab > 0 && !lab_view(lab))
        lab->views[lab->tab - 1] = lab_view_kind(lab)->create(lab);
}

void lab_drop_views(Lab *lab)
{
    for (size_t i = 0; i < lab_view_count; i++) {
        if (lab->views[i])
            lab_views[i]->destroy(lab->views[i]);
        lab->views[i] = NULL;
    }
    lab->prompt.answer = NULL;
}

double lab_rate(const Lab *lab)
{
    return ldexp(lab->experiment->time_scale, lab->speed);
}

bool lab_is_slowed(const Lab *lab)
{
    return lab->kept_up < too_slow && !lab->options.paused;
}

void lab_time_afresh(Lab *lab)
{
    lab->kept_up = 1;
    lab->timed = lab->wanted = lab->gained = 0;
}

static bool is_running(const Lab *lab)
{
    return !lab->options.paused && lab->held == NOT_FOUND && !experiment_has_ended(lab->experiment);
}

static bool is_view_busy(const Lab *lab)
{
    const ViewKind *kind = lab_view_kind(lab);
    return lab->focus != FOCUS_PICKER && kind && kind->is_busy && kind->is_busy(lab_view(lab));
}

static bool is_behind(const Experiment *experiment)
{
    return !experiment_has_ended(experiment) && experiment->goal > sim_time(experiment->sim);
}

bool lab_is_moving(const Lab *lab)
{
    if (lab->focus == FOCUS_PICKER && !lab->options.paused)
        return true;
    return lab->experiment && (is_running(lab) || is_behind(lab->experiment) || is_view_busy(lab));
}

/* Compares the time that it made with the time that was asked for. */
static void time_progress(Lab *lab, double seconds, double gained)
{
    lab->timed += seconds;
    lab->wanted += seconds * lab_rate(lab);
    lab->gained += gained;
    if (lab->timed < timing_interval)
        return;
    lab->kept_up = experiment_has_ended(lab->experiment) ? 1 : lab->gained / lab->wanted;
    lab->timed = lab->wanted = lab->gained = 0;
}

/* The run comes first, but leaves a busy view a share; the lookahead gets some of what is left. */
static void advance(Lab *lab, double seconds, size_t budget)
{
    Experiment *experiment = lab->experiment;
    const ViewKind *kind = lab_view_kind(lab);
    size_t reserve = is_view_busy(lab) ? budget / 3 : 0;
    budget -= reserve;
    double before = sim_time(experiment->sim);
    bool running = is_running(lab);
    if (running || is_behind(experiment)) {
        /* What it could not do in the last tick is not owed: it slows down instead. */
        if (running)
            experiment->goal = before + seconds * lab_rate(lab);
        experiment_advance(experiment, &budget);
        if (running)
            time_progress(lab, seconds, sim_time(experiment->sim) - before);
        experiment->stage.time_scale = fmax(experiment->time_scale, lab_rate(lab));
        stage_follow(&experiment->stage, experiment->sim, seconds, budget / 2);
    }
    if (kind && kind->tick && lab->focus != FOCUS_PICKER)
        kind->tick(lab_view(lab),
                   reserve + (experiment->stage.lookahead.sim ? budget / 2 : budget));

    lab->age += running ? seconds : 0;
    lab->reading_age += seconds;
    if (lab->reading_age >= reading_interval || !is_running(lab))
        lab_take_readings(lab);
}

void lab_take_readings(Lab *lab)
{
    readout_take(&lab->readout, lab->experiment->sim);
    lab->reading_age = 0;
}

void lab_tick(Lab *lab, double seconds, size_t budget)
{
    if (!lab_is_moving(lab))
        return;
    if (lab->focus == FOCUS_PICKER && !lab->options.paused) {
        budget -= lab->experiment ? budget / 2 : 0;
        picker_tick(&lab->picker, seconds, budget);
    }
    if (lab->experiment)
        advance(lab, seconds, budget);
    lab->notice_seconds -= seconds;
    if (lab->notice_seconds < 0)
        text_clear(&lab->notice);
}

void lab_catch_up(Lab *lab)
{
    Experiment *experiment = lab->experiment;
    size_t budget = KEY_BUDGET;
    experiment_advance(experiment, &budget);
    stage_follow(&experiment->stage, experiment->sim, 0, 0);
    if (!is_running(lab) && lab->held == NOT_FOUND)
        stage_settle(&experiment->stage);
    const ViewKind *kind = lab_view_kind(lab);
    if (kind && kind->tick && lab->options.paused)
        kind->tick(lab_view(lab), budget / 4);
    lab_take_readings(lab);
}

void lab_request(Lab *lab, LabRequest request)
{
    if (lab->request_count == MOST_REQUESTS)
        lab->request_count--;
    lab->requests[lab->request_count++] = request;
}

LabRequest lab_take_request(Lab *lab)
{
    if (lab->request_count == 0)
        return LAB_WANTS_NOTHING;
    LabRequest request = lab->requests[0];
    memmove(lab->requests, lab->requests + 1, --lab->request_count * sizeof request);
    return request;
}

void lab_say(Lab *lab, Ink ink, const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    text_clear(&lab->notice);
    text_add(&lab->notice, message);
    lab->notice_ink = ink;
    lab->notice_seconds = 3 + (double)lab->notice.length / 12; /* time to read it */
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
    text_clear(&lab->caption);
    text_add(&lab->caption, caption);
}

void lab_ask(Lab *lab, const char *question, const char *initial, Answer answer, void *target)
{
    prompt_open(&lab->prompt, question, initial, answer, target);
}

void lab_set_recording(Lab *lab, bool recording)
{
    lab->recording = recording;
}

void lab_set_background(Lab *lab, Background background)
{
    lab->options.look.background = background;
}

const Sim *lab_sim(const Lab *lab)
{
    return lab->experiment ? lab->experiment->sim : NULL;
}

const History *lab_history(const Lab *lab)
{
    return &lab->experiment->history;
}

double lab_time_scale(const Lab *lab)
{
    return lab->experiment->time_scale;
}

/* Time passing, and the sharing of a tick's budget. */
#include <math.h>

#include "lab/key_budget.h"
#include "lab/lesson/tutor.h"
#include "lab/state.h"

/* In the user's seconds. */
static const double reading_interval = 0.08;

/* Background work is halved by each late frame, so many times at most, and one frame in time undoes
 * this share of a halving. */
static const double most_halvings = 6, recovery = 0.05;

void lab_note_frame(Lab *lab, bool late)
{
    lab->playback.yielding =
        fmin(fmax(lab->playback.yielding + (late ? 1 : -recovery), 0), most_halvings);
}

static size_t for_background(const Lab *lab, size_t budget)
{
    return lab->playback.yielding > 0 ? (size_t)ceil((double)budget * exp2(-lab->playback.yielding))
                                      : budget;
}

double lab_rate(const Lab *lab)
{
    return playback_rate(&lab->playback, lab->experiment->time_scale);
}

static bool is_running(const Lab *lab)
{
    return !lab->options.paused && lab->grip.shape == NOT_FOUND &&
           !experiment_has_ended(lab->experiment);
}

static bool is_view_busy(const Lab *lab)
{
    const ViewKind *kind = tabs_kind(&lab->tabs);
    return lab->chrome.focus != FOCUS_PICKER && kind && kind->is_busy &&
           kind->is_busy(tabs_view(&lab->tabs));
}

static bool is_behind(const Experiment *experiment)
{
    return !experiment_has_ended(experiment) && experiment->goal > sim_time(experiment->sim);
}

bool lab_is_moving(const Lab *lab)
{
    if (lab->messages.card.length > 0)
        return !lab->messages.card_shown;
    if (lab->chrome.focus == FOCUS_PICKER && !lab->options.paused)
        return true;
    return lab->experiment && (is_running(lab) || is_behind(lab->experiment) || is_view_busy(lab) ||
                               lab->ramps.count > 0 || lab->variation.count > 0 ||
                               apparatus_is_behind(&lab->apparatus));
}

/* The run comes first, but leaves a busy view a share; the lookahead gets some of what is left. */
static void advance(Lab *lab, double seconds, size_t budget)
{
    Experiment *experiment = lab->experiment;
    size_t whole = budget, reserve = is_view_busy(lab) ? budget / 3 : 0;
    budget -= for_background(lab, reserve);
    double before = sim_time(experiment->sim), wanted = seconds * lab_rate(lab);
    bool running = is_running(lab);
    if (running || is_behind(experiment)) {
        /* What it could not do in the last tick is not owed: it slows down instead. */
        if (running)
            experiment->goal = before + wanted;
        bool was_stiff = sim_stiff_since(experiment->sim) > 0;
        experiment_advance(experiment, &budget);
        if (!was_stiff && sim_stiff_since(experiment->sim) > 0)
            lab_say(lab, INK_TEXT, "The motion is stiff, so radau has taken over.");
        if (running)
            playback_note(&lab->playback, seconds, wanted, sim_time(experiment->sim) - before);
        experiment->stage.time_scale = fmax(experiment->time_scale, lab_rate(lab));
        experiment_follow(experiment, seconds, for_background(lab, budget / 2));
    }
    apparatus_follow(&lab->apparatus, experiment->sim, experiment_has_ended(experiment), whole);
    if (lab->variation.count > 0)
        lab_work_on_variation(lab, for_background(lab, whole / 2));
    const ViewKind *kind = tabs_kind(&lab->tabs);
    if (kind && kind->tick && lab->chrome.focus != FOCUS_PICKER)
        kind->tick(
            tabs_view(&lab->tabs),
            for_background(lab, reserve + (experiment->stage.lookahead.sim ? budget / 2 : budget)));

    lab->readout.age += seconds;
    if (lab->readout.age >= reading_interval || !is_running(lab))
        readout_take(&lab->readout, experiment->sim);
}

static void step_ramps(Lab *lab)
{
    SettingKey keys[MOST_RAMPS];
    double values[MOST_RAMPS];
    Error error;
    for (size_t i = ramps_step(&lab->ramps, keys, values); i-- > 0;) {
        if (!lab_set_number(lab, keys[i], values[i], &error)) {
            ramps_cancel(&lab->ramps, keys[i]);
            lab_complain(lab, &error);
        }
    }
}

/* Cuts the time at each step of the ramps. */
static void advance_with_ramps(Lab *lab, double seconds, size_t budget)
{
    static const double rounding = 1e-9;
    while (lab->ramps.count > 0 && seconds > 0 && lab->ramps.wait <= seconds + rounding) {
        size_t share = (size_t)((double)budget * fmin(lab->ramps.wait / seconds, 1));
        advance(lab, lab->ramps.wait, share);
        seconds -= lab->ramps.wait;
        budget -= share;
        step_ramps(lab);
    }
    lab->ramps.wait -= seconds;
    advance(lab, fmax(seconds, 0), budget);
}

void lab_tick(Lab *lab, double seconds, size_t budget)
{
    if (!lab_is_moving(lab))
        return;
    if (lab->chrome.focus == FOCUS_PICKER && !lab->options.paused) {
        budget -= lab->experiment ? budget / 2 : 0;
        picker_tick(&lab->picker, seconds, budget);
    }
    if (lab->experiment && lab->messages.card.length == 0)
        advance_with_ramps(lab, seconds, budget);
    if (lab->readout.age == 0)
        tutor_watch(lab);
    messages_age(&lab->messages, seconds);
}

void lab_catch_up(Lab *lab)
{
    Experiment *experiment = lab->experiment;
    size_t budget = KEY_BUDGET;
    experiment_advance(experiment, &budget);
    stage_follow(&experiment->stage, experiment->sim, 0, 0);
    apparatus_follow(&lab->apparatus, experiment->sim, experiment_has_ended(experiment),
                     KEY_BUDGET);
    if (!is_running(lab) && lab->grip.shape == NOT_FOUND)
        stage_settle(&experiment->stage);
    const ViewKind *kind = tabs_kind(&lab->tabs);
    if (kind && kind->tick && lab->options.paused)
        kind->tick(tabs_view(&lab->tabs), budget / 4);
    readout_take(&lab->readout, experiment->sim);
}

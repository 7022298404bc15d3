/* Takes readings from the present instrument to the notebook: one, or one for each of a range. */

#include "draw/must.h"
#include "draw/symbols.h"
#include "lab/state.h"

enum { MOST_SETTINGS_NOTED = 32, MOST_STATE_NOTED = 16, READINGS_TOLD = 3 };

/* In the user's seconds at normal speed: how long a run is given to pass the gates, and how much
 * of it goes by in a tick. */
static const double gate_patience = 120, gate_stride = 1;

static bool read_instrument(const Lab *lab, Measurements *readings, Error *error)
{
    const Apparatus *apparatus = &lab->apparatus;
    const ViewKind *kind = tabs_kind(&lab->tabs);
    const Sim *sim = lab_sim(lab);
    if (kind && kind->read && (!kind->plotted || apparatus->cursor.out))
        return kind->read(tabs_view(&lab->tabs), readings) ||
               error_set(error, "this view has no reading yet");
    if (apparatus->gate_count > 0 &&
        (apparatus->gates_used_last || apparatus->stopwatch.state == STOPWATCH_AWAY)) {
        apparatus_read_gates(apparatus, false, readings);
        return apparatus_all_passed(apparatus) || experiment_has_ended(lab->experiment) ||
               error_set(error, "the motion has not passed every gate yet");
    }
    if (apparatus->stopwatch.state == STOPWATCH_RUNNING && !lab->options.paused &&
        !experiment_has_ended(lab->experiment))
        return error_set(error, "the stopwatch is still running; S stops it");
    if (apparatus->stopwatch.state != STOPWATCH_AWAY)
        stopwatch_read(&apparatus->stopwatch, sim_time(sim), readings);
    else
        measurements_add_state(readings, sim, MOST_STATE_NOTED);
    return true;
}

static bool write_down(Lab *lab, const Measurements *readings, Error *error)
{
    const Experiment *experiment = lab->experiment;
    const Menu *menu = &lab->menu;
    Measurements settings = {0};
    measurements_add_settings(&settings, experiment->sim, experiment->defaults, false,
                              MOST_SETTINGS_NOTED);
    SettingKey key = lab->variation.count > 0 ? lab->variation.key
                     : menu->items.count > 0  ? menu_key(menu, sim_setup(experiment->sim))
                                              : (SettingKey){NOT_FOUND, 0};
    Text featured = {0}, told = {0};
    if (key.setting != NOT_FOUND && !setup_is_hidden(sim_setup(experiment->sim), key.setting)) {
        setup_key_name(sim_setup(experiment->sim), key, &featured);
        measurements_add(&settings, text_string(&featured),
                         setup_value(sim_setup(experiment->sim), key),
                         menu->model->settings.items[key.setting].unit);
    }
    bool written = notebook_add(&lab->notebook, &settings, readings, text_string(&featured), error);
    for (size_t i = 0; i < readings->count && i < READINGS_TOLD; i++) {
        const Measurement *reading = &readings->items[i];
        text_printf(&told, "%s%s %s", i ? ", " : "", reading->name,
                    number_with_unit(reading->value, measurement_unit(reading), 5).text);
    }
    if (written)
        lab_say(lab, INK_GOOD, "Row %zu: %s.", lab->notebook.notes.count - lab->notebook.page,
                symbols_of(lab->options.look, text_string(&told)).text);
    text_destroy(&featured);
    text_destroy(&told);
    return written;
}

bool lab_note_reading(Lab *lab, Error *error)
{
    Measurements readings = {0};
    return read_instrument(lab, &readings, error) && write_down(lab, &readings, error);
}

/* The variation is set aside meanwhile, as any other change of the run ends it. */
static bool start_next(Lab *lab, Variation variation, Error *error)
{
    double share = (double)variation.done / (double)(variation.count - 1);
    double value = (1 - share) * variation.from + share * variation.to;
    lab->variation = (Variation){0};
    if (!lab_restart_with(lab, &variation.key, &value, 1, error))
        return false;
    /* A count builds the model anew, with its settings in other places. */
    variation.key.setting = model_find_setting(lab->experiment->system->model, variation.name);
    lab->variation = variation;
    return true;
}

bool lab_begin_variation(Lab *lab, Variation variation, Error *error)
{
    const ViewKind *kind = tabs_kind(&lab->tabs);
    variation.tab = kind && kind->read && !kind->plotted ? lab->tabs.current
                    : lab->apparatus.gate_count > 0      ? TAB_SCENE
                                                         : tab_named("period");
    if (variation.tab != TAB_SCENE && !tabs_offer(&lab->tabs, variation.tab))
        return error_set(error, "vary needs a gate: the stopwatch and the cursor take a hand");
    const Setting *setting = &lab->experiment->system->model->settings.items[variation.key.setting];
    if (variation.tab == TAB_SCENE && setting->traits.structural)
        return error_set(error, "%s builds the system anew, which takes the gates away",
                         setting->name);
    variation.name = setting->name;
    setup_free(lab->unvaried);
    lab->unvaried = must(setup_clone(sim_setup(lab_sim(lab))));
    return start_next(lab, variation, error);
}

/* Returns true once the instrument has done. */
static bool work_instrument(Lab *lab, size_t budget, Measurements *readings)
{
    Experiment *experiment = lab->experiment;
    size_t tab = lab->variation.tab;
    if (tab != TAB_SCENE) {
        const ViewKind *kind = lab_views[tab - 1];
        tabs_prepare(&lab->tabs, tab, lab);
        kind->tick(lab->tabs.views[tab], budget);
        return kind->read(lab->tabs.views[tab], readings) || !kind->is_busy(lab->tabs.views[tab]);
    }
    experiment->goal = sim_time(experiment->sim) + gate_stride * experiment->time_scale;
    size_t share = budget / 2;
    experiment_advance(experiment, &share);
    bool ended = experiment_has_ended(experiment);
    bool arrived = apparatus_follow(&lab->apparatus, experiment->sim, ended, budget / 2);
    apparatus_read_gates(&lab->apparatus, true, readings);
    return arrived && (ended || apparatus_all_passed(&lab->apparatus) ||
                       sim_time(experiment->sim) > gate_patience * experiment->time_scale);
}

void lab_work_on_variation(Lab *lab, size_t budget)
{
    Measurements readings = {0};
    if (!work_instrument(lab, budget, &readings))
        return;
    Error error, ignored;
    Variation variation = lab->variation;
    bool fine = write_down(lab, &readings, &error);
    lab_review(lab);
    if (fine && ++variation.done < variation.count && (fine = start_next(lab, variation, &error)))
        return;
    lab->variation = (Variation){0};
    lab_restart(lab, lab->unvaried, &ignored);
    if (!fine)
        lab_complain(lab, &error);
}

#include "lab/experiment.h"

#include <math.h>
#include <stdlib.h>

#include "draw/must.h"
#include "lab/key_budget.h"
#include "lab/time_scale.h"

enum { SAMPLES_PER_SECOND = 100, SAMPLES_PER_SAVE = 25 };

/* In the user's seconds: longer than between the steps of a ramp, or the frames of a cast. */
static const double framing_delay = 0.15;

static void begin(Experiment *experiment)
{
    Sim *sim = experiment->sim;
    experiment->time_scale = time_scale_find(sim);
    experiment->goal = 0;
    experiment->edited = experiment->unframed = false;
    experiment->outcome = SIM_REACHED;
    double interval = experiment->time_scale / SAMPLES_PER_SECOND;
    history_destroy(&experiment->history);
    history_init(&experiment->history, sim_column_count(sim), interval);
    timeline_clear(&experiment->timeline);
    timeline_save(&experiment->timeline, sim);
    stage_start(&experiment->stage, sim, experiment->time_scale, interval);
    size_t budget = KEY_BUDGET;
    experiment_advance(experiment, &budget);
}

/* A count builds the system anew, and the settings with an index are then others. */
static void adopt_system(Experiment *experiment)
{
    System *old = experiment->system;
    if (old == sim_system(experiment->sim))
        return;
    experiment->system = system_share(sim_system(experiment->sim));
    const Model *model = experiment->system->model;
    bool *locked = must(array_new(model->settings.count, sizeof *locked));
    for (size_t i = 0; old && i < model->settings.count; i++) {
        size_t before = model_find_setting(old->model, model->settings.items[i].name);
        locked[i] = before != NOT_FOUND && experiment->locked[before];
    }
    free(experiment->locked);
    experiment->locked = locked;
    system_free(old);

    /* A file may need its settings to be valid at all; then those stand in for its own. */
    Error ignored;
    setup_free(experiment->defaults);
    experiment->defaults = must(setup_new(model));
    if (!setup_resolve(experiment->defaults, &ignored))
        must_succeed(setup_copy(experiment->defaults, sim_setup(experiment->sim)));
}

Experiment *experiment_new(System *system, const Setup *setup, Stepping stepping, Error *error)
{
    Setup *defaults = must(setup_new(system->model));
    Sim *sim = sim_new(system, setup ? setup : defaults, stepping, error);
    setup_free(defaults);
    if (!sim)
        return NULL;
    system_free(system);
    Experiment *experiment = must(calloc(1, sizeof *experiment));
    experiment->sim = sim;
    adopt_system(experiment);
    begin(experiment);
    return experiment;
}

void experiment_free(Experiment *experiment)
{
    if (!experiment)
        return;
    stage_destroy(&experiment->stage);
    timeline_clear(&experiment->timeline);
    history_destroy(&experiment->history);
    sim_free(experiment->sim);
    setup_free(experiment->defaults);
    system_free(experiment->system);
    free(experiment->locked);
    free(experiment);
}

bool experiment_has_ended(const Experiment *experiment)
{
    return experiment->outcome == SIM_STOPPED || experiment->outcome == SIM_FAILED;
}

static size_t take_sample(Experiment *experiment)
{
    History *history = &experiment->history;
    history_add(history, sim_values(experiment->sim));
    if ((history->first + history->count) % SAMPLES_PER_SAVE == 0)
        timeline_save(&experiment->timeline, experiment->sim);
    return 1000 + 50 * history->columns + stage_sample(&experiment->stage, experiment->sim);
}

bool experiment_advance(Experiment *experiment, size_t *budget)
{
    while (!experiment_has_ended(experiment)) {
        double next = history_next_time(&experiment->history);
        experiment->outcome =
            sim_advance(experiment->sim, fmin(next, experiment->goal), NULL, budget);
        if (experiment->outcome == SIM_BUSY)
            return false;
        if (experiment->outcome != SIM_REACHED || next > experiment->goal)
            break;
        budget_spend(budget, take_sample(experiment));
        if (*budget == 0 && next < experiment->goal)
            return false;
    }
    experiment->goal = sim_time(experiment->sim);
    return true;
}

bool experiment_restart(Experiment *experiment, const Setup *setup, Error *error)
{
    Setup *own = must(setup_clone(setup ? setup : sim_setup(experiment->sim)));
    setup_let_elements_go(own);
    bool restarted = sim_restart(experiment->sim, own, error);
    setup_free(own);
    if (!restarted)
        return false;
    adopt_system(experiment);
    begin(experiment);
    return true;
}

void experiment_note_edit(Experiment *experiment)
{
    experiment->outcome = SIM_REACHED;
    experiment->goal = sim_time(experiment->sim);
    timeline_save(&experiment->timeline, experiment->sim);
    experiment->edited |= sim_time(experiment->sim) > 0;
    experiment->unframed = true;
    experiment->quiet = 0;
}

void experiment_frame(Experiment *experiment)
{
    if (experiment->unframed)
        stage_reconsider(&experiment->stage, experiment->sim);
    experiment->unframed = false;
}

void experiment_follow(Experiment *experiment, double seconds, size_t budget)
{
    experiment->quiet += seconds;
    if (experiment->quiet > framing_delay)
        experiment_frame(experiment);
    stage_follow(&experiment->stage, experiment->sim, seconds, experiment->unframed ? 0 : budget);
}

bool experiment_rewind(Experiment *experiment, double t, Error *error)
{
    if (!timeline_restore(&experiment->timeline, t, experiment->sim, error))
        return false;
    double restored = sim_time(experiment->sim);
    history_cut(&experiment->history, restored);
    history_cut(&experiment->stage.trails.past, restored);
    experiment->outcome = SIM_REACHED;
    experiment->goal = fmax(t, restored);
    return true;
}

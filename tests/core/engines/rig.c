#include "core/engines/rig.h"

#include <stdlib.h>
#include <string.h>

#include "core/models.h"

enum { SAMPLES = 1000, LONGEST_WAIT = 1000 };

static bool assign_words(Setup *setup, const char *settings, Error *error)
{
    char *words = strdup(settings), *rest = NULL;
    Warnings warnings = {0};
    bool assigned = true;
    for (char *word = strtok_r(words, " ", &rest); word && assigned;
         word = strtok_r(NULL, " ", &rest))
        assigned = strchr(word, '=') ? setup_assign_text(setup, word, &warnings, error)
                                     : setup_apply_preset(setup, word, error);
    ck_assert_msg(warnings.count == 0, "%s: %s", settings, warnings.items[0].message);
    free(words);
    return assigned;
}

static Rig try_open(const char *name, const char *settings, Stepping stepping, Error *error)
{
    Rig rig = {.system = system_load(name, error)};
    ck_assert_msg(rig.system, "%s:%zu: %s", name, error->line, error->message);
    Setup *setup = setup_new(rig.system->model);
    if (assign_words(setup, settings, error))
        rig.sim = sim_new(rig.system, setup, stepping, error);
    setup_free(setup);
    return rig;
}

Rig rig_open_stepping(const char *name, const char *settings, Stepping stepping)
{
    Error error = {0};
    Rig rig = try_open(name, settings, stepping, &error);
    ck_assert_msg(rig.sim, "%s %s: %s", name, settings, error.message);
    return rig;
}

Rig rig_open(const char *name, const char *settings)
{
    return rig_open_stepping(name, settings, (Stepping){0});
}

void rig_close(Rig rig)
{
    sim_free(rig.sim);
    system_free(rig.system);
}

Error rig_refusal(const char *name, const char *settings, Stepping stepping)
{
    Error error = {0};
    Rig rig = try_open(name, settings, stepping, &error);
    ck_assert_msg(!rig.sim, "%s %s was not refused", name, settings);
    system_free(rig.system);
    return error;
}

void rig_edit(Rig rig, const char *settings)
{
    Error error = {0};
    Setup *setup = setup_clone(sim_setup(rig.sim));
    bool edited = assign_words(setup, settings, &error) && sim_retune(rig.sim, setup, &error);
    ck_assert_msg(edited, "%s: %s", settings, error.message);
    setup_free(setup);
}

static size_t column_of(Rig rig, const char *name)
{
    Error error = {0};
    size_t column = sim_find_column(rig.sim, name, &error);
    ck_assert_msg(column != NOT_FOUND, "%s", error.message);
    return column;
}

double rig_value(Rig rig, const char *column)
{
    return sim_values(rig.sim)[column_of(rig, column)];
}

double rig_setting(Rig rig, const char *name)
{
    return setup_named(sim_setup(rig.sim), name);
}

static double run(Rig rig, double until, Trigger *trigger, Outcome expected)
{
    Outcome outcome = sim_advance(rig.sim, until, trigger, NULL);
    if (outcome != expected)
        ck_abort_msg("%s: outcome %d at t = %g: %s", rig.system->name, outcome, sim_time(rig.sim),
                     outcome >= SIM_STOPPED ? sim_ending(rig.sim)->message : "");
    return sim_time(rig.sim);
}

void rig_run_to(Rig rig, double t)
{
    run(rig, t, NULL, SIM_REACHED);
}

double rig_run_to_stop(Rig rig)
{
    return run(rig, LONGEST_WAIT, NULL, SIM_STOPPED);
}

double rig_run_to_crossing(Rig rig, const char *column, double level, double direction)
{
    Trigger *trigger = trigger_at(rig.sim, column_of(rig, column), level, direction);
    return run(rig, LONGEST_WAIT, trigger, SIM_TRIPPED);
}

double rig_period(Rig rig, const char *column, double level)
{
    Trigger *trigger = trigger_at(rig.sim, column_of(rig, column), level, 1);
    double first = run(rig, LONGEST_WAIT, trigger, SIM_TRIPPED);
    return run(rig, LONGEST_WAIT, trigger, SIM_TRIPPED) - first;
}

Extent rig_extent(Rig rig, const char *column, double duration)
{
    const size_t index = column_of(rig, column);
    Extent extent = {INFINITY, -INFINITY};
    double start = sim_time(rig.sim);
    for (int i = 0; i <= SAMPLES; i++) {
        rig_run_to(rig, start + duration * i / SAMPLES);
        double value = sim_values(rig.sim)[index];
        extent = (Extent){fmin(extent.least, value), fmax(extent.most, value)};
    }
    return extent;
}

double rig_energy_error(Rig rig, double duration)
{
    Ledger first = sim_ledger(rig.sim);
    double start = sim_time(rig.sim), drift = 0, kinetic = first.kinetic;
    for (int i = 1; i <= SAMPLES; i++) {
        rig_run_to(rig, start + duration * i / SAMPLES);
        Ledger now = sim_ledger(rig.sim);
        drift = fmax(drift, fabs(now.energy - now.work - (first.energy - first.work)));
        kinetic = fmax(kinetic, now.kinetic);
    }
    return drift / kinetic;
}

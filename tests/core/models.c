#include "core/models.h"

#include <stdlib.h>
#include <string.h>

static struct {
    LIST(System *) systems;
    LIST(Setup *) setups;
    LIST(Sim *) sims;
    LIST(Trigger *) triggers;
    Arena strings;
} owned;

static const char *keep(Text *text)
{
    const char *kept = arena_string(&owned.strings, text_string(text), text->length);
    text_destroy(text);
    return kept;
}

const char *described(const Error *error)
{
    Text text = {0};
    error_describe(error, "pendula", "", &text);
    return keep(&text);
}

static System *try_system(const char *text, Error *error)
{
    System *system = system_from_text("model.mech", text, strlen(text), error);
    ck_assert(LIST_ADD(owned.systems, system));
    return system;
}

System *system_of(const char *text)
{
    Error error;
    System *system = try_system(text, &error);
    ck_assert_msg(system, "%s", described(&error));
    return system;
}

Setup *setup_of(const System *system, const char *settings)
{
    Setup *setup = setup_new(system->model);
    ck_assert(LIST_ADD(owned.setups, setup));
    while (*settings) {
        Error error;
        size_t length = strcspn(settings, ";");
        const char *one = arena_string(&owned.strings, settings, length);
        ck_assert_msg(setup_assign_text(setup, one, NULL, &error), "%s", described(&error));
        settings += length + (settings[length] == ';');
    }
    return setup;
}

static Sim *try_sim(const System *system, const char *settings, Stepping stepping, Error *error)
{
    Sim *sim = sim_new(system, setup_of(system, settings), stepping, error);
    ck_assert(LIST_ADD(owned.sims, sim));
    return sim;
}

Sim *sim_with(const System *system, const char *settings, Stepping stepping)
{
    Error error;
    Sim *sim = try_sim(system, settings, stepping, &error);
    ck_assert_msg(sim, "%s", described(&error));
    return sim;
}

Sim *sim_of(const char *text)
{
    return sim_with(system_of(text), "", (Stepping){0});
}

const char *refusal_of(const char *text)
{
    Error error;
    System *system = try_system(text, &error);
    ck_assert_msg(!system || !try_sim(system, "", (Stepping){0}, &error), "accepted: %.300s", text);
    return described(&error);
}

const char *warnings_of(const char *text)
{
    const Warnings *warnings = &system_of(text)->model->warnings;
    Text all = {0};
    for (size_t i = 0; i < warnings->count; i++)
        error_describe(&warnings->items[i], "pendula", "", &all);
    return keep(&all);
}

Trigger *trigger_of(const Sim *sim, const char *condition, ConditionKind kind)
{
    Error error;
    Trigger *trigger = trigger_parse(sim, condition, kind, &error);
    ck_assert_msg(trigger, "%s", described(&error));
    ck_assert(LIST_ADD(owned.triggers, trigger));
    return trigger;
}

Trigger *trigger_at(const Sim *sim, size_t column, double level, double direction)
{
    Error error;
    Trigger *trigger = trigger_on_column(sim, column, &error);
    ck_assert(trigger && LIST_ADD(owned.triggers, trigger));
    trigger_await_level(trigger, level, direction);
    return trigger;
}

void run_to(Sim *sim, double t)
{
    Outcome outcome = sim_advance(sim, t, NULL, NULL);
    ck_assert_msg(outcome == SIM_REACHED, "%s", described(sim_ending(sim)));
}

double column(const Sim *sim, const char *name)
{
    Error error;
    size_t index = sim_find_column(sim, name, &error);
    ck_assert_msg(index != NOT_FOUND, "%s", error.message);
    return sim_values(sim)[index];
}

double energy_error(Sim *sim, double until)
{
    double from = sim_time(sim);
    double balance = column(sim, "energy") - column(sim, "work");
    double worst = 0;
    double kinetic = 0;
    for (int i = 1; i <= 100; i++) {
        run_to(sim, from + (until - from) * i / 100);
        worst = fmax(worst, fabs(column(sim, "energy") - column(sim, "work") - balance));
        kinetic = fmax(kinetic, sim_ledger(sim).kinetic);
    }
    ck_assert(kinetic > 0);
    return worst / kinetic;
}

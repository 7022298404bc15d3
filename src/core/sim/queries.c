/* What can be asked of a running copy without moving it. */
#include "core/system/engine.h"

#include <math.h>
#include <string.h>

#include "core/base/spelling.h"
#include "core/language/inline_expression.h"
#include "core/ode/step_control.h"

const System *sim_system(const Sim *sim)
{
    return sim->system;
}

const Setup *sim_setup(const Sim *sim)
{
    return sim->setup;
}

Stepping sim_stepping(const Sim *sim)
{
    return sim->stepping;
}

const char *sim_method_name(const Sim *sim)
{
    const char *own = sim->system->engine->own_method;
    return own ? own : method_name(sim->stepping.method);
}

bool sim_has_choice_of_method(const Sim *sim)
{
    return !sim->system->engine->own_method;
}

double sim_time(const Sim *sim)
{
    return sim->status.now;
}

double sim_step_size(const Sim *sim)
{
    if (sim->status.step > 0)
        return sim->status.step;
    return sim->stepping.dt > 0 ? sim->stepping.dt : PACE_FIRST_STEP;
}

const Error *sim_ending(const Sim *sim)
{
    return &sim->ending;
}

const Error *sim_note(const Sim *sim)
{
    return sim->note.message[0] ? &sim->note : NULL;
}

size_t sim_column_count(const Sim *sim)
{
    return sim->columns.count;
}

const Column *sim_columns(const Sim *sim)
{
    return sim->columns.items;
}

size_t sim_find_column(const Sim *sim, const char *name, Error *error)
{
    for (size_t i = 0; i < sim->columns.count; i++)
        if (strcmp(sim->columns.items[i].name, name) == 0)
            return i;

    /* Another spelling, such as theta' or a Greek letter. */
    Text plain = {0};
    inline_plain_name(name, &plain);
    Guess guess = {.word = plain.length ? plain.bytes : name};
    size_t found = NOT_FOUND;
    for (size_t i = 0; i < sim->columns.count; i++) {
        if (strcmp(sim->columns.items[i].name, guess.word) == 0)
            found = i;
        guess_consider(&guess, sim->columns.items[i].name);
    }
    if (found == NOT_FOUND && error) {
        error_set(error, "there is no column '%s'", name);
        guess_offer(&guess, error);
        for (size_t i = 0; !guess.best && i < sim->columns.count && i < 30; i++)
            error_append(error, "%s%s", i ? ", " : "; there are ", sim->columns.items[i].name);
    }
    text_destroy(&plain);
    return found;
}

const double *sim_values(const Sim *sim)
{
    return sim->values;
}

Ledger sim_ledger(const Sim *sim)
{
    const RunStatus *status = &sim->status;
    Ledger ledger = {.kinetic = sim->values[sim->kinetic_value],
                     .energy = sim->values[sim->energy_value],
                     .work = sim->values[sim->work_value],
                     .jacobi = status->jacobi};
    ledger.potential = sim->potential_value == NOT_FOUND ? ledger.energy - ledger.kinetic
                                                         : sim->values[sim->potential_value];
    double error = fabs(ledger.energy - ledger.work - status->first_balance) / status->peak_kinetic;
    ledger.error = isfinite(error) ? error : 0;
    return ledger;
}

void sim_draw(Sim *sim, Scene *scene)
{
    scene_clear(scene);
    sim_sample(sim, sim->status.now);
    sim->system->engine->draw(sim, scene);
}

size_t sim_degrees(const Sim *sim)
{
    return sim->degrees;
}

bool sim_depends_on_time(const Sim *sim)
{
    const Engine *engine = sim->system->engine;
    return engine->depends_on_time && engine->depends_on_time(sim);
}

SettingKey sim_start_key(const Sim *sim, size_t column)
{
    return sim->system->engine->start_key(sim, column);
}

size_t sim_constraint_count(const Sim *sim)
{
    return sim->constraint_count;
}

bool sim_linearise(Sim *sim, Linearisation *linearisation, Error *error)
{
    const Engine *engine = sim->system->engine;
    if (!engine->linearise)
        return error_set(error, "the %s has no coordinates to linearise in", engine->name);
    return engine->linearise(sim, linearisation, error);
}

/* What can be asked of a running copy without moving it. */
#include "core/sim/running.h"

#include <math.h>
#include <string.h>

#include "core/base/spelling.h"
#include "core/language/inline_expression.h"

const System *sim_system(const Sim *sim)
{
    return sim->instance.system;
}

const Setup *sim_setup(const Sim *sim)
{
    return sim->instance.setup;
}

Stepping sim_stepping(const Sim *sim)
{
    return sim->instance.stepping;
}

const char *sim_method_name(const Sim *sim)
{
    const Scheme *own = sim_engine(sim)->scheme;
    return own ? own->name : method_name(sim->integrator->method);
}

bool sim_has_choice_of_method(const Sim *sim)
{
    return !sim_engine(sim)->scheme;
}

double sim_time(const Sim *sim)
{
    return sim->status.now;
}

size_t sim_step_cost(const Sim *sim)
{
    return sim->step_cost;
}

double sim_memory_with(const Sim *sim, const Setup *setup)
{
    return sim_engine(sim)->memory ? sim_engine(sim)->memory(setup) : 0;
}

double sim_step_size(const Sim *sim)
{
    if (sim->status.step > 0)
        return sim->status.step;
    if (sim->instance.stepping.dt > 0)
        return sim->instance.stepping.dt;
    return sim->integrator ? sim->integrator->state.controller->next : PLAIN_FIRST_STEP;
}

bool sim_is_piecewise(const Sim *sim)
{
    return sim->instance.dynamics.is_piecewise;
}

bool sim_has_long_steps(const Sim *sim)
{
    return sim->integrator && integrator_has_long_steps(sim->integrator);
}

double sim_stiff_since(const Sim *sim)
{
    return sim->integrator ? sim->integrator->state.controller->first_stiff : 0;
}

const Error *sim_ending(const Sim *sim)
{
    return &sim->ending;
}

const Error *sim_note(const Sim *sim)
{
    return sim->instance.note.message[0] ? &sim->instance.note : NULL;
}

size_t sim_column_count(const Sim *sim)
{
    return sim->instance.columns.count;
}

const Column *sim_columns(const Sim *sim)
{
    return sim->instance.columns.items;
}

size_t sim_find_column(const Sim *sim, const char *name, Error *error)
{
    for (size_t i = 0; i < sim->instance.columns.count; i++)
        if (strcmp(sim->instance.columns.items[i].name, name) == 0)
            return i;

    /* Another spelling, such as theta' or a Greek letter. */
    Text plain = {0};
    inline_plain_name(name, &plain);
    Guess guess = {.word = plain.length ? plain.bytes : name};
    size_t found = NOT_FOUND;
    for (size_t i = 0; i < sim->instance.columns.count; i++) {
        if (strcmp(sim->instance.columns.items[i].name, guess.word) == 0)
            found = i;
        guess_consider(&guess, sim->instance.columns.items[i].name);
    }
    if (found == NOT_FOUND && error) {
        error_set(error, "there is no column '%s'", name);
        guess_offer(&guess, error);
        for (size_t i = 0; !guess.best && i < sim->instance.columns.count && i < 30; i++)
            error_append(error, "%s%s", i ? ", " : "; there are ",
                         sim->instance.columns.items[i].name);
    }
    text_destroy(&plain);
    return found;
}

const double *sim_values(const Sim *sim)
{
    return sim->instance.values;
}

const ColumnLayout *sim_places(const Sim *sim)
{
    return &sim->instance.places;
}

const double *sim_phase(const Sim *sim)
{
    return sim->instance.values + sim->instance.places.q.first;
}

const double *sim_rates(const Sim *sim)
{
    return sim->instance.values + sim->instance.places.v.first;
}

const double *sim_accelerations(const Sim *sim)
{
    const Instance *instance = &sim->instance;
    instance->dynamics.derivative(instance->dynamics.context, instance->values[0], sim->y,
                                  instance->derivative);
    return instance->derivative;
}

const double *sim_var_rates(const Sim *sim)
{
    return sim_accelerations(sim) + sim_degrees(sim);
}

size_t sim_state_count(const Sim *sim)
{
    return 2 * sim_degrees(sim) + sim->instance.places.vars.count;
}

void sim_draw(Sim *sim, Scene *scene)
{
    scene_clear(scene);
    sim_sample(sim, sim->status.now);
    sim_engine(sim)->draw(&sim->instance, scene);
}

size_t sim_degrees(const Sim *sim)
{
    return sim->instance.places.q.count;
}

bool sim_depends_on_time(const Sim *sim)
{
    const Engine *engine = sim_engine(sim);
    return engine->depends_on_time && engine->depends_on_time(&sim->instance);
}

SettingKey sim_start_key(const Sim *sim, size_t column)
{
    const ColumnLayout *places = &sim->instance.places;
    bool is_var = column - places->vars.first < places->vars.count;
    size_t index =
        is_var ? 2 * places->q.count + column - places->vars.first : column - places->q.first;
    return sim_engine(sim)->start_key(&sim->instance, index);
}

size_t sim_constraint_count(const Sim *sim)
{
    return sim->instance.system->model->constraints.count;
}

size_t sim_events(const Sim *sim, const Event **events)
{
    *events = sim->instance.events.items;
    return sim->instance.events.count;
}

double sim_event_time(const Sim *sim)
{
    return sim->status.last_transition;
}

Touch sim_touch(const Sim *sim, size_t column)
{
    const Instance *instance = &sim->instance;
    return instance->columns.items[column].role == COLUMN_MULTIPLIER
               ? sim_engine(sim)->touch(instance, column - instance->places.multipliers.first)
               : TOUCH_NONE;
}

bool sim_linearise(Sim *sim, Linearisation *linearisation, Error *error)
{
    const Engine *engine = sim_engine(sim);
    if (!engine->linearise)
        return error_set(error, "the %s has no coordinates to linearise in", engine->name);
    return engine->linearise(&sim->instance, sim->status.now, linearisation, error);
}

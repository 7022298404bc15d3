/* Making, changing and saving a running copy. Moving it is in advance.c. */
#include "core/system/engine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/ode/integrator.h"
#include "core/ode/roots.h"

struct Snapshot {
    Setup *setup;
    Stepping stepping;
    RunStatus status;
    Error *ending; /* NULL unless one awaits */
    size_t state_bytes;
    double state[];
};

static size_t state_bytes(const Sim *sim)
{
    return sim->state_size * sizeof(double) + sim->system->model->stops.count * sizeof(Tripwire);
}

bool sim_add_column(Sim *sim, Column column, Error *error)
{
    column.name = arena_string(&sim->names, column.name, strlen(column.name));
    if (!column.unit.name)
        column.unit = (Unit){"", 1};
    return (column.name && LIST_ADD(sim->columns, column)) || error_no_memory(error);
}

bool sim_add_energy_columns(Sim *sim, bool with_parts, Unit unit, Error *error)
{
    const Column columns[] = {{"kinetic", COLUMN_KINETIC, unit, false},
                              {"potential", COLUMN_POTENTIAL, unit, false},
                              {"energy", COLUMN_ENERGY, unit, false},
                              {"work", COLUMN_WORK, unit, false}};
    size_t *indices[] = {&sim->kinetic_value, &sim->potential_value, &sim->energy_value,
                         &sim->work_value};
    sim->potential_value = NOT_FOUND;
    for (size_t i = with_parts ? 0 : 2; i < COUNT(columns); i++) {
        *indices[i] = sim->columns.count;
        if (!sim_add_column(sim, columns[i], error))
            return false;
    }
    return true;
}

/* Frees what depends on the structural settings. */
static void dismantle(Sim *sim)
{
    if (sim->body)
        sim->system->engine->destroy(sim->body);
    integrator_free(sim->integrator);
    free(sim->columns.items);
    arena_destroy(&sim->names);
    free(sim->state);
    free(sim->spare_state);
    free(sim->values);
}

static bool assemble(Sim *sim, Error *error)
{
    if (!sim_add_column(sim, (Column){"t", COLUMN_TIME, {"s", 1}, false}, error) ||
        !sim->system->engine->create(sim, error))
        return false;
    size_t value_count = sim->columns.count + sim->system->model->stops.count + 1;
    if (sim->potential_value == NOT_FOUND)
        sim->kinetic_value = value_count - 1;
    sim->values = array_new(value_count, sizeof(double));
    sim->state = array_new(state_bytes(sim), 1);
    sim->spare_state = malloc(state_bytes(sim));
    if (!sim->values || !sim->state || !sim->spare_state)
        return error_no_memory(error);
    sim->stop_wires = (Tripwire *)(sim->state + sim->state_size);
    return true;
}

static bool check_stepping(const Sim *sim, Stepping stepping, Error *error)
{
    const Engine *engine = sim->system->engine;
    bool chosen = stepping.method_chosen || stepping.method != METHOD_RK4;
    if (engine->own_method && (chosen || stepping.tolerance > 0))
        return error_set(error, "%s does not apply to the %s, which steps by its own %s",
                         chosen ? "--method" : "--tol", engine->name, engine->own_method);
    return true;
}

/* After the state has jumped. Returns the balance, energy - work, through `balance`. */
static bool take_stock(Sim *sim, double *balance, Error *error)
{
    RunStatus *status = &sim->status;
    status->from = status->to = status->now;
    status->ending = SIM_BUSY;
    sim->sampled = NAN;
    sim_sample(sim, status->now);
    *balance = sim->values[sim->energy_value] - sim->values[sim->work_value];
    return sim_check_values(sim, error);
}

static bool start(Sim *sim, Error *error)
{
    const Engine *engine = sim->system->engine;
    memset(sim->state, 0, state_bytes(sim));
    sim->status = (RunStatus){0};
    sim->note.message[0] = '\0';
    if (!engine->load_parameters(sim, error) || !engine->start(sim, error) ||
        !take_stock(sim, &sim->status.first_balance, error))
        return false;
    sim_arm_stops(sim);
    return true;
}

static Sim *allocate(const System *system, const Setup *setup, Stepping stepping, Error *error)
{
    Sim *sim = calloc(1, sizeof *sim);
    if (sim) {
        sim->system = system;
        sim->stepping = stepping;
        sim->setup = setup_clone(setup);
        sim->spare_setup = setup_clone(setup);
    }
    bool made = sim && sim->setup && sim->spare_setup
                    ? check_stepping(sim, stepping, error) && setup_resolve(sim->setup, error) &&
                          assemble(sim, error)
                    : error_no_memory(error);
    if (made)
        return sim;
    sim_free(sim);
    return NULL;
}

Sim *sim_new(const System *system, const Setup *setup, Stepping stepping, Error *error)
{
    Sim *sim = allocate(system, setup, stepping, error);
    if (sim && start(sim, error))
        return sim;
    sim_free(sim);
    return NULL;
}

Sim *sim_clone(const Sim *sim)
{
    Error ignored;
    Sim *clone = allocate(sim->system, sim->setup, sim->stepping, &ignored);
    Snapshot *snapshot = clone ? sim_save(sim) : NULL;
    bool cloned = snapshot && sim_restore(clone, snapshot, &ignored);
    snapshot_free(snapshot);
    if (cloned)
        return clone;
    sim_free(clone);
    return NULL;
}

void sim_free(Sim *sim)
{
    if (!sim)
        return;
    dismantle(sim);
    setup_free(sim->setup);
    setup_free(sim->spare_setup);
    free(sim);
}

/* What a change that fails must put back. */
typedef struct {
    RunStatus status;
    Stepping stepping;
    bool swapped_setup;
} Undo;

static Undo begin_change(Sim *sim)
{
    memcpy(sim->spare_state, sim->state, state_bytes(sim));
    return (Undo){sim->status, sim->stepping, false};
}

static void swap_setups(Sim *sim)
{
    Setup *other = sim->spare_setup;
    sim->spare_setup = sim->setup;
    sim->setup = other;
}

static bool resample(Sim *sim, Error *error)
{
    sim->sampled = NAN;
    if (!sim->system->engine->load_parameters(sim, error))
        return false;
    sim_sample(sim, sim->status.now);
    return true;
}

/* Returns false, for the change that failed. */
static bool undo_change(Sim *sim, Undo undo)
{
    Error ignored;
    memcpy(sim->state, sim->spare_state, state_bytes(sim));
    sim->status = undo.status;
    sim->stepping = undo.stepping;
    if (undo.swapped_setup)
        swap_setups(sim);
    resample(sim, &ignored);
    return false;
}

static bool prepare_setup(Sim *sim, const Setup *setup, Error *error)
{
    return (setup_copy(sim->spare_setup, setup) || error_no_memory(error)) &&
           setup_resolve(sim->spare_setup, error);
}

static const char *changed_structure(const Sim *sim)
{
    const Model *model = sim->system->model;
    for (size_t i = 0; i < model->settings.count; i++)
        if (model->settings.items[i].traits.structural &&
            setup_values(sim->setup)[i] != setup_values(sim->spare_setup)[i])
            return model->settings.items[i].name;
    return NULL;
}

/* In place, since an engine's body may point at its Sim. */
static bool rebuild(Sim *sim, Error *error)
{
    Sim old = *sim;
    *sim = (Sim){.system = old.system,
                 .setup = old.spare_setup,
                 .spare_setup = old.setup,
                 .stepping = old.stepping};
    bool built = assemble(sim, error) && start(sim, error);
    dismantle(built ? &old : sim);
    if (!built)
        *sim = old;
    return built;
}

bool sim_restart(Sim *sim, const Setup *setup, Error *error)
{
    if (!prepare_setup(sim, setup ? setup : sim->setup, error))
        return false;
    if (changed_structure(sim))
        return rebuild(sim, error);
    Undo undo = begin_change(sim);
    swap_setups(sim);
    undo.swapped_setup = true;
    return start(sim, error) || undo_change(sim, undo);
}

/* Returns the balance before the edit. */
static double begin_edit(Sim *sim, Undo *undo)
{
    *undo = begin_change(sim);
    sim_sample(sim, sim->status.now);
    sim->system->engine->truncate_step(sim, sim->status.now);
    return sim->values[sim->energy_value] - sim->values[sim->work_value];
}

static bool finish_edit(Sim *sim, double old_balance, Undo undo, Error *error)
{
    const Engine *engine = sim->system->engine;
    double balance = 0;
    if ((engine->resume && !engine->resume(sim, error)) || !take_stock(sim, &balance, error))
        return undo_change(sim, undo);
    sim->status.edit_work += balance - old_balance;
    sim->values[sim->work_value] += balance - old_balance;
    sim_arm_stops(sim);
    return true;
}

bool sim_retune(Sim *sim, const Setup *setup, Error *error)
{
    if (!prepare_setup(sim, setup, error))
        return false;
    if (changed_structure(sim))
        return error_set(error, "%s cannot change without a restart", changed_structure(sim));
    Undo undo;
    double balance = begin_edit(sim, &undo);
    swap_setups(sim);
    undo.swapped_setup = true;
    return sim->system->engine->load_parameters(sim, error) ? finish_edit(sim, balance, undo, error)
                                                            : undo_change(sim, undo);
}

bool sim_set_stepping(Sim *sim, Stepping stepping, Error *error)
{
    if (!check_stepping(sim, stepping, error))
        return false;
    Undo undo;
    double balance = begin_edit(sim, &undo);
    sim->stepping = stepping;
    return sim->system->engine->load_parameters(sim, error) ? finish_edit(sim, balance, undo, error)
                                                            : undo_change(sim, undo);
}

bool sim_place(Sim *sim, const double *phase, Error *error)
{
    if (sim->degrees == 0)
        return error_set(error, "this system has no coordinates to set");
    Undo undo;
    /* Sampling leaves `phase` as it is, even if it points into the values. */
    double balance = begin_edit(sim, &undo);
    memcpy(track_view(sim->degrees, sim->state).y[1], phase, 2 * sim->degrees * sizeof *phase);
    return finish_edit(sim, balance, undo, error);
}

Snapshot *sim_save(const Sim *sim)
{
    Snapshot *snapshot = malloc(sizeof *snapshot + state_bytes(sim));
    if (!snapshot)
        return NULL;
    bool has_ending = sim->status.ending != SIM_BUSY;
    *snapshot = (Snapshot){setup_clone(sim->setup), sim->stepping, sim->status,
                           has_ending ? malloc(sizeof(Error)) : NULL, state_bytes(sim)};
    memcpy(snapshot->state, sim->state, snapshot->state_bytes);
    if (snapshot->ending)
        *snapshot->ending = sim->ending;
    if (snapshot->setup && has_ending == (snapshot->ending != NULL))
        return snapshot;
    snapshot_free(snapshot);
    return NULL;
}

bool sim_restore(Sim *sim, const Snapshot *snapshot, Error *error)
{
    if (!prepare_setup(sim, snapshot->setup, error))
        return false;
    if (changed_structure(sim))
        return error_set(error, "%s has changed since then", changed_structure(sim));
    Undo undo = begin_change(sim);
    swap_setups(sim);
    undo.swapped_setup = true;
    memcpy(sim->state, snapshot->state, snapshot->state_bytes);
    sim->stepping = snapshot->stepping;
    sim->status = snapshot->status;
    if (!resample(sim, error))
        return undo_change(sim, undo);
    if (snapshot->ending)
        sim->ending = *snapshot->ending;
    return true;
}

size_t snapshot_bytes(const Snapshot *snapshot)
{
    return sizeof *snapshot + snapshot->state_bytes + setup_bytes(snapshot->setup);
}

void snapshot_free(Snapshot *snapshot)
{
    if (!snapshot)
        return;
    setup_free(snapshot->setup);
    free(snapshot->ending);
    free(snapshot);
}
